"""Extends what was learnt from a source's marked documents to all its documents."""

from grantha_application.proofreading.opening import Proofroom
from grantha_carnatic.documents.sources import UNKNOWN_SOURCE, site_name, source_of
from grantha_catalogue.queries.catalogue import Catalogue, Conflict, NoEffect
from grantha_catalogue.queries.deciding import marks
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.marking import SourceTaught
from grantha_extractor.marks.habits import sentence_of as sentence_of
from grantha_extractor.marks.markable import MarkableDraft
from grantha_extractor.marks.teaching import habits_shared


def is_teachable(source: str) -> bool:
    return source != UNKNOWN_SOURCE


def teaching(room: Proofroom, catalogue: Catalogue, source: str, signature: Signature) -> SourceTaught:
    """Raises Conflict if there is nothing new to teach."""
    source, rules = site_name(source), catalogue.rules()
    if not is_teachable(source):
        raise Conflict("Documents of no known source share no layout. Move them to a source first.")
    examples = {}
    for each in marks.marked_documents(catalogue):
        if source_of(rules, each.url, each.source_name).name == source:
            with room.open(catalogue, each.id) as document:  # it is not this thread's for long, so a copy
                examples[each.id] = MarkableDraft(document.reader.draft.draft), document.saved.marking
    if not examples:
        raise NoEffect(f"No document of {source} has saved marks to learn from.")
    if not (habits := tuple(habits_shared(examples.values()))):
        raise NoEffect(f"The marked lines of {source} share nothing yet. Mark more lines of the same kind.")
    if (standing := marks.taught(catalogue).get(source)) and standing.habits == habits:
        raise NoEffect(f"This would change nothing: {source} has these habits already.")
    return SourceTaught(source_name=source, habits=habits, document_ids=(*examples,), signature=signature)


def forgetting(catalogue: Catalogue, source: str, signature: Signature) -> SourceTaught:
    if not (standing := marks.taught(catalogue).get(site_name(source))):
        raise NoEffect(f"{source} has been taught no habits.")
    return standing.but(is_withdrawn=True, signature=signature)
