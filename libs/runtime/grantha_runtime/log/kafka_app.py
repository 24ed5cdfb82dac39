"""The FastStream app that feeds one service."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from threading import Event as Flag
from typing import Any

from confluent_kafka import Message
from faststream import AckPolicy, FastStream
from faststream.confluent import KafkaBroker
from faststream.exceptions import NackMessage

_logger = logging.getLogger("consumer")  # FastStream's own logger doesn't write JSON
_logger.setLevel(logging.ERROR)
# librdkafka's lines pass whatever the level. FastStream gives our consumer's settings to its producer too.
_logger.addFilter(lambda record: "is a consumer property" not in record.getMessage())


async def run_app(
    config: Any,
    *,
    group: str,
    topics: Sequence[str],
    batch_size: int,
    handle: Callable[[Sequence[Message]], None],
    stop: Flag,
    joined: Flag,
) -> None:
    if contexts := config.get("debug"):  # FastStream takes one, where librdkafka takes a list
        config = config | {"debug": contexts.partition(",")[0].strip()}
    broker = KafkaBroker(
        config["bootstrap.servers"],
        config={"fetch.queue.backoff.ms": 50, "queued.max.messages.kbytes": 16384} | config,
        client_id=group,
        allow_auto_create_topics=False,
        apply_types=False,
        graceful_timeout=60,
        logger=_logger,
        log_level=logging.DEBUG,
    )
    failures: list[Exception] = []

    async def without_headers(batch: Sequence[Message], parse: Callable[[Any], Awaitable[Any]]) -> Any:
        # FastStream drops a whole batch if one header isn't UTF-8. No service reads a header.
        for record in batch:
            record.set_headers([])
        return await parse(batch)

    async def records(batch: Any) -> Any:
        return batch.raw_message  # each is validated by the service loop, so one can't fail its batch

    @broker.subscriber(
        *topics,
        group_id=group,
        batch=True,
        max_records=batch_size,
        polling_interval=0.05,
        auto_offset_reset="earliest",
        heartbeat_interval_ms=1000,
        # Every other policy commits the offset of a batch that failed.
        ack_policy=AckPolicy.NACK_ON_ERROR,
        parser=without_headers,
        decoder=records,
        on_assign=lambda *_: joined.set(),
        on_revoke=lambda *_: joined.clear(),
        on_lost=lambda *_: joined.clear(),
        no_reply=True,
    )
    async def on_batch(batch: Any) -> None:
        if not failures:
            try:
                return await asyncio.to_thread(handle, batch)
            except Exception as error:
                failures.append(error)
        raise NackMessage

    app = FastStream(broker, logger=None)
    await app.start()
    try:
        while not stop.is_set() and not failures:
            await asyncio.sleep(0.1)
    finally:
        joined.clear()
        await app.stop()
    if failures:
        raise failures[0]
