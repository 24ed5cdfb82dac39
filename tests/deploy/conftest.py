import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.command import ROOT

PATH = os.pathsep.join([os.environ["PATH"], str(ROOT / ".cache/tools/bin"), str(Path(sys.executable).parent)])


@pytest.fixture(scope="session")
def tool():
    """Runs a program, and gives its output."""

    def run(*command, fails=False, cwd=ROOT, **variables):
        if not shutil.which(command[0], path=PATH):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{command[0]} is not installed")
        environment = os.environ | variables | {"PATH": PATH}
        done = subprocess.run(
            list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout

    return run


@pytest.fixture(scope="session")
def charts(tool, tmp_path_factory):
    tool("helm", "version")
    built = shutil.ignore_patterns("charts", "Chart.lock")
    folder = shutil.copytree(ROOT / "deploy/helm", tmp_path_factory.mktemp("charts") / "helm", ignore=built)
    tool(ROOT / "tools/build-charts", folder)
    return folder


@pytest.fixture(scope="session")
def render(tool, charts):
    def render(chart, values):
        (file := charts / "given.json").write_text(json.dumps(values))
        return list(
            filter(None, yaml.safe_load_all(tool("helm", "template", "own", charts / chart, "-f", file)))
        )

    return render


@pytest.fixture(scope="session")
def compose(tool):
    def config(**variables):
        given = {"POSTGRES_PASSWORD": "a password", "GRANTHA_TOKENS": "me:admin:0123456789abcdef"} | variables
        return json.loads(tool("docker-compose", "--profile", "*", "config", "--format", "json", **given))

    return config
