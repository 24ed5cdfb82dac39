import pytest
from typer.testing import CliRunner

from grantha_cli.commands.looking.transliterate import app


def run(*arguments, stdin=None):
    return CliRunner(env={"COLUMNS": "300"}).invoke(app, arguments, input=stdin)


def test_one_script_is_printed_bare():
    assert run("endarO", "mahAnubhAvulu", "--to", "telugu").stdout == "ఎందరో మహానుభావులు\n"


def test_by_default_the_five_other_scripts_are_printed_under_their_names():
    lines = run("राम").stdout.splitlines()
    assert lines == [
        "[latin]",
        "rāma",
        "[tamil]",
        "ராம",
        "[telugu]",
        "రామ",
        "[kannada]",
        "ರಾಮ",
        "[malayalam]",
        "രാമ",
    ]


def test_a_named_scheme_is_believed():
    assert run("deva", "--from", "iast", "--to", "telugu").stdout == "దేవ\n"


def test_with_its_language_a_casual_text_is_edited():
    assert run("Shree", "Raama", "sharanu", "--language", "Telugu", "--to", "telugu").stdout == "శ్రీ రామ శరణు\n"


def test_a_file_saved_on_windows_reads_like_any_other():
    assert run("--to", "latin", stdin="\ufeffराम\r\nसीता\r\n".encode()).stdout == "rāma\nsītā\n"


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["Raama", "nannu", "brovaraa"], None, "casual"),
        (["rāma", "--to", "greek"], None, "greek"),
        ([], "राम".encode("utf-16"), "UTF-8"),
        (["rāma", "--language", "Greek"], None, "not a known language"),
        (["rāma", "--language", "te", "--from", "iso"], None, "always detected"),
        ([], b"", "no letters"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(arguments, stdin, cause):
    result = run(*arguments, stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
