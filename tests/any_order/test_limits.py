"""The smallest histories in which undoing a decision does not give the export of the history without it."""

from contextlib import ExitStack

import pytest

from grantha_application.requests.retracting import retraction
from grantha_application.requests.undoing import undoing
from tests.any_order.machine import with_source
from tests.any_order.world import SOURCES, Reader, World, url_of
from tests.support.builders import signature

EDITION, SITE, BLOG = SOURCES


@pytest.fixture
def new_world(new_database, tmp_path):
    Reader.is_faulty = False
    with ExitStack() as stack:
        yield lambda: stack.enter_context(World(new_database, tmp_path, 0))


def bring(world, *documents):
    world.send(world.imports([(0, source, edition) for source, edition in documents]))


def decide(world, payloads):
    """The request's id."""
    return world.send(world.plan(payloads).payloads)[0].correlationid


def undo(world, request_id):
    decide(world, undoing(world.catalogue, request_id, signature()))


def sources_by_id(world):
    return {
        each.id: {it.source_name for it in each.proposal.composition.witnesses}
        for each in world.attested().values()
    }


def test_an_id_stays_with_the_work_that_it_named_while_the_undone_decision_stood(new_world):
    """Two witnesses of one krithi come apart, since one page changes. Meanwhile one of them is retracted.

    The id stays with the other, whichever that is. Without the retraction both histories are the same, and
    give the id to just one witness. So in one of them the law would turn a live id to another work.
    """

    def keeper_of_the_id(retracted):
        world = new_world()
        bring(world, (EDITION, "whole"), (SITE, "a word changed"))
        (krithi_id,) = world.export()
        if retracted:
            said = retraction(world.catalogue, None, None, [url_of(0, retracted)], signature())
            request_id = decide(world, said)
        bring(world, (SITE, "another composer"))
        if retracted:
            undo(world, request_id)
        found = sources_by_id(world)
        assert len(found) == 2
        return found[krithi_id]

    assert keeper_of_the_id(retracted=SITE) == {EDITION} == keeper_of_the_id(retracted=None)
    assert keeper_of_the_id(retracted=EDITION) == {SITE}


def test_no_rule_approves_a_proposal_that_only_the_undone_decision_kept_from_being_made(new_world):
    """A sound page is imported while its source is distrusted, and is then replaced by a doubtful one.

    Without the distrust a rule approves the first, and the second can't take that out of the canon.
    """

    def state(is_distrusted):
        world = new_world()
        if is_distrusted:
            request_id = decide(world, with_source(world, EDITION, tier=4))
        bring(world, (EDITION, "whole"))
        bring(world, (EDITION, "an unknown raga"))
        if is_distrusted:
            undo(world, request_id)
        (krithi,) = world.krithis()
        return krithi.state, bool(krithi.standing.review), len(world.export())

    assert state(is_distrusted=False) == ("published", True, 1)
    assert state(is_distrusted=True) == ("in_review", True, 0)
