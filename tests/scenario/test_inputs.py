"""Tables, maps and earlier runs."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from ecosim import run
from ecosim.scenario import ScenarioError, load, restore

CLEAN = "name,age,grip,site\nZoé,3,0.5,north\nBo,12,1.25,south\n"
AS_SAVED = {
    "semicolons": "name;age;grip;site\nZoé;3;0,5;north\nBo;12;1,25;south\n",
    "quoted commas": 'name,age,grip,site\nZoé,3,"0,5",north\nBo,12,"1,25",south\n',
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "full-width digits": CLEAN.replace("12,1.25", "\uff11\uff12,\uff11\uff0e\uff12\uff15"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Birds of 2024, by name,,\n\n" + CLEAN,
    "blank rows and columns": CLEAN.replace("\n", ",,\n,,,,,\n\n"),
    "header": CLEAN.replace("name,age,grip,site", " Name , AGE,Grip ,Site"),
    "R": '"","name","age","grip","site"\n"1","Zoé",3,5e-01,"north"\n"2","Bo",12,1.25,"south"\n',
}


@pytest.fixture
def birds(box):
    def loaded(content):
        box["groups"]["birds"] = {"from": "b.csv", "genes": {"grip": {"start": 0, "range": [0, 2000]}}}
        return restore(box, {"b.csv": content.encode() if isinstance(content, str) else content}).groups[
            "birds"
        ]

    return loaded


@pytest.mark.parametrize(
    "content", [CLEAN, CLEAN.encode("utf-16"), *AS_SAVED.values()], ids=["clean", "utf-16", *AS_SAVED]
)
def test_table_as_people_save_it(birds, content):
    expected = {"name": ["Zoé", "Bo"], "age": [3, 12], "grip": [0.5, 1.25], "site": ["north", "south"]}
    assert birds(content).origin.table.to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,grip\na,1\nb,\n", "line 3: `grip` is '': the value is missing"),
        ("name,grip\na,NA\n", "line 2: `grip` is 'NA': the value is missing"),
        ("name,grip\na,1 g\n", "expected a plain number"),
        ("name,grip\na,3000\n", "from 0 to 2,000"),
        ("name,grip\na,0,5\n", "the header has 2 cells (name, grip), but this row has 3"),
        ('name,grip\na,"1,234"\n', "is the comma a decimal mark"),
        ("name;grip\na;0,5\nb;1.234\n", "line 3: `grip` is '1.234': other numbers have a decimal comma"),
        ("name,age\na,1.5\n", "whole number"),
        ("name\na\na\n", "line 3: `name` is 'a': another founder"),
        ('name,site\na,"north\nb,south\nc,west\n', "quotation mark"),
        ("name,Name\na,b\n", "two columns named 'name'"),
        ("name,x\na,1\n", "both `x` and `y`"),
        ("name,parent\na,b\n", "column `parent` of its own"),
        ("name,age\na,1\nTotal,1\n", "row of totals"),
        ("name,age\n", "at least one row"),
        (CLEAN.encode("cp1252"), "line 2: this is not UTF-8"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
    ],
)
def test_bad_table_names_the_cause(birds, content, cause):
    with pytest.raises(ScenarioError) as error:
        birds(content)
    assert cause in str(error.value)


def test_other_columns_keep_their_meaning(birds):
    table = birds("name,Ring,MASS,clutch\na,007,17.5,3\nb,12,NA,4\n").origin.table
    assert (table["ring"].tolist(), table["clutch"].tolist(), table["mass"][0]) == (
        ["007", "12"],
        [3, 4],
        17.5,
    )


def field(valid, file, old, new):
    scenario = load(valid / "field.yaml")
    file = f"stored-{file}"
    assert old.encode() in scenario.files[file]
    return restore(
        scenario.source, scenario.files | {file: scenario.files[file].replace(old.encode(), new.encode())}
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("edges.csv", "José,007", "Jose,007", "line 3: unknown animal 'Jose'. Did you mean 'José'?"),
        ("edges.csv", "007,3", "007,0", "unknown animal '0'"),
        ("edges.csv", "weight", "sri", "if `sri` is the weight"),
        ("feeders.csv", "2,1", "4,1", "line 3: [4, 1] is off the map"),
        ("feeders.csv", "2,1", "3,2", "on 'nodata', which is blocked"),
        ("birds.csv", "Zoé,0,0", "Zoé,2,0", "line 2: [2, 0] is on '3', which is blocked"),
        ("syllables.csv", "3100", "31OO", "line 4: `pitch` is '31OO'"),
        (
            "syllables.csv",
            "a,long,train,0.34",
            "a,short,train,0.34",
            "line 3: the stimulus 'a' is of class 'long'",
        ),
        ("syllables.csv", "a,long,train,0.34", "a,long,Train,0.34", "almost a value in `where`"),
        ("habitat.asc", "1 1 3 3", "1 1 3", "has 11 cells"),
    ],
)
def test_faults_between_files(valid, file, old, new, cause):
    with pytest.raises(ScenarioError) as error:
        field(valid, file, old, new)
    assert cause in str(error.value)


def test_features_are_standardised_over_the_whole_file(valid):
    raw = pd.read_csv(valid / "tables" / "syllables.csv")[["duration", "pitch"]].to_numpy()
    expected = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    tasks = load(valid / "field.yaml").tasks
    first, new = tasks["puffs"].states["a"], tasks["new_puffs"].states["c"]
    assert list(first.shows) == ["duration", "pitch", "noise_1", "noise_2", "noise_3"]
    assert np.array(first.renditions)[:, :2] == pytest.approx(expected[:2])
    assert list(first.shows.values()) == pytest.approx(np.mean(first.renditions, axis=0))
    assert new.renditions[0][:2] == pytest.approx(expected[4])
    assert (tasks["puffs"].states["puffed"].payoff, first.next["leave"]) == (-1, {"escaped": 1})


def test_noise_belongs_to_the_row(valid):
    def noise(task, state, **options):
        return np.array(load(valid / "field.yaml", **options).tasks[task].states[state].renditions)[:, 2:]

    frozen = noise("puffs", "a")
    wider = noise(
        "new_puffs",
        "a",
        seed=9,
        set={"tasks.new_puffs.stimuli.where.set": "train", "tasks.new_puffs.stimuli.noise": 4000},
    )
    assert (wider[:, :3] == frozen).all()
    assert (wider.mean(), wider.std(), np.corrcoef(wider)[0, 1]) == pytest.approx((0, 1, 0), abs=0.06)


def test_unit_length_and_constant_features(valid, refusal):
    state = (
        load(valid / "field.yaml", set={"tasks.puffs.stimuli.unit_length": True}).tasks["puffs"].states["b"]
    )
    assert np.linalg.norm(list(state.shows.values())) == pytest.approx(1)
    flat = pd.read_csv(valid / "tables" / "syllables.csv").assign(volume=0.1)
    assert "`volume` is constant" in refusal(valid / "field.yaml", set={"tasks.puffs.stimuli.file": flat})


@pytest.mark.parametrize("pitch", ["2\u00a0400", "2400 Hz", "24%"])
def test_a_badly_written_feature_is_not_dropped(valid, refusal, pitch):
    table = pd.read_csv(valid / "tables" / "syllables.csv").assign(pitch=pitch)
    assert "expected a plain number" in refusal(valid / "field.yaml", set={"tasks.puffs.stimuli.file": table})


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "other", "corner"),
    [
        (b"NCOLS 3\r\nNROWS 2\r\ncellsize 1\r\n1.0 1 1\r\n2 1 1\r\n", "1", "2"),
        (b"1,1,1\n2,1,1\n", "1", "2"),
        (b"1.000e+00 1.000e+00 1.000e+00\nnan 1.000e+00 1.000e+00\n", "1", "nodata"),
        (b"old wood;old wood;old wood;\nlake;old wood;old wood;\n", "old wood", "lake"),
        (b'"","V1","V2","V3"\n"1",1,1,1\n"2",2,1,1\n', "1", "2"),
        ("1,\uff11,\u0661\n\u22122,1,\uff11\uff0e\uff10\n".encode(), "1", "-2"),
        ("old wood,old\xa0wood,\uff4fld wood\nlake,old wood,old wood\n".encode(), "old wood", "lake"),
        (png([[9, 9, 9], [255, 9, 9]]), "9", "255"),
        (png([[[0, 128, 0]] * 3, [[0, 0, 255], [0, 128, 0], [0, 128, 0]]]), "#008000", "#0000ff"),
    ],
    ids=["esri", "csv", "numpy", "words", "R", "other digits", "other letters", "grey", "colour"],
)
def test_last_row_of_a_map_is_y_zero(box, content, other, corner):
    world = restore(box | {"world": {"map": "m"}}, {"m": content}).world
    assert world.size == (3, 2)
    assert np.array(world.map.classes)[world.map.cells].tolist() == [[corner, other, other], [other] * 3]


@pytest.mark.parametrize("other", ["Lake", "lake."])
def test_a_class_that_looks_misspelt_is_named(box, other):
    box["world"] = {"map": np.array([["wood", "lake", other, "w", "W"]]), "blocked": ["lake", "w"]}
    spelling = [note for note in load(box).notes() if "has both" in note]
    assert [f"has both 'lake' and {other!r}" in note for note in spelling] == [True]
    assert not any("has both" in note for note in load(box, set={"world.blocked": ["lake", other]}).notes())


@pytest.fixture
def evolved(box, tmp_path):
    """A scenario whose founders come from a run, and that run's animals."""
    import ecosim

    def make(format="parquet"):
        birds = {"count": 4, "genes": {"grip": {"start": "uniform", "range": [0, 0.1], "mutation_rate": 1}}}
        evolution = {"generations": 3, "selection": "none"}
        groups = {"others": {"count": 2, "genes": {"size": {"start": 1, "range": [0, 2]}}}, "birds": birds}
        ecosim.run(box | {"groups": groups, "evolution": evolution}, out=tmp_path / "run", format=format)
        animals = ecosim.read(tmp_path / "run").animals.query("group == 'birds'").sort_values("animal")
        garden = {"from": {"run": tmp_path / "run"}, "genes": {"grip": {"range": [0, 0.1]}}}
        return box | {"groups": {"birds": garden}}, animals

    return make


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_founders_from_a_run(evolved, tmp_path, format):
    garden, animals = evolved(format)

    def founders(generation):
        table = load(garden, set={"groups.birds.from.generation": generation}).groups["birds"].origin.table
        return table.sort_values("ancestor").to_numpy()

    for generation, number in [("last", 2), (1, 1)]:
        expected = animals[animals.generation == number][["animal", "grip"]].to_numpy(float)
        assert founders(generation) == pytest.approx(expected)
    from_population = founders("last")
    (tmp_path / "run" / "population.npz").unlink()
    assert founders("last") == pytest.approx(from_population)


def test_learned_founders_are_repeated_evenly_and_travel(evolved, tmp_path):
    scenario = load(evolved()[0], set={"groups.birds.from.learned": True, "groups.birds.count": 8})
    origin = restore(scenario.source, scenario.files).groups["birds"].origin
    assert origin.table["ancestor"].value_counts().tolist() == [2, 2, 2, 2]
    assert origin.saved == (tmp_path / "run" / "population.npz").read_bytes()


def test_undeclared_genes_come_along_also_through_a_second_run(evolved, tmp_path):
    garden = load(evolved()[0])
    bare = load(garden, set={"groups.birds.genes": {}})
    birds = restore(bare.source, bare.files).groups["birds"]
    assert birds.origin.table.equals(garden.groups["birds"].origin.table)
    assert birds.genes["grip"].range == garden.groups["birds"].genes["grip"].range
    assert ["from.grip: this has no effect" in line for line in bare.notes()] == [True]
    run(bare, out=tmp_path / "second")
    third = load(bare, set={"groups.birds.from": {"run": tmp_path / "second"}}).groups["birds"]
    assert third.genes == birds.genes
    assert sorted(third.origin.table["grip"]) == pytest.approx(sorted(birds.origin.table["grip"]))


def test_runs_that_cannot_give_founders(evolved, tmp_path, refusal):
    garden, _ = evolved()
    assert "Widen the range" in refusal(garden, set={"groups.birds.genes.grip.range": [1, 2]})
    assert "last generation of that run is 2" in refusal(garden, set={"groups.birds.from.generation": 3})
    assert "Did you mean 'others'" in refusal(garden, set={"groups.birds.from.group": "other"})
    (tmp_path / "run" / "population.npz").write_bytes(b"PK")
    assert "is damaged" in refusal(garden)
    info = tmp_path / "run" / "run.json"
    info.write_text(json.dumps(json.loads(info.read_text()) | {"status": "running"}))
    assert "is unfinished" in refusal(garden)
