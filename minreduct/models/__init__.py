"""The models: each says when an attribute tells one row from another."""

from minreduct.models.classical import Classical
from minreduct.models.dominance import Dominance
from minreduct.models.fuzzy import Fuzzy
from minreduct.models.incomplete import Incomplete
from minreduct.models.interval import Interval
from minreduct.models.model import Model
from minreduct.models.neighborhood import METRICS, Neighborhood
from minreduct.models.registry import MODELS, named_model, with_settings
from minreduct.models.set_valued import SetValued

__all__ = [
    "METRICS",
    "MODELS",
    "Classical",
    "Dominance",
    "Fuzzy",
    "Incomplete",
    "Interval",
    "Model",
    "Neighborhood",
    "SetValued",
    "named_model",
    "with_settings",
]
