"""Compiles the passes for one rule and variant."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from types import FunctionType
from typing import Any

from ..frame import FIELDS
from ..native import WIDTH, FrameType, compile_callback, has_wide_vectors, inline
from . import chaining, others, passes
from .rule import Rule

MANY_OPTIONS = 5
FIXED_FOR_SPANS = (
    "restricted", "biased", "surprisable", "choice_gene_count",
    "alpha_v", "alpha_w", "beta", "beta_per_tick", "discount", "payoff_weight", "watch_v", "watch_w",
)  # fmt: skip


@cache
def _compile(rule: Rule, variant: tuple[tuple[str, int], ...]) -> tuple[FrameType, Any]:
    fixed = dict(variant)
    fields = FIELDS | rule.fields
    fields["v"] = replace(fields["v"], contiguous=1 if fixed["dense"] else 2)
    fields |= {name: replace(fields[name], pitch=fixed["width"] or None) for name in ("element", "intensity")}
    identity = repr((rule.digest, variant, rule.fields))
    layout = FrameType(f"Frame_{hashlib.sha256(identity.encode()).hexdigest()[:16]}", fields, fixed)
    # Copy the passes into a namespace in which the rule's own functions stand in for chaining's.
    names = vars(passes) | rule.functions | {"open_frame": layout.opener()}
    for function in passes.PARTS:
        names[function.__name__] = inline(FunctionType(function.__code__, names))
    return layout, compile_callback(passes.dispatch, identity, names)


def _tailored(rule: Rule, variant: Mapping[str, int]) -> dict[str, int]:
    """Chooses the shortcuts that suit the rule. Each choice is one more thing to compile, so they are few."""
    fixed = dict(variant)
    options, behaviours = fixed.pop("menu_width"), fixed.pop("behaviours")
    flags = {name: fixed.pop(name) for name in FIXED_FOR_SPANS}
    needs_policy = rule.worth is others.expected_value or rule.learn is others.criticise
    # Spans suit only the built-in formulas. With narrow vectors they pay only if those are laborious.
    laborious = needs_policy or fixed["tuned_choice"] or not fixed["unit"]
    spannable = rule.prefer is chaining.prefer and not fixed["dense"]
    fixed["spanned"] = bool(spannable and (laborious or has_wide_vectors()) and options >= MANY_OPTIONS)
    fixed["one_span"] = behaviours if fixed["spanned"] and behaviours <= WIDTH else 0
    fixed |= flags if fixed["spanned"] else {}
    short_maximum = rule.worth is others.best_value and options < MANY_OPTIONS
    fixed["cheap_worth"] = bool(fixed["width"]) and (rule.worth is chaining.worth or short_maximum)
    unrolled = short_maximum or (needs_policy and options < MANY_OPTIONS)
    return fixed | {"menu_width": options} if unrolled else fixed


def compile_rule(rule: Rule, variant: Mapping[str, int]) -> tuple[FrameType, int]:
    """The layout of a frame with the rule's own fields, and the address that `ask` calls."""
    layout, compiled = _compile(rule, tuple(_tailored(rule, variant).items()))
    return layout, compiled.address
