import subprocess
import sys

from tests.records.support import LAB, needs_fork

# No `if __name__ == "__main__"`, a lambda, and a rule that no worker could import.
SCRIPT = f"""
from ecosim.engine.native import inline
from ecosim.engine.rules import Rule, register
from ecosim.experiments import processes, sweep

@inline
def keenness(b):
    return 50.0 * b

@inline
def prefer(s, a, state, b):
    return keenness(b)

register(Rule("patient", prefer=prefer))
print("started")
if processes.START_METHOD == "fork":  # the script is still there, as pickle and joblib need it to be
    assert sweep({LAB}, measure=lambda _: __import__("__main__").keenness(1)).runs["measure"][0] == 50
for processes.START_METHOD in dict.fromkeys([processes.START_METHOD, "spawn"]):
    waits = lambda results: (results.steps["behaviour"] == "wait").mean()
    runs = sweep({LAB}, set={{"groups.birds.learner.rule": "patient"}}, measure=waits).runs
    assert runs["measure"].tolist() == [1], runs["error"][0]
"""

ENDLESS = f"""
import os, time
from ecosim.experiments import sweep

def hang(results):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(300)

sweep({LAB}, replicates=2, workers=2, measure=hang)
"""


def test_a_plain_script_sweeps_with_its_own_rule_however_workers_start(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "started\n"), done.stderr


@needs_fork
def test_workers_end_with_a_killed_sweep():
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE) as script:
        workers = {script.stdout.readline() for _ in range(2)}
        script.kill()
        assert script.communicate(timeout=100)[0] == b""  # the pipe closes when its last writer has gone
    assert len(workers) == 2
