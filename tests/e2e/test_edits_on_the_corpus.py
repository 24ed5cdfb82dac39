"""A curator's work on real pages, as other sources join them."""

import pytest
from rapidfuzz import fuzz

from grantha_application.parting import unmerging
from grantha_application.requests.decisions import judgements
from grantha_carnatic.text.keys import match_key
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.ids import document_id
from grantha_contracts.standing import Change
from tests.support.builders import signature
from tests.support.pipeline import Pipeline


def imported(pipeline, source, path):
    url, upload = path.as_uri(), pipeline.store.blobs.put(path.read_bytes())
    pipeline.deployed.carry_out(
        [ImportRequested(document_id=document_id(url), url=url, source_name=source, upload=upload)]
    )
    return pipeline.rows(f"SELECT krithi_id FROM evidence WHERE document_id = '{document_id(url)}'")[0][0]


@pytest.mark.parametrize(
    ("page", "sheet"), [("c1009", "Himadri_Suthe"), ("c1158", "Rama_Dayajudave"), ("c2328", "Evarura")]
)
def test_a_correction_of_each_stanza_stays_on_it_when_a_sheet_changes_the_structure(
    store, corpus, page, sheet
):
    pipeline = Pipeline(store)
    krithi = imported(pipeline, "karnatik.com", next((corpus / "karnatik").glob(f"{page}.*")))
    stanzas = pipeline.krithi(krithi).composition.lyric_variants[0].sections
    changes = [
        Change(
            field="text",
            script="latin",
            section_order=each.section_order,
            value=f"{each.text} [{each.section_order}]",
        )
        for each in stanzas
    ]
    pipeline.decide(krithi, "edit", changes=changes)
    assert imported(pipeline, "shivkumar.org", next((corpus / "shivkumar").glob(f"{sheet}*"))) == krithi
    after = pipeline.krithi(krithi)
    texts = [each.text for variant in after.composition.lyric_variants for each in variant.sections]
    for each in stanzas:
        holders = [text for text in texts if f"[{each.section_order}]" in text]
        ending = match_key(each.text.split("\n")[-1])  # the sheet keeps its own spelling of the stanza
        assert all(fuzz.partial_ratio(ending, match_key(text)) > 90 for text in holders)
        assert holders or "stranded-edit" in after.standing.review.causes


def test_a_wrong_merge_of_two_edited_krithis_is_undone(store, corpus):
    pipeline = Pipeline(store)
    ids = [
        imported(pipeline, "karnatik.com", next((corpus / "karnatik").glob(f"{page}.*")))
        for page in ("c1377", "c1478")
    ]
    for n, each in enumerate(ids):
        pipeline.decide(each, "edit", changes=[Change(field="alternateTitle", value=f"Song {n}")])
        pipeline.decide(each, "accept")
    before = [pipeline.krithi(each) for each in ids]
    sides = [[each.composition.witnesses[0].id] for each in before]
    pipeline.deployed.carry_out(judgements(sides, "same", signature()))
    for each in pipeline.rows("SELECT * FROM redirects")[0]:
        pipeline.decide(each, "accept")
    with pipeline.deployed.catalogue() as catalogue:
        undoing = unmerging(store, catalogue, pipeline.rows("SELECT * FROM redirects")[0][0], signature())
    pipeline.deployed.carry_out(undoing)
    for was, now in zip(before, map(pipeline.krithi, ids), strict=True):
        assert (now.id, now.state, now.composition) == (was.id, "published", was.composition)
        assert (now.standing.approval.assurance, now.standing.review, now.revision > 1) == (
            was.standing.approval.assurance,
            None,
            True,
        )
