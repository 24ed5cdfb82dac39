"""The ACLs that the services need."""

from collections.abc import Iterator, Sequence

from confluent_kafka import KafkaError, KafkaException, TopicCollection
from confluent_kafka.admin import AclOperation, AdminClient

from grantha_runtime._log.kafka_topics import TIMEOUT, while_leaders_settle

REFUSALS = (
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
)
RIGHTS = (
    "On the prefix of GRANTHA_TOPIC_PREFIX, allow this user Create, Read, Write and DescribeConfigs "
    "on topics, and Read on groups."
)


@while_leaders_settle
def missing_rights(admin: AdminClient, topics: Sequence[str], groups: Sequence[str]) -> list[str]:
    faults = list(_faults(admin, list(topics), list(groups)))
    return (
        [f"Kafka doesn't allow {', '.join(faults[:4])}{' and more' * (len(faults) > 4)}. {RIGHTS}"]
        if faults
        else []
    )


def _faults(admin: AdminClient, topics: list[str], groups: list[str]) -> Iterator[str]:
    asking = {"include_authorized_operations": True, "request_timeout": TIMEOUT}
    for kind, needed, described in (
        (
            "topic",
            (AclOperation.READ, AclOperation.WRITE),
            admin.describe_topics(TopicCollection(topics), **asking),
        ),
        ("group", (AclOperation.READ,), admin.describe_consumer_groups(groups, **asking)),
    ):
        for name, future in described.items():
            try:
                allowed = future.result().authorized_operations
            except KafkaException as failure:
                if failure.args[0].code() not in (*REFUSALS, KafkaError.GROUP_ID_NOT_FOUND):
                    raise
                allowed = [] if failure.args[0].code() in REFUSALS else None
            lacking = [each for each in needed if allowed is not None and each not in allowed]
            yield from (f"{each.name.title()} on the {kind} {name}" for each in lacking)
