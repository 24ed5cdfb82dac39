import pytest

from grantha_runtime.code import digest_of


@pytest.mark.parametrize(
    ("name", "counts"), [("words.zip", True), ("rules.toml", True), ("quirks.yaml", True), ("a.pyc", False)]
)
def test_a_packages_tables_count_as_its_code_and_what_python_caches_does_not(tmp_path, name, counts):
    (tmp_path / name).write_text("old")
    before = digest_of(tmp_path)
    (tmp_path / name).write_text("new")
    assert (digest_of(tmp_path) != before) == counts
