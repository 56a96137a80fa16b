"""If-then rules from a reduct."""

from minreduct.rules.demands import Demands
from minreduct.rules.rule import Condition, Rule
from minreduct.rules.rulebook import Rules, RulesInterrupted

__all__ = ["Condition", "Demands", "Rule", "Rules", "RulesInterrupted"]
