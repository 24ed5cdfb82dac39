"""A large import: its jobs end together, its services have processes of their own, and it can be stopped."""

import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import islice

import psutil
import pytest

from grantha_application.deployment import Deployment
from grantha_application.large_imports import LARGE_BYTES, shares_of
from grantha_application.processes import spread_over_cores
from grantha_application.requests.imports import Intake, open_batch
from grantha_cli.importing import run_batch
from grantha_contracts.envelope import parse_event
from grantha_contracts.events.voting import StructureVoted
from grantha_contracts.topics import SERVICES
from grantha_curator.service import Curator
from grantha_extractor.service import ExtractorService
from grantha_projector.service import Projector
from grantha_runtime.delivery.effects import lock_service
from grantha_runtime.service import payloads
from grantha_runtime.store.opening import ServiceFailed
from grantha_runtime.store.waiting import wait_until_done
from tests.chaos.trials import stage
from tests.support.builders import signature
from tests.support.command import Grantha
from tests.support.invented import works, write_page
from tests.support.pipeline import Pipeline


@pytest.fixture
def pages(tmp_path):
    return [write_page(tmp_path / f"{n:02}.html", work) for n, work in enumerate(islice(works(), 30))]


class Fussy(ExtractorService):
    """One page fails as it is read, and another as its job ends."""

    def work(self, db, event):
        if event.data.url.endswith("07.html"):
            raise RuntimeError("in the work")
        return (lambda db: 1 / 0) if event.data.url.endswith("19.html") else super().work(db, event)


class Choosy(Curator):
    def record(self, db, events):
        assert not any(each.krithi_id < "8" for each in payloads(events, StructureVoted))
        super().record(db, events)


def apart(process):
    return [
        each
        for each in process.children(recursive=True)
        if is_alive(each) and "grantha_runtime.children" in each.cmdline()
    ]


def test_brief_jobs_end_together_and_one_that_fails_takes_no_other_with_it(store, pages):
    pipeline = Pipeline(store, Fussy)
    stage(store, [("guruguha.org", each) for each in pages])
    pipeline.deployed.carry_out([])
    reasons = sorted(reason for (reason,) in pipeline.rows("SELECT reason FROM dead_letters"))
    assert [each.partition(":")[0] for each in reasons] == ["RuntimeError", "ZeroDivisionError"]
    assert pipeline.rows("SELECT count(*) FROM krithis") == [(len(pages) - 2,)]
    receipts = [each.data for each in map(parse_event, (m.value for m in store.log.read(["receipts"])))]
    assert max(len(each.handled) for each in receipts if each.service == "extractor") > 1


def test_a_krithi_that_the_curator_fails_on_is_listed_all_the_same(store, pages):
    patient = store.settings.model_copy(update={"dead_letter_run": len(pages) + 1})
    pipeline = Pipeline(replace(store, settings=patient), Choosy)
    stage(store, [("guruguha.org", each) for each in pages])
    pipeline.deployed.carry_out([])
    listed = pipeline.rows("SELECT id, state FROM cards")
    assert len(listed) == len(pages)
    assert all((state == "extracted") == (krithi_id < "8") for krithi_id, state in listed)
    assert "extracted" in dict(listed).values()


@pytest.mark.parametrize("cores", [2, 3, 4, 64])
def test_every_service_runs_and_more_cores_get_more_processes(cores):
    shares = shares_of(cores)
    names = [name for share in shares for name in share]
    assert set(names) == set(SERVICES) and all(shares)
    assert min(cores, 4) <= len(shares) <= cores and names.count("extractor") == min(cores, 4)


def test_services_in_other_processes_finish_an_import_outlive_a_reader_and_say_when_they_die(store, pages):
    def imported(some):
        stage(store, [("guruguha.org", each) for each in some])
        store.send_staged()
        wait_until_done(store, on_poll=lambda *_: check())

    def ours():
        return [each for each in apart(psutil.Process()) if each not in of_other_tests]

    of_other_tests = apart(psutil.Process())
    with pytest.raises(ServiceFailed, match="was killed by signal 9"), spread_over_cores(store, 2) as check:
        imported(pages[:2])
        readers = [each for each in ours() if each.parent() != psutil.Process()]
        assert readers
        for each in readers:
            each.kill()
        await_end(readers)
        imported(pages[2:])
        assert Pipeline(store).rows("SELECT count(*) FROM krithis") == [(len(pages),)]
        assert Pipeline(store).rows("SELECT count(*) FROM enrichments") == [(len(pages),)]
        others = ours()
        (victim, *_) = (each.parent() for each in others if each.parent() in others)
        victim.kill()
        for _ in range(1200):
            check()
            time.sleep(0.05)
    await_end(others)


@pytest.mark.skipif(psutil.cpu_count() < 2, reason="one core needs no other process")
def test_those_processes_end_with_a_command_that_is_killed(settings, pages):
    pages[0].write_text(pages[0].read_text() + f"<!--{' ' * 2**20}-->")
    with Grantha(settings).start("import", *pages, stderr=subprocess.DEVNULL) as command:
        while not any(map(apart, children := apart(psutil.Process(command.pid)))):  # until one has a reader
            assert command.poll() is None
            time.sleep(0.02)
        command.kill()
    await_end(children)


def test_a_wrong_setting_is_named_though_its_service_is_in_another_process(settings, pages):
    pages[0].write_text(pages[0].read_text() + f"<!--{' ' * LARGE_BYTES}-->")
    said = Grantha(settings, GRANTHA_FETCH_ATTEMPTS="many")("import", *pages, code=2).stderr
    assert "GRANTHA_FETCH_ATTEMPTS: Input should be a valid integer" in said


@pytest.mark.skipif(psutil.cpu_count() < 2, reason="one core needs no other process")
def test_processes_start_ahead_for_a_large_import_alone_and_end_if_they_are_not_used(tmp_path, monkeypatch):
    monkeypatch.delenv("GRANTHA_KAFKA_BOOTSTRAP", raising=False)
    (tmp_path / "in").mkdir()
    for name in ("a", "in/b"):
        (tmp_path / name).write_bytes(bytes(LARGE_BYTES // 2))
    program = """if True:
        import psutil
        from grantha_application.large_imports import start_ahead_if_large
        start_ahead_if_large(["a", "--source", "", "x" * 5000, "https://a.example/" + "y" * 300, "no file"])
        assert not psutil.Process().children()
        start_ahead_if_large(["--source", "a.example", "."])
        print(*(each.pid for each in psutil.Process().children()))
        input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", program], cwd=tmp_path, **pipes) as command:
        children = [psutil.Process(int(pid)) for pid in command.stdout.readline().split()]
        command.communicate(b"\n")
    assert children
    await_end(children)


def test_known_bytes_are_the_document_that_they_were_however_many_files_come_before_them(store, pages):
    pipeline = Pipeline(store)
    stage(store, [("guruguha.org", pages[0])])
    pipeline.deployed.carry_out([])
    ((url,),) = pipeline.rows("SELECT url FROM source_documents")
    for source, is_known in (("guruguha.org", True), ("another.example", False)):
        with pipeline.deployed.catalogue() as catalogue:
            intake = Intake(store.blobs.put, source, catalogue=catalogue)
            for number in range(80):
                intake.add_file(f"file:///{number}.txt", b"%d" % number)
            intake.add_file("file:///moved.html", pages[0].read_bytes())
        assert intake.requests[-1].url == (url if is_known else "file:///moved.html")


def test_an_import_that_is_interrupted_before_it_is_recorded_promises_no_batch(store, capsys):
    def interrupted():
        raise KeyboardInterrupt

    store.service(Projector)
    with pytest.raises(KeyboardInterrupt):
        run_batch(Deployment(store, interrupted), open_batch("import", "early", signature()))
    said = capsys.readouterr().err
    assert "Run the command again" in said and "batch wait" not in said


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_import_says_how_to_go_on(store, pages, ending):
    grantha, pipeline = Grantha(store.settings), Pipeline(store)
    with store.connect() as db, db.transaction():
        lock_service(db, "curator")  # so that it can't end
        heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits deafness
        command = grantha.start("import", pages[0], stderr=subprocess.PIPE, text=True, preexec_fn=heeding)
        while not (batches := pipeline.rows("SELECT id FROM batches")):
            assert command.poll() is None
            time.sleep(0.05)
        command.send_signal(ending)
    said, name = command.communicate()[1], batches[0][0][:8]
    assert f"`grantha batch wait {name}`" in said
    assert ("Another Ctrl-C" in said) == (ending == signal.SIGINT)
    assert "1 witness" in grantha("batch", "wait", name).stdout


def await_end(processes):
    deadline = time.monotonic() + 60
    while any(map(is_alive, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
