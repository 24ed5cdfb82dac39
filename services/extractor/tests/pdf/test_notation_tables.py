import pytest

from services.extractor.tests.pdf.helpers import VATAPI, as_krithi, krithis_in, records, with_krithi
from services.extractor.tests.reading.helpers import warned
from tests.support.books import Krithi
from tests.support.typesetting import Press

SAKTI = Krithi(
    "śakti sahita gaṇapatim",
    "śaṅkarābharaṇam",
    "tiśra ēka",
    {"PALLAVI": "śakti sahita gaṇapatiṁ śaṅkarādi sēvitaṁ\nvirakta sakala munivara vinuta guruguhaṁ"},
)
SYAMALE = Krithi(
    "śyāmalē mīnākṣi",
    "śaṅkarābharaṇam",
    "ādi",
    {"PALLAVI": "śyāmalē mīnākṣi sundarēśvara sākṣi\nśaṅkari guruguha samudbhavē śivēva"},
)
SYLLABLES = {
    SAKTI.title: ["śa kti sa hi ta ga ṇa pa tiṁ", "śa ṅka rā di sē vi taṁ vi"],
    SYAMALE.title: ["śyā ma lē mī nā kṣi", "su nda rē śva ra sā kṣi"],
}
HEADERS = {
    "labelled": "{n}. {title}\nrāgam: {raga}\ttāḷam: {tala}",
    "dashed": "{n}\t{title}\nrāgam — {raga}\ttāḷam — {tala}",
    "label last": "{n}\t{title}\n{raga} rāgam\t{tala} tāḷam",
    "repeated": "{n}\t{title}\n{title}\nrāgam: {raga} (29)\ttāḷam: {tala}",
    "unnumbered": "{title}\nrāgam: {raga}\ntāḷam: {tala}",
    "counted": "{n}\t{title}\nnōṭṭusvaram {n}.\nrāgam: {raga}\ttāḷam: {tala}",
    "tala alone": "{n}. {title}\ntāḷam: {tala}",
    "tala alone, label last": "{n}. {title}\n{tala} tāḷam",
    "tala beside the title": "{n}. {title}\ttāḷam: {tala}",
    "tala after a dash": "{n}. {title} — {tala} tāḷa",
    "tala in brackets": "{n}. {title} ({tala} tāḷam)",
    "all in the title": "{n}. {title} — {raga} rāgam — {tala} tāḷam",
    "title alone": "{n}. {title}",
}


def with_table(press, lines):
    for line in lines:
        press.y += 10
        for at, syllable in enumerate(line.split()):
            press.line("srgmpdnṡṙ"[at] + " ·" * (at % 2), 11, x=72 + 45 * at, y=press.y + 13)
            press.line(syllable, 11, x=72 + 45 * at, y=press.y + 26)
        press.line("||", 11, x=500, y=press.y + 13)
        press.y += 26
    return press


def test_a_boxed_header_gives_raga_mela_scale_and_tala_and_the_syllable_rows_give_the_lyric():
    press = Press().line("17\tvīṇāpustaka", 14, "bold")
    cells = [
        (60, "kīrtanam 17.", "rāgam — vēgavāhini"),
        (200, "ārōhaṇam", "s r g m p d n s"),
        (300, "avarōhaṇam", "s n d p m g r s"),
        (400, "", "mēḷam 16"),
        (480, "khaṇḍa jāti", "ēka tāḷam"),
    ]
    for x, upper, lower in cells:
        press.line(upper, 12, x=x, y=124).line(lower, 12, x=x, y=138)
    press.y = 150
    with_table(
        press.line("I\tO\tO", 11).line("pallavi", 12, "bold"), ["vī ṇā pu sta ka", "dhā ri ṇī mā śra yē"]
    )
    with_table(press.line("anupallavi", 12, "bold"), ["ē ṇā ṅka yu ta"]).new_page()
    (record,) = records(with_table(press, ["ma ma pa ni ja ṭā"]).ornament().pdf())
    lyric = {"PALLAVI": "vīṇāpustaka\ndhāriṇīmāśrayē", "ANUPALLAVI": "ēṇāṅkayuta\nmamapanijaṭā"}
    assert as_krithi(record) == Krithi("vīṇāpustaka", "vēgavāhini", "khaṇḍa jāti ēka", lyric)
    (raga,) = record.ragas
    assert (raga.mela, raga.arohanam, raga.avarohanam) == (16, "s r g m p d n s", "s n d p m g r s")
    assert (record.page_range, record.warnings) == ("1-2", ())


def test_a_lyric_that_is_printed_as_verse_and_again_in_tables_is_read_once():
    press = with_krithi(Press()).line("pallavi", 12, gap=20)
    (record,) = records(with_table(press, ["vā tā pi ga ṇa pa tiṁ", "bha je haṁ vā ra"]).pdf())
    assert (as_krithi(record), list(warned(record))) == (VATAPI, ["notation-skipped"])


@pytest.mark.parametrize("parting", ["page", "ornament", "space"])
@pytest.mark.parametrize("body", ["table", "verse", "verse and table"])
@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_songs_of_one_stanza_without_a_heading_are_each_a_pallavi(header, body, parting):
    press = Press()
    expected = []
    for n, song in enumerate([SAKTI, SYAMALE], 1):
        title, *others = header.format(n=n, **song._asdict()).split("\n")
        press.line(title, 14, "bold", gap=16)
        for line in others:
            press.line(line, 12)
        if "verse" in body:
            press.lines(song.sections["PALLAVI"], 12)
        if "table" in body:
            with_table(press, SYLLABLES[song.title])
        if body == "table":
            song = song._replace(sections={"PALLAVI": "\n".join(SYLLABLES[song.title]).replace(" ", "")})
        expected.append(song._replace(**{field: None for field in ("raga", "tala") if field not in header}))
        {"page": press.new_page, "ornament": press.ornament, "space": lambda: None}[parting]()
    assert krithis_in(press.pdf()) == krithis_in(press.pdf(), source="guruguha.org") == expected
