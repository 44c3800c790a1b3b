"""The report as a reader gets it."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import ecosim
from ecosim import UserError, views
from ecosim.records import Results
from ecosim.records import results as records
from ecosim.views import style
from ecosim.views.report import panels, report
from ecosim.views.report.odd import watches
from tests.views.samples import EVOLVING, LAB, NUT, UNTIL, WORLD, breeding, changed, world

ODD = [
    "Purpose and patterns", "Entities, state variables, and scales", "Process overview and scheduling",
    "Design concepts", "Initialization", "Input data", "Submodels",
]  # fmt: skip


class Page(HTMLParser):
    """`figures` has the text in each figure, by title."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.figures, self.text = set(), [], {}, ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.add(tag)
        self.links += [given[key] for key in ("src", "href") if key in given]
        if tag == "img":
            svg = ElementTree.fromstring(base64.b64decode(given["src"].partition(",")[2]))
            self.tags |= {part.tag.partition("}")[2] for part in svg.iter()}
            self.figures[given["alt"]] = [part.text for part in svg.iterfind(".//{*}text")]

    def handle_data(self, data):
        self.text += data

    def shows(self, *starts):
        return all(any(title.startswith(start) for title in self.figures) for start in starts)


@pytest.fixture
def read(tmp_path):
    return lambda results: Page(report(results, tmp_path / "page.html"))


def test_a_world_has_all_its_figures_and_needs_no_network(read):
    page = read(world())
    assert page.shows("The task", "Learning", "Payoff", "Choices", "Probes", "Values", "The criterion")
    assert page.shows("Population size", "Resources", "The world", "The spread", "Who learned")
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not page.tags & {"script", "link"}
    assert all(heading in page.text for heading in ODD)
    assert all(part in page.text for part in ("Watching†", "Movement†", "9 by 6 cells", "9 of the last 10"))
    assert "Inheritance" not in page.text


def test_one_animal_with_the_default_tables_in_a_folder(tmp_path):
    ecosim.run(changed(LAB, groups={"ape": {"count": 1}}, record={}), out=tmp_path, format="csv")
    assert report(tmp_path) == tmp_path / "report.html"
    page = Page(tmp_path / "report.html")
    assert page.shows("The task", "Learning", "Choices", "Values")
    assert not any(part in page.text for part in ("Watching", "Movement", "Life†"))


def test_a_group_that_dies_in_its_first_tick(read):
    apes = EVOLVING["groups"]["apes"] | {"life": {"energy": 1, "metabolism": 5}}
    page = read(ecosim.run(changed(EVOLVING, groups={"apes": apes})))
    assert "The group apes died out at tick 1" in page.text
    assert page.shows("Population size")
    assert "--vary evolution.selection=tournament,none" in page.text


def test_a_sweep_shows_its_treatments_and_its_twins(read):
    page = read(breeding())
    assert page.shows("“keen” against selection", "“energy” against selection")
    assert "drift, range of 3 runs" in page.figures["The gene “keen” in “apes”"]
    assert "selection = none" in page.figures["Learning the task “nut”"]
    assert "--vary" not in page.text


def test_a_sweep_that_kept_only_its_measures(read):
    def measure(results):
        if results.scenario.groups["apes"].count == 2:
            raise ValueError("too few")
        return {"best": results.animals["energy"].max()}

    page = read(ecosim.sweep(LAB, {"groups.apes.count": [2, 3, 4]}, tables=[], measure=measure, workers=1))
    assert "1 of 3 runs failed, and have no outcomes: ValueError: too few" in page.text
    assert page.shows("“best” against count")


def test_the_description_has_what_only_a_treatment_switches_on(read):
    page = read(ecosim.sweep(LAB, {"groups.apes.learner.shrink": [0, 0.1]}, tables=[], workers=1))
    assert "Shrinkage†" in page.text
    assert "varies groups.apes.learner.shrink (0 and 0.1)" in page.text


def test_a_gene_that_no_treatment_has_is_left_out(read):
    apes = {"groups.apes": [{"count": 3}, {"count": 4}]}
    page = read(ecosim.sweep(changed(EVOLVING, skills={}), apes, tables=["animals"], workers=1))
    assert "The gene “keen”" not in page.text


def test_what_only_some_treatments_have_is_drawn(read):
    plain = changed(EVOLVING, groups=LAB["groups"], skills={})
    tested = LAB["phases"][0] | {"until": UNTIL, "probe": {"task": "nut", "every": 5}}
    vary = {
        "groups": [LAB["groups"], EVOLVING["groups"]],
        "skills": [{}, LAB["skills"]],
        "phases": [LAB["phases"], [tested]],
    }
    page = read(ecosim.sweep(plain, vary, tables=["summary", "animals", "probes", "phases"], workers=1))
    for title in ("The gene “keen”", "The spread of “cracking”", "Probes in “training”", "The criterion of"):
        assert page.shows(title)


@pytest.mark.parametrize("tasks", [["seed"], ["nut", "seed"]])
def test_the_tasks_shown_are_those_that_the_treatments_meet(read, tasks):
    step = {"chain": {"steps": 1, "behaviours": 2}}
    scenario = changed(LAB, tasks={"nut": step, "seed": step}, skills={})
    tables = ["summary", "choices", "values"]
    page = read(ecosim.sweep(scenario, {"phases.training.task": tasks}, tables=tables, workers=1))
    assert [task for task in ("nut", "seed") if page.shows(f"Learning the task “{task}”")] == tasks
    assert page.shows("Values of “apes” in “seed”")


@pytest.mark.parametrize(
    ("group", "watching"),
    [
        ({"learner": {"rule": "logistic"}}, False),
        ({"learner": {"rule": "logistic", "watch_eta": 0.1}}, True),
        ({"learner": {"rule": "logistic"}, "social": {"watch": "nearby"}}, True),
        ({"social": {"follow": 1}}, False),
    ],
)
def test_the_description_knows_who_learns_by_watching(group, watching):
    tasks = {"nut": {"chain": {"steps": 1, "behaviours": 2}}}
    scenario = changed(WORLD, tasks=tasks, groups={"apes": {"count": 2} | group}, phases=[{"ticks": 1}])
    assert watches(ecosim.load(scenario).groups["apes"]) == watching


def test_names_stay_text(read):
    name, markup = '_<u>$x^$"&', "</title></pre><script>alert(1)</script> {{ 7 * 7 }}"
    states = {name: {"next": {name: "end" + name, "wait": "no"}}, "end" + name: {"payoff": 1}, "no": {}}
    group = {"count": 3, "genes": {name: {"start": 1, "range": [0, 2]}}}
    scenario = {
        "name": markup,
        "description": markup,
        "behaviours": [name, "wait"],
        "tasks": {name: {"entry": name, "states": states}},
        "skills": {name: {"end": "end" + name, "hits": 1, "of": 1}},
        "world": {"size": [3, 3], "resources": {name: {"task": name, "cover": 1, "regrowth": 1}}},
        "groups": {name: group, "猿": {"count": 1}},
        "phases": [{"name": name, "ticks": 20}, {"ticks": 20}],
    }
    page = read(ecosim.run(scenario))
    assert not page.tags & {"script", "u"}
    assert markup in page.text
    for title, texts in page.figures.items():
        assert any(name in text for text in texts) or "猿" in title or title == "Resources", title


def test_hundreds_of_elements_and_many_groups(read, monkeypatch):
    noise = {f"noise_{index}": 0.05 for index in range(300)}
    task = NUT | {"states": {f"nut_{step}": {"shows": {f"cue_{step}": 1} | noise} for step in (1, 2)}}
    groups = {f"group_{index}": {"count": 2, "learner": {"beta": 5}} for index in range(12)}
    monkeypatch.setattr(panels, "MOST_ALIKE", 1)
    page = read(ecosim.run(changed(LAB, tasks={"nut": task}, groups=groups, record={}, skills={})))
    assert "1 of 12 sets of values are shown" in page.text
    assert set(groups) <= set(page.figures["Learning the task “nut”"])
    assert "The 15 weightiest of 302 elements" in page.figures["Elements that guide “group_0” in “nut”"]


def test_no_table_is_read_whole_and_batches_change_nothing(tmp_path, monkeypatch):
    scenario = changed(WORLD, record={"tables": ["attempts", "watching", "values"], "every": 50})
    results = ecosim.run(scenario)

    def drawn():
        figures = (views.learning_curve, views.payoff_curve, views.learned_values, views.population_size)
        figures += (views.who_learned_from_whom,)
        axes = [draw(results, ax=style.subplots()[1]) for draw in figures]
        return [sorted(line.get_xydata().round(9).tolist() for line in ax.lines) for ax in axes]

    whole = drawn()
    monkeypatch.setattr(records, "BATCH_ROWS", 97)
    monkeypatch.setattr(Results, "__getattr__", lambda _, name: pytest.fail(f"`{name}` was read whole"))
    assert drawn() == whole


def test_it_replaces_a_report_and_nothing_else(tmp_path):
    results = ecosim.sweep(LAB, tables=[], workers=1)
    thesis = tmp_path / "thesis.html"
    thesis.write_text("mine")
    with pytest.raises(UserError, match="is not a report"):
        report(results, thesis)
    with pytest.raises(UserError, match="Cannot write"):
        report(results, thesis / "report.html")
    assert thesis.read_text() == "mine"
    first = report(results, tmp_path).read_bytes()
    assert report(results, tmp_path).read_bytes() == first
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.html", "thesis.html"]


@pytest.mark.filterwarnings("error")
def test_a_short_training_before_a_long_life_and_a_planned_removal(read):
    phases = [
        {"name": "training", "task": {"tutors": "cage"}, "ticks": 20},
        {"name": "life", "task": "nut", "ticks": 2000, "remove": ["tutors"]},
    ]
    groups = {"tutors": {"count": 2}, "apes": {"count": 2}}
    page = read(ecosim.run({"tasks": {"cage": NUT, "nut": NUT}, "groups": groups, "phases": phases}))
    assert "life" not in page.figures["Learning the task “cage”"]
    assert "died out" not in page.text


def test_variables_may_have_the_names_of_working_columns(read):
    apes = {"count": 3, "learner": {"beta": "$value"}}
    scenario = changed(LAB, variables={"n": 2, "value": 1}, groups={"apes": apes}, record={})
    scenario["tasks"] = {"nut": {"chain": {"steps": "$n", "behaviours": 2}}}
    results = ecosim.sweep(scenario, {"n": [1, 4], "value": [1, 2]}, replicates=2, workers=1)
    assert {"n = 4", "value = 2"} <= set(read(results).figures["Learning the task “nut”"])
    longest = views.select(results, {"variables.n": 4})  # measures add a column `n` of their own
    ax = views.treatment_effects(longest, "energy", "value", ax=style.subplots()[1])
    assert (ax.get_xlabel(), len(ax.lines[0].get_xdata())) == ("value", 4)
