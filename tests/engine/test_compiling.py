"""Compiled code on disk is reused, and never outlives an edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecosim
from ecosim.engine.native import digest_of

PROGRAM = """
import numpy as np
from engine.chance import mix
from engine.native import entry

@entry("uint64(uint64)")
def first(key):
    return mix(key, 1)

print(first(np.uint64(0)))
"""


def test_an_edit_to_a_callee_in_another_file_recompiles(tmp_path):
    shutil.copytree(
        Path(ecosim.__file__).parent / "engine", tmp_path / "engine", ignore=lambda *_: ["__pycache__"]
    )
    (tmp_path / "program.py").write_text(PROGRAM)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run():
        done = subprocess.run(
            [sys.executable, "-B", "program.py"],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout, "Compiling" in done.stderr

    number, compiled = run()
    assert compiled
    assert run() == (number, False)
    source = tmp_path / "engine" / "chance.py"
    source.write_text(source.read_text().replace("U(31)", "U(32)"))
    changed, compiled = run()
    assert compiled
    assert changed != number


RULE = """
import enum, math, types
import numpy as np
MODE, SQUASH, DEPTH, state = "up", math.sin, 2, "no part of the rule"
TABLE = np.zeros((2, 3))
PAIR = (np.ones(2), 1)
settings = types.ModuleType("settings")
settings.more = types.ModuleType("more")
settings.more.GAIN = 7
class Way(enum.IntEnum):
    LEFT = 5
def helper(x, by=11):
    return x * by
def learn(s, step):
    def inner():
        return DEPTH + 13
    return MODE, SQUASH(inner()), TABLE, PAIR, settings.more.GAIN, Way.LEFT, helper(step.state), np.sum
"""


def digest(source):
    names = {}
    exec(source, names)
    return digest_of([names["learn"]])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"up"', '"down"'),
        ("math.sin", "math.cos"),
        ("math.sin", "np.sin"),
        (", 2, ", ", 3, "),
        ("+ 13", "+ 14"),
        ("(2, 3)", "(3, 2)"),
        ("np.ones(2)", "np.zeros(2)"),
        ("GAIN = 7", "GAIN = 8"),
        ("LEFT = 5", "LEFT = 6"),
        ("by=11", "by=12"),
        ("x * by", "x + by"),
    ],
)
def test_an_edit_to_anything_that_a_rule_names_changes_its_digest(old, new):
    assert digest(RULE.replace(old, new)) != digest(RULE)


def test_the_rest_of_the_script_does_not():
    assert digest("\n\n" + RULE.replace("no part", "still no part")) == digest(RULE)
