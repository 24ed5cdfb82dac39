"""Books of notation, each with one habit that could hide a song or its title."""

import pytest

from services.extractor.tests.pdf.helpers import as_krithi, krithis_in, records, with_krithi
from services.extractor.tests.pdf.test_notation_tables import with_table
from services.extractor.tests.reading.helpers import warned
from tests.support.books import krithis
from tests.support.typesetting import HEIGHT, Press

SONGS = krithis(8)
NOTE = "The tune of this song is one that was played by the band at the fort."
HABITS = {
    "plain": "title fields table",
    "verse above the fields": "title verse fields table",
    "verse above a caption": "title verse caption fields table",
    "a note above the fields": "title note fields table",
    "a caption above the table": "title fields verse caption table",
    "fields below the table": "title table fields",
    "no fields": "title note table",
    "an ornament below the fields": "title fields ornament table ornament",
    "an ornament between tables": "title fields table ornament table",
    "a page break below the title": "title break fields table",
    "fields again on the next page": "title fields table break fields table",
    "some songs without a table": "title verse sometimes",
}
TITLES = ["{n}\t{title}", "{title}"]
OTHER_TITLES = [
    "[{n}] {title}",
    "No. {n}: {title}",
    "{n} — {title}",
    "{n}. {title} — tiśra ēka",
    "{n}. {title} — śaṅkarābharaṇam — rūpakam",
    "{n}. {title}\trūpakam",
    "{n}. {title} (Castilian Maid)",
    "{n}. {title} (rūpakam)",
    "{title} — śaṅkarābharaṇam rāgam — ādi tāḷam",
]


def book(habit, titled, *, size=14, head=None):
    """Returns the PDF, and the page of each title."""
    press, pages = Press(), []

    def room(points):
        if press.y + points > HEIGHT - 100:
            press.new_page()
            press.line(head.format(page=press.page), 10, y=50) if head else None
        return press

    for n, song in enumerate(SONGS, 1):
        verse = "\n".join(song.sections.values()).split("\n")[:5]
        syllables = [line.replace("a", "a ")[:24] for line in verse[:3]]
        for part in HABITS[habit].split():
            if part == "title":
                room(50).line(titled.format(n=n, title=song.title), size, "bold", gap=16)
                pages.append(press.page)
            elif part == "table" or (part == "sometimes" and n % 3):
                for line in syllables:
                    with_table(room(40), [line])
            elif part == "break":
                room(HEIGHT)
            elif part == "ornament":
                room(30).ornament()
            elif part == "caption":
                room(30).line("svara sāhityam" if n % 2 else "notation", 12, "bold", gap=10)
            elif part != "sometimes":
                fields = f"rāgam: {song.raga}\ttāḷam: {song.tala}"
                for line in {"verse": verse, "note": [NOTE] * 5, "fields": [fields]}[part]:
                    room(20).line(line, 11)
    return press.pdf(), pages


def assert_whole(pdf, pages):
    found = records(pdf)
    assert [(each.first_page, each.title) for each in found] == [
        (page, song.title) for page, song in zip(pages, SONGS, strict=True)
    ]
    return found


@pytest.mark.parametrize("titled", TITLES)
@pytest.mark.parametrize("habit", HABITS)
def test_every_song_is_found_with_its_title(habit, titled):
    found = assert_whole(*book(habit, titled))
    if "fields" in HABITS[habit]:
        assert [each.tala for each in found] == [song.tala for song in SONGS]


@pytest.mark.parametrize("habit", HABITS)
def test_numbered_titles_need_be_no_larger_than_the_text(habit):
    assert_whole(*book(habit, "{n}. {title}", size=11))


@pytest.mark.parametrize("titled", OTHER_TITLES)
def test_a_title_is_parted_from_its_number_and_its_names(titled):
    assert_whole(*book("no fields", titled))


@pytest.mark.parametrize("source", ["guruguha.org", "shivkumar.org"])
def test_the_sources_name_plays_no_part_in_the_reading(source):
    plain = with_krithi(Press()).ornament().line("śubham astu").pdf()
    for pdf in (book("no fields", TITLES[0])[0], plain):
        named, unnamed = (
            [(as_krithi(it), it.warnings) for it in records(pdf, source=each)] for each in (source, None)
        )
        assert named == unnamed != []


def test_a_selection_is_read_as_it_is_in_the_whole_book():
    pdf, pages = book("verse above the fields", TITLES[1])
    assert krithis_in(pdf, str(pages[-1])) == krithis_in(pdf)[pages.index(pages[-1]) :]


def test_a_title_that_the_margin_breaks_is_whole():
    press, title = Press(), "śrī mahāgaṇapati ravatu māṁ siddhi vināyakō"
    for n in range(1, 4):
        press.line(f"{n}. {title}", 14, "bold", gap=16).line("mātaṅga mukha", 14, "bold").line(
            "tāḷam: ādi", 11
        )
        with_table(press, ["śrī ma hā ga ṇa", "pa ti ra va tu", "māṁ si ddhi vi"]).new_page()
    assert [each.title for each in records(press.pdf())] == [f"{title} mātaṅga mukha"] * 3


def test_exercises_are_no_songs():
    press = Press()
    for name in ("sarali varisai", "janta varisai", "datu varisai"):
        press.line(name, 16, "bold").line("rāgam: māyāmāḷavagauḷa", 11).line("tāḷam: ādi", 11).line(NOTE, 11)
        press.lines(
            "s r g m | p d | n s ||\ns n d p | m g | r s ||\n" * 4 + "s r s r | s r | g m ||", 11
        ).new_page()
    assert records(press.pdf()) == []


def test_a_title_without_a_lyric_is_reported_on_the_song_before_it():
    press = Press()
    for n, song in enumerate(SONGS[:4], 1):
        press.line(f"{n}. {song.title}", 14, "bold", gap=16).line("rāgam: tōḍi\ttāḷam: ādi", 11)
        with_table(press, ["śrī ma hā ga ṇa", "pa ti ra va tu", "māṁ si ddhi vi"] * (n != 3))
    assert [warned(each).get("no-lyric", "").split("\n")[0] for each in records(press.pdf())] == [
        "",
        SONGS[2].title,
        "",
    ]


@pytest.mark.parametrize("head", ["{page}\tgīta mālikā", "gīta mālikā {page}", "{page} kīrtana {page}"])
def test_a_running_head_is_no_title_and_no_lyric(head):
    found = assert_whole(*book("a page break below the title", TITLES[0], head=head))
    texts = [part.text for each in found for part in each.lyric_variants[0].sections]
    assert not any("mālikā" in text or "kīrtana" in text for text in texts)
