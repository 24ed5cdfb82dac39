"""`grantha mark`, `grantha teach`, and what `import` states of a document."""

import json
import re

import pytest

from tests.support.command import Grantha
from tests.support.library import SOURCE, A, B, C, text


@pytest.fixture
def grantha(settings):
    return Grantha(settings)


@pytest.fixture
def files(tmp_path):
    for work in (A, B, C):
        lyric = text(work).replace("Composer: Muthuswami Dikshitar\n", "")
        (tmp_path / f"{work.title}.txt").write_text(f"{lyric}\nAside: {work.lines[5]}")
    return [tmp_path / f"{work.title}.txt" for work in (A, B, C)]


def meanings(grantha):
    return sum(bool(each["meanings"]) for each in grantha.export("--all"))


def test_marks_are_tried_saved_listed_removed_and_undone(grantha, files):
    grantha("import", "--source", SOURCE, file := files[0])
    assert "1 read differently" in grantha("mark", file, "meaning=Aside", "--dry-run").stdout
    assert meanings(grantha) == 0 and "It has no marks." in grantha("mark", file).stdout

    assert "Decision " in grantha("mark", file, "meaning=Aside", "--author", "Asha").stderr
    assert meanings(grantha) == 1 and file.name in grantha("mark").stdout
    (mark_id,) = re.findall(r"(?m)^(\w{8}) +18 +meaning +Asha +Aside", grantha("mark", file).stdout)
    assert "marked so already" in grantha("mark", file, "meaning=Aside", code=2).stderr

    removal = re.search(r"Decision (\w+)", grantha("mark", file, "--remove", mark_id).stderr)[1]
    assert meanings(grantha) == 0 and "unmark “Aside" in grantha("decisions").stdout
    grantha("undo", removal)
    assert meanings(grantha) == 1


def test_an_explanation_numbers_a_books_lines_as_its_marks_do(grantha, files):
    files[0].write_text("\n\n".join(each.read_text() for each in files[:2]))
    grantha("import", "--source", SOURCE, files[0])
    grantha("mark", files[0], "meaning@2=Aside")
    (number,) = re.findall(r"(?m)^\w{8} +(\d+) +meaning", grantha("mark", files[0]).stdout)
    assert f"{number}  meaning    Aside: {B.lines[5]}" in grantha("mark", files[0], "--explain").stdout


def test_a_wrong_request_says_why_and_saves_none_of_its_marks(grantha, files):
    grantha("import", "--source", SOURCE, files[0])
    for arguments, why in (
        ([files[0], "meaning=Aside", "song=No such words"], "No line has 'No such words'"),
        ([files[0], "--form", "sonnet"], "no form"),
        ([files[1], "meaning=Aside"], "Import it first"),
        (["--composer", "Tyagaraja"], "name the document"),
    ):
        assert why in grantha("mark", *arguments, code=2).stderr
    assert "No document has marks" in grantha("mark").stderr


def test_a_source_is_taught_after_its_habits_and_their_effect_are_shown(grantha, files):
    grantha("import", "--source", SOURCE, *files)
    for file in files[:2]:
        grantha("mark", file, "meaning=Aside")
    tried = grantha("teach", SOURCE, "--dry-run").stdout
    assert "To teach: Lines that open with “aside:” are a meaning." in tried and "1 changed" in tried
    assert meanings(grantha) == 2
    grantha("teach", SOURCE)
    assert meanings(grantha) == 3 and "aside:" in grantha("teach").stdout
    grantha("teach", SOURCE, "--forget")
    assert meanings(grantha) == 2


@pytest.mark.no_tables
def test_an_import_states_a_composer_even_to_a_new_store_and_a_later_one_changes_it(grantha, files):
    for name in ("Tyagaraja", "Syama Sastri", ""):
        grantha("import", "--source", "blog.example", files[0], "--composer", name)
        assert [each["composer"] for each in grantha.export("--all")] == [name or None]


def test_extract_tries_marks_says_what_it_learnt_and_explains_a_wrong_one(grantha, files):
    files[0].write_text("\n\n".join(each.read_text() for each in files[:2]))
    assert not json.loads(grantha("extract", files[0]).stdout)[0]["meanings"]
    tried = grantha("extract", files[0], "--mark", "meaning=Aside")
    assert [len(each["meanings"]) for each in json.loads(tried.stdout)] == [1, 1]
    assert "“aside:” are a meaning" in tried.stderr
    assert "no line has 'Gist'" in grantha("extract", files[0], "--mark", "meaning=Gist", code=1).stderr
    assert "there is no role" in grantha("extract", files[0], "--mark", "verse=Aside", code=2).stderr
