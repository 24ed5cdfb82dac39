"""The ACLs that the services need."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any

from confluent_kafka import KafkaError, KafkaException, TopicCollection
from confluent_kafka.admin import AclOperation, AdminClient

from grantha_runtime.children import Child

REFUSALS = (
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
)
_SECONDS = 3
RIGHTS = (
    "On the prefix of GRANTHA_TOPIC_PREFIX, allow this user Create, Read, Write and DescribeConfigs "
    "on topics, and Read on groups."
)


def missing_rights(config: dict[str, Any], topics: Sequence[str], groups: Sequence[str]) -> list[str]:
    """A child process asks, since librdkafka aborts if a group's coordinator is lost meanwhile.

    See confluentinc/librdkafka#4605. If the child dies, only what it had found by then is reported.
    """
    faults = []
    with closing(Child(is_quiet=True)) as child, suppress(EOFError, ConnectionError):
        child.run(_report, config, topics, groups)
        while True:
            faults.append(child.connection.recv())
    return (
        [f"Kafka doesn't allow {', '.join(faults[:4])}{' and more' * (len(faults) > 4)}. {RIGHTS}"]
        if faults
        else []
    )


def _faults(admin: AdminClient, topics: list[str], groups: list[str]) -> Iterator[str]:
    asking = {"include_authorized_operations": True, "request_timeout": _SECONDS}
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
                # Any other failure says nothing of rights: a new cluster has no coordinator of groups yet.
                allowed = [] if failure.args[0].code() in REFUSALS else None
            lacking = [each for each in needed if allowed is not None and each not in allowed]
            yield from (f"{each.name.title()} on the {kind} {name}" for each in lacking)


def _report(parent: Connection, config: dict[str, Any], topics: Sequence[str], groups: Sequence[str]) -> None:
    for fault in _faults(AdminClient(config), list(topics), list(groups)):
        parent.send(fault)
