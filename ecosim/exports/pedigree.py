"""A pedigree, as quantitative genetics in R reads it."""

from ecosim.measures.tables import run_keys, table, without
from ecosim.records import Results

from .files import Files, csv_of
from .sweeps import ids, making_way


def pedigree(results: Results) -> Files:
    """A pedigree (id, dam, sire) with parents before their young, and each animal's genes."""
    animals = making_way(table(results, "animals"), "id", "dam", "sire")
    animals = animals.sort_values([*run_keys(animals)[:1], "animal"], ignore_index=True)
    rest = without(animals, "id", "dam", "sire", "parent")
    # R reads an empty field of text as a name, and only NA as missing.
    dam, rearer = (ids(animals, column).fillna("NA") for column in ("parent", "rearer"))
    rows = animals.assign(id=ids(animals), dam=dam, sire="NA", rearer=rearer)
    return {"pedigree.csv": csv_of([rows[["id", "dam", "sire", *rest]]])}
