"""The reference cases, side by side with Learning Simulator, the program of the chaining paper's authors."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ecosim
from ecosim.scenario import Scenario
from ecosim.scenario.groups import Predisposition
from ecosim.simulation import warm_up

from .measuring import Bench, Disagreement, Row, python

REFERENCE = Path(__file__).parents[1] / "tests" / "reference"
RATE = "million steps/s"
RUNS = 10  # in a row, so that both programs are timed over about as long
MECHANISMS = {"chaining": "ga", "q_learning": "ql", "expected_sarsa": "es", "actor_critic": "ac"}
# It prints the seconds that the simulation alone took, and each subject's number of steps.
RUNNER = """
import sys, time, matplotlib
matplotlib.use("agg")
import parsing
script = parsing.Script(sys.stdin.read())
script.parse()
start = time.process_time()
(run,) = script.run().run_outputs.values()
print(time.process_time() - start)
for subject in run.output_subjects:
    print(sum(behaviour != "rest_" for behaviour in subject.history[1::2]))
"""


def by_element(rules: list[Predisposition], name: str, default: float, behaviours: list[str]) -> str:
    given = [(rule, getattr(rule, name)) for rule in rules if getattr(rule, name) is not None]
    pairs = [
        f"{rule.stimulus}->{behaviour}: {value}, "
        for rule, value in given
        for behaviour in ([rule.behaviour] if rule.behaviour else behaviours)
    ]
    return "".join(pairs) + f"default: {default}"


def goto(chances: dict[str, float]) -> str:
    return ", ".join(f"S_{state}({p:.12f})" if p < 1 else f"S_{state}" for state, p in chances.items())


def translate(scenario: Scenario, subjects: int) -> str:
    """A lab scenario of one task, group and phase, as a script. End states offer one idle behaviour."""
    (task,), (group,), (phase,) = scenario.tasks.values(), scenario.groups.values(), scenario.phases
    learner, rules, behaviours = group.learner, group.predispositions, list(scenario.behaviours)
    offered: dict[str, dict[str, None]] = {behaviour: {} for behaviour in [*behaviours, "rest_"]}
    u, lines = {}, [f"START | {goto(task.entry)}"]
    for name, state in task.states.items():
        # There, elements pay and states do not, so a state's first element carries its payoff.
        first, intensity = next(iter(state.shows.items()))
        u |= dict.fromkeys(state.shows, 0) | {first: state.payoff / intensity}
        for behaviour in state.next or ["rest_"]:
            offered[behaviour] |= dict.fromkeys(state.shows)
        shows = ",".join(i if x == 1 else f"{i}[{x}]" for i, x in state.shows.items())
        ways = " | ".join(f"{b}: {goto(chances)}" for b, chances in state.next.items())
        lines.append(f"S_{name} {shows} | {ways or '@omit_learn, START'}")
    settings = {
        "n_subjects": subjects,
        "mechanism": MECHANISMS[learner.rule],
        "stimulus_elements": ", ".join(u),
        "behaviors": ", ".join(offered),
        "response_requirements": ", ".join(f"{b}: [{', '.join(shown)}]" for b, shown in offered.items()),
        "u": ", ".join(f"{element}: {value}" for element, value in u.items()),
        "behavior_cost": "".join(f"{b}: {it.cost}, " for b, it in scenario.behaviours.items()) + "default: 0",
        "alpha_v": by_element(rules, "alpha_v", learner.alpha_v, behaviours),
        "alpha_w": learner.alpha_w,
        "beta": by_element(rules, "beta", learner.beta, behaviours),
        "start_v": by_element(rules, "v", 0, behaviours),
        "discount": learner.discount,
    }
    head = [f"{key} = {value}" for key, value in settings.items()]
    return "\n".join([*head, f"@phase life stop: rest_=={phase.attempts}", *lines, "@run life"])


def simulate(scenario: Scenario, read: bool) -> ecosim.Results:
    for _ in range(RUNS):
        results = ecosim.run(scenario)
        for table in results.tables if read else ():
            getattr(results, table)
    return results


def reference_cases(bench: Bench) -> Iterator[Row]:
    if bench.learning_simulator is None:
        return
    subjects = 5 if bench.quick else 25
    for path in sorted(REFERENCE.glob("*.yaml")):
        scenario = ecosim.load(path)
        warm_up(scenario)
        theirs, seconds = 0.0, dict.fromkeys((False, True), math.inf)
        for _ in range(bench.repeats):
            for read in seconds:
                timed = bench.race({read: partial(simulate, scenario, read)}, repeats=1)[read]
                seconds[read], steps = min(seconds[read], timed.seconds / RUNS), timed.result.phases.steps
            output = python(RUNNER, input=translate(scenario, subjects), cwd=bench.learning_simulator)
            their_seconds, *their_steps = map(float, output.split())
            theirs = max(theirs, sum(their_steps) / 1e6 / their_seconds)
        # Their main branch ignores intensities when it learns, so in that case their animals differ.
        gap = abs(sum(their_steps) / subjects - steps.mean())
        if path.stem != "overshadowing" and gap > 1 + 5 * steps.std() / subjects**0.5:
            raise Disagreement(f"in {path.stem}, an animal takes {steps.mean():.0f} steps, not {their_steps}")
        what, versus = f"{path.stem}, {len(steps):,} animals", f"Learning Simulator, {subjects} animals"
        yield Row(what, RATE, steps.sum() / 1e6 / seconds[False], versus, theirs, "≥ 1000")
        yield Row(f"{what}, and every table read", RATE, steps.sum() / 1e6 / seconds[True], versus, theirs)


BENCHMARKS = {"learning-simulator": reference_cases}
