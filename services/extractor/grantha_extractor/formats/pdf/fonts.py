"""What a document's embedded fonts say of their own glyphs."""

import re
from collections import deque
from functools import cache, cached_property

import pymupdf
from pymupdf import mupdf

from grantha_extractor.formats.pdf import velthuis
from grantha_extractor.formats.pdf.lost_glyphs import LostGlyphs

_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9]|Identity-H$")


class Font:
    def __init__(self, pdf: pymupdf.Document, xref: int, kind: str, name: str) -> None:
        self._pdf, self._xref, self._kind, self._name = pdf, xref, kind, name

    @cached_property
    def velthuis(self) -> list[str] | None:
        """A Velthuis font's text by glyph id. The last entry is empty, for id -1, which continues a glyph."""
        if self._kind not in ("pfa", "pfb", "cff"):
            return None
        try:
            font = pymupdf.Font(fontbuffer=self._program())
        except mupdf.FzErrorBase:
            return None
        names = [mupdf.fz_get_glyph_name2(font.this, glyph) for glyph in range(font.glyph_count)]
        texts = velthuis.glyph_texts(names, self._name)
        return texts and [*texts, ""]

    @cached_property
    def shaped(self) -> dict[int, str]:
        """Text by glyph id, to mend the font's Unicode map. A font that has no map is left to OCR."""
        if self._kind not in ("ttf", "otf") or self._pdf.xref_get_key(self._xref, "ToUnicode")[0] == "null":
            return {}
        from grantha_extractor.formats.pdf import shaping  # fontTools is slow to import and seldom needed

        return shaping.glyph_texts(self._program())

    def _program(self) -> bytes:
        program: bytes = self._pdf.extract_font(self._xref)[3]
        return program


class Fonts:
    """Finds a font by the name that a span gives. In a merged file a name is unique only within a page."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        pymupdf.TOOLS.set_subset_fontnames(True)  # two subsets of a font number their glyphs differently
        self._pdf = pdf
        self._fonts: dict[int, Font] = {}
        self._lists: deque[tuple[mupdf.PdfObj, dict[str, Font]]] = deque(maxlen=16)
        self._page: tuple[int, dict[str, Font]] = -1, {}
        self._not_velthuis: set[str] = set()
        self.lost: LostGlyphs | None = None
        """Set by a reader that will learn the glyphs that the fonts don't name."""

    def velthuis(self, page: pymupdf.Page, name: str) -> list[str] | None:
        if name in self._not_velthuis:
            return None
        font = self._of_page(page).get(_key(name))
        if font and font.velthuis:
            return font.velthuis
        self._not_velthuis.add(name)
        return None

    def shaped(self, page: pymupdf.Page, name: str) -> dict[int, str]:
        font = self._of_page(page).get(_key(name))
        return font.shaped if font else {}

    def _of_page(self, page: pymupdf.Page) -> dict[str, Font]:
        """The page's fonts by name. Listing them is slow, so pages with the same resources share a list."""
        if self._page[0] != page.number:
            own = mupdf.pdf_resolve_indirect(mupdf.pdf_page_resources(mupdf.pdf_page_from_fz_page(page.this)))
            fonts = self._take_listed(own)
            if fonts is None:
                fonts = self._listed(page)
            self._lists.appendleft((own, fonts))
            self._page = page.number, fonts
        return self._page[1]

    def _take_listed(self, resources: mupdf.PdfObj) -> dict[str, Font] | None:
        """Remove and return the fonts of a recent page that has the same resources, if there is one."""
        for at, (other, fonts) in enumerate(self._lists):
            if not mupdf.pdf_objcmp(resources, other):
                del self._lists[at]
                return fonts
        return None

    def _listed(self, page: pymupdf.Page) -> dict[str, Font]:
        try:
            listed = page.get_fonts()
        except (TypeError, ValueError) as error:  # a broken name, or a page that a repair has lost
            raise pymupdf.FileDataError("a page's fonts can't be listed") from error
        return {
            _key(name): self._fonts.setdefault(xref, Font(self._pdf, xref, kind, name))
            for xref, kind, _, name, *_ in listed
        }


@cache
def _key(name: str) -> str:
    """MuPDF cuts a span's font name at 31 characters, and may spell it as the font program does."""
    return _NOT_IN_NAME.sub("", name)[:27]
