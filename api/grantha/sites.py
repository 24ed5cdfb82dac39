"""What a site's reader is written with. A package offers a `Site` as an entry point in `grantha.sites`."""

from grantha_extractor.formats.html.page import lines_in
from grantha_extractor.formats.html.sites import Site
from grantha_extractor.text.lines import Header, Line, Passage, Reader

__all__ = ["Header", "Line", "Passage", "Reader", "Site", "lines_in"]
