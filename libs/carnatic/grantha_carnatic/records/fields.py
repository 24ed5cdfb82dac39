"""The fields that describe a whole krithi, such as its title and tala.

The contracts declare them, and this lists them from there. The vote, the differences, the pages and the
command go by this list, so none of them has to change when a record gains a field.
"""

from typing import NamedTuple

from pydantic.alias_generators import to_camel

from grantha_contracts.composition import Composition
from grantha_contracts.record import ExtractionRecord

_DERIVED = ("_id", "latin_title")


class RecordField(NamedTuple):
    name: str
    """As Python has it: `musical_form`."""
    json_name: str
    """As events, edits and a record's provenance have it: `musicalForm`."""
    is_printed: bool
    """Whether a source can state it. None states a uniform title, or a doubt about the composer."""

    def text_in(self, record: Composition | ExtractionRecord) -> str | None:
        """None if the record says nothing of it."""
        if self.name == "ragas":
            return ", ".join(raga.name for raga in record.ragas) or None
        value: str | None = getattr(record, self.name)
        return None if value == type(record).model_fields[self.name].default else value


def raga_names(record: Composition | ExtractionRecord) -> list[str]:
    """Each raga once, however often a ragamalika returns to it."""
    return list(dict.fromkeys(raga.name for raga in record.ragas))


def ragas_shown(record: Composition) -> str:
    """Each raga once, with its other name: `Purvikalyani (Gamakakriya)`."""
    names = (raga.name + f" ({raga.other_name})" * bool(raga.other_name) for raga in record.ragas)
    return ", ".join(dict.fromkeys(names))


FIELDS = tuple(
    RecordField(name, to_camel(name), name in ExtractionRecord.model_fields)
    for name, declared in Composition.model_fields.items()
    if name == "ragas" or (declared.annotation in (str, str | None) and not name.endswith(_DERIVED))
)
ESSENTIAL = ("title", "composer", "ragas")
"""A rule can't publish a record that has one of these only from a weaker source."""
