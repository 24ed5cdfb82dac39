"""Sources, authority, thresholds and weights: configuration that every vote and approval cites."""

import hashlib
import weakref
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from grantha_contracts.model import Model

UNKNOWN_TIER = 5
Part = Literal["lyric", "meaning", "notation"]
_versions: dict[int, str] = {}
"""The version of each `Rules` object, by its `id()`. A cache on the model would pass to changed copies."""


class Source(Model):
    name: str
    """Its host name, without `www.`."""
    tier: int = Field(ge=1, le=5)
    composer: str | None = None
    """The composer of everything in a one-composer source."""
    reharvest_days: int | None = Field(default=None, gt=0)
    credit: str | None = None
    """The credit line that is shown beside the source's work."""
    public: tuple[Part, ...] = get_args(Part)
    """The source's rights: which parts of its work may be shown to the public."""


class Authority(Model):
    """Sources that outrank their tier, best first. A null composer or field means any."""

    sources: tuple[str, ...]
    composer_id: str | None = None
    field: str | None = None


class AutoApproval(Model):
    tier: int = Field(ge=1, le=5)
    above: float
    """The quality score must exceed this."""


class Weights(Model):
    completeness: float = Field(ge=0)
    structure: float = Field(ge=0)
    entity_resolution: float = Field(ge=0)
    authority: float = Field(ge=0)
    uniqueness: float = Field(ge=0)

    @model_validator(mode="after")
    def _add_up(self) -> Self:
        if abs(sum(dict(self).values()) - 100) > 1e-6:
            raise ValueError("the weights must add up to 100")
        return self


class Grades(Model):
    """The least score of each grade."""

    gold: float
    silver: float
    bronze: float


class Rules(Model):
    sources: tuple[Source, ...]
    authority: tuple[Authority, ...]
    auto_approval: tuple[AutoApproval, ...]
    weights: Weights
    grades: Grades

    @property
    def version(self) -> str:
        """Names these rules by their content, so that one version never means two things."""
        if id(self) not in _versions:
            content = self.model_dump_json(exclude_defaults=True)
            _versions[id(self)] = hashlib.sha256(content.encode()).hexdigest()[:12]
            weakref.finalize(self, _versions.pop, id(self), None)
        return _versions[id(self)]

    def source(self, name: str) -> Source:
        listed = (source for source in self.sources if source.name == name)
        return next(listed, None) or Source(name=name, tier=UNKNOWN_TIER)
