"""`make chaos`: import the corpus while everything fails, and compare with an undisturbed run."""

import argparse
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from grantha_runtime.telemetry.logs import configure_logging
from tests.chaos import trials
from tests.support.invented import write_repertoire

CORPUS = {
    "guruguha.org": ["guruguha", "anthology"],
    "shivkumar.org": ["shivkumar"],
    "karnatik.com": ["karnatik", "karnatik-real"],
    "guru-guha.blogspot.com": ["blog"],  # a post's canonical link outranks this name
}


def documents(scratch):
    if not os.environ.get("CORPUS"):
        return write_repertoire(scratch / "documents", 2300)
    corpus = Path(os.environ["CORPUS"]).resolve()
    return {
        source: sorted(path for folder in folders for path in (corpus / folder).iterdir())
        for source, folders in CORPUS.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options, say = parser.parse_args(), partial(print, flush=True)
    configure_logging("critical")
    scratch = Path(tempfile.mkdtemp(prefix="grantha-chaos-"))
    say(f"Seed {options.seed}. If a check fails, the stores and the services' log stay in {scratch}")
    sources = documents(scratch)

    say("In peace:", expected := trials.in_peace(sources, scratch / "peace", options.seed))
    outcome = trials.under_faults(sources, scratch / "faults", options.seed, options.faults, say)
    say(f"On Kafka after {options.faults} faults:", outcome)
    outcome.assert_equals(expected)
    outcome, kills = trials.killed_again_and_again(sources, scratch / "killed", options.seed, kills=2)
    say(f"Embedded after {kills} kills:", outcome)
    outcome.assert_equals(expected)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
