"""What the figures draw, against the tables counted with plain pandas, and against closed forms."""

import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats

import ecosim
from ecosim import UserError, views
from ecosim.views import style
from tests.views.samples import BETA, EVOLVING, LAB, NUT, UNTIL, WORLD, breeding, changed, lab, sweep, world

mpl.use("agg")
GENE = {"start": "uniform", "range": [0, 1]}


@pytest.fixture
def ax():
    return style.subplots()[1]


def line(ax, label=None):
    """The points of the curves with that label, or of all."""
    return np.concatenate([each.get_xydata() for each in ax.lines if label in (None, each.get_label())])


def band(ax, index=0):
    points = ax.collections[index].get_paths()[0].vertices
    last = points[points[:, 0] == points[:, 0].max(), 1]
    return last.min(), last.max()


def texts(ax):
    return [text.get_text() for text in ax.texts]


def optimal_share(steps, right, by):
    return (steps["behaviour"].astype(str) == steps["state"].astype(str).map(right)).groupby(by).mean()


def test_the_learning_curve_is_the_share_of_right_steps(ax):
    steps = lab().steps
    expected = optimal_share(steps, {"nut_1": "b1", "nut_2": "b2"}, -(-steps["attempt"] // 10) * 10)
    assert line(views.learning_curve(lab(), ax=ax)) == pytest.approx(expected.reset_index().to_numpy(float))


def test_choices_are_judged_by_the_task_as_each_phase_sets_it(ax):
    reversal = {
        "name": "reversal",
        "task": "nut",
        "attempts": 20,
        "set": {"tasks.nut.chain.correct": ["b3", "b1"]},
    }
    results = ecosim.run(changed(LAB, phases=[*LAB["phases"], reversal]))
    steps = results.steps.query("phase == 'reversal'")
    expected = optimal_share(steps, {"nut_1": "b3", "nut_2": "b1"}, steps["attempt"] > 10)
    assert views.learning_curve(results, ax=ax).lines[1].get_xydata() == pytest.approx(
        np.column_stack([[70, 80], expected])
    )


def varying(variable, **more):
    task = {
        "entry": "s",
        "states": {"s": {"next": {"$right": "fed", "otherwise": "no"}}, "fed": {"payoff": 1}, "no": {}},
    }
    phases = [{"task": "t", "ticks": 20}]
    given = {"behaviours": ["a", "b"], "tasks": {"t": task}, "skills": {}, "phases": phases}
    return ecosim.run(changed(LAB, variables={"right": variable}, **given, **more))


def test_each_generation_is_judged_by_its_own_variables_on_its_own_clock(ax):
    evolution = {"generations": 4, "selection": "none"}
    results = varying({"cycle": [[1, "a"], [1, "b"]], "every": "generation"}, evolution=evolution)
    views.learning_curve(results, ax=ax)
    for generation in (0, 3):
        steps = results.steps.query("generation == @generation")
        fed = (steps["next_state"] == "fed").groupby(steps["tick"] > 20 * generation + 10).mean()
        assert line(ax, f"generation {generation}") == pytest.approx(np.column_stack([[10, 20], fed]))


def test_an_optimum_that_changes_within_a_phase_is_not_judged(ax):
    with pytest.raises(UserError, match="changes with `right`"):
        views.learning_curve(varying({"cycle": [[5, "a"], [5, "b"]]}), ax=ax)


def test_curves_from_attempts_and_choices(ax):
    attempts, steps = lab().attempts, lab().steps.query("state == 'nut_2'")
    bins = (attempts["attempt"] - 1) // 10
    success = (attempts["end"] == "reward").groupby(bins).mean().to_numpy()
    assert line(views.learning_curve(lab(), end="reward", ax=ax))[:, 1] == pytest.approx(success)
    assert line(views.payoff_curve(lab(), ax=style.subplots()[1]))[:, 1] == pytest.approx(2 * success)
    drawn = views.choice_curves(lab(), state="nut_2", ax=style.subplots()[1])
    chosen = (steps["behaviour"] == "b3").groupby((steps["attempt"] - 1) // 10).mean()
    assert line(drawn, "b3")[:, 1] == pytest.approx(chosen.to_numpy())


def test_a_band_is_students_interval_across_replicates(ax):
    late = sweep().attempts.query(f"`{BETA}` == 3 and attempt > 50").groupby("replicate")["payoff"].mean()
    views.payoff_curve(sweep(), ax=ax)
    assert line(ax, "beta = 3")[-1, 1] == pytest.approx(late.mean())
    assert band(ax, 1) == pytest.approx(stats.ttest_1samp(late, 0).confidence_interval())


def test_learned_values_stand_beside_the_optimum_from_either_source(ax):
    last = lab().values.query("attempt == 60 and element == 'nut_2' and behaviour == 'b2'")
    for results in (lab(), ecosim.run(changed(LAB, record={}))):
        drawn = views.learned_values(results, ax=style.subplots()[1])
        names = [label.get_text() for label in drawn.get_yticklabels()]
        learned, optimal = (
            dict(zip(names, line(drawn, n)[:, 0], strict=True)) for n in ("learned", "optimal")
        )
        assert learned["nut_2: b2"] == pytest.approx(last["v"].mean())
        assert learned["nut_2: W"] == pytest.approx(last["w"].mean())
        assert (optimal["nut_1: b1"], optimal["nut_1: b2"]) == pytest.approx((2, 0))


def test_a_treatment_has_its_own_optimum(ax):
    results = ecosim.sweep(LAB, {"tasks.nut.chain.payoff": [2, 7]}, workers=1)
    with pytest.raises(UserError, match="one treatment"):
        views.learned_values(results, ax=ax)
    views.learned_values(views.select(results, {"tasks.nut.chain.payoff": 7}), ax=ax)
    assert line(ax, "optimal")[:, 0].max() == pytest.approx(7)


def test_those_who_never_meet_the_criterion_keep_the_curve_below_one(ax):
    until = {"end": "reward", "hits": 4, "of": 5}
    results = ecosim.run(changed(LAB, phases=[{"task": "nut", "attempts": 30, "until": until}]))
    reached = results.phases["reached"].mean()
    assert 0 < reached < 1
    assert line(views.time_to_criterion(results, ax=ax))[-1] == pytest.approx([30, reached])


def test_a_run_that_has_died_out_counts_as_zero(ax):
    life = {"energy": 1, "metabolism": 0.1}
    given = {"groups": {"apes": {"count": 1, "life": life}}, "phases": [{"task": "nut", "ticks": 100}]}
    results = ecosim.sweep(changed(LAB, **given), replicates=12, workers=1)
    survivors = results.animals["died"].isna().mean()
    assert 0 < survivors < 1
    points = line(views.population_size(results, ax=ax))
    assert [*points[0], *points[-1]] == pytest.approx([0, 1, 100, survivors])


def test_the_map_has_each_animal_on_its_cell(ax):
    saved = world().population
    apes = saved["groups"][saved["group"]] == "apes"
    views.world_map(world(), ax=ax)
    assert line(ax, "apes").tolist() == np.column_stack([saved["x"], saved["y"]])[apes].tolist()
    coloured = np.argwhere(np.asarray(ax.images[0].get_array()).min(axis=2) < 255)
    assert set(map(tuple, coloured)) == set(zip(saved["site_y"], saved["site_x"], strict=True))


def test_lines_lead_from_earlier_learners_to_later(ax):
    views.who_learned_from_whom(world(), ax=ax)
    acquired = world().animals["acquired_cracking"].dropna()
    assert sorted(line(ax)[:, 0]) == sorted(acquired)
    lines = ax.collections[0].get_segments()
    assert len(lines) > 3
    assert all(each[0, 0] < each[-1, 0] for each in lines)


def test_a_group_has_one_colour_in_every_figure():
    drawn = [draw(world(), ax=style.subplots()[1]) for draw in (views.skill_spread, views.energy_curve)]
    drawn.append(views.learning_curve(views.select(world(), group="apes"), ax=style.subplots()[1]))
    assert {each.get_color() for ax in drawn for each in ax.lines if each.get_label() == "apes"} == {
        style.VERMILION
    }


def test_the_drift_band_is_the_range_of_the_twins(ax):
    results = breeding()
    last = (
        results.animals.query("generation == 5").groupby(["evolution.selection", "replicate"])["keen"].mean()
    )
    twins = views.select(results, {"evolution.selection": "none"})
    selected = views.select(results, {"evolution.selection": "tournament"})
    for drawn in (views.gene_trajectory(results, ax=ax), views.gene_trajectory(selected, twins=twins)):
        assert drawn.lines[0].get_ydata()[-1] == pytest.approx(last["tournament"].mean())
        assert band(drawn, 1) == pytest.approx((last["none"].min(), last["none"].max()))
    pyplot.close("all")


@pytest.mark.parametrize(("marker", "shown"), [({}, True), ({"step": 0.01}, False)])
def test_only_a_like_gene_stands_for_drift(ax, marker, shown):
    gene = {"start": 1, "range": [0, 5]}
    apes = {"count": 10, "genes": {"keen": gene, "marker": gene | marker}, "learner": {"beta": "keen"}}
    results = ecosim.run(
        changed(LAB, groups={"apes": apes}, evolution={"generations": 3, "selection": "tournament"})
    )
    views.gene_trajectory(results, "keen", ax=ax)
    assert any(each.get_label() == "drift" for each in ax.lines) == shown
    assert not views.gene_trajectory(results, "marker", ax=style.subplots()[1]).get_legend()


def test_treatment_effects_have_a_dot_for_each_run(ax):
    runs = sweep().animals.groupby("run")["energy"].mean()
    assert views.treatment_effects(sweep(), "energy", ax=ax).lines[0].get_ydata() == pytest.approx(
        runs.to_numpy()
    )


def test_a_long_chain_with_many_behaviours_stays_small(ax):
    scenario = ecosim.load(
        changed(LAB, tasks={"nut": {"chain": NUT["chain"] | {"steps": 50, "behaviours": 40}}})
    )
    assert {"nut_1", "46 more states", "nut_50", "39 others", "reward"} <= set(
        texts(views.task_diagram(scenario, ax=ax))
    )
    assert len(texts(ax)) < 30


SOURCES = {"gene_trajectory": breeding, "treatment_effects": sweep, "time_to_criterion": world}
SOURCES["gene_distribution"] = lambda: views.select(breeding(), run=0)


@pytest.mark.parametrize("name", sorted(set(views.__all__) - {"select", "task_diagram"}))
def test_each_figure_has_labelled_axes_and_leaves_the_settings_alone(name, ax):
    before, size = dict(mpl.rcParams), tuple(ax.figure.get_size_inches())
    assert getattr(views, name)(SOURCES.get(name, world)(), ax=ax) is ax
    assert ax.get_xlabel() and ax.get_ylabel() and ax.has_data()
    assert (dict(mpl.rcParams), tuple(ax.figure.get_size_inches())) == (before, size)


def test_selecting_keeps_just_those_rows():
    rows = sweep().summary
    wanted = rows[(rows[BETA] == 3) & (rows["replicate"] != 1)].reset_index(drop=True)
    assert views.select(sweep(), {BETA: 3}, replicate=[0, 2]).summary.equals(wanted)
    assert views.select(sweep(), group=None).summary.equals(rows)


def test_names_left_out_mean_the_first_of_those_selected():
    phases = [{"name": name, "task": name, "attempts": 40, "until": UNTIL} for name in ("nut", "seed")]
    groups = {name: {"count": 3, "genes": {f"{name}_gene": GENE}} for name in ("apes", "rats")}
    tasks = {"nut": NUT, "seed": {"chain": {"steps": 1, "behaviours": 3}}}
    results = ecosim.run(changed(LAB, tasks=tasks, groups=groups, phases=phases, skills={}))
    for draw, where, name in [
        (views.learning_curve, {"task": "seed"}, ["seed"]),
        (views.payoff_curve, {"phase": "seed"}, ["seed"]),
        (views.learned_values, {"group": "rats"}, ["nut", "rats"]),
        (views.gene_trajectory, {"group": "rats"}, ["rats_gene"]),
        (views.time_to_criterion, {"phase": "nut"}, ["nut"]),
    ]:
        chosen, named = (style.subplots()[1] for _ in range(2))
        draw(views.select(results, where), ax=chosen)
        assert line(chosen) == pytest.approx(line(draw(results, *name, ax=named)))


def test_the_final_population_stands_only_for_itself(ax):
    results = ecosim.run(EVOLVING)
    with pytest.raises(UserError, match="No values were kept"):
        views.learned_values(views.select(results, generation=0), ax=ax)
    saved = results.population
    views.learned_values(views.select(results, generation=5, animal=saved["animal"][3]), ax=ax)
    right = saved["v"][3, list(saved["elements"]).index("nut_1"), list(saved["behaviours"]).index("b1")]
    assert line(ax, "learned")[0, 0] == pytest.approx(right)


def test_each_treatment_shows_its_own_last_generation(ax):
    phases = [{"task": "nut", "attempts": 30, "until": {"end": "reward", "hits": 4, "of": 5}}]
    results = ecosim.sweep(changed(EVOLVING, phases=phases), {"evolution.generations": [1, 3]}, workers=1)
    views.time_to_criterion(results, ax=ax)
    for count in (1, 3):
        last = results.phases.query("`evolution.generations` == @count and generation == @count - 1")
        assert line(ax, f"generations = {count}")[-1, 1] == pytest.approx(last["reached"].mean())


def test_a_measure_may_have_the_name_of_a_column():
    results = ecosim.sweep(LAB, {BETA: [1, 3]}, measure=lambda _: {"generation": 7}, tables=[], workers=1)
    assert len(views.select(results, generation=0).runs) == 2


def test_matplotlib_waits_for_the_first_figure():
    code = "import sys; from ecosim import views; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not hasattr(views, "canvas")


def test_a_new_figure_saves_with_fonts_that_journals_take(tmp_path):
    figure = views.learning_curve(lab()).figure
    figure.savefig(tmp_path / "f.pdf")
    figure.savefig(tmp_path / "f.svg")
    pyplot.close(figure)
    assert b"/FontFile2" in (tmp_path / "f.pdf").read_bytes()
    assert ">Attempt</text>" in (tmp_path / "f.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda ax: views.learning_curve(lab(), "nutt", ax=ax), "no task `nutt`"),
        (lambda ax: views.learning_curve(lab(), end="rewrd", ax=ax), "no end state `rewrd`"),
        (lambda ax: views.choice_curves(lab(), behaviour="b9", ax=ax), "no behaviour `b9`"),
        (lambda ax: views.world_map(lab(), ax=ax), "no `world`"),
        (
            lambda ax: views.payoff_curve(ecosim.run(changed(WORLD, record={})), ax=ax),
            r"tables: \[attempts\]",
        ),
        (lambda ax: views.select(sweep(), {BETA: 5}), "only at 1, 3"),
        (lambda ax: views.select(sweep(), beta=1), "Cannot select by `beta`"),
        (lambda ax: views.select(sweep(), group="apes", replicate=9), "No run has `replicate` at 9"),
        (lambda ax: views.select(lab(), group="aps"), "no group `aps`"),
        (lambda ax: views.select(lab(), phase="trainig"), "no phase `trainig`"),
        (lambda ax: views.select(lab(), task="nutt"), "no task `nutt`"),
    ],
)
def test_a_mistake_is_named(draw, message, ax):
    with pytest.raises(UserError, match=message):
        draw(ax)
