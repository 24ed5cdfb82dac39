"""Each service as a process, with the command, environment and probes that its manifest gives it.

Only addresses are replaced: of the broker, the database, and the ports on which a service listens.
"""

import json
import os
import re
import secrets
import subprocess
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

import boto3
import httpx
import pytest
from moto.server import ThreadedMotoServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from psycopg.conninfo import make_conninfo
from tenacity import retry, stop_after_delay, wait_fixed

from grantha_contracts.topics import SERVICES
from grantha_runtime.storage.database import connect
from tests.deploy.images import entry_point
from tests.support.broker import NoBroker, free_port, local_broker, no_broker
from tests.support.command import ROOT, SAMPLES
from tests.support.desk import open_desk

TOKEN = "0123456789abcdef"
web = httpx.Client(trust_env=False, timeout=30)
patiently = retry(stop=stop_after_delay(90), wait=wait_fixed(0.3), reraise=True)


class Container(NamedTuple):
    image: str
    arguments: list
    environment: dict
    probes: tuple = ()

    def start(self, **options):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GRANTHA_")}
        return subprocess.Popen(
            [*entry_point(self.image), *self.arguments], env=inherited | self.environment, **options
        )

    def at(self, port, path):
        return f"http://127.0.0.1:{self.environment[f'GRANTHA_{port}_PORT']}{path}"


def on_loopback(environment):
    ports = {name: str(free_port()) for name in environment if name.endswith("_PORT")}
    return environment | ports | {name: "127.0.0.1" for name in environment if name.endswith("_HOST")}


@patiently
def answers(process, url):
    return process.poll() is None and web.get(url).raise_for_status()


@contextmanager
def running(jobs, services):
    assert [process.wait(90) for process in [job.start() for job in jobs]] == [0] * len(jobs)
    processes = [service.start() for service in services.values()]
    try:
        for (name, service), process in zip(services.items(), processes, strict=True):
            for path in service.probes:
                assert answers(process, service.at("PROBE", path)), f"the {name} ended"
        yield
        for process in processes:
            process.terminate()
        assert [process.wait(60) for process in processes] == [0] * len(processes)
    finally:
        for process in processes:
            process.kill()


def import_through(curator):
    """Gives the batch's id, once its krithis are in the canon."""
    book = SAMPLES / "guruguha.org/two-krithis.pdf"
    files = [("files", (book.name, book.read_bytes())), ("files", ("empty.txt", b" "))]
    headers = {"Authorization": f"Bearer {TOKEN}"}
    sent = web.post(
        curator.at("HTTP", "/v1/admin/imports/files"),
        files=files,
        data={"source": "guruguha.org"},
        headers=headers,
    )
    batch = sent.raise_for_status().json()["correlationId"]

    @patiently
    def ended():
        assert (
            web.get(curator.at("HTTP", f"/v1/admin/imports/{batch}"), headers=headers).json()["state"]
            == "finished"
        )

    ended()
    assert web.get(curator.at("HTTP", "/v1/krithis")).json()["total"] == 2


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


def test_the_charts_run_on_s3_and_a_broker_that_demands_sasl(render, new_database, tmp_path):
    with ExitStack() as stack:
        try:
            broker = stack.enter_context(local_broker(password=(password := secrets.token_hex(8))))
        except NoBroker as why:
            no_broker(why)
        s3 = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
        s3.start()
        stack.callback(s3.stop)
        keys = {"aws_access_key_id": "a", "aws_secret_access_key": "b"}
        bucket = boto3.resource(
            "s3", "us-east-1", endpoint_url=f"http://127.0.0.1:{port}", **keys
        ).create_bucket(Bucket="own")
        kept = {
            "db": {"url": new_database()},
            "sasl": {"username": "grantha", "password": password},
            "tokens": {"tokens": f"me:admin:{TOKEN}"},
            "s3": {name.upper(): value for name, value in keys.items()},
        }
        shared = {
            "kafka": {"bootstrap": broker.bootstrap, "credentialsSecret": "sasl", "mechanism": "PLAIN"},
            "database": {"secret": "db"},
            "blobs": {"url": "s3://own/blobs", "credentialsSecret": "s3"},
            "settings": {
                "AWS_ENDPOINT": f"http://127.0.0.1:{port}",
                "AWS_ALLOW_HTTP": True,
                "AWS_REGION": "us-east-1",
            },
        }

        def container(spec):
            (given,) = spec.get("jobTemplate", {"spec": spec})["spec"]["template"]["spec"]["containers"]
            environment = kept[given["envFrom"][0]["secretRef"]["name"]].copy()
            for variable in given["env"]:
                secret = variable.get("valueFrom", {}).get("secretKeyRef")
                environment[variable["name"]] = (
                    kept[secret["name"]][secret["key"]] if secret else variable["value"]
                )
            ports = {each["name"]: str(each["containerPort"]) for each in given.get("ports", ())}
            probes = [given[name]["httpGet"] for name in given if name.endswith("Probe")]
            assert all(ports[probe["port"]] == environment["GRANTHA_PROBE_PORT"] for probe in probes)
            environment = on_loopback(environment) | {"GRANTHA_HOME": str(tmp_path / "unused")}
            image = re.fullmatch(r".*/(\w+):.*", given["image"])[1]
            return Container(image, given["args"], environment, tuple(probe["path"] for probe in probes))

        by_kind = defaultdict(list)
        for document in render(
            "grantha", {"global": shared, "curator": {"desk": {"tokensSecret": "tokens"}}}
        ):
            by_kind[document["kind"]].append(document["spec"])
        services = {each.image: each for each in map(container, by_kind["Deployment"])}
        assert services.keys() == set(SERVICES)
        with running([*map(container, by_kind["Job"])], services):
            import_through(services["curator"])
            assert [container(spec).start().wait(90) for spec in by_kind["CronJob"]] == [0, 0]

        assert len(list(bucket.objects.filter(Prefix="blobs/"))) >= 2
        assert not (tmp_path / "unused").exists()
        voter = services["voter"]
        stranger = voter._replace(
            arguments=["status"], environment=voter.environment | {"GRANTHA_KAFKA_PASSWORD": "wrong"}
        )
        process = stranger.start(stderr=subprocess.PIPE, text=True)
        assert "Authentication failed" in process.communicate(timeout=60)[1] and process.returncode == 2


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
