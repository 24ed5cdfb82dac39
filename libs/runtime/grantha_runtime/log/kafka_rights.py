"""The ACLs that the services need."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from confluent_kafka import KafkaError, KafkaException, TopicCollection
from confluent_kafka.admin import AclOperation, AdminClient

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
    """Asked in a process of its own, since librdkafka aborts if a group's coordinator is lost meanwhile.

    See confluentinc/librdkafka#4605. A failure says nothing of rights.
    """
    faults = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=json.dumps([config, topics, groups]),
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    ).stdout.splitlines()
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


if __name__ == "__main__":
    settings, *asked = json.load(sys.stdin)
    for fault in _faults(AdminClient(settings), *asked):
        print(fault, flush=True)
