"""The enricher and the collation, against editions that print one text in several scripts."""

import re
import unicodedata
from collections import Counter
from difflib import SequenceMatcher

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.text.generating import generate_scripts
from grantha_carnatic.text.keys import without_cues
from grantha_contracts.identity import ResolvedWitness
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document
from services.voter.tests.witnesses import proposed


def witnesses(path, source):
    records = read_document(Document(path.read_bytes(), path.as_uri(), source), packaged_rules())
    return [
        ResolvedWitness(id=f"{path.name}/{n}", document_id=path.name, ordinal=1, record=record)
        for n, record in enumerate(records)
    ]


@pytest.fixture(scope="module")
def editions(corpus):
    latin, devanagari = (
        witnesses(corpus / f"anthology/{name}-484.pdf", "guruguha.org") for name in ("mdeng", "mdskt")
    )
    assert len(latin) == 484
    return list(zip(latin, devanagari, strict=True))


def texts(variant):
    return [section.text for section in variant.sections]


def test_devanagari_generated_from_the_latin_edition_is_the_devanagari_edition(editions):
    """Of its Sanskrit songs, one has hyphens inside a word, and one has m for an anusvara."""
    differing = 0
    for latin, devanagari in editions:
        (ours,) = (
            it for it in generate_scripts(proposed(latin).composition).variants if it.script == "devanagari"
        )
        theirs = devanagari.record.lyric_variants[0]
        # The margin wraps a long line in one edition and not in the other.
        differs = [text.split() for text in texts(ours)] != [text.split() for text in texts(theirs)]
        differing += differs and ours.language in ("sa", None)
    assert differing <= 2


def test_the_two_editions_have_no_difference(editions):
    proposals = [proposed(*pair) for pair in editions]
    assert [fault for each in proposals for fault in (*each.apparatus, *each.vote.dissents)] == []


def comparable_words(variant):
    """Less brackets, cues, the height of Tamil's digits and the spelling of nasals."""
    text = unicodedata.normalize("NFKC", "\n".join(map(without_cues, texts(variant))))
    nasal = "[ंంಂംൻൺ]|[ङञणनमఙఞణనమಙಞಣನಮങഞണനമஙஞணநனம][्్್്்]"
    return re.sub(nasal, "~", re.sub("[()]", "", text)).replace("ன", "ந").split()


def test_scripts_generated_from_a_blogs_latin_agree_with_those_that_it_prints(corpus):
    agreeing, total = Counter(), Counter()
    for path in sorted(corpus.glob("blog/*.html")):
        (post,) = witnesses(path, None)
        printed = {variant.script: variant for variant in post.record.lyric_variants}
        latin_only = post.but(record=post.record.but(lyric_variants=(printed["latin"],)))
        variants = generate_scripts(proposed(latin_only).composition).variants[1:]
        assert len(variants) == 5
        for variant in variants:
            ours, theirs = comparable_words(variant), comparable_words(printed[variant.script])
            blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
            for group in (path.name, variant.script):
                agreeing[group] += sum(block.size for block in blocks)
                total[group] += max(len(ours), len(theirs))
    print({group: f"{agreeing[group]}/{total[group]}" for group in total})
    assert min(agreeing[group] / total[group] for group in total) >= 0.95
