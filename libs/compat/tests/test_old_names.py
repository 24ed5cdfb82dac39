import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name
from unittest.mock import patch

import pytest

from grantha_carnatic._collation.mismatches import Mismatch
from grantha_compat._old_names import OLD_NAMES
from grantha_contracts.rules import Rules
from grantha_curator._judging import LatestProposal
from grantha_curator._reviews import Reviews
from grantha_extractor._formats.html import sites

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def test_an_old_import_warns_at_the_line_that_made_it():
    program = "from grantha_extractor.pdf.page import Page; print(Page.__name__)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "PrintedPage\n"
    assert "<string>:1: DeprecationWarning: grantha_extractor.pdf.page is deprecated" in done.stderr


def test_every_entry_leads_somewhere():
    assert all(resolve_name(old if ":" in old else f"{old}:") is not None for old in OLD_NAMES)


def test_an_old_name_is_the_same_thing_and_can_be_patched():
    assert resolve_name("grantha_voter.edits:Edit") is Mismatch
    old = import_module("grantha_extractor.html").sites
    with patch.object(old, "SITES", ()):
        assert sites.SITES == ()
    assert sites.SITES
    names = {}
    exec("from grantha_voter.edits import *", names)
    assert names["Edit"] is Mismatch


def test_old_arguments_and_members_are_understood():
    offers = {"k": LatestProposal(version=1)}
    docket = resolve_name("grantha_curator.docket:Docket")(
        rules=Rules.model_construct(), offers=offers, standings={}, canon={}, enrichments={}
    )
    assert isinstance(docket, Reviews) and docket.offers is offers and docket.hear == docket.decide
    assert (
        resolve_name("grantha_curator.judging:judge")(None, offer=offers["k"], rules=None).state
        == "withdrawn"
    )
