"""If-then rules from a reduct."""

from minreduct.rules.rule import Condition, Rule
from minreduct.rules.rulebook import Rules

__all__ = ["Condition", "Rule", "Rules"]
