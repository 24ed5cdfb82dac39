import pytest

from grantha_carnatic.records.checks import described, flaws_of
from tests.support.builders import LINES, composition, variant


def flaws(*lines, **changes):
    return flaws_of(composition(lyric_variants=(variant((LINES[0], "\n".join(lines))),), **changes))


@pytest.mark.parametrize(
    ("line", "check"),
    [
        (",,,,talli | ninnu nera |", "notation"),
        ("s r g m | p d n S ||", "notation"),
        ("caraNam", "label"),
        ("Meaning: vandanam", "label"),
        ("see http://lyrics.example/a", "address"),
        ("I bow to the lord of the hosts", "english"),
        ("ಶ್ರೀkrಷ್ಣ ಸೋದರೀ", "syllable"),
        ("vinata yo3ginam", "syllable"),
    ],
)
def test_what_is_not_sung_is_found_at_its_line(line, check):
    (flaw,) = flaws(LINES[1], line)
    assert (flaw.check, flaw.section_order, flaw.line, flaw.text) == (check, 2, 2, line)
    assert described(flaw).startswith("section 2, line 2 of the Latin text ")


def test_a_sound_record_passes():
    assert flaws(LINES[1], "guruguha tōṣita bimbam (vātāpi)") == []


@pytest.mark.parametrize(
    ("lines", "changes", "check"),
    [
        (["śrī"], {}, "length"),
        ([LINES[1]] * 70, {}, "length"),
        ([LINES[1]], {"title": "nagumōmu ganalēni"}, "title"),
        ([LINES[1], "tyāgarāja vinuta"], {}, "signature"),
    ],
)
def test_a_record_that_does_not_hang_together_fails(lines, changes, check):
    assert [each.check for each in flaws(*lines, **changes)] == [check]


def test_anothers_signature_beside_the_composers_own_is_a_gods_name():
    assert flaws(LINES[1], "tyāgarāja vinuta guruguha") == []
