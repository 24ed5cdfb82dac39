import pytest

from grantha_carnatic.text.legibility import is_font_code


@pytest.mark.parametrize(
    "text",
    [
        "okrkfi x.ifra Hts·ga",
        "iqjk dqEHk laHko eqfuoj",
        "ifrr ikou lhrk jke",
        "thuzh];ak; tug;ujk; =",
        "miyghANj fz;zh vd; kdk;",
        "¨sÁUÀåzÀ ®Që÷ä ¨ÁgÀªÀÄä",
    ],
)
def test_a_legacy_fonts_code_is_known(text):
    assert is_font_code(text)


@pytest.mark.parametrize(
    "text",
    [
        "Rights reserved; copying forbidden;",
        "Why this indifference?",
        "non-exclusive license:",
        "PDF HTML MP3",
        "rAma; nannu; brOvarA;",
        "j~jAna svarUpunaku laxmI paJca",
    ],
)
def test_english_and_romanised_lyrics_are_no_code(text):
    assert not is_font_code(text)
