"""What a learning rule of your own is written with. docs/rules.md shows how."""

from .engine.native import inline
from .engine.options import available
from .engine.rules import chaining, register
from .engine.rules.chaining import Step, own_probability
from .engine.rules.rule import Rule, chance
from .engine.rules.rule import RuleFrame as Frame
from .engine.traits import alpha_v, alpha_w, beta, element, size, trait

__all__ = [
    "Frame", "Rule", "Step", "alpha_v", "alpha_w", "available", "beta", "chaining", "chance",
    "element", "inline", "own_probability", "register", "size", "trait",
]  # fmt: skip
