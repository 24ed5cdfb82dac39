import random
from collections import defaultdict

import pytest

from grantha_carnatic.text.scripts import sound
from grantha_contracts.marks import Marking
from grantha_extractor.text.marked import FIELDS, NAMES, OPENERS, sung_words
from services.extractor.tests.reading import layouts, odd_layouts
from services.extractor.tests.reading.helpers import kinds, proofreader
from services.extractor.tests.reading.layouts import Song


def as_read(proof):
    return [
        (
            Song(
                it.title,
                it.ragas and it.ragas[0].name,
                it.tala,
                [s.text for s in it.lyric_variants[0].sections],
            ),
            kinds(it),
        )
        for it in proof.records
    ]


@pytest.mark.parametrize("seed", range(60))
def test_two_marked_songs_teach_the_rest_of_a_book_that_is_misread(seed):
    dice = random.Random(seed)
    songs, lines, name, text = odd_layouts.printed(dice)
    wanted = [(it, ["PALLAVI", "ANUPALLAVI", *["CHARANAM"] * (len(it.stanzas) - 2)]) for it in songs]
    reader = proofreader(text, name)
    assert as_read(reader.proof(Marking())) != wanted
    shown, chosen = defaultdict(list), dice.sample(range(len(songs)), 2)
    for each in reader.draft.lines:
        shown[sound(each.text)].append(each.at)
    places = [shown[sound(line.text)].pop(0) for line in lines]
    marks = [
        reader.mark(Marking(), at, role, line.value if role in FIELDS else None)
        for line, at in zip(lines, places, strict=True)
        for role in line.roles
        if line.song in chosen
    ]
    proof = reader.proof(Marking(marks=marks))
    assert as_read(proof) == wanted


@pytest.mark.parametrize("seed", range(200))
def test_no_mark_is_contradicted_however_wrong_it_is(seed):
    dice = random.Random(seed)
    name, data = layouts.printed(dice)[1:] if seed % 3 else odd_layouts.printed(dice)[2:]
    reader = proofreader(data, name)
    worded = [line for line in reader.draft.lines if sum(map(str.isalpha, line.text)) > 2]
    roles = [*OPENERS[:3], "song", "lyric", "same-section", "meaning", "swaras", "skip", *NAMES]
    chosen = dice.sample(worded, min(len(worded), dice.randint(1, 6)))
    marking = Marking(marks=[reader.mark(Marking(), line.at, dice.choice(roles)) for line in chosen])
    marked = {line.at: line for line in reader.draft.placed(marking) if line.marks}
    for song in reader.proof(marking).songs:
        sung = [line for line in song.lines if line.section]
        for line in (each for each in song.lines if each.at in marked):
            role = marked[line.at].marks[0].role
            assert bool(line.section) == bool(sung_words(marked[line.at])) or role == "song", (role, line)
            if role == "song" and song.record:
                assert line.number == 1 or line.role in ("furniture", "meaning")
                assert all(each.at >= line.at for each in sung)
            elif role in OPENERS and line.section:
                assert (line.section, line.opens_section) == (role.upper(), True)
            elif role == "same-section" and line.section:
                assert not line.opens_section or line.section == song.record.sections[0].type
            elif role == "meaning" and song.record:
                assert any(line.text.split(": ", 1)[-1] in meaning.text for meaning in song.record.meanings)
            elif (
                role == "tala"
                and song.record
                and sum(it.marks[0].role == role for it in marked.values()) == 1
            ):
                assert song.record.tala is None or song.record.tala in line.text
