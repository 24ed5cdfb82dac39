"""Imports, replays and a curator's decisions in any order, through the real handlers.

`ANY_ORDER_RUNS=400 ANY_ORDER_SEED=7` makes it a long search.
"""

import json
import os
import random
from collections import defaultdict
from contextlib import ExitStack
from itertools import islice, pairwise

import pytest
from hypothesis import HealthCheck, Phase, seed, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from grantha_application.requests.decisions import decision_on, judgements, unmerging
from grantha_application.services import all_services
from grantha_carnatic.documents.sources import packaged_rules
from grantha_catalogue.exports.lines import all_lines, entry_line
from grantha_catalogue.queries.canon import everything
from grantha_catalogue.queries.catalogue import NotFound
from grantha_contracts.events.canon import CanonEvent, CanonPublished, CanonRedirected
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.judgements import RulesChanged, VoteOverridden
from grantha_contracts.events.operations import EventDeadLettered, ReplayRequested
from grantha_contracts.events.review import DecisionRefused, StandingEvent
from grantha_contracts.ids import document_id
from grantha_contracts.standing import Change
from grantha_extractor.service import ExtractorService
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.builders import signature
from tests.support.invented import works
from tests.support.stepper import Stepper

RUNS = int(os.environ.get("ANY_ORDER_RUNS", 5))
WORKS = list(islice(works(14), 3))
SOURCES = ("guruguha.org", "karnatik.com", "blog.example")
HEADINGS = ("pallavi", "anupallavi", "caraNam")
EDITIONS = {
    "whole": lambda lines: lines,
    "a line moved": lambda lines: [*lines[:9], lines[10], lines[9], *lines[11:]],
    "no anupallavi": lambda lines: [*lines[:6], *lines[10:]],
    "two charanams": lambda lines: [*lines[:14], "caraNam", *lines[14:]],
    "a word changed": lambda lines: [*lines[:-1], f"{lines[-1]} sadA"],
}
STRUCTURES = (None, ("PALLAVI", "CHARANAM"), ("PALLAVI", "ANUPALLAVI", "CHARANAM", "CHARANAM"))

any_one = st.integers(0, 20)
documents = st.tuples(
    st.sampled_from(range(len(WORKS))), st.sampled_from(SOURCES), st.sampled_from([*EDITIONS])
)


class Reader(ExtractorService):
    """While it is faulty, it loses each song's last section."""

    is_faulty = False

    def _read(self, *arguments, **options):
        records = super()._read(*arguments, **options)
        return [clipped(record) for record in records] if self.is_faulty else records


def clipped(record):
    variants = tuple(variant.but(sections=variant.sections[:-1]) for variant in record.lyric_variants)
    return record.but(sections=record.sections[:-1], lyric_variants=variants)


def works_in(composition):
    return {witness.source_url.rpartition("/")[2] for witness in composition.witnesses}


def lines_of(composition):
    texts = (
        section.text
        for variant in composition.lyric_variants
        if not variant.generated
        for section in variant.sections
    )
    return [line for text in texts for line in text.split("\n")]


def says_it_leaves(krithi):
    return bool(krithi.standing.review and "kept-out" in krithi.standing.review.causes)


class Curating(RuleBasedStateMachine):
    def __init__(self, settings):
        super().__init__()
        self.stack = ExitStack()
        self.store = self.stack.enter_context(open_store(settings))
        self.canon, self.corrections, self.titles = defaultdict(list), {}, set()
        self.born_with = {}
        Reader.is_faulty = False

    @initialize(lot=st.integers(0, 999), first=st.lists(documents, min_size=3, max_size=6))
    def start(self, lot, first):
        kinds = [Reader if kind.name == "extractor" else kind for kind in all_services()]
        self.stepper = self.stack.enter_context(Stepper(self.store, kinds, random.Random(lot)))
        self.catalogue = self.stepper.catalogue
        self.import_or_reimport(first)

    def teardown(self):
        self.stack.close()

    def do(self, payloads, is_a_persons_will=False):
        said = self.stepper.carry_out(payloads)
        assert not any(isinstance(each, EventDeadLettered) for each in said)
        events = [each for each in said if isinstance(each, CanonEvent)]
        assert len(events) == len({each.krithi_id for each in events}), "one change, one revision"
        before = {each.krithi_id: self.canon[each.krithi_id][-1:] for each in events}
        for each in events:
            self.canon[each.krithi_id].append(each)
        for krithi_id, last in before.items():
            if last and isinstance(last[0], CanonPublished) and not is_a_persons_will:
                assert self.leads_to(krithi_id) or self.has_lost_evidence(last[0]), (
                    "it left the canon unasked"
                )
        return not any(isinstance(each, DecisionRefused) for each in said)

    def leads_to(self, krithi_id):
        last = self.canon[krithi_id][-1] if self.canon[krithi_id] else None
        if isinstance(last, CanonRedirected):
            return self.leads_to(last.into)
        return last.composition if isinstance(last, CanonPublished) else None

    def has_lost_evidence(self, published):
        now = self.catalogue.krithi(self.catalogue.current(published.krithi_id)).proposal.composition
        return {each.id for each in published.composition.witnesses} - {each.id for each in now.witnesses}

    def krithis(self):
        return sorted(self.catalogue.krithis(), key=lambda each: (not each.proposal, each.id))

    def krithi(self, n, *, attested=False):
        found = [each for each in self.krithis() if each.proposal or not attested]
        return found[n % len(found)]

    def sides(self, *krithis):
        return [[witness.id for witness in each.proposal.composition.witnesses] for each in krithis]

    def export(self):
        lines = map(json.loads, map(entry_line, everything(self.catalogue)))
        return [
            {key: line[key] for key in line.keys() - {"revision", "publishedAt", "approval"}}
            for line in lines
        ]

    @rule(chosen=st.lists(documents, min_size=1, max_size=3))
    def import_or_reimport(self, chosen):
        requests = []
        for work, source, edition in chosen:
            url = f"file:///{source}/work-{work}.txt"
            text = "\n".join([WORKS[work].title, *EDITIONS[edition](WORKS[work].lines)])
            upload = self.store.blobs.put(text.encode())
            requests.append(
                ImportRequested(document_id=document_id(url), url=url, source_name=source, upload=upload)
            )
        self.do(requests)

    @rule(
        service=st.sampled_from(["extractor", "extractor", "resolver", "voter", "curator"]),
        is_faulty=st.booleans(),
    )
    def replay(self, service, is_faulty):
        Reader.is_faulty = is_faulty
        self.do([ReplayRequested(service=service, signature=signature())])

    @rule(
        n=any_one,
        action=st.sampled_from(["accept", "accept", "accept-enrichment", "publish", "reject", "withdraw"]),
    )
    def decide(self, n, action):
        krithi = self.krithi(n)
        self.do(
            [decision_on(krithi, action, signature())],
            action in ("reject", "withdraw") or says_it_leaves(krithi),
        )

    @rule()
    def accept_all_that_waits(self):
        for krithi in self.krithis():
            if krithi.standing.review and not says_it_leaves(krithi):
                self.do([decision_on(krithi, "accept", signature())])

    @rule(n=any_one, section=any_one, line=any_one)
    def correct_a_line(self, n, section, line):
        krithi = self.krithi(n)
        variant = next(each for each in krithi.composition.lyric_variants if each.primary)
        part = variant.sections[section % len(variant.sections)]
        lines, mark = part.text.split("\n"), f"mark{len(self.corrections)}x"
        old, lines[line % len(lines)] = lines[line % len(lines)], f"{lines[line % len(lines)]} {mark}"
        change = Change(
            field="text", script="latin", section_order=part.section_order, value="\n".join(lines)
        )
        if self.do([decision_on(krithi, "edit", signature(), changes=[change])]):
            self.corrections[mark] = old.split()[:4]

    @rule(n=any_one)
    def retitle(self, n):
        krithi, title = self.krithi(n), f"Title {len(self.stepper.events)}"
        if self.do([decision_on(krithi, "edit", signature(), changes=[Change(field="title", value=title)])]):
            self.titles = self.titles - {edit.value for edit in krithi.standing.edits} | {title}

    @rule(n=any_one, sections=st.sampled_from(STRUCTURES))
    def override(self, n, sections):
        self.do([VoteOverridden(krithi_id=self.krithi(n).id, sections=sections, signature=signature())])

    @rule(source=st.sampled_from(SOURCES), tier=st.sampled_from([1, 2, 4]))
    def change_a_tier(self, source, tier):
        rules = self.catalogue.rules()
        others = (each for each in rules.sources if each.name != source)
        sources = (*others, packaged_rules().source(source).but(tier=tier))
        self.do([RulesChanged(rules=rules.but(sources=sources), signature=signature())])

    @rule(n=any_one, m=any_one)
    def merge(self, n, m):
        first, second = self.krithi(n, attested=True), self.krithi(m, attested=True)
        if first.id != second.id:
            self.do(judgements(self.sides(first, second), "same", signature()))

    @rule(n=any_one, m=any_one)
    def split(self, n, m):
        (members,) = self.sides(self.krithi(n, attested=True))
        leaving = members.pop(m % len(members))
        if members:
            self.do(judgements([[leaving], members], "different", signature()), True)

    @rule(n=any_one)
    def undo_an_old_merge(self, n):
        if merged := self.catalogue.db.execute("SELECT krithi_id FROM redirects ORDER BY 1").fetchall():
            try:
                judged = unmerging(self.catalogue, merged[n % len(merged)][0], signature())
            except NotFound:
                return
            self.do(judged, True)

    @rule(n=any_one, m=any_one, accepts=st.integers(0, 2))
    def merge_and_undo(self, n, m, accepts):
        pair = self.krithi(n, attested=True), self.krithi(m, attested=True)
        if works_in(pair[0].proposal.composition) & works_in(pair[1].proposal.composition):
            return
        export, ids = self.export(), [each.id for each in self.krithis()]
        self.do(judgements(self.sides(*pair), "same", signature()))
        if not (found := self.catalogue.db.execute(MERGED, [[each.id for each in pair]]).fetchall()):
            return
        for krithi_id in found[0][:accepts]:
            if self.catalogue.current(krithi_id) == krithi_id:
                krithi = self.catalogue.krithi(krithi_id)
                self.do([decision_on(krithi, "accept", signature())], says_it_leaves(krithi))
        self.do(unmerging(self.catalogue, found[0][0], signature()), True)
        assert [each.id for each in self.krithis()] == ids
        for was in pair:
            now = self.catalogue.krithi(was.id)
            assert (now.state, now.standing.edits) == (was.state, was.standing.edits)
            assert bool(now.standing.approval) == bool(was.standing.approval)
        assert self.export() == export

    @rule()
    def rebuild(self):
        before = [*all_lines(self.catalogue), *map(entry_line, everything(self.catalogue))]
        rebuild_all(self.store, self.stepper.kinds)
        assert [*all_lines(self.catalogue), *map(entry_line, everything(self.catalogue))] == before
        again = self.stepper.carry_out([ReplayRequested(service="curator", signature=signature())])
        assert not any(isinstance(each, CanonEvent | StandingEvent) for each in again)

    @invariant()
    def an_edit_is_on_its_text_or_in_a_review(self):
        krithis = self.krithis()
        asked = [
            edit.value
            for each in krithis
            if each.standing.review or each.state == "rejected"
            for edit in each.standing.edits
        ]
        lines = [line for each in krithis for line in lines_of(each.composition)]
        for mark, opening in self.corrections.items():
            marked = [line.split()[:4] for line in lines if mark in line]
            assert all(each == opening for each in marked), "it is on another line"
            assert marked or any(mark in value for value in asked), f"{mark} is lost"
        assert self.titles <= {*(each.composition.title for each in krithis), *asked}

    @invariant()
    def revisions_have_no_gap_and_no_repeat(self):
        for events in self.canon.values():
            assert [each.revision for each in events] == list(range(1, len(events) + 1))
            gists = [each.model_dump(exclude={"revision", "approval", "reason"}) for each in events]
            assert all(first != second for first, second in pairwise(gists))

    @invariant()
    def every_id_ever_published_leads_to_its_own_work(self):
        """It may first be published with the record of one that is merged into it."""
        for krithi in self.krithis():
            self.born_with.setdefault(krithi.id, works_in(krithi.composition))
        for krithi_id, events in list(self.canon.items()):
            if events:
                own = works_in(events[0].composition) | self.born_with.get(krithi_id, set())
                now = self.catalogue.krithi(self.catalogue.current(krithi_id))
                assert own & works_in(now.proposal.composition if now.proposal else now.composition)
                assert not (shown := self.leads_to(krithi_id)) or own & works_in(shown) or now.standing.review


MERGED = "SELECT krithi_id, redirects_to FROM redirects WHERE krithi_id = ANY(%s)"


@pytest.mark.timeout(180 * RUNS)
def test_the_canon_keeps_its_promises_whatever_is_done_in_whatever_order(new_database, tmp_path):
    @seed(int(os.environ.get("ANY_ORDER_SEED", 14)))
    def machine():
        return Curating(Settings(home=tmp_path, database_url=new_database.migrated()))

    brief = settings(
        max_examples=RUNS,
        stateful_step_count=25,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=brief)
