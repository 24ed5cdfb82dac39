"""The embedded log's rows. Events of one topic are much alike, so together they compress to a sixth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, groupby
from typing import NamedTuple

import zstandard

from grantha_runtime._log import Message

_PACK_BYTES = 256 * 1024


class Pack(NamedTuple):
    topic: str
    keys: list[str]
    sizes: list[int] | None
    """None for one message that is not compressed."""
    body: bytes

    def messages(self, last_position: int) -> Iterator[Message]:
        sizes, whole = (
            (self.sizes, zstandard.decompress(self.body)) if self.sizes else ([len(self.body)], self.body)
        )
        places = zip(count(last_position - len(sizes) + 1), self.keys, sizes, accumulate(sizes), strict=False)
        return (Message(self.topic, key, whole[end - size : end], 0, at) for at, key, size, end in places)


def packs_of(messages: Sequence[Message]) -> Iterator[Pack]:
    by_topic = defaultdict(list)
    for message in messages:
        by_topic[message.topic].append(message)
    for topic, own in by_topic.items():
        ends = accumulate(len(each.value) for each in own)
        for _, run in groupby(zip(own, ends, strict=True), key=lambda each: each[1] // _PACK_BYTES):
            part = [message for message, _ in run]
            body = zstandard.compress(b"".join(each.value for each in part))
            yield Pack(topic, [each.key for each in part], [len(each.value) for each in part], body)
