"""Imports, replays and a curator's decisions in any order, through the real handlers.

`ANY_ORDER_MINUTES=20 ANY_ORDER_SEED=7` makes it a long search.
"""

import os
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count, pairwise

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import invariant, rule, run_state_machine_as_test

from grantha_application.requests.undoing import undoing
from grantha_catalogue.exports.lines import all_lines
from grantha_catalogue.queries.catalogue import Conflict, NotFound
from grantha_contracts.events.canon import CanonEvent, CanonPublished, CanonRedirected
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.undoing import DecisionUndone
from grantha_runtime.operations.rebuild_all import rebuild_all
from tests.any_order import limits
from tests.any_order.history import History
from tests.any_order.machine import Doing, any_one
from tests.any_order.world import World, works_in
from tests.support.builders import signature

MINUTES = float(os.environ.get("ANY_ORDER_MINUTES", 0))
SEED = int(os.environ.get("ANY_ORDER_SEED", 14))
CHECKED = Counter()


def gist(line):
    return line and {key: line[key] for key in line.keys() - {"id", "revision", "publishedAt", "approval"}}


class Curating(Doing):
    def __init__(self, databases, folder):
        super().__init__()
        self.new_world = lambda lot: World(databases, folder, lot)
        self.world, self.history = None, History()
        self.canon, self.corrections, self.born_with = defaultdict(list), {}, {}
        self.unjudged = set()

    def open(self, lot):
        self.world = self.new_world(lot)

    def teardown(self):
        if self.world:
            self.world.close()

    def ask(self, request, may_withdraw=False):
        with suppress(Conflict, NotFound):
            return self.do(request(self.world), request, may_withdraw)

    def decide_on_krithis(self, decisions, may_withdraw=False):
        with suppress(Conflict):
            return self.do(decisions, None, may_withdraw)

    def do(self, payloads, request, may_withdraw):
        before, planned = self.world.export(), self.world.plan(payloads)
        if planned and not planned.payloads:
            return None
        events = self.world.send(planned.payloads if planned else payloads)
        self.follow_the_canon([each.data for each in events], may_withdraw)
        if planned:
            self.the_effect_is_the_change_in_the_canon(planned, events[0].correlationid, before)
        return self.history.note(events, request, is_decision=bool(planned))

    def take_back(self, payloads):
        """An undo is no part of the history. The decision that it undoes drops out of it."""
        undone = [
            it.request_ids[0] for it in payloads if isinstance(it, DecisionUndone) and it.is_restatement
        ]
        if undone:
            return self.undo_and_compare(next(it for it in self.history.steps if it.request_id in undone))
        return self.ask(lambda _: payloads, True)

    @rule(n=any_one, is_recent=any_one)
    def undo(self, n, is_recent):
        if steps := [each for each in self.history.steps if each.is_decision and not each.is_undone]:
            self.undo_and_compare(steps[-1 - n % (min(len(steps), 3) if is_recent % 2 else len(steps))])

    @rule(n=any_one)
    def undo_a_change_of_the_evidence(self, n):
        if steps := [it for it in self.history.steps if it.is_decision and it.ask and not it.is_undone]:
            self.undo_and_compare(steps[n % len(steps)])

    def undo_and_compare(self, step):
        """The first law: undoing a decision gives the export of the same history without it."""
        try:
            undo = self.do(undoing(self.world.catalogue, step.request_id, signature()), None, True)
        except Conflict:
            return
        if not undo:
            return
        step.is_undone = undo.is_undone = True
        self.unjudged |= limits.unjudged_by(self.history, step, undo)
        with self.new_world(len(self.history.steps)) as twin:
            self.history.repeat_in(twin)
            wanted, theirs = twin.export(), twin.attested()
        got, ours = self.world.export(), self.world.attested()
        assert ours.keys() == theirs.keys(), "the witnesses are grouped otherwise"
        CHECKED["undos"] += 1
        renamed = set()
        for group, krithi in ours.items():
            other = theirs[group]
            self.compare(krithi, other, got.pop(krithi.id, None), wanted.pop(other.id, None))
            renamed |= {krithi.id} ^ {other.id}
        for key in (got.keys() | wanted.keys()) - renamed:  # those that wait to be merged or withdrawn
            CHECKED["records compared"] += 1
            assert gist(got.get(key)) == gist(wanted.get(key)), key

    def compare(self, ours, theirs, got, wanted):
        """The krithi of the same witnesses in both stores, and its line in each export."""
        works, is_renamed = works_in(ours.proposal.composition), ours.id != theirs.id
        CHECKED["records compared"] += bool(got or wanted)
        if is_renamed:
            assert limits.may_have_another_id(self.history, works), "an id has changed for no reason"
            CHECKED["under another id"] += 1
        if gist(got) == gist(wanted):
            return
        if is_renamed and any(works & each.decided for each in self.history.steps if not each.is_undone):
            CHECKED["under another id, with that id's decisions"] += 1
            return
        assert is_renamed or works & self.unjudged, (ours.id, got, wanted)
        assert limits.differ_only_in_a_rules_earlier_record(ours, theirs), (ours.id, got, wanted)
        CHECKED["waiting, with another earlier record"] += 1

    def the_effect_is_the_change_in_the_canon(self, planned, request_id, before):
        """The second law. The effect is also what was foreseen."""
        effect, after = planned.effect(self.world.catalogue, request_id), self.world.export()
        gone = [bool(self.leads_to(key)) for key in before.keys() - after.keys()]
        changed = [
            key for key in after.keys() & before.keys() if after[key]["revision"] != before[key]["revision"]
        ]
        assert (effect.published, effect.changed, effect.withdrawn, effect.merged) == (
            len(after.keys() - before.keys()),
            len(changed),
            gone.count(False),
            gone.count(True),
        )
        assert planned.foreseen.but(is_foreseen=False) == effect, (planned.foreseen.summary, effect.summary)
        CHECKED["effects"] += 1

    def follow_the_canon(self, said, may_withdraw):
        events = [each for each in said if isinstance(each, CanonEvent)]
        assert len(events) == len({each.krithi_id for each in events}), "one change, one revision"
        before = {each.krithi_id: self.canon[each.krithi_id][-1:] for each in events}
        for each in events:
            self.canon[each.krithi_id].append(each)
        for krithi_id, last in before.items():
            if last and isinstance(last[0], CanonPublished) and not may_withdraw:
                assert self.leads_to(krithi_id) or self.has_lost_evidence(last[0]), (
                    "it left the canon unasked"
                )

    def leads_to(self, krithi_id):
        last = self.canon[krithi_id][-1] if self.canon[krithi_id] else None
        if isinstance(last, CanonRedirected):
            return self.leads_to(last.into)
        return last.composition if isinstance(last, CanonPublished) else None

    def now(self, krithi_id):
        with suppress(NotFound):
            krithi = self.world.catalogue.krithi(self.world.catalogue.current(krithi_id))
            return krithi.proposal.composition if krithi.proposal else krithi.composition

    def has_lost_evidence(self, published):
        now = self.now(published.krithi_id)
        return not now or {it.id for it in published.composition.witnesses} - {it.id for it in now.witnesses}

    @rule()
    def rebuild(self):
        before = [*all_lines(self.world.catalogue), self.world.export()]
        rebuild_all(self.world.store, self.world.stepper.kinds)
        assert [*all_lines(self.world.catalogue), self.world.export()] == before
        again = self.world.send([ReplayRequested(service="curator", signature=signature())])
        assert not [each.data for each in again if isinstance(each.data, CanonEvent | StandingEvent)]

    @invariant()
    def an_edit_is_on_its_text_or_waits(self):
        query = """SELECT (body #> '{standing,edits}')::text FROM standings
                   WHERE state <> 'published' OR review_kind NOTNULL"""
        waiting = "".join(text for (text,) in self.world.catalogue.db.execute(query))
        variants = [
            it for each in self.world.krithis() if each.composition for it in each.composition.lyric_variants
        ]
        lines = [
            line
            for it in variants
            if not it.generated
            for part in it.sections
            for line in part.text.split("\n")
        ]
        for mark, (opening, step) in self.corrections.items():
            marked = [line.split()[:4] for line in lines if mark in line]
            assert all(each == opening for each in marked), "it is on another line"
            assert step.is_undone or marked or mark in waiting, f"{mark} is lost"

    @invariant()
    def revisions_have_no_gap_and_no_repeat(self):
        for events in self.canon.values():
            assert [each.revision for each in events] == list(range(1, len(events) + 1))
            gists = [each.model_dump(exclude={"revision", "approval", "reason"}) for each in events]
            assert all(first != second for first, second in pairwise(gists))

    @invariant()
    def every_id_ever_published_leads_to_its_own_work(self):
        """It may first be published with a merged krithi's record, or outlive its witnesses in a merge."""
        for krithi in (each for each in self.world.krithis() if each.proposal):
            self.born_with.setdefault(krithi.id, krithi.proposal.composition)
        attesting = set().union(*self.world.attested())
        for krithi_id, events in list(self.canon.items()):
            if events and (now := self.now(krithi_id)):
                first = self.born_with[krithi_id]
                is_outlived = not attesting.issuperset(each.id for each in first.witnesses)
                assert is_outlived or (works_in(events[0].composition) | works_in(first)) & works_in(now)


@pytest.mark.timeout(600 + 60 * MINUTES)
def test_the_canon_keeps_its_promises_whatever_is_done_in_whatever_order(new_database, tmp_path):
    brief = settings(
        max_examples=4,
        stateful_step_count=25,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    deadline = time.monotonic() + 60 * MINUTES
    for turn in count():
        run_state_machine_as_test(
            seed(1000 * SEED + turn)(lambda: Curating(new_database, tmp_path)), settings=brief
        )
        if time.monotonic() > deadline:
            break
    print(dict(CHECKED))
    assert CHECKED["undos"]
