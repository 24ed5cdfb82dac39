"""The desk shows no JSON, no command and no percent escape."""

import ast
import re

import pytest
from playwright.sync_api import expect

from grantha_carnatic.documents.sources import how_to_move
from grantha_desk.advice import for_the_desk
from grantha_web.wording import readable, shown
from tests.support.browsing import sign_in
from tests.support.command import ROOT
from tests.support.desk import LYRIC

A_COMMAND = re.compile(r"\bgrantha [a-z]+ --|`grantha|`soffice|\s--[a-z]{3}")
NESTED = [
    {"name": "Todi", "lookedUp": {"mela": "a table"}, "section": None, "fits": True, "primary": False},
    {},
]
AS_TEXT = "name: Todi; looked up: mela: a table; fits: yes"


def messages_under(*folders):
    """Every text in the source but the docstrings, with a word in each of its blanks."""
    for path in (path for folder in folders for path in ROOT.glob(f"{folder}/grantha_*/**/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        parts = {each.value for each in nodes if isinstance(each, ast.Expr)}
        parts |= {part for each in nodes if isinstance(each, ast.JoinedStr) for part in each.values}
        for node in (each for each in nodes if each not in parts):
            if isinstance(node, ast.JoinedStr):
                yield "".join(each.value if isinstance(each, ast.Constant) else "X" for each in node.values)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def test_no_message_that_can_reach_the_desk_keeps_its_command():
    folders = "contracts", "libs/application", "libs/catalogue", "libs/carnatic", "libs/tables"
    folders += "services/fetcher", "services/extractor", "services/curator"
    messages = [each for each in messages_under(*folders) if A_COMMAND.search(each)]
    advice = [each for each in messages if not each.startswith("--psm")]  # Tesseract's options are no message
    assert advice and [each for each in map(for_the_desk, advice) if A_COMMAND.search(each)] == []


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        (
            f"it stays. To move it: {how_to_move('file:///uploads/0a/r%C4%81ma.txt', 'a.example')}; and more",
            "it stays. To move it, follow “retract” on its page.; and more",
        ),
        ("a duplicate of file:///uploads/0a/r%C4%81ma%20nAma.txt", "a duplicate of rāma nAma.txt"),
        ("It is lost. Stop, and run `grantha rebuild --all`.", "It is lost. Ask an operator to see to it."),
        ("the title “grantha mAlA -- 2” differs", "the title “grantha mAlA -- 2” differs"),
    ],
)
def test_advice_is_put_in_the_desks_terms(message, wanted):
    assert for_the_desk(message) == wanted


def test_an_escape_that_is_no_letter_stays_an_escape():
    assert readable("https://a.example/%E2%80%AE%ff/%0A/100%") == "https://a.example/%E2%80%AE%ff/%0A/100%"


def test_a_batchs_remarks_name_no_command_at_the_desk_and_keep_it_in_the_api(tab, desk):
    first = desk.upload("blog.example", a_txt=LYRIC)
    desk.do("retractions", batch=first, reason="a copy")
    again = desk.upload("blog.example", a_txt=LYRIC, b_jsonl='{"name": "a song"}')
    reasons = [each["reason"] for each in desk.read(f"imports/{again}/items")["items"]]
    assert [each for each in reasons if not A_COMMAND.search(each)] == []
    sign_in(tab, desk)
    for path, words in [(f"/imports/{again}", "it is retracted"), ("/pipeline", "Head that column")]:
        tab.goto(desk.url + path)
        expect(tab.locator("main")).to_contain_text(words)
        assert not A_COMMAND.search(tab.inner_text("main"))


def test_a_dialog_and_a_page_give_a_nested_value_in_the_same_words(tab, shared_desk):
    sign_in(tab, shared_desk)
    problem = {
        "detail": "It has changed.",
        "differences": [{"field": "ragas", "before": None, "after": NESTED}],
    }
    tab.evaluate("problem => import('/static/page.js').then(page => void page.ask(problem))", problem)
    expect(tab.locator("dialog ins")).to_have_text(AS_TEXT)
    assert shown(NESTED) == AS_TEXT
