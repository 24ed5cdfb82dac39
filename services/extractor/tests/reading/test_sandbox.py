import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.sandbox import Sandbox
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.reading.helpers import KRITHI, THREE, document, kinds


@pytest.fixture
def sandbox():
    sandbox = Sandbox()
    yield sandbox
    sandbox.close()


def has_ended(pid):
    for _ in range(400):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.025)
    return False


def test_one_child_serves_many_calls_and_outlives_an_error(sandbox):
    child = sandbox.call(os.getpid, seconds=60)
    with pytest.raises(Unreadable, match=r"the parser failed on it \(ValueError"):
        sandbox.call(int, "x", seconds=60)
    assert sandbox.call(os.getpid, seconds=60) == child != os.getpid()
    sandbox.close()
    assert has_ended(child)


def test_a_crash_fails_one_call(sandbox):
    with pytest.raises(Unreadable, match=r"crashed on it \(exit status -9\)"):
        sandbox.call(signal.raise_signal, signal.SIGKILL, seconds=60)
    assert sandbox.call(abs, -1, seconds=60) == 1


def test_a_hang_fails_one_call_and_its_process_is_ended(sandbox):
    child = sandbox.call(os.getpid, seconds=60)
    with pytest.raises(Unreadable, match=r"took over 0\.1 s"):
        sandbox.call(re.match, "(a+)+b", "a" * 99, seconds=0.1)
    assert has_ended(child)
    assert sandbox.call(abs, -1, seconds=60) == 1


def test_a_script_without_a_main_guard_runs_once_and_hears_no_chatter(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os; from grantha_extractor.sandbox import Sandbox\n"
        "open('runs', 'a').write('once')\n"
        "print(Sandbox().call(os.write, 1, b'chatter', seconds=60))"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True, cwd=tmp_path)
    assert (ran.stdout, ran.stderr, (tmp_path / "runs").read_text()) == ("7\n", "", "once")


def test_a_program_that_the_child_started_ends_with_it(sandbox):
    program = int(sandbox.call(subprocess.getoutput, "sleep 60 >/dev/null 2>&1 & echo $!", seconds=60))
    sandbox.close()
    assert has_ended(program)


def test_a_child_that_was_lost_between_calls_costs_no_call(sandbox):
    child = sandbox.call(os.getpid, seconds=60)
    os.kill(child, signal.SIGKILL)
    assert has_ended(child)
    assert sandbox.call(abs, -1, seconds=60) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the child ends when its call does")
def test_a_busy_child_dies_with_a_parent_that_is_killed():
    script = (
        "import os, re; from grantha_extractor.sandbox import Sandbox; sandbox = Sandbox();"
        "print(sandbox.call(os.getpid, seconds=60), flush=True);"
        "sandbox.call(re.match, '(a+)+b', 'a' * 33, seconds=60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        idle = child.cpu_times().user
        while child.cpu_times().user < idle + 0.05:
            time.sleep(0.01)
        parent.kill()
    assert has_ended(child.pid)


def test_the_extractor_goes_on_after_a_document_that_it_refuses():
    with Extractor(ExtractorSettings(max_document_bytes=1000)) as extractor:
        for content, cause in (
            (KRITHI * 9, "GRANTHA_MAX_DOCUMENT_BYTES"),
            ("", "empty"),
            ("Hello", "no composition"),
        ):
            with pytest.raises(Unreadable, match=cause):
                extractor.extract(document(content), packaged_rules())
        (record,) = extractor.extract(document(KRITHI), packaged_rules())
    assert kinds(record) == THREE
