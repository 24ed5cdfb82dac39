"""Short ways to print a krithi and to read a PDF."""

import pymupdf

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extraction import read
from grantha_extractor.formats.document import Document
from grantha_extractor.formats.pdf.fonts import Fonts
from grantha_extractor.formats.pdf.text_layer import printed_page
from grantha_extractor.settings import ExtractorSettings
from tests.support.books import Krithi

VATAPI = Krithi(
    "vātāpi gaṇapatiṁ",
    "haṁsadhvani",
    "ādi",
    {
        "PALLAVI": "vātāpi gaṇapatiṁ bhajehaṁ\nvāraṇāsyaṁ varapradaṁ śrī",
        "ANUPALLAVI": "bhūtādi saṁsevita caraṇaṁ\nbhūta bhautika prapañca bharaṇaṁ",
        "CHARANAM": "purā kumbha sambhava munivara\nprapūjitaṁ trikoṇa madhyagataṁ",
    },
)
AKHILANDESVARI = Krithi(
    "akhilāṇḍeśvari rakṣa mām",
    "jujāvanti",
    "ādi",
    {
        "PALLAVI": "akhilāṇḍeśvari rakṣa māṁ\nāgama saṁpradāya nipuṇe śrī",
        "ANUPALLAVI": "nikhila loka nityātmike vimale\nnirmale śyāmaḷe sakala kaḷe",
        "CHARANAM": "lambodara guruguha pūjite\nvaraśailarājanute śārade",
    },
)
LABELS = {"PALLAVI": "pallavi", "ANUPALLAVI": "anupallavi", "CHARANAM": "caraṇam"}


def with_krithi(press, krithi=VATAPI, *, title_size=17, title_face="roman", size=12, **place):
    press.line(krithi.title, title_size, title_face, gap=20, **place)
    press.line(f"rāgaṁ: {krithi.raga}", size, **place).line(f"tāḷaṁ: {krithi.tala}", size, **place)
    return with_lyric(press, krithi, size, **place)


def with_lyric(press, krithi=VATAPI, size=12, **place):
    for kind, text in krithi.sections.items():
        press.line(LABELS[kind], size, "italic", **place).lines(text, size, **place)
    return press


def records(data, pages=None, source=None, **limits):
    document = Document(data, "file:///book", source, pages=Pages.parse(pages))
    return read(document, packaged_rules(), ExtractorSettings(**limits)).records


def as_krithi(record):
    sections = zip(record.sections, record.lyric_variants[0].sections, strict=True)
    raga = record.ragas[0].name if record.ragas else None
    return Krithi(record.title, raga, record.tala, {head.type: body.text for head, body in sections})


def krithis_in(data, pages=None, source=None):
    return [as_krithi(record) for record in records(data, pages, source)]


def rows(data):
    """The text of the first page's rows."""
    pdf = pymupdf.open(stream=data)
    return [row.text for row in printed_page(pdf[0], Fonts(pdf)).rows]
