"""What the commands that decide something share."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import wraps
from typing import Annotated, Any, NamedTuple

import typer

from grantha_application.deployment import Deployment
from grantha_application.planning import Plan, plan
from grantha_catalogue.queries import reviews
from grantha_cli.terminal import complain, say
from grantha_contracts.events.review import DecisionRefused
from grantha_contracts.payload import Payload
from grantha_runtime.delivery.claims import LastSeen

Author = Annotated[str | None, typer.Option("--author", help="Who decides. Default: your user name.")]
Reason = Annotated[str | None, typer.Option("--reason", help="Why, for the record.")]
Yes = Annotated[
    bool, typer.Option("--yes", help="Don't ask before withdrawing, or changing several krithis.")
]
_DryRun = Annotated[bool, typer.Option("--dry-run", help="Change nothing; say what the effect would be.")]

_REFUSALS_NAMED = 20
_options: ContextVar[dict[str, bool]] = ContextVar("options")


class Outcome(NamedTuple):
    correlation_id: str
    refused: set[str]
    """The krithis on which the decision was refused."""


def deciding(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options `--yes` and `--dry-run`, which `decide` obeys."""
    own = inspect.signature(command)
    added = {
        name: kind for name, kind in {"yes": Yes, "dry_run": _DryRun}.items() if name not in own.parameters
    }

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        _options.set({name: arguments.pop(name) for name in added})
        command(**arguments)

    more = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=False, annotation=kind)
        for name, kind in added.items()
    ]
    vars(with_options)["__signature__"] = own.replace(parameters=[*own.parameters.values(), *more])
    with_options.__annotations__ = command.__annotations__ | added
    return with_options


def confirmed(
    deployed: Deployment,
    payloads: Sequence[Payload],
    left: Mapping[str, int] = {},
    *,
    always_asks: bool = False,
) -> Plan:
    """Says what a serious decision would do, and at a terminal asks whether to go on. A dry run ends here."""
    with deployed.catalogue() as catalogue:
        planned = plan(deployed.store, catalogue, payloads, left)
    options, effect = _options.get({}), planned.foreseen
    figures = effect.summary if effect else "Other work is under way, so the effect can't be foreseen."
    leaving = [f"  withdrawn  {each.id}  {each.title}" for each in effect.leaving] if effect else []
    if options.get("dry_run"):
        _name(planned.refusals)
        say(*leaving, figures)
        raise typer.Exit(0 if effect and planned.payloads else 1)
    if always_asks or not effect or effect.is_serious:
        complain("\n".join([*leaving, figures]))
        if sys.stdin and sys.stdin.isatty() and not options.get("yes"):
            typer.confirm("Go ahead?", abort=True, err=True)
    return planned


def decide(
    deployed: Deployment,
    payloads: Sequence[Payload],
    left: Mapping[str, int] = {},
    last_seen: LastSeen | None = None,
    *,
    always_asks: bool = False,
) -> Outcome:
    """Carries out a decision, and says on stderr what came of it."""
    planned = confirmed(deployed, payloads, left, always_asks=always_asks)
    return report(deployed, planned, deployed.carry_out(planned.payloads, last_seen=last_seen))


def report(deployed: Deployment, planned: Plan, correlation_id: str) -> Outcome:
    with deployed.catalogue() as catalogue:
        refusals = [*planned.refusals, *reviews.refusals(catalogue, correlation_id)]
        effect = planned.effect(catalogue, correlation_id)
    _name(refusals)
    if planned.payloads:
        complain(f"Decision {correlation_id[:8]}. {effect.summary}")
    exit_on_dead_letters(deployed, correlation_id)
    return Outcome(correlation_id, {each.krithi_id for each in refusals})


def _name(refusals: Sequence[DecisionRefused]) -> None:
    for each in refusals[:_REFUSALS_NAMED]:
        complain(f"{each.krithi_id}: refused: {'; '.join(each.reasons)}")
    if len(refusals) > _REFUSALS_NAMED:
        complain(f"{len(refusals) - _REFUSALS_NAMED} more are refused.")


def exit_on_dead_letters(deployed: Deployment, correlation_id: str) -> None:
    if failures := deployed.dead_letters(correlation_id):
        complain("\n".join(failures))
        raise typer.Exit(1)
