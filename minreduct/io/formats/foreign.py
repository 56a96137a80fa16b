"""Formats that are not read here, each with the step that loads it."""

import re

from minreduct.errors import MinreductError


def _load(call: str) -> str:
    return f"Load it with {call}, and give that frame to Table or save it as CSV"


_EXPORT = "Export its table as CSV"
_UNPACK = "Unpack it first; only gzip, bzip2 and xz are read as they are"
_SEQUENCES = (
    "Align the sequences and give each position a column, as in "
    "pandas.DataFrame({r.id: list(r.seq) for r in Bio.SeqIO.parse(path, %r)}).T"
)
_FOREIGN = (
    (rb"SQLite format 3\0", "an SQLite database",
     _load('pandas.read_sql("SELECT * FROM name", sqlite3.connect(path))')),
    (rb".{8}DUCK.\0", "a DuckDB database", _load('duckdb.connect(path).table("name").df()')),
    (rb".{4}Standard (?:Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"\$FL[23]@", "an SPSS file", _load("pandas.read_spss(path)")),
    (rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0", "a Stata file", _load("pandas.read_stata(path)")),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file",
     _load("pandas.read_sas(path)")),
    (rb"RD[AXB][23]\n|X\n\0\0\0[\x02\x03]", "an R data file",
     "In R, load it and call write.csv(table, path, row.names = FALSE)"),
    (rb"MATLAB 7\.3 MAT", "a MATLAB 7.3 file", "In MATLAB, save it again with the option -v7"),
    (rb"\x89HDF\r\n", "an HDF5 file", _load("pandas.read_hdf(path) or h5py")),
    (rb"ARROW1\0|FEA1\0", "a Feather file", _load("pandas.read_feather(path)")),
    (rb"ORC[\0-\x08\n\x0b\x0e-\x1f]", "an ORC file", _load("pandas.read_orc(path)")),
    (rb"Obj\x01", "an Avro file", _load("polars.read_avro(path)")),
    (rb"\x93NUMPY|PK\x03\x04.{26}[\w.-]+\.npy", "a NumPy file",
     _load("pandas.DataFrame(numpy.load(path))")),
    (rb"\x80[\x02-\x05]", "a pickle", _load("pandas.read_pickle(path) if you trust it")),
    (rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[[^\n]*\],?\s*[\[\]]', "JSON",
     _load("pandas.read_json(path), with lines=True for one row on each line")),
    (rb"(?i)\s*<(?:!doctype html|(?:html|table)(?:\s[^>]*)?>\s*<)", "HTML",
     _load("pandas.read_html(path)[0]")),
    (rb"\s*<\?xml ", "XML", _load("pandas.read_xml(path)")),
    (rb"%PDF-", "a PDF", _EXPORT),
    (rb"##fileformat=VCF|BCF\x02", "a VCF file",
     "Write its genotypes with bcftools query -H -f '%CHROM:%POS[\\t%GT]\\n', and read them with "
     "transpose=True (--transpose)"),
    (rb"\s*(?:;[^\n]*\n)*>[^\n]*\n\s*(?:[A-Za-z*?.-]+\s*?(?:\n|\Z)|[\w*?.\s-]+?\n>[A-Za-z])",
     "a FASTA file", _SEQUENCES % "fasta"),
    (rb"@[^\n]*\n[A-Za-z]+\r?\n\+", "a FASTQ file", _SEQUENCES % "fastq"),
    (rb"(?i)#NEXUS\s", "a NEXUS file", _SEQUENCES % "nexus"),
    (rb"CLUSTAL [^\n]*alignment", "a Clustal file", _SEQUENCES % "clustal"),
    (rb"# STOCKHOLM 1", "a Stockholm file", _SEQUENCES % "stockholm"),
    (rb" *\d+ +\d+\s*\n\S+ +[ACGTUN?-]{10}", "a PHYLIP file", _SEQUENCES % "phylip-relaxed"),
    (rb"%%MatrixMarket ", "a Matrix Market file",
     _load("pandas.DataFrame(scipy.io.mmread(path).toarray())")),
    (rb"(?:[+-]?[\d.]+(?: [1-9]\d*+:(?!\d\d\s)[\d.eE+-]++)++ *\r?\n){2}", "a LIBSVM file",
     "Load X and y with sklearn.datasets.load_svmlight_file(path), and fit ReductSelector to them"),
    (rb"\x6c\x1b\x01", "a PLINK file", "Write it as text with plink --recode A"),
    (rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", "an archive", _UNPACK),
)  # fmt: skip


def refuse_foreign(data: bytes, name: str) -> None:
    start = data[:100_000].removeprefix(b"\xef\xbb\xbf")
    for pattern, what, step in _FOREIGN:
        if re.match(pattern, start, re.DOTALL):
            raise MinreductError(f"{name or 'The file'} is {what}, which is not read here. {step}.")
