"""The signals that ask a command to end: SIGTERM, and SIGHUP when its terminal closes."""

import signal
from collections.abc import Callable


def on_termination(end: Callable[[int], object]) -> None:
    """Calls `end` with the signal's number. Under `nohup`, SIGHUP stays ignored."""

    def hung_up(number: int, _: object) -> None:
        # A closing terminal sends it twice, and the second must not cut the cleaning up short.
        signal.signal(signal.SIGHUP, lambda *_: None)
        end(number)

    signal.signal(signal.SIGTERM, lambda number, _: end(number))
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, hung_up)
