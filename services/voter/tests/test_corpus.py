import json
import random

from services.voter.tests.witnesses import TIER_1, proposed, witness


def editions(corpus):
    rows = map(json.loads, (corpus / "expected.jsonl").read_text("utf-8").splitlines())
    keyed = {(row["set"], row["entry"]): row for row in rows if "entry" in row and "text" in row}
    return [(row, keyed["mdskt", entry]) for (name, entry), row in keyed.items() if name == "mdeng"]


def collated(latin, devanagari):
    first = witness(TIER_1, list(zip(latin["sections"], latin["text"]["latin"], strict=True)))
    second = witness(TIER_1, list(zip(latin["sections"], devanagari, strict=True)), script="devanagari")
    return proposed(first, second)


def test_the_anthologys_editions_differ_only_where_a_word_is_changed_on_purpose(corpus):
    chance, pairs = random.Random(0), editions(corpus)
    assert len(pairs) > 400
    for latin, devanagari in pairs:
        texts = devanagari["text"]["devanagari"]
        same = collated(latin, texts)
        assert (same.apparatus, same.vote.dissents) == ((), ()), latin["entry"]
        at = chance.randrange(len(texts))
        word = chance.choice([word for word in texts[at].split() if len(word) > 3 and "(" not in word])
        is_most_of_its_section = len(word) > len(texts[at]) / 3
        texts[at] = texts[at].replace(word, "लोलजिह्वे", 1)
        changed = collated(latin, texts)
        found = {entry.section_order for entry in changed.apparatus}
        assert found == {at + 1} or (is_most_of_its_section and changed.vote.dissents), latin["entry"]
