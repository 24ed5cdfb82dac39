"""Calls the command's `main` in the test's process, which saves a second or more of imports each time."""

import io
import logging
import os
import signal
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from grantha_cli.main import main


def call_main(arguments, environment):
    """The result looks like that of `subprocess.run`. An error that the command doesn't explain is raised."""
    stdin, stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(3))
    with (
        _process_state_kept(),
        patch.dict(os.environ, environment, clear=True),
        patch.multiple(sys, argv=["grantha", *arguments], stdin=stdin),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            code = main()
        except SystemExit as ending:
            code = ending.code
    return CompletedProcess(arguments, code or 0, _written_to(stdout), _written_to(stderr))


def _written_to(stream):
    stream.seek(0)
    return stream.read()


@contextmanager
def _process_state_kept():
    """The command sets up signals and logging for a process that it takes to be its own."""
    signals = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    handlers, level = logging.root.handlers[:], logging.root.level
    try:
        yield
    finally:
        for number, handler in signals.items():
            signal.signal(number, handler)
        logging.root.handlers[:] = handlers
        logging.root.setLevel(level)
