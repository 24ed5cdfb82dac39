import pytest


def found(site, words):
    return site.public.get("/v1/suggestions", params={"q": words}).json()


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("vatapi ganapathi bhaje", "vātāpi"),
        ("ganapatim vatapi", "vātāpi"),
        ("vathapi hamsadhwani", "vātāpi"),
        ("dikshitar vatpai ganapatim", "vātāpi"),
        ("ವಾತಾಪಿ ಗಣಪತಿಂ", "vātāpi"),
        ("vata", "vātāpi"),
        ("மகா கணபதிம்", "mahā"),
        ("maha manasa smarami", "mahā"),
        ("ganapathim nattai", "mahā"),
        ("ganapathim hamsadhwani", "vātāpi"),
    ],
)
def test_a_song_is_found_as_it_is_remembered(shared_site, words, title):
    assert found(shared_site, words)[0]["title"].startswith(title)


def test_a_later_line_is_shown_and_what_is_like_nothing_finds_nothing(shared_site):
    (hit,) = found(shared_site, "poothaathi samsevitha saranam")
    assert hit["line"].startswith("bhūtādi")
    assert [found(shared_site, each) for each in ("hello world", "", "%", "' OR 1=1 --")] == [[]] * 4
