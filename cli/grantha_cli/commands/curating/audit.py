"""`grantha audit`."""

import json
from enum import StrEnum
from typing import Annotated, Any

import typer

from grantha_application.auditing import with_remedies
from grantha_application.deployment import deployment, sign
from grantha_catalogue.queries.statements import dismissals
from grantha_catalogue.reports import audits
from grantha_cli.deciding import Author, exit_on_dead_letters
from grantha_cli.terminal import complain, counted, say, table
from grantha_contracts.events.audits import Finding

app = typer.Typer()

AuditName = StrEnum("AuditName", {name: name for name in audits.AUDITS})  # type: ignore[misc]


@app.command()
def audit(
    names: Annotated[
        list[AuditName] | None, typer.Argument(metavar="[AUDIT]...", help="Default: all.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON Lines.")] = False,
    author: Author = None,
) -> None:
    """Look for faults in the catalogue, and keep the results. It exits 0 whatever it finds."""
    wanted: Any = names or audits.AUDITS
    with deployment() as deployed, deployed.catalogue() as catalogue:
        results = audits.run(catalogue, deployed.store.blobs, sign(author), wanted)
        dismissed = {each.audit: dismissals(catalogue, each.audit) for each in results}
        exit_on_dead_letters(deployed, deployed.carry_out(results))
        found = {
            each.audit: [
                finding
                for finding in with_remedies(
                    catalogue, audits.findings_in(deployed.store.blobs, each.findings)
                )
                if finding.fingerprint not in dismissed[each.audit]
            ]
            for each in results
        }
    for name, findings in found.items():
        if as_json:
            for finding in findings:
                print(json.dumps({"audit": name} | finding.model_dump(mode="json"), ensure_ascii=False))
        else:
            rows = [(each.krithi_id[:8], each.title, _fault(each), _remedy(each)) for each in findings]
            say(f"{name}: {counted(len(findings), 'finding')}", *(table(rows, indent="  ") if rows else ()))
    complain(f"Checked {counted(results[0].checked, 'krithi')}.")


def _fault(finding: Finding) -> str:
    return f"{finding.message}: {finding.text[:60]}" if finding.text else finding.message


def _remedy(finding: Finding) -> str:
    remedy, krithi = finding.remedy, finding.krithi_id[:8]
    commands = {
        "replay": f"replay extractor --document {remedy.document_id} --dry-run",
        "edit": f"review edit {krithi} {remedy.change and remedy.change.field}",
        "override": f"review override {krithi}",
        "name": "names list",
        "duplicate": f"duplicates same|different {krithi} {(remedy.other_id or '')[:8]}",
    }
    return f"grantha {commands[remedy.kind]}"
