"""The embedded log's rows. Events of one topic are much alike, so together they compress to a sixth."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, groupby
from typing import NamedTuple

import zstandard

from grantha_runtime.log import Message
from grantha_runtime.storage.packing import compressed, unpacked

_PACK_BYTES = 256 * 1024


class Pack(NamedTuple):
    topic: str
    keys: list[str] | None
    """None if they are the body's first line, where they cost nothing: each message repeats its key."""
    sizes: list[int] | None
    """None for one message that is not compressed."""
    body: bytes

    def messages(self, last_position: int) -> Iterator[Message]:
        keys, whole = self._opened()
        sizes = self.sizes or [len(whole)]
        places = zip(count(last_position - len(sizes) + 1), keys, sizes, accumulate(sizes), strict=False)
        return (Message(self.topic, key, whole[end - size : end], 0, at) for at, key, size, end in places)

    def _opened(self) -> tuple[list[str], bytes]:
        if self.keys:
            return self.keys, zstandard.decompress(self.body) if self.sizes else self.body
        keys, _, whole = unpacked([self.body])[0].partition(b"\n")
        return json.loads(keys), whole


def packs_of(messages: Sequence[Message]) -> Iterator[Pack]:
    by_topic = defaultdict(list)
    for message in messages:
        by_topic[message.topic].append(message)
    for topic, own in by_topic.items():
        ends = accumulate(len(each.value) for each in own)
        for _, run in groupby(zip(own, ends, strict=True), key=lambda each: each[1] // _PACK_BYTES):
            part = [message for message, _ in run]
            keys = json.dumps([each.key for each in part]).encode()
            (body,) = compressed([b"".join([keys, b"\n", *(each.value for each in part)])])
            yield Pack(topic, None, [len(each.value) for each in part], body)
