import io
import os

import pytest
from hypothesis import HealthCheck, settings

from minreduct.io.files import read_table

settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("EXAMPLES", 15)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def read():
    """Read a table from text or bytes."""

    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(io.BytesIO(data), **options)

    return read


@pytest.fixture
def cells():
    """Every cell of a table's attributes and decision, by column name."""

    def cells(table):
        columns = [*table.columns, *([table.target] if table.target else [])]
        return {column.name: column.values().tolist() for column in columns}

    return cells
