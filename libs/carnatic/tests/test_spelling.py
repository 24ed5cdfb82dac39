import re
import unicodedata

import pytest

from grantha_carnatic.text.keys import match_key
from grantha_carnatic.text.letters import in_latin
from grantha_carnatic.text.transliteration import SCHEMES, transliterate


@pytest.mark.parametrize(
    ("text", "scheme", "script", "written"),
    [
        ("ఎందరో", "telugu", "tamil", "எந்த³ரோ"),
        ("పండు", "telugu", "tamil", "பண்டு³"),
        ("आनंद", "devanagari", "malayalam", "ആനന്ദ"),
        ("ఎ౦దరో", "telugu", "kannada", "ಎಂದರೋ"),
        ("agním", "iast", "devanagari", "अग्निम्"),
        ("śrī", "iast", "devanagari", "श्री"),
        ("sītā | rāma ||", "iast", "telugu", "సీతా । రామ ॥"),
        ("sītā | rāma ||", "iast", "tamil", "ஸீதா । ராம ॥"),
        ("GMR, nSR || (vIra)", "hk-sh", "devanagari", "गमरि, निसरि ॥ (वीर)"),
    ],
)
def test_it_is_written_as_readers_of_the_script_expect(text, scheme, script, written):
    assert transliterate(text, SCHEMES[scheme], script) == written


@pytest.mark.parametrize(
    ("odd", "usual"),
    [("ಲ೦ಬೋದರ", "ಲಂಬೋದರ"), ("ఎ౦దరో", "ఎందరో"), ("ౘాల", "చాల"), ("കാൎത്തിക", "കാർത്തിക"), ("ज़रा", "जरा")],
)
def test_an_old_or_mistyped_sign_has_the_key_of_the_usual_one(odd, usual):
    assert match_key(odd) == match_key(usual)


def test_no_sign_of_the_five_indic_scripts_leaves_a_letter_that_is_not_latin_in_a_key():
    signs = [chr(block + at) for block in (0x900, 0xB80, 0xC00, 0xC80, 0xD00) for at in range(0x80)]
    keys = {
        sign: match_key(f"{chr(ord(sign) & ~0x7F | 0x15)}{sign}")
        for sign in signs
        if unicodedata.name(sign, "")
    }
    assert {sign: key for sign, key in keys.items() if not re.fullmatch("[a-z]+", key)} == {}


def test_a_title_is_given_in_latin():
    assert [*map(in_latin, ["ಜಗದೋದ್ಧಾರನ", "कृष्णं भजे", "Endaro"])] == ["jagadōddhārana", "kr̥ṣṇaṁ bhajē", None]
