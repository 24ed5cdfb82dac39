"""Each service as a process, with the command, environment and probes that its manifest gives it.

Only addresses are replaced: of the broker, the database, and the ports on which a service listens.
"""

import json
import re
import secrets
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from psycopg.conninfo import make_conninfo

from grantha_contracts.topics import SERVICES
from grantha_runtime.storage.database import connect
from tests.deploy.containers import (
    TOKEN,
    Container,
    assert_the_backup_restores,
    buckets,
    containers_of,
    import_through,
    on_loopback,
    patiently,
    running,
    values_for,
    web,
)
from tests.support.broker import NoBroker, local_broker, no_broker
from tests.support.command import ROOT, Grantha
from tests.support.desk import open_desk


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
        for resource in request.resource_spans:
            service = next(
                a.value.string_value for a in resource.resource.attributes if a.key == "service.name"
            )
            self.server.spans += [(service, span) for scope in resource.scope_spans for span in scope.spans]
        self.send_response(200)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        server.spans, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_charts_run_on_s3_and_sasl_and_their_backup_restores(render, new_database, tmp_path):
    with ExitStack() as stack:
        try:
            broker = stack.enter_context(local_broker(password=(password := secrets.token_hex(8))))
        except NoBroker as why:
            no_broker(why)
        s3, reaching_s3 = stack.enter_context(buckets("own", "backups", "new"))
        kept = {
            "db": {"url": new_database()},
            "sasl": {"username": "grantha", "password": password},
            "tokens": {"tokens": f"me:admin:{TOKEN}"},
            "s3": reaching_s3,
        }
        values = values_for(
            {"bootstrap": broker.bootstrap, "credentialsSecret": "sasl", "mechanism": "PLAIN"}
        )
        services, hooks, scheduled = containers_of(
            render("grantha", values), kept, GRANTHA_HOME=str(tmp_path / "unused")
        )
        assert services.keys() == set(SERVICES)
        with running(hooks.values(), services):
            import_through(services["curator"])
            assert [job.start().wait(90) for job in scheduled.values()] == [0, 0, 0]

        assert len(list(s3.Bucket("own").objects.filter(Prefix="blobs/"))) >= 2
        s3.Bucket("own").objects.delete()
        assert_the_backup_restores(services["curator"], new_database())
        assert not (tmp_path / "unused").exists()
        assert "Authentication failed" in services["voter"].run(
            "status", code=2, GRANTHA_KAFKA_PASSWORD="wrong"
        )


def test_a_backup_in_a_bucket_is_never_overwritten_nor_half_restored(settings):
    with buckets("backups") as (s3, reaching_s3):
        grantha = Grantha(settings, **reaching_s3)

        def refusal(*words):
            return grantha("log", *words, code=(2, 3), own_process=True).stderr

        grantha("log", "export", "s3://backups/one", own_process=True)
        assert "is not empty" in refusal("export", "s3://backups/one/")
        assert "is nothing at" in refusal("import", "s3://backups/on")
        s3.Object("backups", "one/manifest.json").delete()
        assert "is not a whole export" in refusal("import", "s3://backups/one")
        assert "absent" in refusal("export", "s3://absent/one")
        assert "neither a folder" in refusal("export", "ftp://backups/one")


@pytest.mark.no_tables
def test_compose_runs_and_one_trace_every_metric_and_json_logs_come_out(
    compose, kafka_settings, collector, tmp_path, capfd
):
    config = compose(GRANTHA_TOKENS=f"me:admin:{TOKEN}", OTEL_EXPORTER_OTLP_ENDPOINT=collector.url)[
        "services"
    ]
    here = {
        "GRANTHA_KAFKA_BOOTSTRAP": kafka_settings.kafka_bootstrap,
        "GRANTHA_TOPIC_PREFIX": kafka_settings.topic_prefix,
        "GRANTHA_DATABASE_URL": kafka_settings.database_url.get_secret_value(),
        "GRANTHA_HOME": str(tmp_path / "volume"),
    }

    def container(name):
        given = config[name]
        environment = {name: value for name, value in given["environment"].items() if value is not None}
        checked = re.findall(
            rf":{environment['GRANTHA_PROBE_PORT']}(/\w+)", " ".join(given["healthcheck"].get("test", ()))
        )
        assert checked or name == "migrate"
        return Container(
            given["build"]["args"]["SERVICE"],
            given["command"],
            on_loopback(environment) | here,
            tuple(checked),
        )

    services = {name: container(name) for name in SERVICES}
    with running([container("migrate")], services):
        import_through(services["curator"])
        with connect(here["GRANTHA_DATABASE_URL"], "projector") as db:
            db.execute("UPDATE daily SET day = day - 1")  # what is usual is known from the next day on
        services["curator"].run("log", "export", str(tmp_path / "backup"))
        exported = "".join(web.get(service.at("PROBE", "/metrics")).text for service in services.values())

    watching = [
        (ROOT / "deploy/observe" / name).read_text()
        for name in ("alerts.yml", "grafana/dashboards/grantha.json")
    ]
    assert set(re.findall(r"grantha_\w+", "".join(watching))) <= set(
        re.findall(r"(?m)^grantha_\w+", exported)
    )
    assert re.search(r'grantha_documents_total\{format="TEXT".*result="failed".*\} 1', exported)

    (trace,) = {span.trace_id for _, span in collector.spans if "canon.published" in span.name}
    spans = {span.span_id: (service, span) for service, span in collector.spans if span.trace_id == trace}
    assert {service for service, _ in spans.values()} == {"people", *SERVICES}
    assert [service for service, span in spans.values() if span.parent_span_id not in spans] == ["people"]
    logged = [json.loads(line) for line in capfd.readouterr().err.splitlines()]
    assert {line["service"] for line in logged if line.get("trace_id") == trace.hex()} >= {"extractor"}


def test_the_site_runs_alone_on_a_role_that_can_only_read(render, compose, tool, store, tmp_path):
    with open_desk(store) as desk:
        desk.upload_samples()
        published = desk.read(f"{desk.url}/v1/krithis")["total"]
    role = f"reader_{secrets.token_hex(4)}"
    given = ["-v", "ON_ERROR_STOP=1", "-v", f"role={role}", "-v", "password=it's"]
    for _ in range(2):
        tool("psql", store.database_url, *given, "-f", "deploy/site-role.sql")
    url = make_conninfo(store.database_url, user=role, password="it's")
    assert "permission denied" in tool("psql", url, "-c", "DELETE FROM projector.cards", fails=True)

    values = {"databaseSecret": "reader", "url": "https://songs.example"}
    deployment = next(each for each in render("site", values) if each["kind"] == "Deployment")
    (chart,) = deployment["spec"]["template"]["spec"]["containers"]
    composed = compose(GRANTHA_SITE_URL=values["url"])["services"]["site"]
    for arguments, variables in (
        (chart["args"], {each["name"]: each.get("value") for each in chart["env"]}),
        (composed["command"], composed["environment"]),
    ):
        own = {"GRANTHA_DATABASE_URL": url, "GRANTHA_HOME": str(tmp_path / "unused")}
        site = Container("site", arguments, on_loopback(variables) | own)
        with running([], {"site": site}):
            for path in ("/readyz", "/livez", "/", "/songs?q=vatapi", "/downloads/canon.xml"):
                patiently(lambda at: web.get(at).raise_for_status())(site.at("HTTP", path))
            assert (
                web.get(site.at("HTTP", "/sitemap.xml")).text.count("songs.example/songs/") == published > 0
            )
            assert web.get(site.at("HTTP", "/v1/admin/krithis")).status_code == 404
    assert not (tmp_path / "unused").exists()
