"""The embedded log's rows. Events of one topic are much alike, so they are compressed together."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import zstandard

from grantha_runtime.log import Message, aligned_packs

_PACK_BYTES = 256 * 1024


class Pack(NamedTuple):
    topic: str
    sizes: list[int]
    body: bytes
    """Compressed with zstd: a line of JSON that lists the keys, and then each message's bytes."""

    def messages(self, last_position: int) -> Iterator[Message]:
        is_plain = zstandard.get_frame_parameters(self.body).has_checksum  # an aligned pack has none
        content = zstandard.decompress(self.body) if is_plain else aligned_packs.decompress(self.body)
        keys, _, values = content.partition(b"\n")
        first_position, start = last_position - len(self.sizes) + 1, 0
        for position, (key, size) in enumerate(
            zip(json.loads(keys), self.sizes, strict=True), first_position
        ):
            yield Message(self.topic, key, values[start : start + size], 0, position)
            start += size


def packs_of(messages: Sequence[Message]) -> Iterator[Pack]:
    by_topic = defaultdict(list)
    for message in messages:
        by_topic[message.topic].append(message)
    for topic, own in by_topic.items():
        ends = accumulate(len(each.value) for each in own)
        for _, run in groupby(zip(own, ends, strict=True), key=lambda each: each[1] // _PACK_BYTES):
            part = [message for message, _ in run]
            keys = json.dumps([each.key for each in part]).encode()
            content = b"".join([keys, b"\n", *(each.value for each in part)])
            body = zstandard.ZstdCompressor(write_checksum=True).compress(content)
            yield Pack(topic, [len(each.value) for each in part], body)
