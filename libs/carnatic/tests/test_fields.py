from typing import get_args

from grantha_carnatic.records.fields import FIELDS
from grantha_contracts.standing import EditableField
from tests.support.builders import composition


def test_the_fields_come_from_the_contracts_and_each_can_be_edited():
    assert {each.json_name: each.text_in(composition()) for each in FIELDS} == {
        "title": "vātāpi gaṇapatim",
        "composer": "Muthuswami Dikshitar",
        "ragas": "Hamsadhvani",
        "tala": "Adi",
    } | dict.fromkeys(
        [
            "uniformTitle",
            "alternateTitle",
            "composerDoubt",
            "musicalForm",
            "deity",
            "temple",
            "templeLocation",
        ]
    )
    assert {each.json_name for each in FIELDS} <= {*get_args(EditableField)}
    assert [each.name for each in FIELDS if not each.is_printed] == ["uniform_title", "composer_doubt"]
