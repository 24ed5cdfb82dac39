"""A store whose services a test drives by hand, and the few songs that it is given."""

import json
import random
from contextlib import ExitStack
from itertools import islice
from unittest.mock import patch

from grantha_application.planning import is_decision, plan
from grantha_application.services import all_services
from grantha_catalogue.exports.lines import entry_line
from grantha_catalogue.queries.canon import everything
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.operations import EventDeadLettered
from grantha_contracts.ids import document_id
from grantha_extractor.service import ExtractorService
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.invented import works
from tests.support.stepper import Stepper

WORKS = list(islice(works(14), 3))
SOURCES = ("guruguha.org", "karnatik.com", "blog.example")
UNKNOWN_RAGA = "Sumanasam"
EDITIONS = {
    "whole": lambda lines: lines,
    "a line moved": lambda lines: [*lines[:9], lines[10], lines[9], *lines[11:]],
    "no anupallavi": lambda lines: [*lines[:6], *lines[10:]],
    "two charanams": lambda lines: [*lines[:14], "caraNam", *lines[14:]],
    "a word changed": lambda lines: [*lines[:-1], f"{lines[-1]} sadA"],
    "an unknown raga": lambda lines: [lines[0], f"Raga: {UNKNOWN_RAGA}", *lines[2:]],
    "another composer": lambda lines: ["Composer: Tyagaraja", *lines[1:]],  # a possible duplicate
}


class Reader(ExtractorService):
    """While it is faulty, it loses each song's last section."""

    is_faulty = False

    def _read(self, *arguments, **options):
        records = super()._read(*arguments, **options)
        return [_clipped(record) for record in records] if self.is_faulty else records


def _clipped(record):
    variants = tuple(variant.but(sections=variant.sections[:-1]) for variant in record.lyric_variants)
    return record.but(sections=record.sections[:-1], lyric_variants=variants)


def url_of(work, source):
    return f"file:///{source}/work-{work}.txt"


def works_in(composition):
    return {witness.source_url.rpartition("/")[2] for witness in composition.witnesses}


class World(ExitStack):
    def __init__(self, databases, home, lot):
        super().__init__()
        url = databases.migrated()
        self.callback(databases.drop, url)
        self.store = self.enter_context(open_store(Settings(home=home, database_url=url)))
        kinds = [Reader if kind.name == "extractor" else kind for kind in all_services()]
        self.stepper = self.enter_context(Stepper(self.store, kinds, random.Random(lot)))
        self.catalogue = self.stepper.catalogue

    def plan(self, payloads, *, foresee=True):
        with patch(
            "grantha_application.planning.service_class", {it.name: it for it in self.stepper.kinds}.get
        ):
            return (
                plan(self.store, self.catalogue, payloads, foresee=foresee) if is_decision(payloads) else None
            )

    def send(self, payloads):
        """The request's events, and all that follow."""
        start = len(self.stepper.events)
        said = self.stepper.carry_out(payloads)
        assert not [each for each in said if isinstance(each, EventDeadLettered)]
        return self.stepper.events[start:]

    def imports(self, chosen):
        requests = []
        for work, source, edition in chosen:
            text = "\n".join([WORKS[work].title, *EDITIONS[edition](WORKS[work].lines)])
            url, upload = url_of(work, source), self.store.blobs.put(text.encode())
            requests.append(
                ImportRequested(document_id=document_id(url), url=url, source_name=source, upload=upload)
            )
        return requests

    def krithis(self):
        return sorted(self.catalogue.krithis(), key=lambda each: (not each.proposal, each.id))

    def export(self):
        """The lines of `grantha export`, by id."""
        return {each["id"]: each for each in map(json.loads, map(entry_line, everything(self.catalogue)))}

    def attested(self):
        """Each krithi that has witnesses, by their ids."""
        attested = (each for each in self.krithis() if each.proposal)
        return {frozenset(it.id for it in each.proposal.composition.witnesses): each for each in attested}
