"""What `solve` found."""

import textwrap
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from ecosim.errors import UserError

from ..statistics import mean_interval
from ..tables import Data, batches, grouped, head, keys_of, pooled, run_keys
from ..variables import measure

MOST_ROWS = 60


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """Values are what the group feels, discounted as it discounts. Only states with a choice have rows."""

    task: str
    group: str
    states: pd.DataFrame
    """By state: the `optimal_value`, and the settled learner's `w`, value `earned` and `visits`."""
    policy: pd.DataFrame
    """By state and behaviour: `optimal` or not, `optimal_value`, and the settled `v` and `probability`."""
    values: pd.DataFrame
    """By element and behaviour: the settled `v` and `w`, and `optimal_v` and `optimal_w` if there are any."""
    chance: pd.DataFrame
    """Before any learning: an attempt's `probability` of a reward, and `attempts` and `ticks` to it."""
    optimal_value: float
    """Of an attempt."""
    settled_value: float
    """Of an attempt."""
    out_of_reach: bool
    """Whether hidden states keep the learner from the optimum."""
    notes: list[str]

    @property
    def attempts_by_chance(self) -> float:
        """Expected attempts to a first reward, if every available behaviour is as likely."""
        return float(self.chance["attempts"].iloc[0]) if len(self.chance) else np.inf

    @property
    def unbounded(self) -> bool:
        return bool(np.isinf(self.states["optimal_value"]).any())

    @measure
    def compare(self, data: Data, phase: str | None = None, level: float = 0.95) -> pd.DataFrame:
        """The animals' mean `v` and `w` at their last record, beside the `settled` and `optimal` ones.

        `weight` is `v` or `w`, which has no behaviour. Under evolution it takes each run's last generation.
        An element has an optimal value where it is all that a single state shows.
        """
        last = self._last_values(data, phase)
        by = [*pooled(keys_of(last, ["group"])), "element"]
        v = mean_interval(last, "v", [*by, "behaviour"], level).assign(weight="v")
        once = last.drop_duplicates([*run_keys(last), "animal", "element"])
        w = mean_interval(once, "w", by, level).assign(weight="w", behaviour="").dropna(subset="mean")
        values = self.values
        vs = values.assign(settled=values["v"], optimal=values["optimal_v"])
        ws = values.assign(behaviour="", settled=values["w"], optimal=values["optimal_w"])
        weight = ["element", "behaviour"]
        theory = pd.concat([vs, ws.drop_duplicates("element")])[[*weight, "settled", "optimal"]]
        learned = pd.concat([v, w], ignore_index=True).astype({"element": str, "behaviour": str})
        both = learned.merge(theory, on=weight)
        both["behaviour"] = both["behaviour"].mask(both["weight"] == "w")
        return both[[*by, "behaviour", "weight", "mean", "low", "high", "n", "settled", "optimal"]]

    def _last_values(self, data: Data, phase: str | None) -> pd.DataFrame:
        run = run_keys(head(data, "values"))
        last: list[pd.DataFrame] = []
        for piece in batches(data, "values"):
            mine = (piece["group"] == self.group) & piece["element"].isin(self.values["element"])
            rows = pd.concat([*last, piece[mine if phase is None else mine & (piece["phase"] == phase)]])
            rows = rows[rows["generation"] == grouped(rows, run)["generation"].transform("max")]
            last = [rows.drop_duplicates([*run, "animal", "element", "behaviour"], keep="last")]
        if last[0].empty:
            within = f" in the phase `{phase}`" if phase else ""
            raise UserError(f"The `values` table has no rows for `{self.group}` at `{self.task}`{within}.")
        return last[0]

    def __str__(self) -> str:
        settled = f", {self.settled_value:.4g} once the learner has settled"
        settled = "" if np.isnan(self.settled_value) else settled
        lines = [
            f"Task `{self.task}`, for the group `{self.group}`",
            "",
            f"Value of an attempt: {self.optimal_value:.4g} at best{settled}",
            *(
                f"Attempts to {'the largest' if row.reward == 'largest' else 'a first'} reward, choosing "
                f"{row.choosing}: {about(row.attempts)} ({about(row.ticks)} ticks)"
                for row in self.chance.itertuples()
            ),
            "",
            self._table(),
        ]
        return "\n".join([*lines, *(f"\n{textwrap.fill(note, 100)}" for note in self.notes)])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def _table(self) -> str:
        """The policy. Behaviours of a state that are all alike share a line."""
        where = [name for name in ("previous", "state") if name in self.policy]
        rows = self.policy.merge(self.states[[*where, "w"]], on=where).fillna({"previous": "-"})
        figures = {
            "optimal_value": "optimal value",
            "v": "settled v",
            "probability": "P(choice)",
            "w": "settled w",
        }
        for name, title in figures.items():
            if (column := rows.pop(name)).notna().any():
                rows[title] = column.round(4).map("{:.4g}".format)
        rows["optimal"] = rows["optimal"].map({True: "*", False: ""})
        alike = grouped(rows, [name for name in rows if name != "behaviour"])["behaviour"]
        size = alike.transform("size")
        rows["behaviour"] = rows["behaviour"].where(size <= 2, "each of " + size.astype(str) + " others")
        shown = rows[(size <= 2) | (alike.cumcount() == 0)]
        return shown.to_string(index=False, max_rows=MOST_ROWS, min_rows=MOST_ROWS)


def about(number: float) -> str:
    if number == np.inf:
        return "more than 1e300"
    return f"{number:,.0f}" if 100 <= number < 1e12 else f"{number:.3g}"
