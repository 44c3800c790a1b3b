"""Compiles the passes for one rule and variant."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from types import FunctionType
from typing import Any

from ..frame import FIELDS
from ..native import WIDTH, Field, FrameType, compile_callback, inline, outlined, padded
from . import chaining, others, passes
from .rule import Rule

MANY_OPTIONS = 5
FIXED_FOR_SPANS = (
    "biased", "surprisable",
    "alpha_v", "alpha_w", "beta", "beta_per_tick", "discount", "payoff_weight", "watch_v", "watch_w",
)  # fmt: skip
MEASURED_FOR_SPANS = ("beta_genes", "bias_genes", "surprise_genes", "u_intensity")
PADDED = ("beta_table", "bias_table", "surprise_table", "available")


def tailor(rule: Rule, variant: Mapping[str, int], described: Mapping[str, Any]) -> dict[str, int]:
    """Adds the shortcuts that suit the rule. Each choice is one more thing to compile, so they are few.

    For an array, what is compiled in is the length of its last axis.
    """
    fixed, options, behaviours = dict(variant), described["menu_width"], described["available"].shape[-1]
    fixed["by_menu"] = fixed["restricted"] = described["restricted"]
    needs_policy = rule.worth is others.expected_value or rule.learn is others.criticise
    spannable = rule.prefer is chaining.prefer and not fixed["dense"]  # only the built-in formulas suit spans
    fixed["spanned"] = spannable and options >= MANY_OPTIONS
    fixed["one_span"] = behaviours if fixed["spanned"] and behaviours <= WIDTH else 0
    if fixed["spanned"]:
        fixed |= {name: described[name] for name in FIXED_FOR_SPANS}
        fixed |= {name: described[name].shape[-1] for name in MEASURED_FOR_SPANS}
        fixed["by_menu"] = 2 * behaviours > WIDTH * options  # a span takes as long as two lone options
    elif behaviours < MANY_OPTIONS and fixed["unit"]:
        fixed["behaviours"] = behaviours  # so that the loop over them unrolls
    short_maximum = rule.worth is others.best_value and options < MANY_OPTIONS
    fixed["cheap_worth"] = bool(fixed["width"]) and (rule.worth is chaining.worth or short_maximum)
    unrolled = short_maximum or (needs_policy and options < MANY_OPTIONS)
    return fixed | {"menu_width": options} if unrolled else fixed


def _fields(rule: Rule, fixed: Mapping[str, int]) -> dict[str, Field]:
    """With all that is known of their shapes."""
    fields = FIELDS | rule.fields
    fields["v"] = replace(fields["v"], contiguous=1 if fixed["dense"] else 2)
    pitches = dict.fromkeys(("element", "intensity"), fixed["width"])
    pitches["v"] = 0 if fixed["dense"] else fixed["one_span"] or fixed.get("behaviours", 0)
    if behaviours := fixed["one_span"]:
        pitches |= dict.fromkeys(PADDED, padded(behaviours)) | {"z_by_lane": WIDTH}
    fields |= {name: replace(fields[name], pitch=pitch or None) for name, pitch in pitches.items()}
    return fields | {name: replace(fields[name], length=fixed[name]) for name in fixed if fields[name].ndim}


@cache
def _compile(rule: Rule, variant: tuple[tuple[str, int], ...]) -> tuple[FrameType, Any]:
    fields, identity = _fields(rule, dict(variant)), repr((rule.digest, variant, rule.fields))
    numbers = {name: value for name, value in variant if not fields[name].ndim}
    layout = FrameType(f"Frame_{hashlib.sha256(identity.encode()).hexdigest()[:16]}", fields, numbers)
    # Copy the passes into a namespace in which the rule's own functions stand in for chaining's.
    names = vars(passes) | rule.functions | {"open_frame": layout.opener()}
    for mark, functions in ((inline, passes.PARTS), (outlined, passes.LOOPS)):
        names |= {function.__name__: mark(FunctionType(function.__code__, names)) for function in functions}
    return layout, compile_callback(passes.dispatch, identity, names)


def compile_rule(rule: Rule, variant: Mapping[str, int]) -> tuple[FrameType, int]:
    """The layout of a frame with the rule's own fields, and the address that `ask` calls."""
    layout, compiled = _compile(rule, tuple(variant.items()))
    return layout, compiled.address
