"""Anthologies of made-up krithis in two editions, pages in real Indic type, and poor scans of any page."""

import io
import random
from functools import cache
from typing import NamedTuple

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

from tests.support.typesetting import HEIGHT, Press

_WORDS = """
    vātāpi=वातापि gaṇapatiṁ=गणपतिं vāraṇāsyaṁ=वारणास्यं varapradaṁ=वरप्रदं śrī=श्री bhūtādi=भूतादि
    saṁsevita=संसेवित bhautika=भौतिक prapañca=प्रपञ्च vītarāgiṇaṁ=वीतरागिणं vinatayoginaṁ=विनतयोगिनं
    viśvakāraṇaṁ=विश्वकारणं vighnavāraṇaṁ=विघ्नवारणं purā=पुरा kumbhasambhava=कुम्भसम्भव munivara=मुनिवर
    prapūjitaṁ=प्रपूजितं trikoṇamadhyagataṁ=त्रिकोणमध्यगतं murāri=मुरारि mūlādhāra=मूलाधार
    kṣetrasthitaṁ=क्षेत्रस्थितं vakratuṇḍaṁ=वक्रतुण्डं nirantaraṁ=निरन्तरं candrakhaṇḍaṁ=चन्द्रखण्डं
    vidhṛta=विधृत karāmbuja=कराम्बुज bījāpūraṁ=बीजापूरं kaluṣavidūraṁ=कलुषविदूरं guruguha=गुरुगुह
    toṣitabimbaṁ=तोषितबिम्बं haṁsadhvani=हंसध्वनि bhūṣita=भूषित herambaṁ=हेरम्बं nirmala=निर्मल
"""
_RAGAS = "kalyāṇi=कल्याणि bhairavi=भैरवि toḍi=तोडि kāmbhoji=काम्भोजि śaṅkarābharaṇaṁ=शङ्कराभरणं"
_TALAS = "ādi=आदि rūpakaṁ=रूपकं tripuṭa=त्रिपुट"
_LABELS = {
    "raga": "rāgaṁ=रागं",
    "tala": "tāḷaṁ=ताळं",
    "PALLAVI": "pallavi=पल्लवि",
    "ANUPALLAVI": "anupallavi=अनुपल्लवि",
    "CHARANAM": "caraṇam=चरणम्",
}
_PROSE = "These songs are here set down as they were taught, for the use of all who wish to learn them."


class Krithi(NamedTuple):
    title: str
    raga: str
    tala: str
    sections: dict[str, str]
    """Text by type."""


def krithis(count, script="latin"):
    """The same ones in either script. Every seventh is too long for a page."""
    dice = random.Random(1)

    def words(pool, count=1):
        return " ".join(_spelt(pair, script) for pair in dice.sample(pool.split(), count))

    made = []
    for number in range(1, count + 1):
        title = words(_WORDS, 2)
        sizes = {"PALLAVI": 1, "ANUPALLAVI": 3, "CHARANAM": 6 if number % 7 else 22}
        sections = {kind: "\n".join(words(_WORDS, 4) for _ in range(size)) for kind, size in sizes.items()}
        sections["PALLAVI"] = f"{title} {words(_WORDS)}\n{sections['PALLAVI']}"
        made.append(Krithi(title, words(_RAGAS), words(_TALAS), sections))
    return made


def anthology(entries, script="latin"):
    """With a title page, a preface, contents, page numbers, ornaments and an index."""
    press = Press().line("Songs of the South", 28, centred=True, gap=200).new_page()
    press.line("Preface", 20, "bold").lines("\n".join([_PROSE] * 12), 11)
    _listing(press, "Contents", entries)
    for number, krithi in enumerate(entries, 1):
        _numbered_page(press).line(f"{number}\t{krithi.title}", 17).line(krithi.title, 20, centred=True)
        press.line(_header(krithi, script), 17, centred=True)
        for kind, text in krithi.sections.items():
            press.line(_spelt(_LABELS[kind], script), 17, "italic")
            for line in text.split("\n"):
                (_numbered_page(press) if press.y > HEIGHT - 130 else press).line(line)
        press.ornament()
    _listing(press, "Index", sorted(entries, key=lambda krithi: krithi.title))
    return press.pdf(deflate=True)


def shaped_page(html, size=15):
    """A page as a word processor sets it: OpenType fonts, shaped by HarfBuzz."""
    pdf = pymupdf.open()
    page = pdf.new_page(width=612, height=792)
    page.insert_htmlbox((72, 72, 540, 720), html, css=f"* {{font-size: {size}pt; line-height: 1.8}}")
    return pdf


def as_html(krithi, script):
    parts = [f"<b>{krithi.title}</b>", _header(krithi, script)]
    parts += [f"{_spelt(_LABELS[kind], script)}\n{text}" for kind, text in krithi.sections.items()]
    return "".join(f"<p>{part}</p>" for part in parts).replace("\n", "<br>")


def photograph(page, dpi=200):
    return page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY).pil_image()


def poor_scan(page, seed):
    """At 200 dpi: 0.5 to 2.5 degrees askew, blurred, on grey paper, with grain and specks."""
    dice = np.random.default_rng(seed)
    skew = dice.uniform(0.5, 2.5) * dice.choice([-1, 1])
    image = photograph(page).rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
    shades = 25 + 0.83 * np.asarray(image.filter(ImageFilter.GaussianBlur(0.6)), np.float32)
    shades += 14 * dice.standard_normal(shades.shape, np.float32)
    specks = dice.random(shades.shape, np.float32)
    shades[specks < 0.002], shades[specks > 0.998] = 0, 255
    return Image.fromarray(shades.clip(0, 255).astype(np.uint8))


def saved(image, kind, *more, **options):
    frames = {"save_all": True, "append_images": more} if more else {}
    image.save(file := io.BytesIO(), kind, **frames, **options)
    return file.getvalue()


@cache
def _spelt(pair, script):
    return pair.split("=")[script == "devanagari"]


def _header(krithi, script):
    raga, tala = (_spelt(_LABELS[field], script) for field in ("raga", "tala"))
    return f"{raga}: {krithi.raga}\t{tala}: {krithi.tala}"


def _numbered_page(press):
    return press.new_page().line(str(press.page), 12, y=HEIGHT - 30, centred=True)


def _listing(press, heading, entries):
    _numbered_page(press).line(heading, 20, "bold")
    for number, krithi in enumerate(entries, 1):
        page = _numbered_page(press) if press.y > HEIGHT - 130 else press
        page.line(f"{number}\t{krithi.title} . . . . . . . . . .\t{number + 3}", 11)
