"""swathithirunalfestival.org: raga, scale and tala, the lyric in Sanskrit and Malayalam, and a meaning."""

from parsel import Selector

from grantha_extractor.formats.html.general import lines_of_one_song
from grantha_extractor.text.lines import Passage, Reader

READER = Reader("swathi-thirunal", "1", "HTML", 0.75, "MEDIUM")


def read(page: Selector) -> list[Passage]:
    """A page holds one composition, which is read by its printed labels and not by the site's markup."""
    return [Passage(READER, lines_of_one_song(page))]
