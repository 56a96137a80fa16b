from . import plot as plot
from .collection import Collection as Collection
from .discernibility.approximations import Approximations as Approximations
from .errors import LimitError as LimitError
from .errors import MinreductError as MinreductError
from .io.files import read_table as read_table
from .models import Classical as Classical
from .models import Dominance as Dominance
from .models import Incomplete as Incomplete
from .models import Interval as Interval
from .models import Neighborhood as Neighborhood
from .problem import Problem as Problem
from .report import Report as Report
from .results.reduct import Interrupted as Interrupted
from .results.reduct import Reduct as Reduct
from .results.reducts import Reducts as Reducts
from .results.verdict import Verdict as Verdict
from .rules import Rules as Rules
from .selector import ReductSelector as ReductSelector
from .study.export import export as export
from .study.many_tables import compare as compare
from .study.many_tables import summarize as summarize
from .study.sweep import sweep as sweep
from .study.validation import Validation as Validation
from .study.validation import validate as validate
from .table import Table as Table

__version__: str
