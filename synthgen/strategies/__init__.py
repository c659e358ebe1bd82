"""Strategies: a module for each."""

from synthgen.registry import Registry
from synthgen.strategies.base import Strategy

STRATEGIES = Registry(
    "strategy",
    Strategy,
    ["synthgen.strategies", "synthgen.strategies.strokes", "synthgen.strategies.images"],
    "synthgen.strategies",
)
