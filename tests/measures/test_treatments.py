"""In a sweep, a measure reads each treatment's own scenario. A run on its own is the yardstick."""

import pandas as pd
import pytest

import ecosim
from ecosim import UserError, measures
from ecosim.measures.treatments import scenario_of
from tests.views.samples import EVOLVING, LAB, NUT, WORLD, changed

SKILL = LAB["skills"]["cracking"]


def sweep(scenario, vary, **options):
    return ecosim.sweep(scenario, vary, workers=1, **options)


def assert_as_alone(results, measure):
    found = measure(results)
    for run, seed in zip(results.runs.run, results.runs.seed, strict=True):
        alone = measure(ecosim.run(scenario_of(results, run), seed=int(seed)))
        assert len(alone) > 0
        own = found.loc[found.run == run, alone.columns].reset_index(drop=True)
        pd.testing.assert_frame_equal(own, alone, check_dtype=False, check_categorical=False)


def test_dpesc_has_each_treatments_bins():
    ends = ["hit", "miss", "false_alarm", "correct_rejection"]
    states = {
        "puff": {"next": {"go": ends[0], "stay": ends[1]}},
        "calm": {"next": {"go": ends[2], "stay": ends[3]}},
    }
    task = {"entry": {"puff": 0.5, "calm": 0.5}, "states": states | {end: {} for end in ends}}
    skill = {"discriminate": {end: end for end in ends} | {"bin": 10}, "hits": 1, "of": 1}
    scenario = changed(LAB, behaviours=["go", "stay"], tasks={"nut": task}, skills={"telling": skill})
    assert_as_alone(sweep(scenario, {"skills.telling.discriminate.bin": [20, 5, 12]}), measures.dpesc)


def test_lessons_are_in_the_task_of_each_treatments_skill():
    patches = {name: {"task": name, "cover": 0.3, "regrowth": 0.3} for name in ("nut", "seed")}
    scenario = changed(
        WORLD,
        tasks={"nut": NUT, "seed": NUT},
        skills={"cracking": SKILL | {"task": "nut"}},
        world={"size": [9, 6], "resources": patches},
    )
    assert_as_alone(sweep(scenario, {"skills.cracking.task": ["nut", "seed"]}), measures.lessons)


def test_an_end_that_only_a_treatment_has_can_be_judged():
    prize = {"entry": "box", "states": {"box": {"next": {"otherwise": "prize"}}, "prize": {"payoff": 1}}}
    results = sweep(changed(LAB, skills={}, tasks={"nut": NUT, "spare": NUT}), {"tasks.nut": [NUT, prize]})
    times = measures.time_to_criterion(results, end="prize", hits=3, of=3)
    assert times.groupby("run").reached.mean().tolist() == [0, 1]


def test_an_end_can_be_judged_though_a_later_treatment_goes_on_from_it():
    short = {"entry": "box", "states": {"box": {"next": {"otherwise": "prize"}}, "prize": {"payoff": 1}}}
    long = short | {"states": short["states"] | {"prize": {"next": {"otherwise": "done"}}, "done": {}}}
    results = sweep(changed(LAB, skills={}, tasks={"nut": NUT, "spare": NUT}), {"tasks.nut": [short, long]})
    times = measures.time_to_criterion(results, end="prize", task="nut", hits=3, of=3)
    assert times.groupby("run").reached.mean().tolist() == [1, 0]


@pytest.mark.parametrize("written", [{}, LAB["skills"]])
def test_a_treatment_that_does_not_track_a_skill_has_no_non_learners(written):
    results = sweep(changed(LAB, skills=written), {"skills": [{}, LAB["skills"]]})
    assert set(measures.acquisition(results).run) == {1}
    assert measures.spread(results)[results.varied[0]].nunique() == 1


def test_a_sample_in_one_treatment_is_refused():
    with pytest.raises(UserError, match="left animals out"):
        measures.acquisition(sweep(LAB, {"record.sample": [5, 10]}), SKILL)


def test_a_gene_that_only_a_treatment_has_is_measured():
    results = sweep(changed(EVOLVING, groups=LAB["groups"]), {"groups": [LAB["groups"], EVOLVING["groups"]]})
    assert measures.gene_means(results)[["run", "gene"]].drop_duplicates().to_numpy().tolist() == [
        [1, "keen"]
    ]


def test_fixation_looks_for_each_treatments_mutants():
    mutants = [{"value": 2, "count": 20}, {"value": 3, "count": 20}]
    results = sweep(EVOLVING, {"groups.apes.genes.keen.mutants": mutants})
    assert measures.fixation(results).fixed.tolist() == [1, 1]


@pytest.mark.parametrize("in_folder", [False, True])
def test_treatments_keep_their_files(tmp_path, in_folder):
    founders = [pd.DataFrame({"keen": [value] * 20}) for value in (2, 4)]
    results = sweep(EVOLVING, {"groups.apes.from": founders}, out=tmp_path / "out" if in_folder else None)
    assert [scenario_of(results, cell).groups["apes"].origin.table["keen"][0] for cell in (0, 1)] == [2, 4]
