import subprocess
import sys

PROGRAM = """
import logging, psycopg
from grantha_runtime.telemetry.logs import configure_logging
configure_logging("error")
logging.getLogger("psycopg.pool").warning("quiet")
logging.getLogger("psycopg.pool").error("loud")
"""


def test_the_level_holds_for_a_library_that_sets_its_own():
    said = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True).stderr
    assert "loud" in said and "quiet" not in said
