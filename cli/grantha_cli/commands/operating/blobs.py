"""`grantha blobs`."""

from typing import Annotated

import typer

from grantha_application.upgrading import opened
from grantha_cli.terminal import complain, counted, say
from grantha_runtime.operations import blob_checks
from grantha_runtime.settings import Settings

app = typer.Typer()
blobs = typer.Typer(no_args_is_help=True, help="Check and prune the stored documents.")
app.add_typer(blobs, name="blobs")


@blobs.command()
def verify() -> None:
    """Check that every blob which an event cites is there, and whole."""
    with opened(Settings()) as store:
        cited = blob_checks.cited(store)
        faults = list(blob_checks.faults(store, cited))
    for fault in faults:
        complain(fault)
    say(f"Checked {counted(len(cited), 'blob')}: {len(faults)} missing or damaged.")
    raise typer.Exit(int(bool(faults)))


@blobs.command()
def prune(dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False) -> None:
    """Remove this store's own blobs that no event cites, once they are 30 days old."""
    with opened(Settings()) as store:
        unneeded = blob_checks.unneeded(store)
        for blob in () if dry_run else unneeded:
            store.blobs.delete(blob)
    size = sum(blob.size for blob in unneeded)
    say(f"{'Would remove' if dry_run else 'Removed'} {counted(len(unneeded), 'blob')} of {size:,} bytes.")
