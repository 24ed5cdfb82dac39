"""The glyph names of Frans Velthuis's Devanagari fonts for TeX, which carry no Unicode map."""

from collections.abc import Sequence

from grantha_extractor.formats.pdf.logical_order import LEADING_I, REPHA, UNKNOWN, VIRAMA


def _table(entries: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in entries.split())


_CONSONANTS = _table("""
    k=क kh=ख g=ग gh=घ ng=ङ c=च ch=छ j=ज jh=झ ny=ञ tt=ट tth=ठ dd=ड ddh=ढ nn=ण t=त th=थ d=द dh=ध n=न
    p=प ph=फ b=ब bh=भ m=म y=य r=र l=ल ll=ळ v=व sh=श ss=ष s=स h=ह ks=क्ष
    q=क़ khh=ख़ ghh=ग़ z=ज़ rr=ड़ rrh=ढ़ f=फ़ tr=त्र kr=क्र jr=ज्र zr=ज़्र fr=फ़्र sr=श्र
""")
_UNAMBIGUOUS = _table(f"""
    ii=ई uu=ऊ rr=ऋ rii=ॠ ll=ऌ lii=ॡ iianusvara=ईं ru=रु ruu=रू h_rr=हृ openya=्य rmarathi=ऱ्
    aamatra=ा imatra={LEADING_I} iimatra=ी umatra=ु uumatra=ू rimatra=ृ riimatra=ॄ limatra=ॢ liimatra=ॣ
    ematra=े aimatra=ै omatra=ो aumatra=ौ candra=ॅ candrabindu=ँ anusvara=ं visarga=ः nukta=़ virama=्
    repha={REPHA} rephaanusvara={REPHA}ं rstroke=्र subr1=्र subr2=्र
    avagraha=ऽ om=ॐ danda=। dbldanda=॥ abbreviation=॰ ellipsisdot=·
""")
_ALSO_LATIN = _table("""
    a=अ i=इ u=उ e=ए hyphen=- zero=० one=१ two=२ three=३ four=४ five=५ six=६ seven=७ eight=८ nine=९
""") | {"space": " "}
_IRREGULAR = _UNAMBIGUOUS | _ALSO_LATIN


def glyph_texts(names: Sequence[str], font_name: str) -> list[str] | None:
    """The text of each glyph, in drawing order; None if these are not a Velthuis font's names."""
    texts = [_text(name.rstrip(".")) for name in names]
    known = {name for name, text in zip(names, texts, strict=True) if text != UNKNOWN}
    if len(known) < 0.9 * len(set(names) - {".notdef", ""}):
        return None
    # A subset that holds only digits, as for footnote marks, has nothing else to tell it from Latin.
    return texts if known - _ALSO_LATIN.keys() or (known and "dvn" in font_name.lower()) else None


def _text(name: str) -> str:
    """`ka` is a letter, `k_t_y` a conjunct, and `halfka` and `_t_t` are their half forms."""
    if name in _IRREGULAR:
        return _IRREGULAR[name]
    whole = name.removeprefix("half").removeprefix("_")
    parts = [_CONSONANTS.get(part) for part in whole.removesuffix("a").split("_")]
    if len(name) < 2 or None in parts:
        return UNKNOWN
    return VIRAMA.join(filter(None, parts)) + (VIRAMA if whole != name else "")
