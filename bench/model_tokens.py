"""A model's answer by line number, against one that copies out the lyric. Both give the readers' own reading.

FOLDER holds the documents. Sizes are in characters, or in tokens if TOKENIZER names a `tokenizer.json`.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.marks import Marking
from grantha_extractor.draft import draft_of
from grantha_extractor.formats.document import Document, Unreadable
from grantha_extractor.model.questions import Inquiry, questions_in
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs.assembly import Assembled, assemble
from grantha_extractor.songs.records import Origin


def main() -> int:
    if not (folder := os.environ.get("FOLDER")):
        print("No FOLDER, so no document to measure.")
        return 0
    size_of, sizes = _measure(), Counter[str]()
    for path in sorted(Path(folder).iterdir()):
        with suppress(Unreadable):
            for question, song in _doubted(path):
                marked, copied = (json.dumps(it, ensure_ascii=False) for it in _answers(question, song))
                plain = "\n".join(line.text for line in question.lines)
                sizes.update(
                    songs=1,
                    marked_answers=size_of(marked),
                    copied_answers=size_of(copied),
                    numbered_questions=size_of(question.prompt + question.text),
                    plain_questions=size_of(question.prompt + plain),
                )
    for name, size in sizes.items():
        print(f"{name.replace('_', ' ')}: {size:,}")
    return int(sizes["marked_answers"] > sizes["copied_answers"])


def _measure() -> Callable[[str], int]:
    if not (path := os.environ.get("TOKENIZER")):
        return len
    tokenizer = import_module("tokenizers").Tokenizer.from_file(path)
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)


def _doubted(path: Path) -> Iterator[tuple[Inquiry, Assembled]]:
    draft = draft_of(
        Document(path.read_bytes(), path.resolve().as_uri()), packaged_rules(), ExtractorSettings()
    )
    origin = Origin("file:///draft", draft.source, "0" * 64, datetime.now(UTC))
    passages = {each.lines[0].number: each for each in draft.passages if each.lines}
    for question in questions_in(draft, Marking()):
        if question.record and (song := assemble(passages[question.lines[0].number], origin)):
            yield question, song


def _answers(question: Inquiry, song: Assembled) -> tuple[object, object]:
    record, nth = song.record, {line.number: at for at, line in enumerate(question.lines, 1)}
    raga = record.ragas[0].name if record.ragas else None
    names = {"title": record.title, "composer": record.composer, "raga": raga, "tala": record.tala}
    marks: list[dict[str, Any]] = [{"line": 1, "role": "song"}]
    for field, name in names.items():
        stating = [nth[line.number] for line in question.lines if name and name in line.text]
        marks += [{"line": line, "role": field, "words": name} for line in stating[:1]]
    stanzas = [stanza for script in song.aligned.scripts.values() for stanza in script.values()]
    for stanza in stanzas:
        role, own = stanza.kind.lower().replace("_", "-"), {nth[line.number] for line in stanza.lines}
        for line in sorted(own):
            if line - 1 in own:
                marks[-1]["to"] = line
            else:
                marks.append({"line": line, "role": role if line == min(own) else "lyric"})
    sections = [{"type": each.kind, "lines": [line.text for line in each.lines]} for each in stanzas]
    return {"marks": marks}, {"compositions": [{**names, "sections": sections}]}
