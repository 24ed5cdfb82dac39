import random

import zstandard

from grantha_carnatic.text.transliteration import SCHEMES, transliterate
from grantha_runtime.storage.alignment import aligned, unaligned

LYRIC = (
    "vātāpi gaṇapatiṃ bhaje'haṃ vāraṇāsyaṃ varapradaṃ śrī\n"
    "bhūtādi saṃsevita caraṇaṃ bhūta bhautika prapañca bharaṇaṃ\n"
    "vītarāgiṇaṃ vinata yoginaṃ viśva kāraṇaṃ vighna vāraṇaṃ\n"
    "purā kumbha sambhava munivara prapūjitaṃ trikoṇa madhya gataṃ"
)


def test_any_bytes_come_back_as_they_were():
    chance = random.Random(7)
    letters = [
        *(each.encode() for each in "aā¹क।्கకొಕൾකก😀\n"),
        *(bytes([each]) for each in b"\xe0\xa4\xb0\xb5"),
    ]
    for _ in range(5000):
        odd = [b"\xfd"] if chance.random() < 0.2 else []
        data = b"".join(chance.choices([*letters, *odd], k=chance.randrange(12)))
        assert unaligned(aligned(data)) == data


def test_latin_and_devanagari_are_left_alone():
    text = '{"a": "vātāpi", "b": "वातापि ।"}'.encode()
    assert aligned(text) == text


def test_a_lyric_in_four_scripts_compresses_far_better():
    scripts = ("devanagari", "telugu", "kannada", "malayalam")
    text = "".join(transliterate(LYRIC, SCHEMES["iast"], script) for script in scripts).encode()
    assert len(zstandard.compress(aligned(text))) < 0.6 * len(zstandard.compress(text))
