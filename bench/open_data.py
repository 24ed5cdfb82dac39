"""The whole corpus in public: its TEI is valid, its downloads agree, and no printed sheet loses a swara.

IMPORTED is as for `backlog`. KEEP names a folder for the printed sheets.
"""

import io
import os
import shutil
import sys
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.backlog import KeyedCurator, Keys, filled
from grantha_application.replay import dry_run
from grantha_catalogue.exports.formats import FORMATS
from grantha_catalogue.queries import canon
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_desk.serving import serving
from tests.support.desk import USERS, bearer
from tests.support.open_data import assert_same_data, faults_of_tei, print_out, swaras_lost


def faults_of_downloads(catalogue: Catalogue, corpus: Path) -> int:
    entries, files = list(canon.everything(catalogue)), {name: io.BytesIO() for name in FORMATS}
    for name, file in files.items():
        FORMATS[name].write(entries, file)
    assert_same_data(files["jsonl"].getvalue(), files["csv"].getvalue(), files["sqlite"].getvalue())
    faults = faults_of_tei(files["tei"].getvalue(), corpus)
    print(f"CSV and SQLite hold the {len(entries)} records. Faults in their TEI: {len(faults)}", *faults[:5])
    return len(faults)


def spoilt_sheets(catalogue: Catalogue, url: str) -> int:
    """At the site, or at the desk while a sheet waits for review."""
    sheets, spoilt = 0, 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(bypass_csp=True, extra_http_headers=bearer("viewer"))
        for krithi in catalogue.krithis():
            is_public = krithi.state == "published" and krithi.composition and krithi.composition.notation
            record = krithi.composition if is_public else krithi.as_proposed
            if record and record.notation:
                page.goto(f"{url}/{'songs' if is_public else 'krithis'}/{krithi.id}/sheet")
                printed, sheets = print_out(page), sheets + 1
                if folder := os.environ.get("KEEP"):
                    printed.save(Path(folder, f"{krithi.id}.pdf"))
                if lost := swaras_lost(record.notation[0], printed):
                    print(f"  {record.title} ({krithi.id}) loses {dict(lost)}")
                    spoilt += 1
    print(f"{spoilt} of {sheets} printed sheets lose a swara")
    return spoilt


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so nothing to publish.")
        return 0
    with filled(Path(corpus)) as (deployed, catalogue):
        KeyedCurator(deployed, catalogue, Keys(Path(corpus))).sample_lots(1)
        faults = faults_of_downloads(catalogue, Path(corpus))
        with serving(deployed.store, partial(dry_run, deployed), USERS, "127.0.0.1", 0) as port:
            return int(bool(faults + spoilt_sheets(catalogue, f"http://127.0.0.1:{port}")))


if __name__ == "__main__":
    sys.exit(main())
