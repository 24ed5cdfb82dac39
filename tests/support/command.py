"""The real `grantha` command, called in the test's process or started in one of its own."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from pydantic import SecretStr

from grantha_contracts.composition import Composition
from grantha_contracts.topics import SERVICES
from tests.support.sharing.in_process import call_main

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = Path(str(files("grantha_cli"))) / "samples"
COMMAND = [sys.executable, "-m", "grantha_cli"]


class Grantha:
    def __init__(self, settings, **variables):
        self.settings = settings
        given = {name: getattr(settings, name) for name in settings.model_fields_set}
        own = {f"GRANTHA_{name.upper()}": _text(value) for name, value in given.items() if value is not None}
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GRANTHA_")}
        self.environment = inherited | own | variables

    def __call__(self, *arguments, code=0, own_process=False):
        words = list(map(str, arguments))
        if own_process or _needs_a_process(words):
            done = subprocess.run([*COMMAND, *words], env=self.environment, capture_output=True, text=True)
        else:
            done = call_main(words, self.environment)
        assert done.returncode in (code if isinstance(code, tuple) else [code]), done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def start(self, *arguments, **options):
        return subprocess.Popen([*COMMAND, *map(str, arguments)], env=self.environment, **options)

    def export(self, *options):
        return [json.loads(line) for line in self("export", *options).stdout.splitlines()]

    def digest(self):
        return self("digest").stdout.strip()

    @contextmanager
    def services(self, names=SERVICES, **options):
        """Each must end cleanly on SIGTERM."""
        processes = [self.start("run", name, **options) for name in names]
        try:
            yield processes
            for process in processes:
                process.send_signal(signal.SIGTERM)
            assert [process.wait(60) for process in processes] == [0] * len(processes)
        finally:
            for process in processes:
                process.kill()
                process.wait()

    def assert_mirrored(self, database):
        """Runs the example consumer until it has caught up, and holds its copy against `export`."""
        topic = f"{self.settings.topic_prefix}.canon"
        example = [sys.executable, ROOT / "examples/canon_mirror.py", self.settings.kafka_bootstrap, database]
        subprocess.run([*example, "--topic", topic, "--once"], check=True)
        with closing(sqlite3.connect(database)) as db:
            rows = db.execute("SELECT id, revision, record FROM krithis WHERE record NOTNULL ORDER BY id")
            copy = [(id, revision, json.loads(record)) for id, revision, record in rows]
        names = [field.alias for field in Composition.model_fields.values()]
        assert copy == [(k["id"], k["revision"], {name: k[name] for name in names}) for k in self.export()]
        return copy


def _needs_a_process(words):
    """A server takes its process over, and only the main thread may set the command's signal handlers."""
    is_server = words[:1] in (["run"], ["serve"], ["site"]) and "--help" not in words
    return is_server or threading.current_thread() is not threading.main_thread()


def _text(value):
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return json.dumps(value) if isinstance(value, dict | list | tuple) else str(value)
