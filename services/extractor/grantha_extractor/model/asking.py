"""Asks a model, and turns its stored replies into marks.

Under a question's key, the replies hold the answer as it came. `KEY.lines` has the lines that the model
was shown, and `KEY.modelVersion` the model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter, ValidationError

from grantha_contracts.marks import Mark, Marking
from grantha_contracts.record import ReadingWarning
from grantha_extractor.draft import Draft
from grantha_extractor.extraction import NO_COMPOSITION
from grantha_extractor.marks.anchors import Anchoring
from grantha_extractor.model.answers import CopiedAnswer, Misfit, extents_in, joined
from grantha_extractor.model.marking import marks_of
from grantha_extractor.model.prompts import Answer
from grantha_extractor.model.questions import Inquiry, questions_in
from grantha_extractor.settings import ExtractorSettings
from grantha_pipeline.gemini import consult

_REPLY: TypeAdapter[Answer | CopiedAnswer] = TypeAdapter(Answer | CopiedAnswer)


def suggested_marks(draft: Draft, replies: Mapping[str, str]) -> list[Mark]:
    """The marks that the stored replies put on a draft, for a `Proofreader`. No call is made."""
    return advised(draft, questions_in(draft, Marking()), replies, {})[1] if replies else []


def ask(questions: Sequence[Inquiry], replies: dict[str, str], settings: ExtractorSettings) -> dict[str, str]:
    """Adds to `replies`, and returns the failures by key. After one outage, no other question is tried."""
    failures, outage, most = {}, None, settings.gemini_max_characters
    for question in (each for each in questions if each.key not in replies):
        if outage or len(question.text) > most:
            failures[question.key] = (
                outage or f"the text is too long for the model ({most:,} characters at most)"
            )
            continue
        try:
            reply = consult(settings, question.prompt, question.text, Answer, settings.gemini_timeout_seconds)
        except ConnectionError as failure:
            failures[question.key] = outage = str(failure)
            continue
        replies[key := question.key] = reply.text.encode(errors="replace").decode().replace("\0", "")
        replies[f"{key}.lines"] = "\n".join(line.text for line in question.lines)
        replies |= {f"{key}.modelVersion": reply.model_version} if reply.model_version else {}
    return failures


def advised(
    draft: Draft, questions: Sequence[Inquiry], replies: Mapping[str, str], failures: Mapping[str, str]
) -> tuple[Draft, list[Mark]]:
    """The model's marks, and the draft with a warning on each passage about which the model failed."""
    anchoring, parsed = Anchoring(draft.lines), cache(_REPLY.validate_json)
    others = sorted({key for key in replies if "." not in key} - {each.key for each in questions})
    marks: list[Mark] = []
    failed: dict[int, str] = {}
    for question in questions:
        whole, own, fitting = joined([line.text for line in question.lines]), question.key, []
        why = failures.get(own)
        # New readers, or a change of the page, may put a question in other words than its reply's.
        for key in [own] if own in replies else others:
            try:
                answer, shown = parsed(replies[key]), replies.get(f"{key}.lines", "").split("\n")
                fitting.append(extents_in(answer, shown, question, whole))
            except (ValidationError, Misfit) as error:
                said = (
                    str(error)
                    if isinstance(error, Misfit)
                    else "the model's reply was not in the form asked for"
                )
                why = said if key == own else why
        if fitting:
            fullest = max(fitting, key=lambda each: sum(it.end - it.start for it in each))
            marks += marks_of(fullest, question, whole, anchoring)
        elif why and not question.record:
            draft = Draft(
                draft.source, [replace(it, refusal=f"{NO_COMPOSITION}; {why}") for it in draft.passages]
            )
        elif why:
            failed[question.lines[0].number] = why
    passages = [
        replace(each, warnings=[*each.warnings, ReadingWarning(code="model-failed", message=why)])
        if each.lines and (why := failed.get(each.lines[0].number))
        else each
        for each in draft.passages
    ]
    return Draft(draft.source, passages), marks
