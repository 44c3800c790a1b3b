"""Everything that the stages read and write.

Each group has a frame for each thread, which compiled code calls `s`. Frames share the animals' arrays,
and differ in their group's description and their thread's scratch. `a` is always an animal's row.
"""

from typing import Any

import numpy as np

from .native import Field, FrameType

LANES = 512  # the most animals in a block. Stages work through a block at a time, so that they vectorise.
GRAIN = 128  # groups and threads get rows by this many. Checkpoints rely on it.
PITCH = LANES + 16  # of scratch. Rows that lay a power of two apart would evict each other from the cache.

# An animal's role. Those above WAITING are active: they age, and their random stream moves on.
GONE, PAUSED, WAITING = 0, 1, 2  # PAUSED waits for a probe, and WAITING for the next phase
FREE, STEPPING, OCCUPIED, OBSERVING = 4, 16, 32, 64  # OCCUPIED is in the midst of a long behaviour
CLAIMED = FREE | 8  # free during this tick, and stepping from the next
HOLDING = 8 | STEPPING | OCCUPIED  # in a world, the bits of one that has an item

# What a cell shows in place of a state.
NOTHING, HANDLED, WALL, FIRST_STATE = 0, 1, 2, 4
SAME = -1  # among an end's leftovers: the state that the animal gave up in

# Columns of `census`: the row after its last, its vacant rows, the living, the active, how many more to
# sample, how many die or breed in this tick, and the living before this tick's births.
TOP, VACANCIES, ALIVE, ACTIVE, TO_SAMPLE, DUE, ADULTS, CENSUS = range(8)
NEXT_ID, LAST_ACTIVE = range(2)  # items of `counters`
# Items of `now`: the tick under way, from 1; its row of the tallies; whether it is that interval's last;
# the first tick whose stage of growth is still to come; the row whose draw is first in `dice`;
# the block's first row if all of it steps, or else -1.
TICK, INTERVAL, CLOSING, GROWTH, ROLLED, ALL_BUSY = range(6)

SITE = np.dtype(
    [
        ("site_cell", "i4"),
        ("site_resource", "i4"),
        ("stock", "i4"),
        ("next_due", "i4"),
        ("due", "i8"),
        ("claim", "i8"),
    ]
)


def number() -> Any:
    return Field()


def trait() -> Any:
    """A number that describes an animal, as a slot for `traits.trait`."""
    return Field()


def array(dtype: str, ndim: int = 1, pitch: int | None = None, **promises: Any) -> Any:
    return Field(dtype, ndim, pitch=pitch, **promises)


def rows() -> Any:
    return Field("int32", 1, scatters=True)


def of_site(dtype: str) -> Any:
    """A field of `SITE`. They lie side by side, because sites are visited at random."""
    return Field(dtype, 1, contiguous=None, pitch=SITE.itemsize // np.dtype(dtype).itemsize)


def table(dtype: str, ndim: int) -> Any:
    """An array with any strides: stored by column, say, or broadcast along the axes that do not matter."""
    return Field(dtype, ndim, contiguous=None)


def each(dtype: str, ndim: int = 1, contiguous: int | None = -1) -> Any:
    """An array with a row for each animal."""
    return Field(dtype, ndim, contiguous, per_animal=True)


class Animals:
    id = each("int64")
    key = each("uint64")  # the state of its random stream
    role = each("uint8")
    parent = each("int64")
    rearer = each("int64")
    rearer_row = each("int32")
    node = each("int32")  # its place among the founders, or -1 for one born in a world
    born = each("int64")
    age = each("int64")
    energy = each("float64")
    excused = each("float64")  # energy that does not count for fitness; while `excusing`, minus all that does
    genes = each("float64", 2)
    silent = each("float64", 2)  # what it passes on of a neutral gene
    sampled = each("uint8")
    fate = each("uint8")  # what this tick holds for it, as `life` names them
    x = each("int32")
    y = each("int32")
    # What the learner keeps
    v = each("float32", 3, contiguous=None)  # [a, element, behaviour]
    w = each("float32", 2)  # [a, element]
    recent = each("float32")  # r
    shrinkage = each("float32")  # lambda
    last_error = each("float32")  # d_v
    # This tick
    context = each("uint8")  # a bit for each drive that holds
    heading = each("uint8")  # the chosen one of the nine cells
    bearing = each("int32", 2)  # dx and dy to its mother, and whether it follows her
    behaviour = each("uint16")
    remaining = each("int32")  # ticks of a long behaviour still to go
    outcome = each("uint16")
    error = each("float32")
    standing = each("float32")  # r before this tick's learning, which watchers compare with their own
    # This attempt
    state = each("uint16")
    entry = each("uint16")
    site = each("int32")
    length = each("int32")
    gain = each("float64")
    # This phase
    attempts = each("int64")
    earlier_attempts = each("int64")
    steps = each("int64")  # of finished attempts
    interval = each("int32")
    partner_row = each("int32")
    reached = each("uint8")
    stopped = each("int64")  # the tick at which it finished
    # Criteria: each skill, and then the phase's `until`
    window = each("uint8", 2)
    score = each("int64", 3)  # [a, criterion, column]
    acquired = each("int64", 2)  # [a, skill]: a tick, or -1


class Tasks:
    behaviours = number()
    cost = array("float64")  # [behaviour]
    duration = array("int32")
    lasting = number()  # whether any behaviour takes more than a tick
    payoff = array("float64")  # [state]
    continues = array("float32")  # 1 in a state with a choice, else 0
    limit = array("int32")  # the length at which an attempt stops there: max_steps, or 0 at an end
    fresh = array("uint16")  # the same state, with no previous stimulus to remember
    leads = array("int64", 2, scatters=True)  # [state, behaviour]: a lottery, see `chance.draw`
    leaves = array("int64")  # [state]: a lottery
    tickets = array("int64", 2, pitch=4)
    criteria = array("int64", 2)  # [criterion, column]
    z_limit = array("float64")
    verdict = array("int8", 2)  # [criterion, state]


class Description:
    """A group's."""

    group = number()
    start = number()  # its first row
    room = number()  # its number of rows
    rule = number()  # the address of its compiled rule
    constants = array("float64")
    gene_table = array("float64", 2)  # [gene, column]
    # What it perceives
    element = array("int32", 2)  # [state, j]
    intensity = array("float32", 2)
    stimulus_size = array("int32")
    stimulus_power = array("float32")  # the sum of x_i^2
    restricted = number()  # whether any behaviour is ever unavailable
    available = array("uint8", 3)  # [context, state, behaviour]
    by_menu = number()  # whether choices go through the menu. See `options`.
    menu_width = number()  # the most behaviours that are ever available at once
    menu_table = array("int32", 3)  # [context, state, j]: those available, and then the last one over again
    menu_ceiling = array("float32", 3)  # of the preference for each: BARRED for a repeat
    drives = array("int32", 2)  # [drive, condition]
    # Its learner
    alpha_v = trait()
    alpha_w = trait()
    beta = trait()
    beta_per_tick = trait()
    discount = trait()
    payoff_weight = trait()
    shrink = trait()
    shrink_rate = trait()
    shrink_max = trait()
    watch_v = trait()
    watch_w = trait()
    attraction = trait()
    # Its predispositions. The tables hold numbers or the marks of genes, for `traits.innate`.
    biased = number()
    surprisable = number()
    born_with_v = number()  # whether any sets v
    beta_table = array("float32", 3)  # [context, element, behaviour]
    bias_table = array("float32", 3)
    surprise_table = array("float32", 3)
    beta_genes = array("int32")  # those that are marked in each of the three
    bias_genes = array("int32")
    surprise_genes = array("int32")
    alpha_v_table = table("float32", 4)  # [context, kind of outcome, element, behaviour]
    alpha_w_table = table("float32", 3)  # [context, kind of outcome, element]
    outcome_kind = array("int32")  # [state]
    u_table = array("float32", 3)  # [context, state, j], for the elements that have a `u`
    u_intensity = array("float32", 2)
    v_table = table("float32", 2)  # [element, behaviour]
    w_table = table("float32", 1)
    # Its life
    start_energy = trait()
    metabolism = trait()
    max_age = trait()
    breed_at = trait()
    offspring_energy = trait()  # negative for half of `breed_at`
    # Its company
    copying = number()  # as `watching` names them
    radius = trait()
    margin = trait()
    watch_cost = trait()
    follow = trait()
    follow_until = trait()
    first_edge = array("int64")  # [node]: where its edges start
    edge_node = rows()
    edge_weight = array("float32")


class Variant:
    """What a rule is compiled for, so that a scenario pays only for what it uses."""

    unit = number()  # every stimulus is one element, of intensity 1
    width = number()  # every stimulus is padded to this many elements, or 0 if sizes vary
    dense = number()  # a stimulus's elements are consecutive
    spanned = number()  # formulas work on sixteen behaviours at once. See `native.spans`.
    one_span = number()  # the number of behaviours if one span holds them all, or else 0
    has_genes = number()
    shrinks = number()
    tuned_choice = number()  # predispositions touch beta, bias or surprise
    tuned_rates = number()  # predispositions touch alpha_v, alpha_w or u
    cheap_worth = number()  # working out a needless W takes less time than deciding not to


class World:
    torus = array("uint8")  # for x and for y
    world_width = number()
    world_height = number()
    # Maps are indexed by `grid.cell`. They have one more line and column, of walls, beyond a bounded edge.
    on_view = array("uint16")
    site_at = array("int32")
    columns = array("int32")  # [x + 1]: the column that stands for x, from -1 to the width
    lines = array("int32")  # the same for y
    # A site is a cell with a resource.
    site_cell = of_site("int32")
    site_resource = of_site("int32")
    stock = of_site("int32")
    claim = of_site("int64")  # the highest bid, which names the handler for as long as there is one
    due = of_site("int64")  # the tick at which it gains an item, or 0
    next_due = of_site("int32")  # the next site in its strand of the calendar
    calendar = array("int32", 3)  # [thread, tick modulo its length, strand]: the first site due
    capacity = array("int32")  # [resource]
    patience = array("float64")  # -1 / log(1 - regrowth)
    offer = array("int64")  # a lottery of entries
    # For watching further than one cell. See `demonstrators.tiles`.
    tile_columns = number()
    tile_lines = number()
    first_near = array("int64")  # [tile]
    near = array("int32")  # rows, with copies of what watchers ask of them
    near_x = array("int32")
    near_y = array("int32")
    near_standing = array("float32")
    world_key = array("uint64")


class Session:
    """The phase under way."""

    session = number()
    in_world = number()
    learning = number()
    excusing = number()  # whether the phase is kept out of fitness
    task_entry = number()  # a lottery
    watches = number()  # whom this group watches, as `watching` names them
    watched = number()  # whether any group watches
    networked = number()  # whether any does so along a network
    follows = number()  # whether any group follows its mothers
    mortal = number()
    breeds = number()
    lives = number()  # whether any group is mortal
    foster = number()  # the group that rears this one's young, or -1
    goal = number()  # attempts
    pause = number()  # the attempts after which a probe is due
    has_until = number()
    skills = number()  # how many are being tracked
    began = number()  # the tick before its first
    every = number()
    by_attempts = number()
    first_interval = number()  # that of the tallies' first row
    tallies = array("float64", 2)  # [interval, column]
    choices = array("int64", 3)  # [interval, state, behaviour]
    harvest = array("int64", 3)  # [interval, resource, column]
    logged = array("int64")  # [log]: its rows so far
    log_limits = array("int64")  # [log]: the most rows that leave room for another tick
    steps_log = table("float64", 2)  # a log that is not kept has no rows
    attempts_log = table("float64", 2)
    watching_log = table("float64", 2)
    intervals_log = array("float64", 2)
    weights_log = array("float32", 2)  # the further columns of those rows, in single precision
    phases_log = table("float64", 2)
    animals_log = table("float64", 2)
    logs_values = number()


class Thread:
    address = number()
    siblings = array("int64")  # [group]: the address of this thread's frame
    thread = number()
    threads = number()
    arrivals = array("int64")
    give_way = number()  # the address of `native.yielder`
    run_block = number()  # and that of `ticks.run_block`
    seed = array("uint64")
    census = array("int64", 2)  # [group, column]
    counters = array("int64")
    vacant = array("int32")  # from each group's first row on, its rows that the dead have left
    node_row = array("int32")
    node_standing = array("float32")  # -inf unless it steps in this tick
    now = array("int64")
    sight = array("int64", 2, PITCH)  # [line, lane]: what is on view in three cells, 16 bits for each
    cells_seen = array("float32", 2)  # [option, lane]: the same, cell by cell
    lined_up = array("float64", 2, PITCH)  # [line, lane]: see `traits.line_up`
    z = array("float32", 2)  # [option, lane]: preferences, then weights. A known pitch invites slow scatters.
    z_by_lane = array("float32", 2, roomy=True)  # [lane, option]: the same, as spans write and read it
    tie_edge = rows()  # those of a block's edges in the network that lead to a demonstrator
    tie_lane = rows()  # the watcher of each such edge


class Scratch:
    """A thread's, with an item for each lane."""

    dice = array("uint64")
    busy = rows()
    free = rows()
    listed = rows()  # those that a stage has picked out
    demonstrator = rows()
    noted = array("int32")  # something about each of `listed`
    copied = array("uint8")
    total = array("float32")
    lure_item = array("float32")  # a kind of item in sight
    lure_value = array("float32")  # beta * W for it
    worth_by_lane = array("float32")  # W'
    pull = array("float32")
    luck = array("float32")
    picked = array("float32")
    spare = array("float32")  # for a rule to use as it likes, within one call


class Frame(Animals, Tasks, Description, Variant, World, Session, Thread, Scratch):
    pass


FIELDS: dict[str, Field] = {
    name: field for part in Frame.__bases__ for name, field in vars(part).items() if isinstance(field, Field)
}
LAYOUT = FrameType("Frame", FIELDS, {"has_genes": True})
open_frame = LAYOUT.opener()
