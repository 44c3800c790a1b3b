"""Each invalid file has a comment on the faulty line, with words that the message must hold."""

import json
import pickle
import re
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from ecosim.scenario import bundled, json_schema, limits, load, restore, starter
from ecosim.scenario.help.reference import pages

HERE = Path(__file__).parent
DOCS = HERE.parents[1] / "docs"
VALID = [*sorted((HERE / "valid").glob("*.yaml")), *bundled().values()]
INVALID = sorted((HERE / "invalid").glob("*.yaml"))


@pytest.fixture(scope="module")
def editor():
    jsonschema.Draft202012Validator.check_schema(json_schema())
    return jsonschema.Draft202012Validator(json_schema())


def as_an_editor_reads(path):
    return json.loads(json.dumps(YAML(typ="safe").load(path)))


@pytest.mark.parametrize("path", VALID, ids=lambda path: path.stem)
def test_valid_file_loads_and_travels(path, editor, tmp_path, monkeypatch):
    scenario = load(path)
    monkeypatch.chdir(tmp_path)
    assert restore(json.loads(json.dumps(scenario.source, allow_nan=False)), scenario.files) == scenario
    assert pickle.loads(pickle.dumps(scenario)).under({}, {}) == scenario
    editor.validate(as_an_editor_reads(path))


@pytest.mark.parametrize("path", INVALID, ids=lambda path: path.stem)
def test_invalid_file_is_refused_with_line_and_cause(path, refusal, editor):
    text = path.read_text(encoding="utf-8")
    comment = re.search(r"# (schema )?error: (.*)", text)
    line = text.count("\n", 0, comment.start()) + 1
    message = refusal(path)
    assert message.startswith(f"{path}, line {line}: ")
    assert comment[2] in message
    if comment[1]:
        assert not editor.is_valid(as_an_editor_reads(path))


def test_starter_loads_also_with_its_world(tmp_path):
    (tmp_path / "plain.yaml").write_text(starter())
    (tmp_path / "wild.yaml").write_text(re.sub(r"# (?=- \{|world:|  )", "", starter()))
    assert load(tmp_path / "plain.yaml").world is None
    assert [phase.task for phase in load(tmp_path / "wild.yaml").phases] == [{"crows": "tube"}, None]


@pytest.mark.parametrize("name", ["reference.md", "scenario.schema.json"])
def test_generated_page_is_current(name):
    is_current = (DOCS / name).read_text(encoding="utf-8") == pages()[name]
    assert is_current, "run: python -m ecosim.scenario.help.reference docs"


def test_no_row_of_the_reference_is_broken():
    rows = [line for line in pages()["reference.md"].splitlines() if "|" in line]
    assert [row for row in rows if not (row.startswith("|") and row.endswith("|"))] == []


def test_every_limit_is_in_the_manual():
    page = (DOCS / "limits.md").read_text(encoding="utf-8")
    values = [value for name, value in vars(limits).items() if name.isupper()]
    assert [value for value in values if f"| {value:,}" not in page] == []
