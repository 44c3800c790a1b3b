"""What describes a group of animals."""

from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, model_validator

from .faults import Fault, Place
from .values import (
    WHOLE,
    Amount,
    AmountTrait,
    Count,
    Index,
    Name,
    Number,
    Probability,
    RateTrait,
    Strict,
    Tabled,
    Trait,
)

FOUNDER_COLUMNS = ("name", "x", "y", "age", "energy")
ANIMAL_COLUMNS = (
    "run", "replicate", "generation", "group", "animal", "ancestor", "parent", "rearer",
    "born", "died", "cause", "fitness", "attempts",
)  # fmt: skip


class Mutants(Strict):
    value: Number
    """Their value of the gene."""
    count: Count = 1
    """How many of the founders carry it."""


class Gene(Strict):
    start: Number | Literal["uniform"]
    """The founders' value, or `uniform` to draw it from the range. Required unless `from` gives it."""
    range: tuple[Number, Number]
    """Its lowest and highest value. Mutations are reflected at the ends."""
    step: Amount
    """The standard deviation of a mutation. The default is a twentieth of the range."""
    mutation_rate: Probability = 0.1
    """The probability of a mutation at each birth."""
    neutral: bool = False
    """Keep selection off it: each animal passes on a silent copy, and lives by that of a random adult."""
    mutants: Mutants | None = None
    """For an invasion test: a few founders that start with another value."""


class Learner(Strict):
    rule: Name = "chaining"
    """`chaining`, `q_learning`, `expected_sarsa`, `actor_critic`, `logistic`, or a registered rule."""
    alpha_v: RateTrait = 0.1
    """The learning rate of `v`."""
    alpha_w: RateTrait = 0.1
    """The learning rate of `w`."""
    beta: Trait = 1
    """How strongly values decide a choice. At 0 every option is as likely."""
    beta_per_tick: Trait = 0
    """Added to `beta` for each tick of age."""
    discount: RateTrait = 1
    """The weight of the next stimulus's value."""
    payoff_weight: Trait = 1
    """How much of a payoff the animal feels."""
    memory: Annotated[int, Field(ge=1, le=2, strict=True), WHOLE] = 1
    """With 2, it learns about the pair of the previous and the present stimulus."""
    shrink: AmountTrait = 0
    """The starting value of lambda, by which the elements of a compound compete. 0.0005 under `logistic`."""
    shrink_rate: AmountTrait = 0
    """How fast lambda follows unexpected reward. 0.00025 under `logistic`."""
    shrink_max: AmountTrait = 0.2
    """The largest lambda."""
    watch_v: AmountTrait = 0
    """The rate of imitation."""
    watch_w: RateTrait = 0
    """The rate at which watched stimuli gain value."""
    attraction: Trait = 0
    """The pull of a cell where someone handles an item."""
    eta: AmountTrait = 0.007
    """For `logistic`: the learning rate."""
    epsilon: RateTrait = 0.001
    """For `logistic`: the rate of the running mean and variance that standardise each element."""
    vote_noise: AmountTrait = 0
    """For `logistic`: the scale of logistic noise in the sum of its votes, so that a close vote is unsure."""
    lapse: RateTrait = 0
    """For `logistic`: the probability of doing the opposite of its vote."""
    cue: Literal["puff", "action"] = "puff"
    """For `logistic`: what an observer learns to predict, the puff or the demonstrator's action."""
    wrong_cues: RateTrait = 0
    """For `logistic`: the share of watched trials on which it gets the cue wrong."""
    watch_eta: AmountTrait | None = None
    """For `logistic`: the learning rate on watched trials. The default is `eta`."""
    watch_shrink: AmountTrait = 0
    """For `logistic`: a fixed lambda for watched trials."""
    watch_exempt: RateTrait = 0
    """For `logistic`: the share of what it learns by watching that never shrinks."""
    parameters: dict[Name, Trait] = Field(default_factory=dict)
    """Further parameters that the rule declares."""

    @model_validator(mode="before")
    @classmethod
    def _with_the_finch_papers_lambda(cls, data: Any) -> Any:
        logistic = isinstance(data, dict) and data.get("rule") == "logistic"
        return {"shrink": 0.0005, "shrink_rate": 0.00025} | data if logistic else data


class Drive(Strict):
    """An internal state. It holds while all its conditions do."""

    energy_below: Trait | None = None
    """Condition: the animal's energy is below this."""
    energy_above: Trait | None = None
    """Condition: its energy is above this."""
    age_below: AmountTrait | None = None
    """Condition: its age in ticks is below this."""
    age_above: AmountTrait | None = None
    """Condition: its age in ticks is above this."""


class Predisposition(Strict):
    """Sets parameters wherever all its conditions match. A later rule overrides an earlier one."""

    stimulus: Name | None = None
    """Condition: an element. Only that element's weights are touched."""
    behaviour: Name | None = None
    """Condition: a behaviour."""
    outcome: Name | None = None
    """Condition: an element of the next stimulus."""
    drive: Name | None = None
    """Condition: one of the group's drives."""
    beta: Trait | None = None
    """May depend on stimulus, behaviour and drive."""
    bias: Trait | None = None
    """An innate preference that learning never changes. May depend on stimulus, behaviour and drive."""
    surprise: Trait | None = None
    """Beta falls by this times the last step's error. May depend on stimulus, behaviour and drive."""
    v: Trait | None = None
    """The starting `v`. May depend on stimulus and behaviour."""
    w: Trait | None = None
    """The starting `w`. May depend on stimulus."""
    u: Trait | None = None
    """The primary reinforcement of the element that `stimulus` or `outcome` names. May depend on drive."""
    alpha_v: RateTrait | None = None
    """May depend on stimulus, behaviour, outcome and drive."""
    alpha_w: RateTrait | None = None
    """May depend on stimulus, outcome and drive."""
    repertoire: list[Name] | None = None
    """The only behaviours that the animal tries. May depend on stimulus and drive."""


CONDITIONS = ("stimulus", "behaviour", "outcome", "drive")
# Table 2. The order is that of the axes of each parameter's table in the engine.
MAY_DEPEND_ON = {
    "beta": ("drive", "stimulus", "behaviour"),
    "bias": ("drive", "stimulus", "behaviour"),
    "surprise": ("drive", "stimulus", "behaviour"),
    "v": ("stimulus", "behaviour"),
    "w": ("stimulus",),
    "u": ("drive", "outcome", "stimulus"),
    "alpha_v": ("drive", "outcome", "stimulus", "behaviour"),
    "alpha_w": ("drive", "outcome", "stimulus"),
    "repertoire": ("drive", "stimulus"),
}


class Life(Strict):
    energy: AmountTrait = 10
    """The founders' energy. An animal dies at zero."""
    metabolism: AmountTrait = 0
    """Energy spent each tick."""
    max_age: AmountTrait | None = None
    """The age at which it dies, in ticks."""
    breed_at: AmountTrait | None = None
    """The energy at which it breeds, in a world."""
    offspring_energy: AmountTrait | None = None
    """What the mother gives her young, or all she has if that is less. The default is half of `breed_at`."""


class Network(Strict):
    edges: list[tuple[Name, Name, Amount]]
    """Rows of from, to and weight. Founders are known by `name`, or else by their id."""
    directed: bool = False
    """If so, an edge leads only from the demonstrator to the observer."""
    file: str | None = Field(None, exclude=True, repr=False)
    lines: list[int] = Field(default_factory=list, exclude=True, repr=False)  # of the edges in that file

    def fault(self, edge: int, place: Place, cause: str) -> Fault:
        if self.file:
            return Fault(place, f"{self.file}, line {self.lines[edge]}: {cause}")
        return Fault((*place, edge), cause)


class Social(Strict):
    watch: Literal["nearby", "mother", "network", "elders"] = "nearby"
    """Whom it can watch."""
    radius: AmountTrait | None = None
    """How many cells away it sees, in a world. The default is 1 for `nearby`, and any distance otherwise."""
    network: Network | None = None
    """For `network`: a `from,to,weight` table or a networkx graph."""
    task: Name | None = None
    """For `elders`: the task that they show. The default is the last that their group met."""
    ticks: Count = 100
    """For `elders`: how long each young one watches an elder."""
    copy_: Literal["all", "better", "successes"] = Field("all", alias="copy")
    """Which steps teach."""
    margin: Trait = 0
    """How far a `better` demonstrator's recent reward must exceed the observer's."""
    cost: AmountTrait = 0
    """Energy that each watched step takes."""
    follow: Trait = 0
    """How strongly a young one prefers a move, for each cell that it brings it nearer to its mother.
    `true` is 5."""
    follow_until: AmountTrait | None = None
    """The age at which it stops following."""


class Origin(Tabled):
    """Where founders come from."""

    file: Name | None = None
    """A table with any of `name`, `x`, `y`, `age`, `energy` and genes.
    Other columns pass through, named in lower case."""
    run: Name | None = None
    """The folder of an earlier run."""
    group: Name | None = None
    """The group to take from that run. The default is the one of the same name, or its only group."""
    generation: Literal["last"] | Index = "last"
    """A number takes all that lived in that generation, and `last` those alive at the end."""
    learned: bool = False
    """Keep what those alive at the end of the run had learned, with their ages, energy and places."""
    table: pd.DataFrame = Field(exclude=True, repr=False)
    lines: list[int] = Field(default_factory=list, exclude=True, repr=False)  # of the rows in `file`
    saved: bytes | None = Field(None, exclude=True, repr=False)


class Group(Strict):
    count: Index
    """The number of founders. With founders from a run, these are repeated or thinned evenly."""
    origin: Origin | None = Field(None, alias="from")
    """In place of `count`: founders from a table or from an earlier run."""
    genes: dict[Name, Gene] = Field(default_factory=dict)
    """Heritable numbers. A gene that nothing uses is a neutral marker."""
    learner: Learner = Learner()
    """How it chooses and learns."""
    drives: dict[Name, Drive] = Field(default_factory=dict)
    """Internal states that predispositions may depend on."""
    predispositions: list[Predisposition] = Field(default_factory=list)
    """Exceptions to `learner`, by stimulus, behaviour, outcome and drive."""
    life: Life | None = None
    """Without it nobody dies or breeds, and energy starts at 0."""
    social: Social = Social()
    """Whom it watches, and which steps teach it."""
