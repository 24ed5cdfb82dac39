"""Sets PDFs as pdfTeX does: no spaces or Unicode maps, loose accents, and Devanagari in Velthuis glyphs."""

import io
import re
import unicodedata
from functools import cache

import pymupdf
from fontTools.agl import UV2AGL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

WIDTH, HEIGHT, MARGIN = 612, 792, 72
_ACCENTS = {"\u0304": "¯", "\u0301": "´", "\u0307": "˙", "\u0303": "˜", "\u0323": "."}
_LATIN = [*map(chr, range(33, 127)), *"¯´˙˜ı—–’·"]
_TIMES = {"roman": "Times-Roman", "bold": "Times-Bold", "italic": "Times-Italic"}
_PIECE = re.compile(r"\^\w+|<[\w ]+>|[\u0900-\u0d7f]+|.[\u0300-\u036f]*")
_SPACE, _TAB, _BOX = 0.3, 2, 0.5
"""In ems."""

_STEMS = "k kh g gh ng c ch j jh ny tt tth dd ddh nn t th d dh n - p ph b bh m y r - l ll - v sh ss s h"
_CONSONANTS = {chr(0x915 + at): stem for at, stem in enumerate(_STEMS.split()) if stem != "-"}
_OTHER_NAMES = "a ii uu i u e aamatra imatra iimatra umatra uumatra rimatra ematra aimatra omatra aumatra"
_OTHERS = dict(zip("अईऊइउएािीुूृेैोौंःऽ्", f"{_OTHER_NAMES} anusvara visarga avagraha virama".split(), strict=True))
_OTHERS |= dict(zip("०१२३४५६७८९", "zero one two three four five six seven eight nine".split(), strict=True))
_SYLLABLE = re.compile("(?P<repha>र्(?=[क-ह]))?(?P<halves>(?:[क-ह]्(?=[क-ह]))*)(?P<base>.)(?P<sign>[ा-ौ]?)")


class Press:
    """Write lines down the page. `^1` is a raised mark, a tab a wide gap, and `<pa l_l>` names glyphs."""

    def __init__(self, *, indic_as_drawn=False):
        """With `indic_as_drawn`, Indic text is Unicode, a glyph to a character in the order given."""
        self._names_of = _unicode_names if indic_as_drawn else _velthuis_names
        self._glyphs = {}
        self._pages = []
        self.new_page()

    def new_page(self):
        self._pages.append([])
        self.y = MARGIN
        return self

    @property
    def page(self):
        return len(self._pages)

    def line(self, text, size=14, face="roman", *, x=MARGIN, y=None, centred=False, gap=0):
        """A line with its own `y` leaves the place of the next unchanged."""
        if y is None:
            y = self.y = self.y + 1.7 * size + gap
        drawn, width = self._drawn(text, size, face)
        x = (WIDTH - width) / 2 if centred else x
        return self.raw(f"BT {x:.2f} {HEIGHT - y:.2f} Td {drawn} ET")

    def lines(self, text, size=14, face="roman", **place):
        for line in text.split("\n"):
            self.line(line, size, face, **place)
        return self

    def ornament(self):
        self.y += 30
        return self.raw(f"BT /dingbats 14 Tf 12 Tc 250 {HEIGHT - self.y:.2f} Td (@@@@@) Tj 0 Tc ET")

    def raw(self, operators):
        self._pages[-1].append(operators)
        return self

    def pdf(self, **saving):
        pdf = pymupdf.open()
        latin = _encoding(UV2AGL[ord(letter)] for letter in _LATIN)
        fonts = {face: _object(pdf, _font(name, latin)) for face, name in _TIMES.items()}
        fonts["dingbats"] = _object(pdf, _font("ZapfDingbats", ""))
        if self._glyphs:
            fonts["indic"] = _embedded(pdf, list(self._glyphs))
        listed = " ".join(f"/{face} {xref} 0 R" for face, xref in fonts.items())
        for operators in self._pages:
            page = pdf.new_page(width=WIDTH, height=HEIGHT)
            pdf.xref_set_key(page.xref, "Resources", f"<</Font <<{listed}>> >>")
            page.set_contents(_object(pdf, "<<>>", "\n".join(operators).encode()))
        return pdf.tobytes(**saving)

    def _drawn(self, text, size, face):
        shows, width = [], 0
        for piece in _PIECE.findall(unicodedata.normalize("NFD", text) if _is_latin(text) else text):
            if piece[0] == "^":
                mark, own = self._drawn(piece[1:], 0.7 * size, "roman")
                shows.append((None, f"{0.35 * size:.2f} Ts {mark} 0 Ts"))
            elif piece in " \t":
                own = size * (_SPACE if piece == " " else _TAB)
                shows.append((shows[-1][0] or face, f"{-1000 * own / size:.0f} "))
            elif piece[0] == "<" or not _is_latin(piece):
                names = piece[1:-1].split() if piece[0] == "<" else self._names_of(piece)
                codes = [self._glyphs.setdefault(name, len(self._glyphs) + 1) for name in names]
                shows.append(("indic", f"<{bytes(codes).hex()}>"))
                own = size * _BOX * len(codes)
            else:
                letter, ems = _letter(piece, face, size)
                shows.append((face, letter))
                own = size * ems
            width += own
        return _operators(shows, size), width


def _operators(shows, size):
    drawn, open_font = "", None
    for font, show in shows:
        if font != open_font:
            drawn += "] TJ " * bool(open_font) + f" /{font} {size:.2f} Tf [" * bool(font)
        drawn, open_font = drawn + show, font
    return (drawn + "] TJ" * bool(open_font)).replace("><", "")


@cache
def _letter(piece, face, size):
    """An accent above is drawn before its letter, and a dot below is a lowered full stop after it."""
    base, *marks = piece
    base = "ı" if base == "i" and marks else base
    width = _advance(base, face)
    drawn = _code(base)
    for accent in map(_ACCENTS.__getitem__, marks):
        own = _advance(accent, face)
        back, on = f" {500 * (width + own):.0f} ", f" {500 * (own - width):.0f} "
        if accent == ".":
            drawn += f"{back}] TJ {-0.2 * size:.2f} Ts [{_code('.')}] TJ 0 Ts [{on}"
        else:
            drawn = f"{on}{_code(accent)}{back}{drawn}"
    return drawn, width


def _is_latin(text):
    return not any("\u0900" <= letter <= "\u0d7f" for letter in text)


def _code(letter):
    return f"<{_LATIN.index(letter) + 1:02x}>"


def _advance(letter, face):
    return pymupdf.Font(_TIMES[face]).glyph_advance(ord(letter))


def _unicode_names(word):
    return [f"uni{ord(letter):04X}" for letter in word]


def _velthuis_names(word):
    names = []
    for syllable in _SYLLABLE.finditer(word.replace("आ", "अा")):
        base, sign = syllable["base"], _OTHERS.get(syllable["sign"])
        drawn = [f"half{_CONSONANTS[half]}a" for half in syllable["halves"][::2]]
        drawn.append(_OTHERS.get(base) or f"{_CONSONANTS[base]}a")
        names += [sign, *drawn] if sign == "imatra" else [*drawn, *filter(None, [sign])]
        names += ["repha"] if syllable["repha"] else []
    return names


def _encoding(names):
    return f"/Encoding <</Differences [1 {' '.join(f'/{name}' for name in names)}]>>"


def _font(name, entries):
    return f"<</Type /Font /Subtype /Type1 /BaseFont /{name} {entries}>>"


def _object(pdf, source, stream=None):
    xref = pdf.get_new_xref()
    pdf.update_object(xref, source)
    if stream is not None:
        pdf.update_stream(xref, stream)
    return xref


def _embedded(pdf, names):
    """A font in which every glyph is a triangle: only their names say what they are."""
    pen = T2CharStringPen(1000 * _BOX, None)
    pen.moveTo((50, 0)), pen.lineTo((450, 0)), pen.lineTo((250, 600)), pen.closePath()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", *names])
    builder.setupCFF("Indic", {}, {name: pen.getCharString() for name in [".notdef", *names]}, {})
    builder.font["CFF "].cff.compile(program := io.BytesIO(), builder.font)
    file = _object(pdf, "<</Subtype /Type1C>>", program.getvalue())
    about = _object(pdf, f"<</Type /FontDescriptor /FontName /Indic /Flags 4 /FontFile3 {file} 0 R>>")
    widths = f"/FirstChar 1 /LastChar {len(names)} /Widths [{f'{1000 * _BOX:.0f} ' * len(names)}]"
    return _object(pdf, _font("Indic", f"{_encoding(names)} {widths} /FontDescriptor {about} 0 R"))
