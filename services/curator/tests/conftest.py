import pytest

from grantha_contracts.events.canon import CanonEvent
from grantha_contracts.events.review import DecisionSubmitted, StandingEvent
from grantha_curator.service import Curator
from tests.support.builders import signature
from tests.support.harness import Harness


class Desk:
    def __init__(self, store):
        self.harness = Harness(store, Curator)
        self.standings, self.canon = {}, {}

    def give(self, *payloads):
        """The names of the events that follow. Its state is restored from the log before each step."""
        self.harness.rebuild()
        self.said = self.harness.give(*payloads)
        self.standings |= {each.krithi_id: each for each in self.said if isinstance(each, StandingEvent)}
        self.canon |= {each.krithi_id: each for each in self.said if isinstance(each, CanonEvent)}
        return [type(each).__name__ for each in self.said]

    def decide(self, action, *changes, krithi_id="k1", **more):
        asked = {"seen_version": self.standings[krithi_id].version, "changes": changes} | more
        return self.give(
            DecisionSubmitted(krithi_id=krithi_id, action=action, signature=signature(), **asked)
        )

    @property
    def standing(self):
        return self.standings["k1"].standing

    @property
    def published(self):
        return self.canon["k1"].composition


@pytest.fixture
def desk(store):
    return Desk(store)
