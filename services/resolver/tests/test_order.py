"""The same facts give the same krithis, in any order and in any batches."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from grantha_contracts.envelope import new_event
from grantha_contracts.identity import Entity
from grantha_runtime.delivery.effects import Effects
from grantha_runtime.storage.migrate import drop_schema
from services.resolver.tests.catalogue import Catalogue
from services.resolver.tests.makers import (
    NAGUMOMU,
    SAMAJA,
    VATAPI,
    VATAPI_CASUAL,
    defined,
    extracted,
    judged,
    replay,
    withdrawn,
)

LYRICS = [VATAPI, VATAPI_CASUAL, VATAPI.splitlines()[0], NAGUMOMU, SAMAJA, f"{NAGUMOMU}\n{SAMAJA}", ""]
NAMES = "abcdefgh"


def history(chance):
    facts = []
    for name in NAMES:
        for version in range(1, chance.randint(2, 4)):
            composer = chance.choice(["Dikshitar", "Dikshitar", "Tyagaraja", "Guruguha", None])
            reading = extracted(name, chance.choice(LYRICS), version=version, composer=composer)
            facts.append(withdrawn(name, version) if chance.random() < 0.2 else reading)
    for _ in range(5):
        first, second = chance.sample(NAMES, 2)
        facts.append(judged(first, chance.choice(["same", "different", "unsure"]), second))
    dikshitar = Entity(kind="composer", id="muthuswami-dikshitar", name="Muthuswami Dikshitar")
    return [*facts, defined("Guruguha", dikshitar)]


@pytest.mark.parametrize("seed", range(6))
def test_neither_order_nor_batches_nor_a_restore_changes_the_outcome(store, seed):
    chance = random.Random(seed)
    facts = history(chance)
    at_once = Catalogue(store)
    at_once.give(*facts)
    with store.connect() as db:
        drop_schema(db, "resolver")

    piecemeal = Catalogue(store)
    chance.shuffle(facts)
    while facts:
        size = chance.randint(1, 4)
        piecemeal.give(*facts[:size])
        facts = facts[size:]
    assert piecemeal.content == at_once.content
    assert piecemeal.give(replay()) == []
    piecemeal.rebuild(lambda events: chance.sample(events * 2, 2 * len(events)))
    assert piecemeal.give(replay()) == []


def test_two_replicas_that_get_one_new_krithi_at_once_make_one_krithi(store):
    replicas = [Catalogue(store) for _ in "ab"]
    start = Barrier(2)

    def handle(replica, fact):
        with store.connect("resolver") as db:
            start.wait()
            Effects(replica.service).apply(db, [new_event(fact, "import")])

    with ThreadPoolExecutor() as pool:
        for n, lyric in enumerate([VATAPI, NAGUMOMU, SAMAJA]):
            list(pool.map(handle, replicas, [extracted(f"{name}{n}", lyric) for name in "ab"]))
    replicas[0].give(replay())
    assert replicas[0].groups == ["a0b0", "a1b1", "a2b2"]
    assert len(replicas[0].last) == 3
