"""Public-domain lyrics, and short ways to read them."""

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.draft import draft_of
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document
from grantha_extractor.proofs.proofreader import Proofreader
from grantha_extractor.settings import ExtractorSettings

PALLAVI = "vAtApi gaNapatiM bhajEhaM\nvAraNAsyaM vara pradaM SrI"
ANUPALLAVI = "bhUtAdi saMsEvita caraNaM\nbhUta bhautika prapanca bharaNam"
CHARANAM = "purA kumbha sambhava muni vara\nprapUjitaM trikONa madhya gatam"
HEADER = "vAtApi gaNapatim\nRaga: Hamsadhvani\nTala: Adi\n"
LYRIC = f"pallavi\n{PALLAVI}\n\nanupallavi\n{ANUPALLAVI}\n\ncaraNam\n{CHARANAM}\n"
KRITHI = f"{HEADER}\n{LYRIC}"
WHOLE = [PALLAVI, ANUPALLAVI, CHARANAM]
THREE = ["PALLAVI", "ANUPALLAVI", "CHARANAM"]

IN_SCRIPTS = {
    "devanagari": ("पल्लवि", "वातापि गणपतिं भजेहं", "अनुपल्लवि", "भूतादि संसेवित चरणं", "चरणम्", "पुरा कुम्भ सम्भव मुनि वर"),
    "tamil": (
        "பல்லவி",
        "வாதாபி க3ணபதிம் ப4ஜேஹம்",
        "அனுபல்லவி",
        "பூ4தாதி3 ஸம்ஸேவித சரணம்",
        "சரணம்",
        "புரா கும்ப4 ஸம்ப4வ முனி வர",
    ),
    "telugu": ("పల్లవి", "వాతాపి గణపతిం భజేహం", "అనుపల్లవి", "భూతాది సంసేవిత చరణం", "చరణం", "పురా కుంభ సంభవ ముని వర"),
    "kannada": ("ಪಲ್ಲವಿ", "ವಾತಾಪಿ ಗಣಪತಿಂ ಭಜೇಹಂ", "ಅನುಪಲ್ಲವಿ", "ಭೂತಾದಿ ಸಂಸೇವಿತ ಚರಣಂ", "ಚರಣ", "ಪುರಾ ಕುಂಭ ಸಂಭವ ಮುನಿ ವರ"),
    "malayalam": ("പല്ലവി", "വാതാപി ഗണപതിം ഭജേഹം", "അനുപല്ലവി", "ഭൂതാദി സംസേവിത ചരണം", "ചരണം", "പുരാ കുംഭ സംഭവ മുനി വര"),
}


def document(content, source=None, content_type=None):
    data = content if isinstance(content, bytes) else content.encode()
    return Document(data, "file:///lyrics/krithi", source, content_type=content_type)


def read_all(content, source=None, content_type=None):
    return read_document(document(content, source, content_type), packaged_rules())


def read(content, source=None, content_type=None):
    (record,) = read_all(content, source, content_type)
    return record


def proofreader(content, name="krithi"):
    printed = Document(content if isinstance(content, bytes) else content.encode(), f"file:///lyrics/{name}")
    return Proofreader(draft_of(printed, packaged_rules(), ExtractorSettings()), printed.url)


def kinds(record):
    return [section.type for section in record.sections]


def texts(record, script="latin"):
    (variant,) = (variant for variant in record.lyric_variants if variant.script == script)
    return [section.text for section in variant.sections]


def scripts(record):
    return [variant.script for variant in record.lyric_variants]


def warned(record):
    return {warning.code: warning.text for warning in record.warnings}


def broken(text):
    return text.replace("\n", "<br />")
