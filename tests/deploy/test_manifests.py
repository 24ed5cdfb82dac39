"""What can be checked without a Docker engine or a cluster."""

import re
import tomllib

import pytest
import yaml

from grantha_contracts.topics import SERVICES
from grantha_runtime.storage.format import FORMAT
from tests.deploy.images import requirements_of
from tests.support.command import ROOT

EXAMPLE = yaml.safe_load((ROOT / "deploy/helm/example.yaml").read_text())
PEER = {"namespaceSelector": {"matchLabels": {"team": "operators"}}}
EVERYTHING = {
    "image": {"tag": "1", "pullSecrets": ["pull", {"name": "other"}]},
    "kafka": {
        "bootstrap": "kafka:9093",
        "caSecret": "ca",
        "credentialsSecret": "sasl",
        "config": {"a.b": "c"},
    },
    "database": {"secret": "db", "cloudSql": {"instance": "project:region:name", "image": "proxy:2"}},
    "blobs": {"url": "gs://bucket"},
    "serviceAccountName": "grantha",
    "networkPolicy": {"enabled": True, "metricsFrom": [PEER], "egress": [{"to": [PEER]}]},
    "geminiSecret": "gemini",
    "otlpEndpoint": "http://collector:4318",
    "settings": {"GRANTHA_MAX_DOCUMENT_BYTES": 500_000_000},
}


@pytest.mark.parametrize("chart", [*SERVICES, "site", "grantha"])
def test_each_chart_installs_alone_and_is_valid(tool, charts, render, tmp_path, chart):
    own = EXAMPLE if chart == "grantha" else EXAMPLE.get(chart, {})
    documents = [
        *render(chart, own | {"global": EXAMPLE["global"]}),
        *render(chart, own | {"global": EVERYTHING}),
    ]
    tool("helm", "lint", charts / chart, "-f", charts / "given.json")
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(documents))
    report = tool("kubernetes-validate", "--strict", tmp_path / "all.yaml")
    assert report.count("passed for resource") == len(documents) >= 6


def test_the_umbrella_has_the_limits_the_scaling_and_the_schedules(render):
    by_kind = {}
    for document in render("grantha", EXAMPLE | {"global": EVERYTHING}):
        by_kind.setdefault(document["kind"], {})[document["metadata"]["name"].removeprefix("own-")] = (
            document["spec"]
        )
    assert by_kind["Deployment"].keys() == by_kind["PodDisruptionBudget"].keys() == {*SERVICES, "site"}
    assert by_kind["CronJob"].keys() == {"curator-audit", "curator-reharvest", "curator-backup"}
    assert all(each["jobTemplate"]["spec"]["activeDeadlineSeconds"] for each in by_kind["CronJob"].values())
    scaling = by_kind["HorizontalPodAutoscaler"]["extractor"]
    assert (scaling["minReplicas"], scaling["maxReplicas"]) == (1, 5)
    (container,) = by_kind["Deployment"]["extractor"]["template"]["spec"]["containers"]
    assert container["resources"]["limits"] == {"cpu": 2, "memory": "4Gi"}
    assert {"name": "GRANTHA_MAX_DOCUMENT_BYTES", "value": "500000000"} in container["env"]


def of_kind(kind, documents):
    return {each["metadata"]["name"].removeprefix("own-"): each for each in documents if each["kind"] == kind}


def test_the_charts_know_the_format_of_the_tables(render):
    """Otherwise an upgrade keeps the old pods, while the new ones wait for them to go."""
    deployments = of_kind("Deployment", render("grantha", EXAMPLE))
    assert {deployments[name]["metadata"]["annotations"]["grantha/format"] for name in SERVICES} == {
        str(FORMAT)
    }


def test_the_desk_is_exposed_only_when_asked(render):
    documents = render("grantha", EXAMPLE)
    assert of_kind("Ingress", documents).keys() == {"site"}
    (site,) = of_kind("Deployment", documents)["site"]["spec"]["template"]["spec"]["containers"]
    assert {"name": "GRANTHA_SITE_URL", "value": "https://grantha.example.org"} in site["env"]
    policies = of_kind("NetworkPolicy", documents)
    assert [rule["ports"] for rule in policies["curator"]["spec"]["ingress"]] == [[{"port": 9464}]]
    assert policies["site"]["spec"]["ingress"] == [{"ports": [{"port": 8080}]}]

    asked = {"ingress": {"host": "desk.example.org", "tlsSecret": "desk"}, "allowFrom": [PEER]}
    documents = render("curator", EXAMPLE["curator"] | asked | {"global": EVERYTHING})
    assert of_kind("Ingress", documents)["curator"]["spec"]["tls"] == [
        {"hosts": ["desk.example.org"], "secretName": "desk"}
    ]
    rules = of_kind("NetworkPolicy", documents)["curator"]["spec"]["ingress"]
    assert {"ports": [{"port": 8080}], "from": [PEER]} in rules


def test_every_pod_is_under_a_policy_and_only_those_that_need_the_internet_reach_it(render):
    documents = render("grantha", EXAMPLE | {"global": EVERYTHING})
    policies = {name: each["spec"] for name, each in of_kind("NetworkPolicy", documents).items()}
    for kind in ("Deployment", "Job", "CronJob"):
        for name, each in of_kind(kind, documents).items():
            labels = each["spec"].get("jobTemplate", each)["spec"]["template"]["metadata"]["labels"]
            assert policies[name.partition("-")[0]]["podSelector"]["matchLabels"].items() <= labels.items()
    assert {name for name, policy in policies.items() if "0.0.0.0/0" in str(policy["egress"])} == {
        "fetcher",
        "extractor",
        "enricher",
    }
    assert all({"to": [PEER]} in policy["egress"] for policy in policies.values())


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("replica=2", "replica"),
        ("global.kafka.bootstrap=", "set global.kafka.bootstrap"),
        ("global.blobs.url=/data", "url"),
        ("settings.GRANTHA_TOKENS=in-the-clear", "GRANTHA_TOKENS"),
        ("schedules.backup=@daily", "needs a backupUrl"),
        ("backupUrl=s3://backups", "needs schedules.backup"),
        ("schedules.backup=@daily,backupUrl=/tmp/lost", "backupUrl"),
        ("ingress.host=desk.example.org", "in the clear"),
        ("ingress.host=desk.example.org,ingress.tlsSecret=t,global.networkPolicy.enabled=true", "allowFrom"),
    ],
)
def test_a_wrong_value_is_named(tool, charts, wrong, message):
    given = "desk.tokensSecret=t,global.kafka.bootstrap=k:1,global.database.secret=db,global.blobs.url=s3://b"
    assert message in tool("helm", "template", charts / "curator", "--set", f"{given},{wrong}", fails=True)


def test_compose_binds_loopback_and_has_no_default_password(tool, compose):
    services = compose()["services"]
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", ())} == {"127.0.0.1"}
    assert [services[name]["build"]["args"]["SERVICE"] for name in SERVICES] == list(SERVICES)
    assert "POSTGRES_PASSWORD" in tool(
        "docker-compose", "config", fails=True, POSTGRES_PASSWORD="", GRANTHA_TOKENS="x"
    )


def test_each_alert_fires_and_is_quiet(tool):
    folder = ROOT / "deploy/observe"
    tool("promtool", "check", "config", "prometheus.yml", cwd=folder)
    tool("promtool", "test", "rules", "alerts.test.yml", cwd=folder)
    cases = yaml.safe_load((folder / "alerts.test.yml").read_text())["tests"]
    tried = {(each["alertname"], "exp_alerts" in each) for case in cases for each in case["alert_rule_test"]}
    alerts = re.findall(r"alert: (\w+)", (folder / "alerts.yml").read_text())
    assert tried == {(name, fires) for name in alerts for fires in (True, False)}


def test_the_images_together_install_what_the_package_needs():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set().union(*map(requirements_of, SERVICES)) == {re.split("[<>]", each)[0] for each in needed}
