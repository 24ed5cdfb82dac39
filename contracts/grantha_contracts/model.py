"""The base of every record on the wire."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic.alias_generators import to_camel

from grantha_contracts._descriptions import descriptions_of

Level = Literal["HIGH", "MEDIUM", "LOW"]


class Model(BaseModel):
    """Immutable and camelCase in JSON. Unknown fields are ignored, so that a version can gain some."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        validate_by_alias=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, description in descriptions_of(cls).items():
            properties.get(to_camel(name), {}).setdefault("description", description)
        return schema

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced. The new values are not validated."""
        return self.model_copy(update=changes)
