"""What is packaged is enough: the demo runs from a wheel, away from the checkout."""

import os
import subprocess
import sys
import zipfile

from tests.support.command import ROOT

# Without site-packages' .pth files, the editable install can't lend what the wheel lacks.
FROM_THE_WHEEL = """import sys
sys.path[:0], sys.argv[1:] = sys.argv[1:], ["demo"]
from grantha_cli.main import main
main()"""


def test_the_demo_runs_from_a_wheel_with_a_database_of_its_own_in_a_private_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    (tmp_path / "private").mkdir(mode=0o700)
    libraries = next(path for path in sys.path if path.endswith("site-packages"))

    shown = subprocess.run(
        [sys.executable, "-S", "-c", FROM_THE_WHEEL, tmp_path / "installed", libraries],
        cwd=tmp_path,
        env=os.environ | {"GRANTHA_HOME": str(tmp_path / "private/home")},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout

    assert "5 witnesses of 3 krithis (1 in review, 2 published)" in shown
    assert "karnatik.com" in shown.partition("Vote")[2]
    assert not (tmp_path / "private/home/postgres/data/postmaster.pid").exists()
