"""Makes a row of a line that Tesseract saw, and corrects the misreadings that can't have been printed."""

import re
from itertools import pairwise
from unicodedata import normalize

from grantha_extractor.formats.pages.page import Cell, Row
from grantha_extractor.formats.scans.tesseract import SeenLine, Word

_VIRAMAS = "\u094d\u0bcd\u0c4d\u0ccd\u0d4d"
_CHILLUS = {"ണ": "ൺ", "ന": "ൻ", "ര": "ർ", "ല": "ൽ", "ള": "ൾ"}
_PRINTED_FOR_SEEN = {
    # Tesseract's Sanskrit model seldom saw ळ, and writes clusters that the language doesn't have.
    "[वकचद]्[टठ]|[वकद]्छ": "ळ",
    # It garbles the ळ of ताळं too, but a label in ता that follows the raga's can only be the tala's.
    r"^(रागं?[:ः].*\s)ता\S{1,5}?[:ः]": r"\1ताळं:",
    # An anusvara looks like a zero in Telugu and in Kannada.
    "(?<=[అ-ౌ])[౦0]": "ం",
    "(?<=[ಅ-ೌ])[೦0]": "ಂ",
    # An m with a dot over it looks like "rh", and at a label's end like any strokes.
    r"(?<=[aiu])rh(?=[sv]|\b)": "m",
    r"\b(raga|ta[l|]a)[hmnr]{1,3}(?=:)": r"\1m",
    # A vowel with a bar over it is read as another vowel or as a 6, which matters most in a label.
    r"\b([Rr])[iäâéd4]ga(?=m? ?:)": r"\1aga",
    r"\b([Tt])[aiäâéd4][lj|]a(?=m? ?:)": r"\1ala",
    r"\b(A(?:va)?r)[é6d]:": r"\1o: ",
    r"(?<=[a-z])[06](?=[a-z]|\b)|\b[06](?=[a-z]{3})": "o",
    r"(?<=[A-Z]{2} )0(?= [A-Z]{2})": "O",
    # Tesseract ends a word's last consonant with a non-joiner, and spells a chillu the old way.
    rf"(?<=[{_VIRAMAS}])\u200c(?!\w)": "",
    **{f"{letter}്\u200d": chillu for letter, chillu in _CHILLUS.items()},
}
_SLIPS = [(re.compile(seen), printed) for seen, printed in _PRINTED_FOR_SEEN.items()]
_CELL_GAP = 1.0
"""The least space between two cells of a row, in line heights."""
_SPECK = re.compile(r"[^\w()\[\]:।॥\u0900-\u0d7f–—-]{1,2}")
_BARS = re.compile(r"[|\[\]{}!lIJ]+")
_LABELLED = re.compile(r"\w{3,12} ?:")
_NO_SWARA = re.compile(r"[^srgmpdn|,; ]", re.IGNORECASE)
_ORNAMENT = "* * *"


def row_of(line: SeenLine, page: int, scale: float, page_width: int) -> Row:
    """The line as a row. `scale` is the number of points in one pixel."""
    words, swaras = _without_specks(line), as_swaras(line.text)
    cells = tuple(
        Cell(_text(each), each[0].left * scale, each[-1].right * scale) for each in _cells(words, line)
    )
    return Row(
        _ORNAMENT if is_ornament(line, page_width) else swaras or _text(words),
        page,
        cells[0].left,
        cells[-1].right,
        line.baseline * scale,
        line.size * scale,
        cells=cells if len(cells) > 1 and not swaras else (),
        ocr_confidence=line.confidence,
    )


def as_swaras(text: str) -> str | None:
    """The row with only its swaras and bars, if it is notation. Tesseract garbles the dots and the bars."""
    letters = [letter for letter in normalize("NFKD", text).lower() if "a" <= letter <= "z"]
    swaras, vowels = (sum(letter in kind for letter in letters) for kind in ("srgmpdn", "aeou"))
    least = max(3, 0.45 * len(letters)) if sum(map(text.count, "|[],")) > 2 else max(8, 0.8 * len(letters))
    is_sung = vowels > len(letters) / 6 or vowels + text.count("i") > len(letters) / 3
    if is_sung or swaras < least or _LABELLED.match(text):
        return None
    return " ".join(_NO_SWARA.sub("", _BARS.sub(" | ", text)).split())


def is_ornament(line: SeenLine, page_width: int) -> bool:
    """Whether the line is a centred row of small marks that read as nothing, such as `* * *`."""
    left, right = line.words[0].left, line.words[-1].right
    is_centred = abs(left + right - page_width) < 0.15 * page_width and left > 0.25 * page_width
    are_marks = len(line.words) > 2 and all(len(word.text) <= 5 for word in line.words)
    return is_centred and are_marks and line.confidence < 0.65 and line.width < 0.8 * (right - left)


def _cells(words: list[Word], line: SeenLine) -> list[list[Word]]:
    groups = [[words[0]]]
    for before, word in pairwise(words):
        if word.left - before.right > _CELL_GAP * line.size:
            groups.append([])
        groups[-1].append(word)
    return groups


def _without_specks(line: SeenLine) -> list[Word]:
    """The line's words, without the stops and strokes that dirt at either end was read as."""
    words = list(line.words)
    for end in (0, -1):
        while len(words) > 1 and (_SPECK.fullmatch(words[end].text) or _is_dirt(words[end], line)):
            del words[end]
    return words


def _is_dirt(word: Word, line: SeenLine) -> bool:
    """Whether it is a stroke far from the line's words, such as the shadow of a book's binding."""
    gap = min(
        max(word.left - other.right, other.left - word.right) for other in line.words if other is not word
    )
    is_sign = word is line.words[0] and not any(map(str.isalnum, word.text))
    is_stray = (gap > line.size and (word.confidence < 0.8 or is_sign)) or (is_sign and word.confidence < 0.5)
    return is_stray and word.right - word.left < line.size / 2


def _text(words: list[Word]) -> str:
    text = normalize("NFC", " ".join(word.text for word in words))
    for slip, printed in _SLIPS:
        text = slip.sub(printed, text)
    return text
