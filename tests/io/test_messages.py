"""Input that can't be read as it stands is told why."""

import pytest

from minreduct.errors import MinreductError


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (">a x\r\nACGT ACGT\r\n>b\r\nACT\r\n", "FASTA"),
        (">a\n0101\n>b\n0110\n", "FASTA"),
        ("CLUSTAL W (1.83) multiple sequence alignment\n\ns1 ACGT\n", "Clustal"),
        ("# STOCKHOLM 1.0\ns1 ACGT\n", "Stockholm"),
        (" 2 10\ns1 ACGTACGTAC\ns2 ACGTACGTAA\n", "PHYLIP"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 1\n1 1 1.5\n", "Matrix Market"),
        ("1 1:0.5 3:1\n-1 2:0.5 3:1\n", "LIBSVM"),
        pytest.param(f"a,c\n{'x' * 200_000},p\n", "Line 2 has a cell of over", id="long"),
    ],
)
def test_the_cause_is_named(read, content, cause):
    with pytest.raises(MinreductError, match=cause):
        read(content)


@pytest.mark.parametrize("content", ["1 10:30 11:45\n2 9:15 10:00\n", ">5 a\n>6 b\n>5 a\n"])
def test_a_table_that_resembles_another_format_is_read(read, content):
    assert len(read(content, header=False)) == content.count("\n")


@pytest.mark.parametrize("option", [{"intervals": ["a", "b"]}, {"separator": 5}, {"encoding": 5}])
def test_an_option_of_the_wrong_type_is_named(read, option):
    with pytest.raises(MinreductError, match=next(iter(option))):
        read("a,b,c\n1,2,p\n", **option)


@pytest.mark.parametrize(
    ("column", "note"),
    [
        (["2020-01-01", "2020-01-02", "soon"], "not dates, because of soon"),
        (["5 cm", "7 cm", "0"], "not numbers, because of 0"),
    ],
)
def test_a_stray_cell_that_makes_labels_of_a_column_is_noted(read, column, note):
    assert note in read("\n".join(["a,c", *(f"{cell},p" for cell in column)])).notes[0]
