"""Items on the grid: what is on view, leftovers, and regrowth."""

from typing import Any

import numpy as np

from .chance import LEAVING, bits, draw, high, mix, uniform
from .frame import GROWTH, HANDLED, INTERVAL, NOTHING, SAME, Frame
from .native import inline, outlined, prefetch
from .recording import CHANGE, GROWN, LOST, USED

UNLIMITED = 2**30  # a feeder's capacity and stock
CALENDAR, STRANDS = 1024, 8
AFTER_USE, AFTER_GROWTH, AFTER_RESTOCKING, OCCASIONS = range(4)  # on which a site draws


@inline
def _site_bits(s: Frame, site: int, occasion: int, purpose: int) -> Any:
    return mix(mix(s.world_key[0], site), (s.now[GROWTH] * OCCASIONS + occasion) * 2 + purpose)


@inline
def _change_stock(s: Frame, site: int, change: int, cause: int) -> None:
    s.harvest[s.now[INTERVAL], s.site_resource[site], cause] += abs(change)
    if s.stock[site] != UNLIMITED:
        s.stock[site] += change
        s.harvest[s.now[INTERVAL], s.site_resource[site], CHANGE] += change


@inline
def _show_next(s: Frame, site: int, occasion: int) -> None:
    item = draw(s, s.offer[s.site_resource[site]], high(_site_bits(s, site, occasion, 0)))
    s.on_view[s.site_cell[site]] = item if s.stock[site] else NOTHING


@inline
def _enter_calendar(s: Frame, site: int) -> None:
    strand = s.thread, s.due[site] & (CALENDAR - 1), site & (STRANDS - 1)
    s.next_due[site], s.calendar[strand] = s.calendar[strand], site


@inline
def _plan_growth(s: Frame, site: int, earliest: int, occasion: int) -> None:
    """Draws the geometric wait for the next item, so that full and waiting cells cost no time."""
    resource = s.site_resource[site]
    if s.stock[site] < s.capacity[resource] and s.patience[resource] >= 0:
        wait = -np.log(uniform(_site_bits(s, site, occasion, 1))) * s.patience[resource]
        s.due[site] = earliest + np.int64(min(wait, 1e18))
        _enter_calendar(s, site)


@outlined
def use_up(s: Frame, site: int) -> None:
    s.claim[site] = 0
    _change_stock(s, site, -1, USED)
    _show_next(s, site, AFTER_USE)
    if not s.due[site]:
        _plan_growth(s, site, s.now[GROWTH], AFTER_USE)


@inline
def release(s: Frame, a: int, last_state: int) -> None:
    """At the end of an attempt the item is left in some state, or else used up."""
    site, lottery = s.site[a], s.leaves[s.outcome[a]]
    leftover = draw(s, lottery, high(bits(s, a, LEAVING))) if lottery else NOTHING
    if leftover == NOTHING or s.stock[site] > s.capacity[s.site_resource[site]]:
        use_up(s, site)
    else:
        s.claim[site] = 0
        s.on_view[s.site_cell[site]] = s.fresh[last_state] if leftover == SAME else leftover


@inline
def _grow(s: Frame, site: int) -> None:
    if s.due[site] > s.now[GROWTH]:
        _enter_calendar(s, site)
        return
    s.due[site] = 0
    if s.stock[site] < s.capacity[s.site_resource[site]]:
        _change_stock(s, site, 1, GROWN)
        if s.stock[site] == 1:
            _show_next(s, site, AFTER_GROWTH)
        _plan_growth(s, site, s.now[GROWTH] + 1, AFTER_GROWTH)


@outlined
def regrow(s: Frame, calendar: int) -> None:
    """This tick's sites are linked in several strands, so that their trips from memory overlap."""
    slot, strands = s.now[GROWTH] & (CALENDAR - 1), 0
    for strand in range(STRANDS):
        s.listed[strands], s.calendar[calendar, slot, strand] = s.calendar[calendar, slot, strand], -1
        strands += s.listed[strands] >= 0
    while strands:
        left = 0
        for strand in range(strands):
            site = s.listed[strand]
            s.listed[left] = following = s.next_due[site]
            left += following >= 0
            prefetch(s.due, following)
            _grow(s, site)
        strands = left


@inline
def restock(s: Frame, site: int) -> None:
    """Fits a site to its resource's present capacity and regrowth, before the tick under way."""
    resource, shown = s.site_resource[site], s.on_view[s.site_cell[site]]
    room = max(s.capacity[resource], np.int64(shown == HANDLED))
    if (room == UNLIMITED) != (s.stock[site] == UNLIMITED):
        s.harvest[s.now[INTERVAL], resource, CHANGE] += room - s.stock[site]
        s.stock[site] = room
    elif s.stock[site] > room:
        _change_stock(s, site, room - s.stock[site], LOST)
    if shown == NOTHING or not s.stock[site]:
        _show_next(s, site, AFTER_RESTOCKING)
    if s.due[site] >= s.now[GROWTH]:
        _enter_calendar(s, site)
    else:
        s.due[site] = 0
        _plan_growth(s, site, s.now[GROWTH], AFTER_RESTOCKING)
