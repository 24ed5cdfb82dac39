"""The corpus's keys for its `wild` files, and whether records agree with them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import category, normalize

from rapidfuzz.fuzz import ratio

from grantha_contracts.record import ExtractionRecord
from grantha_extractor.formats.document import Document

Key = dict[str, Any]
_LIKE_A_NAME = 75


class Verdict(NamedTuple):
    faults: list[str]
    is_low: bool
    song: ExtractionRecord | None = None


def keyed_documents(corpus: Path, parts: Sequence[str] = ()) -> Iterator[tuple[str, Document, list[Key]]]:
    """Each file's name, its bytes and its keys. With `parts`, only files with one of those in their name."""
    keys = defaultdict[str, list[Key]](list)
    for key in map(json.loads, (corpus / "expected.jsonl").read_text(encoding="utf-8").splitlines()):
        if key["set"] == "wild" and (not parts or any(part in key["file"] for part in parts)):
            keys[key["file"]].append(key)
    for file, own in keys.items():
        path = (corpus / file).absolute()
        yield path.name, Document(path.read_bytes(), path.as_uri(), own[0].get("source", "wild.example")), own


def judged(records: Sequence[ExtractionRecord], key: Key) -> Verdict:
    """A key with an `opening` is of one song of a book. Any other is of a file with one song, or `count`."""
    if not records and key.get("mayRefuse"):
        return Verdict([], True)
    opening = _bare(key.get("opening", ""))
    faults = ["count"] * (len(records) != key.get("count", len(records) if opening else 1))
    song = None
    if key.get("count") != 0:
        firsts = ((it, each.sections[0].text) for it in records for each in it.lyric_variants)
        song = next((record for record, text in firsts if opening in _bare(text)), None)
        faults += _faults_of(song, key) if song else ["found"]
    return Verdict(faults, all(it.confidence_level == "LOW" for it in ([song] if song else records)), song)


def _bare(text: str) -> str:
    """Without case, accents, spaces and signs. An Indic vowel sign stays."""
    kept = (it for it in normalize("NFD", text.casefold()) if category(it).startswith(("L", "M")))
    return "".join(it for it in kept if not "\u0300" <= it <= "\u036f")


def _agrees(name: str | None, keyed: str | list[str] | None) -> bool:
    spellings = [keyed] if isinstance(keyed, str) else keyed or []
    return any(ratio(_bare(name), _bare(it)) >= _LIKE_A_NAME for it in spellings) if name else not spellings


def _faults_of(record: ExtractionRecord, key: Key) -> Iterator[str]:
    names = {"title": record.title, "composer": record.composer, "tala": record.tala}
    names["raga"] = record.ragas[0].name if record.ragas else None
    yield from (field for field, name in names.items() if field in key and not _agrees(name, key[field]))
    kinds = [section.type for section in record.sections]
    lyrics = {str(it.script): [part.text for part in it.sections] for it in record.lyric_variants}
    first, sung = next(iter(lyrics.values())), _bare("".join(map("".join, lyrics.values())))
    sizes = {script: len(texts) for script, texts in lyrics.items()}
    holds = {
        "form": record.musical_form == key.get("form", record.musical_form),
        "sections": kinds == key.get("sections", kinds),
        "lyrics": len(first) == len(kinds) and any(map(_bare, first)),
        "scripts": "scripts" not in key or sizes == dict.fromkeys(key["scripts"], len(key["sections"])),
    }
    if "has" in key:
        holds["variants"] = all(it.language != "en" for it in record.lyric_variants)
        holds["has"] = all(_bare(part) in sung for part in key["has"])
        holds["lacks"] = not any(_bare(part) in sung for part in key.get("lacks", ()))
        holds["digits"] = not re.search(r"\d", " ".join(lyrics.get("latin", ())))
    yield from (name for name, is_so in holds.items() if not is_so)
