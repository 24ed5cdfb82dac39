"""Tiers and authority. A change is a new version of the rules, and every krithi is voted on again."""

from typing import Annotated, Literal, get_args

from pydantic import Field, StringConstraints

from grantha_carnatic.documents.sources import UNKNOWN_SOURCE, site_name
from grantha_carnatic.names import naming
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_contracts.events.judgements import RulesChanged, Signature
from grantha_contracts.model import Model
from grantha_contracts.rules import Authority, Part, Rules, Source
from grantha_desk.access import AsAdmin
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import Body, Line, Name, Prose
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem, wrong_field

router = admin_router("sources")

RankedField = Literal[
    "title", "composer", "ragas", "tala", "deity", "temple", "musicalForm", "lyricVariants", "notation"
]


class RulesInForce(Model):
    version: str
    rules: Rules
    signature: Signature | None
    """Null for the packaged rules."""


class RulesChange(Body):
    seen_version: Line
    """The version of the rules that you saw."""
    reason: Annotated[Prose, StringConstraints(min_length=1)]


class SourceChange(RulesChange):
    """A field that is left out stays as it is."""

    name: Name
    tier: int = Field(ge=1, le=5)
    is_new: bool = False
    """Refuse if the source is listed already."""
    composer: Line | None = None
    reharvest_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    credit: Line | None = None
    """The line that credits the source in public."""
    public: tuple[Part, ...] | None = None
    """The parts of its documents that may be shown in public."""


class AuthorityChange(RulesChange):
    composer: Line | None = None
    field: RankedField | None = None
    sources: Annotated[tuple[Name, ...], Field(max_length=50)] = ()
    """Best first. With none, the rule for this composer and field is removed."""


@router.get("/sources")
def get_rules(catalogue: TheCatalogue) -> RulesInForce:
    rules = catalogue.rules()
    return RulesInForce(version=rules.version, rules=rules, signature=catalogue.rules_signature())


@router.post("/sources")
def set_source(user: AsAdmin, desk: TheDesk, catalogue: TheCatalogue, body: SourceChange) -> Receipt:
    """List a source, or change a listed one."""
    rules = _as_seen(catalogue, body)
    if "://" in body.name:
        raise wrong_field("name", "Give the source's name, such as karnatik.com, and not a URL.")
    if site_name(body.name) in ("", UNKNOWN_SOURCE):
        raise wrong_field(
            "name", f"{body.name!r} names no source. Import its documents again, and name theirs."
        )
    composer = body.composer and naming.known(catalogue.reference(), "composer", body.composer).name
    was = rules.source(site_name(body.name))
    if body.is_new and was in rules.sources:
        raise wrong_field("name", f"{was.name} is listed already. Change it in its own row.")
    given = body.model_fields_set
    source = Source(
        name=was.name,
        credit=was.credit if body.credit is None else body.credit or None,
        public=was.public
        if body.public is None
        else tuple(each for each in get_args(Part) if each in body.public),
        tier=body.tier,
        composer=composer or None if "composer" in given else was.composer,
        reharvest_days=body.reharvest_days if "reharvest_days" in given else was.reharvest_days,
    )
    sources = {each.name: each for each in (*rules.sources, source)}
    changed = RulesChanged(
        rules=rules.but(sources=tuple(sources.values())), signature=user.signs(body.reason)
    )
    return desk.submit([changed])


@router.post("/sources/authority")
def set_authority(user: AsAdmin, desk: TheDesk, catalogue: TheCatalogue, body: AuthorityChange) -> Receipt:
    rules = _as_seen(catalogue, body)
    composer_id = naming.known(catalogue.reference(), "composer", body.composer).id if body.composer else None
    rule = Authority(sources=tuple(map(site_name, body.sources)), composer_id=composer_id, field=body.field)
    if unlisted := set(rule.sources) - {each.name for each in rules.sources}:
        raise wrong_field("sources", f"{min(unlisted)} is not a listed source. Give it a tier first.")
    by_scope = {(each.composer_id, each.field): each for each in (*rules.authority, rule)}
    authority = tuple(each for each in by_scope.values() if each.sources)
    return desk.submit(
        [RulesChanged(rules=rules.but(authority=authority), signature=user.signs(body.reason))]
    )


def _as_seen(catalogue: Catalogue, body: RulesChange) -> Rules:
    if (rules := catalogue.rules()).version != body.seen_version:
        raise Problem(
            409, f"The rules have changed since you saw them. Their version is now {rules.version}."
        )
    return rules
