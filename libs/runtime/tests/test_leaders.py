import pytest
from confluent_kafka import KafkaError, KafkaException

from grantha_runtime.log.kafka_topics import while_leaders_are_elected


def failing_once(name):
    errors = [KafkaException(KafkaError(getattr(KafkaError, name)))]

    @while_leaders_are_elected
    def ask():
        if errors:
            raise errors.pop()
        return "answered"

    return ask


@pytest.mark.parametrize(
    "name",
    ["NOT_LEADER_FOR_PARTITION", "UNKNOWN_LEADER_EPOCH", "FENCED_LEADER_EPOCH", "OFFSET_NOT_AVAILABLE"],
)
def test_a_broker_that_has_yet_to_hear_of_a_new_leader_is_asked_again(name):
    assert failing_once(name)() == "answered"


def test_a_refusal_is_not_asked_again():
    with pytest.raises(KafkaException):
        failing_once("TOPIC_AUTHORIZATION_FAILED")()
