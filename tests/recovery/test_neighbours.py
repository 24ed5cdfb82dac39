"""Kafka, S3 and Gemini, when they refuse."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from threading import Thread

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)

from grantha_application.services import all_services
from grantha_contracts.envelope import parse_event
from grantha_runtime.store.opening import open_store
from tests.recovery.test_disasters import soon
from tests.support.broker import NoBroker, local_broker, no_broker
from tests.support.command import SAMPLES, Grantha
from tests.support.desk import open_desk
from tests.support.gemini import BLOCKED, RECITED, VERSION, over_quota, serving_gemini
from tests.support.invented import works
from tests.support.pipeline import Pipeline

GUARDED = {
    "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    "allow.everyone.if.no.acl.found": "true",
}


def test_a_missing_right_is_named_and_those_that_are_named_are_enough(settings):
    def allow(store, kind, *operations):
        place = kind, "grantha", ResourcePatternType.PREFIXED, "User:ANONYMOUS", "*"
        rights = [AclBinding(*place, AclOperation[each], AclPermissionType.ALLOW) for each in operations]
        for future in store.log._admin.create_acls(rights).values():
            future.result()

    def refusal(*command):
        return soon(lambda: Grantha(store.settings)(*command, code=2))().stderr

    try:
        with local_broker(more=GUARDED) as broker:
            own = {"kafka_bootstrap": broker.bootstrap, "topic_partitions": 1}
            with open_store(settings.model_copy(update=own)) as store:
                assert "fewer than 3 replicas" in Grantha(store.settings)("migrate").stderr
                allow(store, ResourceType.TOPIC, "CREATE", "READ", "DESCRIBE_CONFIGS")
                allow(store, ResourceType.GROUP, "DESCRIBE")
                assert "Kafka refuses" in refusal("import", SAMPLES / "karnatik.com")
                allow(store, ResourceType.TOPIC, "WRITE")
                with Grantha(store.settings).start(
                    "run", "voter", stderr=subprocess.PIPE, text=True
                ) as voter:
                    said = voter.communicate(timeout=120)[1].splitlines()[-1]
                assert voter.returncode == 1 and "Read on groups" in said
                allow(store, ResourceType.GROUP, "READ")
                soon(store.check_attached)()
                with store.running(all_services()):
                    Pipeline(store).import_samples("guruguha.org")
    except NoBroker as why:
        no_broker(why)


def test_librdkafkas_debug_contexts_stop_nothing(kafka_settings):
    debugging = kafka_settings.model_copy(update={"kafka_config": {"debug": "conf,feature"}})
    with open_store(debugging) as store, store.running(all_services()) as check:
        Pipeline(store).import_samples("guruguha.org")
        check()


class Forbidding(BaseHTTPRequestHandler):
    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.send_error(403)

    do_GET = do_PUT

    def log_message(self, *arguments):
        pass


def test_a_bucket_that_refuses_says_which_rights_it_needs(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), Forbidding) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        keys = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"], "a")
        place = {"AWS_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "AWS_ALLOW_HTTP": "true"}
        grantha = Grantha(settings, GRANTHA_BLOB_URL="s3://own", **keys, **place)
        assert "get, put and list" in grantha("import", SAMPLES / "karnatik.com", code=2).stderr
        server.shutdown()


@pytest.fixture
def gemini(monkeypatch):
    with serving_gemini() as server:
        monkeypatch.setenv("GRANTHA_GEMINI_API_KEY", "a key")
        monkeypatch.setenv("GRANTHA_GEMINI_BASE_URL", server.url)
        yield server


def songs(count):
    return {f"{n}_txt": "\n".join([work.title, *work.lines]) for n, work in enumerate(islice(works(), count))}


def said(store, topic):
    return [parse_event(each.value).data for each in store.log.read([topic])]


def test_a_quota_is_waited_out_while_the_import_settles(gemini, store):
    gemini.script = [over_quota(4), json.dumps({})]
    with open_desk(store) as desk:
        desk.upload("guruguha.org", **songs(3))
        assert len(gemini.requests) == 1

        @soon
        def answered():
            assert [getattr(each, "model_version", None) for each in said(store, "advice")].count(
                VERSION
            ) == 3

        answered()
    assert (len(gemini.requests), said(store, "dead-letters")) == (4, [])


@pytest.mark.parametrize(
    ("reply", "why"), [(404, "GRANTHA_GEMINI_MODEL"), (BLOCKED, "SAFETY"), (RECITED, "RECIT")]
)
def test_a_refusal_is_no_answer_and_stops_no_service(gemini, settings, reply, why):
    gemini.script = [reply]
    with (
        open_store(settings.model_copy(update={"dead_letter_run": 1, "attempts": 1})) as store,
        open_desk(store) as desk,
    ):
        desk.upload("guruguha.org", **songs(3))
        assert [why in each.reason for each in said(store, "dead-letters")] == [True] * 3
        assert not any(hasattr(each, "reply") for each in said(store, "advice"))
