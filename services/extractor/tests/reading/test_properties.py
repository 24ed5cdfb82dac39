import random
import re
from contextlib import suppress

from hypothesis import given, settings, strategies as st

from grantha_contracts.record import ExtractionRecord
from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.reading.helpers import HEADER, IN_SCRIPTS, broken, read, read_all, texts

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

LABELS = [
    *(
        "pallavi",
        "Pallavi:",
        "anupallavi",
        "caraNam",
        "caraNam 2",
        "svara sAhitya 1",
        "(madhyamakAlam)",
        "(pallavi)",
    ),
    *("P", "A", "C1", "1", "2.", "Pallavi & Anupallavi", "Meaning:", "Variations", "Tamil", "Lyrics", ""),
    *(label for lines in IN_SCRIPTS.values() for label in lines[::2]),
]
PIECES = [
    *LABELS,
    *(
        "Raga:",
        "Raga: Todi",
        "Tala: Adi",
        "Raga: Ragamalika",
        "nATa rAgam",
        "Aa: S R2 G3 P S",
        "Deity: at",
        "Song:",
    ),
    *(
        "(",
        ")",
        "-",
        ":",
        "||",
        "\0",
        "²",
        "४",
        "<p>",
        "<br>",
        "</html>",
        "<sup>",
        "<div class='post-body'>",
        "Notes",
    ),
    *(line for lines in IN_SCRIPTS.values() for line in lines[1::2]),
]
SOURCES = [None, "karnatik.com", "guru-guha.blogspot.com", "shivkumar.org", "swathithirunalfestival.org"]


def nonsense(dice, letters="kgtdbmnrlv", vowels="aAiIuUEO"):
    return " ".join("".join(dice.choice(letters) + dice.choice(vowels) for _ in range(4)) for _ in range(3))


def storable_records(content, source=None):
    with suppress(Unreadable):
        for record in read_all(content, source):
            text = record.model_dump_json()
            assert "\\u0000" not in text
            assert ExtractionRecord.model_validate_json(text).sections


@seeded
@given(st.binary(max_size=300) | st.text(max_size=300))
def test_arbitrary_content_is_read_or_refused_and_nothing_else(content):
    storable_records(content)


def test_any_jumble_of_labels_fields_and_markup_is_read_or_refused():
    dice = random.Random(1)
    for _ in range(1500):
        pieces = dice.choices(PIECES, k=dice.randint(1, 30))
        text = "".join(piece + dice.choice(["\n", "\n", "\n\n", " ", ""]) for piece in pieces)
        storable_records(dice.choice([text, broken(text), text.replace("<", "")]), dice.choice(SOURCES))


def test_no_line_is_lost_without_a_warning():
    dice = random.Random(2)
    for _ in range(1000):
        sung = [
            nonsense(dice, *dice.choice([(), (), (), ("कगतदबमनरलव", "ािीुूेो")]))
            for _ in range(dice.randint(1, 12))
        ]
        body = "\n".join("\n".join([*dice.choices(LABELS, k=dice.randint(0, 2)), line]) for line in sung)
        text = f"{HEADER}pallavi\nvAtApi gaNapatim\n{body}"
        kept = "".join(record.model_dump_json() for record in read_all(text))
        assert [line for line in sung if line not in kept] == [], text


def test_any_well_formed_lyric_comes_back_exactly_from_text_and_from_html():
    dice = random.Random(3)
    for _ in range(100):
        labels = ["pallavi", "anupallavi", *(f"caraNam {n + 1}" for n in range(dice.randint(0, 30)))]
        stanzas = ["\n".join(nonsense(dice) for _ in range(dice.randint(1, 5))) for _ in labels]
        text = HEADER + "\n".join(f"{label}\n{stanza}" for label, stanza in zip(labels, stanzas, strict=True))
        assert texts(read(text)) == texts(read(re.sub("(?m)^", "<p>", text))) == stanzas
