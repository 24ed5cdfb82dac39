"""JSON logs on stderr, one object a line, for our loggers and the libraries' alike."""

import logging
import sys

from structlog import contextvars, processors, stdlib, wrap_logger
from structlog.typing import Processor

_SHARED: list[Processor] = [
    contextvars.merge_contextvars,
    stdlib.add_log_level,
    stdlib.add_logger_name,
    processors.TimeStamper(fmt="iso"),
]
_AS_JSON: list[Processor] = [
    stdlib.ProcessorFormatter.remove_processors_meta,
    processors.format_exc_info,
    processors.JSONRenderer(),
]


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(stdlib.ProcessorFormatter(foreign_pre_chain=_SHARED, processors=_AS_JSON))
    handler.setLevel(level.upper())  # psycopg's logger has a level of its own
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)


def logger(**context: object) -> stdlib.BoundLogger:
    steps = [stdlib.filter_by_level, *_SHARED, stdlib.ProcessorFormatter.wrap_for_formatter]
    made: stdlib.BoundLogger = wrap_logger(logging.getLogger("grantha"), steps, stdlib.BoundLogger)
    return made.bind(**context)
