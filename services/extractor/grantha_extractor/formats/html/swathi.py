"""swathithirunalfestival.org: raga, scale and tala, the lyric in Sanskrit and Malayalam, and a meaning."""

from parsel import Selector

from grantha_extractor.formats.html.general import content_of, titled
from grantha_extractor.text.lines import Passage, Reader

READER = Reader("swathi-thirunal", "1", "HTML", 0.75, "MEDIUM")


def read(page: Selector) -> list[Passage]:
    """A page holds one composition. Its labels are relied on, and nothing of its markup."""
    return titled([Passage(READER, content_of(page))], page)
