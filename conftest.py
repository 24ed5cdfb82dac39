import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """Third-party documents for measuring, which the repository doesn't hold."""
    if not os.environ.get("CORPUS"):
        pytest.skip("CORPUS names no folder of third-party documents")
    return Path(os.environ["CORPUS"]).resolve()
