"""The extraction record: what one document says of one composition."""

from typing import Literal

from pydantic import AwareDatetime, Field

from grantha_contracts.model import Level, Model
from grantha_contracts.notation import Notation

SectionType = Literal[
    "PALLAVI",
    "ANUPALLAVI",
    "CHARANAM",
    "SAMASHTI_CHARANAM",
    "CHITTASWARAM",
    "SWARA_SAHITYA",
    "SOLKATTU_SWARA",
    "MUKTAYI_SWARA",
    "ETTUGADA_SWARA",
    "ETTUGADA_SAHITYA",
    "ANUBANDHA",
    "OTHER",
]
Script = Literal["latin", "devanagari", "tamil", "telugu", "kannada", "malayalam"]
ExtractionMethod = Literal["PDF_TEXT", "OCR", "HTML", "DOCX", "TEXT", "MODEL", "MANUAL"]


class Raga(Model):
    name: str
    order: int = 1
    """Position in a ragamalika, from 1. A raga that returns is listed again."""
    section: int | None = None
    """The order of the section in which a ragamalika takes up this raga."""
    line: int | None = None
    """The line of that section, from 0."""
    mela: int | None = None
    """The parent scale, as the source claims it."""
    arohanam: str | None = None
    avarohanam: str | None = None


class Section(Model):
    type: SectionType
    order: int
    """From 1."""
    label: str | None = None
    """The heading as printed."""


class SectionText(Model):
    section_order: int
    text: str
    """The sung lines only, madhyamakala included, in NFC and parted by newlines."""
    madhyamakala_line: int | None = None
    """The line, from 0, at which the double-speed passage starts."""


class LyricVariant(Model):
    language: str | None
    """ISO 639-1 code of what is sung, whatever the script; null where the lyric doesn't show it."""
    script: Script
    sections: tuple[SectionText, ...]


class VariantReading(Model):
    """Another reading that the source itself reports, as in a footnote."""

    text: str
    section_order: int | None = None
    script: Script | None = None
    lemma: str | None = None
    """The word of the lyric that carries the mark."""


class Meaning(Model):
    text: str
    section_order: int | None = None
    language: str | None = None
    credit: str | None = None
    """Whom the source credits for its meanings. It is given once, with the first of them."""


class ReadingWarning(Model):
    code: str
    message: str
    text: str | None = None
    """The document's text that it is about."""
    line: int | None = None
    """Where that starts, counted from the composition's first line, which is 1."""
    page: int | None = None


class ExtractionRecord(Model):
    """Names are as printed, without labels or remarks. What the document does not state is null."""

    title: str | None
    alternate_title: str | None = None
    composer: str | None = None
    musical_form: str = "UNESTABLISHED"
    """`KRITHI`, `VARNAM`, `SWARAJATHI`, another that the source states, or `UNESTABLISHED`."""
    ragas: tuple[Raga, ...] = ()
    tala: str | None = None
    kalai: int | None = None
    """If the document states it with the tala. 2 doubles each beat."""
    nadai: int | None = None
    """The units in a beat, if the document states them with the tala: 3 for tisra."""
    sections: tuple[Section, ...] = ()
    lyric_variants: tuple[LyricVariant, ...] = ()
    variant_readings: tuple[VariantReading, ...] = ()
    meanings: tuple[Meaning, ...] = ()
    deity: str | None = None
    temple: str | None = None
    temple_location: str | None = None
    school: str | None = None
    """The sampradaya whose version this is."""
    notation: Notation | None = None
    inferred: dict[str, str] = Field(default_factory=dict)
    """Fields that the document leaves out, each with what supplied it: `{"composer": "source"}`."""
    source_url: str
    source_name: str
    source_tier: int = Field(ge=1, le=5)
    extraction_method: ExtractionMethod
    extraction_timestamp: AwareDatetime
    page_range: str | None = Field(default=None, pattern=r"^[0-9]+(-[0-9]+)?$")
    """`"42"` or `"42-43"`, counted from the file's first page; null where there are no pages."""
    citation: str | None = None
    """The printed book and page that a person typed it from."""
    checksum: str
    """SHA-256 of the document, which names its blob."""
    reader: str
    reader_version: str
    confidence: float = Field(ge=0, le=1)
    confidence_level: Level
    warnings: tuple[ReadingWarning, ...] = ()

    @property
    def first_page(self) -> int:
        return int((self.page_range or "1").partition("-")[0])


class Witness(Model):
    """One document's reading of one composition."""

    id: str
    document_id: str
    ordinal: int
    """Its place, from 1, among the compositions that start on its first page."""
    record: ExtractionRecord

    @property
    def place(self) -> tuple[str, str, int, int, str]:
        """Orders witnesses the same wherever their files lie and whenever they arrive."""
        record = self.record
        return record.source_name, record.checksum, record.first_page, self.ordinal, self.id
