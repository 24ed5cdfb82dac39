"""`grantha review set`: one field of many krithis."""

from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.setting import SharedField, setting
from grantha_carnatic.documents.sources import site_name
from grantha_catalogue.queries.listing import facets_for
from grantha_cli.commands.curating.review import review
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import counted, say
from grantha_contracts.standing import State

_Filter = Annotated[str | None, typer.Option(help="Only the krithis that have this one.")]


@review.command("set")
@deciding
def set_field(
    field: Annotated[SharedField, typer.Argument()],
    value: Annotated[str, typer.Argument(help="An empty value clears the field.")],
    composer: _Filter = None,
    source: _Filter = None,
    raga: _Filter = None,
    tala: _Filter = None,
    deity: _Filter = None,
    tag: _Filter = None,
    state: Annotated[State | None, typer.Option(help="Only the krithis in this state.")] = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Set a field of every krithi that passes the filters. It is one decision, and is undone as one."""
    filters = {"composer": composer, "raga": raga, "tala": tala, "deity": deity, "tag": tag, "state": state}
    with deployment() as deployed, deployed.catalogue() as catalogue:
        facets = facets_for(catalogue, filters | {"source": source and site_name(source)})
        decisions = setting(catalogue, facets, field, value, sign(author, reason))
        done = len(decisions) - len(decide(deployed, decisions).refused)
    say(f"Edited {counted(done, 'krithi')}.")
    raise typer.Exit(0 if done else 1)
