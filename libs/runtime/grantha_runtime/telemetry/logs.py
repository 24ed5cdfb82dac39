"""JSON logs on stderr, one object a line, for our loggers and the libraries' alike.

structlog is loaded at the first need, since that takes a tenth of the time of a command that only reads.
"""

import logging
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from structlog.stdlib import BoundLogger
    from structlog.typing import Processor


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_AsJson())
    handler.setLevel(level.upper())  # psycopg's logger has a level of its own
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)


def logger(**context: object) -> "BoundLogger":
    import structlog

    made: BoundLogger = structlog.wrap_logger(
        logging.getLogger("grantha"),
        [
            structlog.stdlib.filter_by_level,
            *_shared(),
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        structlog.stdlib.BoundLogger,
    )
    return made.bind(**context)


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _formatter().format(record)


@cache
def _formatter() -> logging.Formatter:
    from structlog import processors, stdlib

    last = (
        stdlib.ProcessorFormatter.remove_processors_meta,
        processors.format_exc_info,
        processors.JSONRenderer(),
    )
    return stdlib.ProcessorFormatter(foreign_pre_chain=_shared(), processors=last)


def _shared() -> "list[Processor]":
    from structlog import contextvars, processors, stdlib

    return [
        contextvars.merge_contextvars,
        stdlib.add_log_level,
        stdlib.add_logger_name,
        processors.TimeStamper(fmt="iso"),
    ]
