import pytest

from grantha_carnatic.records.difference_kinds import gist_of, kind_of
from grantha_contracts.composition import Difference

LYRIC = "lyric/latin/karnatik.com/2"


@pytest.mark.parametrize(
    ("field", "before", "after", "kind", "gist"),
    [
        (LYRIC, "a\nb", "a\nb\nc", "last line restored", "+ c"),
        (LYRIC, "a\nb\nc", "a", "last lines dropped", "- b"),
        (LYRIC, "a\nb", "b", "first line dropped", "- a"),
        (LYRIC, "a\nc", "a\nb\nc", "lines restored", "+ b"),
        (LYRIC, "a\nb", "a\nb\na", "last line restored", "- a, b  + a, b, a"),
        (LYRIC, "a b", "a\nb", "spaces or line breaks changed", "- a b  + a"),
        (LYRIC, "rAma-nAma", "rAma nAma", "word breaks or punctuation changed", "- rAma-nAma  + rAma nAma"),
        (LYRIC, "राम", "रामा", "words changed", "- राम  + रामा"),
        (LYRIC, None, "a", "section's text added", "+ a"),
        ("lyric/tamil/generated/1", "a", "a\nb", "generated script changed", "+ b"),
        ("lyric/latin/a.org/unplaced 1", "a", None, "unplaced text dropped", "- a"),
        ("meaning/2", "O Lord", "O Rama", "meaning changed", "- O Lord  + O Rama"),
        ("musicalForm", None, "varnam", "musical form added", "+ varnam"),
        ("ragas", ["Todi"], ["Todi", "Kapi"], "ragas changed", "+ Kapi"),
        ("review", None, "change", "review opened", "+ change"),
        ("score", 0.8, 0.6, "score lowered", "- 0.8  + 0.6"),
        (
            "state",
            "in_review",
            "published",
            "state changed from in review to published",
            "- in_review  + published",
        ),
    ],
)
def test_a_difference_has_a_kind_and_a_gist(field, before, after, kind, gist):
    difference = Difference(field=field, before=before, after=after)
    assert (kind_of(difference), gist_of(difference)) == (kind, gist)


def test_the_gist_of_a_long_line_shows_where_it_differs():
    gist = gist_of(Difference(field=LYRIC, before="sa " * 50 + "rAma", after="sa " * 50 + "sItA"))
    assert gist == "- …sa sa sa sa sa rAma  + …sa sa sa sa sa sItA"
