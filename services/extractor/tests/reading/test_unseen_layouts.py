"""One fault of real files in each test, read by the general reader."""

import io
import zipfile

import docx
import pytest

from grantha_contracts.marks import Marking
from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    KRITHI,
    LYRIC,
    PALLAVI,
    THREE,
    broken,
    kinds,
    proofreader,
    read,
    read_all,
    texts,
)

STANZAS = [PALLAVI, ANUPALLAVI, CHARANAM]
BANTU = "pallavi\nbaNTu rIti koluvu iyyavayya rAma\n\nanupallavi\ntuNTa viNTi vAni modalaina madAdula\n"


def page(body):
    return f"<html><body>{body}</body></html>"


@pytest.mark.parametrize(
    "labels", [("ಪ", "ಅ.ಪ", "೧"), ("ప", "అ.ప", "1"), ("P", "A", "1"), ("पल्लवि", "अनुपल्लवि", "१")]
)
@pytest.mark.parametrize("form", ["{} ||{}||", "{} ॥ {} ॥", "{}\n||{}||"])
def test_a_label_after_its_stanza_names_it_and_is_not_sung(form, labels):
    record = read(HEADER + "\n" + "\n".join(map(form.format, STANZAS, labels)))
    assert (kinds(record), texts(record)) == (THREE, STANZAS)


@pytest.mark.parametrize(
    ("header", "raga", "tala"),
    [
        ("vAtApi\nராகம் - ஹம்ஸத்வனி. தாளம் - ஆதி", "ஹம்ஸத்வனி", "ஆதி"),
        ("vAtApi\nhaMsadhvani rAgaM\nAdi tALaM", "haMsadhvani", "Adi"),
        ("vAtApi (Adi tALaM)\nhaṁsadhvani rāgaḥ", "haṁsadhvani", "Adi"),
        ("vAtApi\nRaga: ?\nTala: Adi", None, "Adi"),
        ("vAtApi\nRaga: Hamsadhvani\nTala:\nComposer: Dikshitar", "Hamsadhvani", None),
    ],
)
def test_a_header_is_read_in_any_form_and_an_empty_value_is_null(header, raga, tala):
    record = read(f"{header}\n\n{LYRIC}")
    assert (record.title, record.ragas[0].name if record.ragas else None, record.tala) == (
        "vAtApi",
        raga,
        tala,
    )


def test_numbered_songs_take_their_opening_words_and_the_books_composer():
    songs = read_all(
        f"Composer: Tyagaraja\n\n\nSong 11\nRaga: Hamsadhvani\n{LYRIC}\nSong 12\nRaga: Hamsanadam\n{BANTU}"
    )
    assert [(each.title, each.composer) for each in songs] == [
        ("vAtApi gaNapatiM bhajEhaM", "Tyagaraja"),
        ("baNTu rIti koluvu", "Tyagaraja"),
    ]
    assert songs[1].inferred.items() >= {"title": "lyric", "composer": "document"}.items()
    assert texts(songs[0]) == STANZAS


def test_an_essay_holds_no_song():
    paragraph = "The pallavi of a krithi is sung first, and the raga is shown in it. It returns often."
    paragraph = "The pallavi of a krithi is sung first, and the raga is shown in it. It returns often."
    essay = "\n\n".join(["On the pallavi", *[paragraph] * 3])
    with pytest.raises(Unreadable, match="no composition"):
        read(essay)


def test_swara_rows_are_never_lyric():
    record = read(
        f"{HEADER}\npallavi\ng g p , p , d p s , s ,\nvara vINA mRdu pANi\n"
        "r s d d p , d p g g r ,\nvana ruha lOcana rANI\n"
    )
    assert texts(record) == ["vara vINA mRdu pANi\nvana ruha lOcana rANI"]


@pytest.mark.parametrize(
    "body",
    [
        broken(KRITHI) + "<div hidden>nannu brOvu lalitA</div><p style='display: none'>mAyammA nannu</p>",
        f"<a href=/1>{PALLAVI.splitlines()[0]}</a><div>{broken(KRITHI)}</div>",
        broken(KRITHI.replace("saMsEvita", "<sup>4a</sup>saMsEvita")),
        broken(KRITHI) + "<p>Browse more of the songs that we teach in our weekly class.</p>",
    ],
)
def test_only_what_a_page_shows_as_the_song_is_its_lyric(body):
    assert texts(read(page(body))) == STANZAS


def test_words_own_numbers_part_charanams_and_its_ruby_text_is_not_sung():
    word, file = docx.Document(), io.BytesIO()
    for line in [*HEADER.splitlines(), "Pallavi", "RUBY gaNapatiM bhajEhaM", "Charanam"]:
        word.add_paragraph(line)
    for stanza in (ANUPALLAVI, CHARANAM):
        word.add_paragraph(stanza, "List Number")
    word.save(file)
    ruby = "<w:ruby><w:rt><w:r><w:t>sa ri</w:t></w:r></w:rt>"
    ruby += "<w:rubyBase><w:r><w:t>vAtApi</w:t></w:r></w:rubyBase></w:ruby>"
    with zipfile.ZipFile(file) as plain, zipfile.ZipFile(annotated := io.BytesIO(), "w") as copy:
        for name in plain.namelist():
            copy.writestr(
                name,
                plain.read(name).replace(
                    b"<w:t>RUBY", f'{ruby}</w:r><w:r><w:t xml:space="preserve">'.encode()
                ),
            )
    record = read(annotated.getvalue())
    assert kinds(record) == ["PALLAVI", "CHARANAM", "CHARANAM"]
    assert texts(record) == ["vAtApi gaNapatiM bhajEhaM", ANUPALLAVI, CHARANAM]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: vAtApi\nraga: Hamsadhvani\nauthor: A blogger\n---",
        '+++\ntitle = "vAtApi"\nraga = "Hamsadhvani"\n+++',
    ],
)
def test_markdowns_front_matter_is_its_header_and_its_marks_are_not_sung(front):
    record = read(
        f"{front}\n\n## Pallavi\n*{PALLAVI}*\n\n**Anupallavi**\n\n> {ANUPALLAVI}\n\n### Charanam\n{CHARANAM}"
    )
    assert (record.title, record.ragas[0].name, record.composer, texts(record)) == (
        "vAtApi",
        "Hamsadhvani",
        None,
        STANZAS,
    )


def test_an_itrans_file_loses_its_commands():
    record = read(
        "% Text title : vAtApi\n% Raga: Hamsadhvani\n% Proofread in 1998\n#indian\n\\begin{document}\n"
        + LYRIC.replace("\n", "\\\\\n")
        + "#endindian\n\\end{document}\n"
    )
    assert (record.reader, record.title, texts(record)) == ("itrans", "vAtApi", STANZAS)


def test_windows_1252_is_never_taken_for_another_code_page():
    assert texts(read(f"{HEADER}pallavi\nmarugêlarâ ô râghavâ".encode("cp1252"))) == ["marugêlarâ ô râghavâ"]


def test_mojibake_is_mended():
    lyric = "வாதாபி கணபதிம் பஜேஹம்"
    assert texts(read(f"{HEADER}pallavi\n{lyric}".encode().decode("latin-1")), "tamil") == [lyric]


def test_a_legacy_fonts_code_is_refused_by_name():
    with pytest.raises(Unreadable, match="Bamini"):
        read(f"{HEADER}\npallavi\nthjhgp fzgjpk; gN[`k;\nthuzh];ak; tug;ujk; =\n\nG+jhjp ]k;N]tpj ruzk;\n")


@pytest.mark.parametrize(
    ("text", "code", "at"),
    [
        (f"{HEADER}\ncaraNam\n{CHARANAM}\n\nanupallavi\n{ANUPALLAVI}", "odd-order", CHARANAM.splitlines()[0]),
        (
            KRITHI.replace("purA kumbha", "purA 1234 kumbha"),
            "not-lyric",
            "purA 1234 kumbha sambhava muni vara",
        ),
        (f"{HEADER}\nபல்லவி\nவாதாபி ொணபதிம் ்ஜேஹம் ிாரணாஸ்யம்", "malformed-text", "வாதாபி ொணபதிம் ்ஜேஹம் ிாரணாஸ்யம்"),
    ],
)
def test_a_serious_doubt_makes_a_reading_low_and_points_at_its_line(text, code, at):
    record = read(text)
    (reading,) = proofreader(text).proof(Marking()).songs
    warning = next(each for each in record.warnings if each.code == code)
    assert record.confidence_level == "LOW"
    assert [line.text for line in reading.lines if line.number == warning.line] == [warning.text] == [at]


def test_every_line_is_explained():
    text = f"Home | About us\n\n{HEADER}\npallavi\n{PALLAVI}\n\nMeaning\nI worship the Lord of the hosts."
    (reading,) = proofreader(text).proof(Marking()).songs
    roles = ["furniture", "title", "header", "header", "heading", "lyric", "lyric", "heading", "meaning"]
    assert [line.role for line in reading.lines] == roles
    assert "opening words of the lyric" in reading.lines[1].why


def test_an_index_is_no_song():
    entries = [
        f"{n} {line} Todi"
        for n, line in zip((72, 28, 13, 81, 17, 71), "\n".join(STANZAS).splitlines(), strict=True)
    ]
    index = "\n".join(["pADal paTTiyal", "", "pADal eN", "pADal mudal aDi", "pADal rAgam", *entries])
    assert texts(read(f"{index}\n\n\n{KRITHI}")) == STANZAS


def test_a_metres_pattern_and_a_division_into_words_are_not_sung():
    verse = "அகரமு மாகி யதிபனு மாகி\nயதிகமு மாகி அகமாகி\nஅயனென வாகி அரியென வாகி\nஅரனென வாகி அவர்மேலாய்"
    record = read(
        f"அகரமுமாகி\n\nதனதன தான தனதன தான\nதனதன தான தனதான\n\n{verse}\n\nபதம் பிரித்தல்\nஅகரமும் ஆகி அதிபனும் ஆகி"
    )
    assert texts(record, "tamil") == [verse]


def test_wrapped_prose_below_a_song_is_not_its_last_section():
    prose = [
        "appuDu rAjakumAruDu vanamunaku vaccenu. akkaDa oka vimAnamu Agenu. adi cUci",
        "Ascaryamu pondi tana mitrulanu pilici vAritO kalisi lOpaliki veLLi",
        "akkaDi vintalanu cUcenu.",
    ]
    assert texts(read(KRITHI + "\n" + "\n".join(prose))) == STANZAS


def test_an_unknown_raga_is_told_from_the_title_beside_it_by_its_label():
    record = read(f"navapriya rAgaH - vAtApi\n\n{LYRIC}")
    assert (record.title, record.ragas[0].name) == ("vAtApi", "navapriya")


def test_a_code_point_that_no_script_has_is_a_doubt():
    assert read(f"{HEADER}\nபல்லவி\nஅகரன\u0bc5 மாகி யதிகன\u0bc5 மாகி").confidence_level == "LOW"


@pytest.mark.parametrize(
    "book",
    [
        f"vAtApi\n\n{LYRIC}\nRaga: Hamsadhvani\n\n-----\n\nbaNTu rIti\n\n{BANTU}\nRaga: Hamsanadam",
        f"vAtApi\n\n{LYRIC}\nRaga: Hamsadhvani\n\nbaNTu rIti\n\n{BANTU}\nRaga: Hamsanadam",
        f"Hamsadhvani\n\nvAtApi\nTala: Adi\n\n{LYRIC}\nHamsanadam\n\nbaNTu rIti\nTala: Adi\n\n{BANTU}",
        f"vAtApi (Hamsadhvani)\n\n{LYRIC}\nSri Rama Jayam\n\nbaNTu rIti (Hamsanadam)\n\n{BANTU}",
    ],
)
def test_what_stands_between_two_songs_goes_to_the_right_one_or_to_neither(book):
    songs = read_all(book)
    assert [(each.title, each.ragas[0].name) for each in songs] == [
        ("vAtApi", "Hamsadhvani"),
        ("baNTu rIti", "Hamsanadam"),
    ]
    assert texts(songs[0]) == STANZAS


@pytest.mark.parametrize(
    ("end", "composer"),
    [
        ("\nSung by Balamuralikrishna", None),
        ("\nSrI kRshNArpaNamastu", None),
        ("\n- Tyagaraja", "Tyagaraja"),
        ("(Muthuswami Dikshitar)", "Muthuswami Dikshitar"),
    ],
)
def test_a_credit_a_blessing_or_a_signature_is_not_sung(end, composer):
    record = read(KRITHI + end)
    assert (texts(record), record.composer) == (STANZAS, composer)


def test_a_books_heading_names_the_composer_of_every_song():
    songs = read_all(
        f"Tyagaraja Kritis\n\n1. vAtApi - Nata - Adi\n{LYRIC}\n2. baNTu rIti - Todi - Adi\n{BANTU}"
    )
    assert [each.composer for each in songs] == ["Tyagaraja"] * 2


def test_a_bhajans_refrain_mark_and_a_misspelt_heading_are_labels():
    assert texts(read(f"{HEADER}\n{PALLAVI} ॥टेक॥\n{CHARANAM} ॥१॥")) == [PALLAVI, CHARANAM]
    assert texts(read(KRITHI.replace("caraNam\n", "Charnam\n"))) == STANZAS


def test_a_labels_word_at_the_end_of_a_line_that_runs_on_is_sung():
    more = "vakrOcca nIca sva-kShEtra -\nvara kEndra mUla trikONE"
    assert texts(read(KRITHI + more))[-1] == f"{CHARANAM}\n{more}"
