"""What a person who waits for a request is told on the way."""

import sys


def tell(notice: str) -> None:
    print(notice, file=sys.stderr, flush=True)
