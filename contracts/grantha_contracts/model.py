"""The base of every record on the wire."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

Level = Literal["HIGH", "MEDIUM", "LOW"]


class Model(BaseModel):
    """Immutable and camelCase in JSON. Unknown fields are ignored, so that a version can gain some."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        validate_by_alias=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced. The new values are not validated."""
        return self.model_copy(update=changes)
