"""Shows that the closed forms can fail: plants each fault in a copy of the package, and sees it caught.

Each copy compiles anew, so this is no part of the test run: `python tests/proof/plant_faults.py`.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
VERIFY = """
import json, pathlib, ecosim
from analysis.verification import CHECKS, LIMIT, compare
assert pathlib.Path(ecosim.__file__).parents[1].samefile("."), "the copy must be the one that runs"
worst = {name: compare(name, effort=1).z.abs().max() for name in CHECKS}
print(json.dumps({name: z for name, z in worst.items() if z >= LIMIT}))
"""


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str
    check: str  # the one that must catch it


FAULTS = [
    Fault(
        "learning is inherited",
        "engine/life.py",
        "    develop(s, a)\n    return a",
        "    develop(s, a)\n"
        "    for i in range(s.v.shape[1]):\n"
        "        for b in range(s.behaviours):\n"
        "            s.v[a, i, b] = s.v[mother, i, b]\n"
        "    return a",
        "naive_young",
    ),
    Fault(
        "the first rival always wins", "engine/moving.py", "low(die(s, a)) | 1", "0x7FFFFFFF - a", "rivalry"
    ),
    Fault(
        "W' is dropped from the target",
        "engine/rules/passes.py",
        "felt + trait(s, a, s.discount) * prospect",
        "felt",
        "bellman",
    ),
    Fault(
        "a tournament has one rival too many",
        "simulation/generations.py",
        "evolution.size if",
        "evolution.size + 1 if",
        "price",
    ),
]


def failures(fault):
    """The checks that fail in a copy with this fault, each with its largest |z|."""
    with tempfile.TemporaryDirectory() as folder:
        for part in ("ecosim", "analysis", "scenarios"):
            shutil.copytree(ROOT / part, Path(folder, part))
        if fault:
            file = Path(folder, "ecosim", fault.file)
            source = file.read_text()
            if source.count(fault.right) != 1:
                sys.exit(f"To plant that {fault.name}, {fault.file} must hold {fault.right!r} once.")
            file.write_text(source.replace(fault.right, fault.wrong))
        return json.loads(subprocess.check_output([sys.executable, "-c", VERIFY], cwd=folder))


def main():
    if unprovoked := failures(None):
        sys.exit(f"Checks fail without any planted fault: {unprovoked}")
    print("no fault: every check passes", flush=True)
    missed = []
    for fault in FAULTS:
        failed = failures(fault)
        print(f"{fault.name}:", ", ".join(f"{name} (|z| {z:.0f})" for name, z in failed.items()), flush=True)
        missed += [] if fault.check in failed else [fault.name]
    sys.exit(f"Not caught: {', '.join(missed)}" if missed else None)


if __name__ == "__main__":
    main()
