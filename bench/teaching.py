"""A curator who answers only the page's first question, again and again, gets 85% of `wild`'s songs right.

The answers come from `line_labels`, and the corpus's key judges the songs. Every mark counts, even one that
confirms a line. `python -m bench.teaching PART-OF-A-NAME...` shows each question and answer.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.answer_keys import Key, Verdict, judged, keyed_documents
from bench.line_labels import Answer, Label, labels_of
from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.marks import Marking
from grantha_extractor.draft import draft_of
from grantha_extractor.formats.document import Document, Unreadable
from grantha_extractor.proofs.explanation import Explained, ExplainedLine
from grantha_extractor.proofs.proofreader import Proof, Proofreader
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.text.marked import FIELDS, OPENERS

STEPS, FOR_A_FILE, FOR_A_BOOK, TARGET = (0, 1, 2, 3, 5, 8, 12), 5, 12, 0.85
SET_ASIDE = re.compile(
    r"Nithin|ananthp|arvindb95|daasa|mandobala|pradeep|summerrise|vishvAsa|yekm|pmuni04|vanajasana|teliso"
    r"|vatapi|Ramaswamy|ata-taalam1---tisra\.|ata-taalam2|nadabhisheka.*docx|tyagaraja-keerthanas-samaja"
)
"""The third of the files that was set aside when the questions and the learner were first tuned."""


def answers_about(line: ExplainedLine, song: Explained, label: Label) -> Iterator[Answer]:
    """The marks that the line lacks, as it is shown."""
    roles = [role for role, _ in label.answers]
    if not label.is_in_song and not {*roles} & {*FIELDS}:
        if song.record:
            yield "no-song", None
        return
    if line.number == 1 and "song" not in roles and label.is_in_song and not label.is_in_head:
        yield "same-song", None
    record = song.record
    names = record and {"title": record.title, "tala": record.tala, "composer": record.composer}
    for role, value in label.answers:
        if role == "song":
            is_shown = line.number == 1
        elif role == "raga":
            is_shown = bool(record and any(it.name in (value or line.text) for it in record.ragas))
        elif role in FIELDS:
            is_shown = bool(names and (names[role] or "\n") in (value or line.text))
        elif role in OPENERS:
            is_opened = line.opens_section and line.section == role.upper().replace("-", "_")
            is_shown = is_opened or line.role == "heading"
        elif role == "lyric" and line.opens_section and line.after_gap and label.is_in_stanza:
            role, is_shown = "same-section", False
        else:
            is_shown = line.role == role or (role == "skip" and line.role != "lyric")
        yield from [(role, value)] * (not is_shown)


def curated(reader: Proofreader, file: str, *, is_told: bool) -> Iterator[Proof]:
    """The reading after each mark, from none on, until the page asks nothing that the labels answer."""
    labels, marking = labels_of(file, [line.text for line in reader.draft.lines]), Marking()
    at: tuple[int, int] | None = None
    given: list[str] = []
    while True:
        yield (proof := reader.proof(marking))
        shown = {line.at: (line, song) for song in proof.songs for line in song.lines}
        lacking = answers_about(*shown[at], labels[at[0] - 1]) if at else ()
        answer = next((it for it in lacking if it[0] not in given), None)
        if not (at and answer):
            question = next((it for it in proof.questions if it.at[0] <= len(labels)), None)
            if not question:
                return
            at, given = question.at, []
            label = labels[at[0] - 1]
            held = [mark.role for mark in shown[at][0].marks if mark.by == "person"]
            start: list[Answer] = [("song", None)] * (shown[at][0].number == 1 and label.is_in_head)
            answers = [*answers_about(*shown[at], label), *start, *label.answers]
            answer = next((it for it in answers if it[0] not in held), answers[0])
            if is_told:
                print(f"  {question.asks} ({question.songs}): {at[0]} {question.text[:40]}")
        if is_told:
            print(f"    {answer[0]}")
        given.append(answer[0])
        marking = marking.but(marks=(*marking.marks, reader.mark(marking, at, *answer)))


def verdicts_on(name: str, document: Document, keys: Sequence[Key], *, is_told: bool) -> list[list[Verdict]]:
    """For each keyed song that is not refused, its verdict at each number of marks."""
    try:
        reader = Proofreader(draft_of(document, packaged_rules(), ExtractorSettings()), document.url)
    except Unreadable:
        return []
    if not reader.proof(Marking()).records and any(key.get("count") != 0 for key in keys):
        return []
    is_book = any("opening" in key for key in keys) or len(reader.proof(Marking()).records) > 2
    steps: list[list[Verdict]] = []
    for proof in curated(reader, name, is_told=is_told):
        steps.append([judged(proof.records, key) for key in keys])
        if is_told:
            print(f"      {len(proof.records)} songs, {proof.in_doubt} LOW:", [it.faults for it in steps[-1]])
            print(*(f"      {it.sentence} ({it.lines})\n" for it in proof.lessons), sep="", end="")
        if len(steps) > (FOR_A_BOOK if is_book else FOR_A_FILE):
            break
    return [[steps[min(marks, len(steps) - 1)][nth] for marks in STEPS] for nth in range(len(keys))]


def report(name: str, songs: Sequence[Sequence[Verdict]]) -> float:
    steps = list(zip(*songs, strict=True))
    shares = [sum(not it.faults for it in step) / len(step) for step in steps]
    silent = [sum(bool(it.faults) and not it.is_low for it in step) for step in steps]
    print(f"{f'{name}, {len(songs)} songs: right':34}", *(f"{it:4.0%}" for it in shares))
    print(f"{'  wrong and not LOW':34}", *(f"{it:4}" for it in silent))
    return shares[-1] if shares else 1


def main(parts: Sequence[str] = ()) -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no books to mark.")
        return 0
    songs: dict[bool, list[list[Verdict]]] = {False: [], True: []}
    for name, document, keys in keyed_documents(Path(corpus), parts):
        print(name) if parts else None
        found = verdicts_on(name, document, keys, is_told=bool(parts))
        songs[bool(SET_ASIDE.match(name))] += found
        for steps in (it for it in found if any(step.faults for step in it)):
            curve = "".join("+" if not it.faults else "-" if it.is_low else "!" for it in steps)
            print(f"{curve} {name} {' '.join(steps[-1].faults)}")
    print(f"{'Marks':34}", *(f"{it:4}" for it in STEPS))
    share = report("All", songs[False] + songs[True])
    report("Set aside", songs[True])
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
