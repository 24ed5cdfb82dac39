"""A store into which a test brings books of invented songs, and takes them back."""

from itertools import islice

from grantha_application.requests import harvests
from grantha_application.requests.imports import Intake
from grantha_application.requests.moving import moves
from grantha_application.requests.retracting import retraction
from grantha_catalogue.queries.batches import Batches
from grantha_contracts.events.operations import ReplayRequested
from tests.support.builders import signature
from tests.support.invented import Work, works
from tests.support.pipeline import Pipeline

SONGS = A, B, C, D, E, F = list(islice(works(28), 6))
SOURCE = "guruguha.org"


def text(work):
    return "\n".join([work.title, *work.lines])


def corrected(work):
    return Work(work.title, (*work.lines[:-1], f"{work.lines[-1]} guruguha"))


def titles(*songs):
    return {each.title for each in songs}


class Library(Pipeline):
    def submit(self, submission):
        """The batch's id and its report."""
        self.deployed.carry_out(submission.payloads, correlation_id=submission.batch_id)
        with self.deployed.catalogue() as catalogue:
            return submission.batch_id, Batches(catalogue).items(submission.batch_id)

    def take(self, what, source=SOURCE, pages=None, as_upload=False):
        with self.deployed.catalogue() as catalogue:
            intake = Intake(self.store.blobs.put, source, pages, catalogue=catalogue)
            if isinstance(what, str):
                intake.add_url(what)
            elif as_upload:
                intake.add_upload(what.name, what.read_bytes())
            else:
                intake.add_file(what.as_uri(), what.read_bytes())
        batch, (item,) = self.submit(intake.submission(signature(), "a test"))
        return batch, item

    def reharvest(self):
        with self.deployed.catalogue() as catalogue:
            submission = harvests.reharvest(catalogue, [SOURCE], signature())
        batch, (item,) = self.submit(submission)
        return batch, item

    def retract(self, batch=None, source=None, **options):
        with self.deployed.catalogue() as catalogue:
            said = retraction(catalogue, source, batch, [], signature(), **options)
        return self.deployed.carry_out(said)

    def move(self, target):
        with self.deployed.catalogue() as catalogue:
            said, _ = moves(catalogue, self.store.blobs, SOURCE, None, [], target, signature())
        return self.deployed.carry_out(said)

    def replay(self):
        self.deployed.carry_out([ReplayRequested(service="extractor", signature=signature())])

    def songs(self):
        """By title, its krithi's id and its one witness's."""
        query = """SELECT title, id, witness_id FROM krithis JOIN evidence ON krithi_id = id
                   WHERE state <> 'withdrawn'"""
        rows = self.rows(query)
        assert len(rows) == len({title for title, *_ in rows})
        return {title: ids for title, *ids in rows}

    def last_line(self, work):
        sections = self.krithi(self.songs()[work.title][0]).composition.lyric_variants[0].sections
        return sections[-1].text.split("\n")[-1]

    def is_unmoved_by_a_replay(self):
        before = self.logged("extractions")
        self.replay()
        return self.logged("extractions") == before
