import ast
import json
import sys
from pathlib import Path

import jsonschema
import pytest

import grantha_contracts
from grantha_contracts import schemas
from grantha_contracts.envelope import Head, UnknownEventType, new_event, opening_head, parse_event
from grantha_contracts.events.canon import CanonWithdrawn
from grantha_contracts.topics import CURRENT_TYPE, PAYLOADS

HERE = Path(__file__).parent
RELEASED = [line for path in sorted(HERE.glob("released/*.jsonl")) for line in path.read_bytes().splitlines()]


def withdrawn(revision=1):
    return CanonWithdrawn(krithi_id="k1", revision=revision, reason="a reason")


def holds(whole, part):
    """Whether `whole` has all of `part`, with perhaps more fields."""
    if isinstance(part, dict):
        return all(name in whole and holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_the_generated_schemas_are_not_stale():
    written = {path.name: path.read_text(encoding="utf-8") for path in HERE.parent.glob("schemas/*")}
    stale = [name for name, text in schemas.documents().items() if written.pop(name, None) != text]
    assert not [*stale, *written], "run `make schemas`"


def test_every_type_has_a_released_example():
    assert {json.loads(line)["type"] for line in RELEASED} == {*PAYLOADS, *CURRENT_TYPE}, (
        "add one to released/"
    )


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: json.loads(line)["type"])
def test_a_released_event_still_validates_and_loses_no_field(line):
    event = parse_event(line)
    jsonschema.validate(json.loads(line), schemas.schema_of(event.type))
    assert holds(json.loads(event.to_json()), json.loads(line))


def test_a_field_from_a_later_release_is_ignored_and_an_unknown_type_is_named():
    event = new_event(withdrawn(), "c")
    later = json.loads(event.to_json())
    later["data"]["added"] = True
    assert parse_event(json.dumps(later)) == event
    with pytest.raises(UnknownEventType, match="v7"):
        parse_event(json.dumps(later | {"type": "grantha.canon.withdrawn.v7"}))


def test_an_id_comes_from_the_cause_and_the_entity_and_not_from_the_content():
    fix, revert = new_event(withdrawn(), "c"), new_event(withdrawn(), "c")
    assert fix.causes(withdrawn(2)).id == fix.causes(withdrawn(2)).id
    assert (
        len({fix.causes(withdrawn(2)).id, fix.causes(withdrawn(3)).id, revert.causes(withdrawn(2)).id}) == 3
    )


def test_the_contracts_need_only_pydantic():
    imported = {
        name.partition(".")[0]
        for path in Path(grantha_contracts.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in (
            [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
        )
    }
    assert imported - sys.stdlib_module_names == {"grantha_contracts", "pydantic"}


@pytest.mark.parametrize("subject", ["k1", "", 'a "key"', "a\\b", "rāga", '","type":"other'])
def test_an_opening_gives_the_head_of_the_whole_event_or_none(subject):
    event = new_event(withdrawn(), "c1").but(subject=subject)
    whole = Head.model_validate_json(event.to_json())
    assert opening_head(event.to_json()) == (whole if subject in ("k1", "") else None)
    assert parse_event(json.dumps(json.loads(event.to_json()), sort_keys=True).encode()).subject == subject
