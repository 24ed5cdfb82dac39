"""Edits that curators make while an import goes on, and the queue's clearing afterwards."""

from grantha_application.deployment import sign
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.listing import listed
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.standing import Change
from grantha_contracts.topics import RECORDER


def an_edit(store, chance, number):
    with store.connect(RECORDER) as db:
        cards = listed(Catalogue(db), [], limit=200).items
    change = Change(field="alternateTitle", value=f"edit {number}")
    return [
        DecisionSubmitted(
            krithi_id=each.id, action="edit", seen_version=each.version, changes=(change,), signature=sign()
        )
        for each in chance.sample(cards, min(len(cards), 1))
    ]


def clear_the_queue(deployed):
    """What is published meanwhile depends on the order of arrival. After this, only on the documents."""
    for action, facets in ("accept", []), ("withdraw", ["state:published"]):
        with deployed.catalogue() as catalogue:
            cards = listed(catalogue, ["queue:review", *facets], limit=100_000).items
        decisions = [
            DecisionSubmitted(krithi_id=each.id, action=action, seen_version=each.version, signature=sign())
            for each in cards
        ]
        deployed.carry_out(decisions)


def assert_none_is_lost(store, acknowledged):
    """Each was either applied or refused. Gives how many were applied."""
    with store.connect(RECORDER) as db:
        refusals = {request for (request,) in db.execute("SELECT correlation_id FROM refusals")}
        query = """SELECT correlation_id, body #>> '{standing,edits}' FROM review_history
                   WHERE correlation_id = ANY(%s) AND body #> '{standing,edits}' <> '[]'"""
        applied = db.execute(query, [[*acknowledged]]).fetchall()
    done = {request for request, edits in applied if f'"{acknowledged[request]}"' in edits}
    refused = refusals & acknowledged.keys()  # a lot leaves some krithis too
    assert done.isdisjoint(refused), f"both made and refused: {done & refused}"
    assert done | refused == acknowledged.keys(), f"lost: {acknowledged.keys() - done - refused}"
    return len(done)
