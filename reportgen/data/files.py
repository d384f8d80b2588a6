"""Opening a data file: what kind it is, its bytes and its text, within the limits."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

from reportgen.config.source import Source
from reportgen.config.text import decoded
from reportgen.errors import DataError, suggestion

Kind = Literal["workbook", "parquet", "statistical", "json", "text"]
STATISTICAL = (".dta", ".sav", ".zsav", ".por", ".sas7bdat", ".xpt", ".rds", ".rda", ".rdata")
JSON = (".json", ".jsonl", ".ndjson")
ENCODING_SAMPLE = 1 << 20
MOST_UNPACKED = 200  # times the size of a gzip file
ALWAYS_UNPACKED = 1 << 28
_DEFLATES_MOST = 1032
SQLITE_SIGNATURE = b"SQLite format 3\0"
# A file's first bytes are a better guide than its name: many a ".xls" is text.
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    SQLITE_SIGNATURE: "a SQLite database, which is read with data.sql and data.url",
    rb".{8}DUCK": "a DuckDB database",
    rb".{4}Standard (Jet|ACE) DB": "an Access database",
    rb"ARROW1|FEA1": "an Arrow or Feather file",
    rb"\x89HDF": "an HDF5 file",
    rb"CDF[\x01\x02\x05]": "a NetCDF file",
    rb"MATLAB \d": "a MATLAB file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"Obj\x01": "an Avro file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP": "an image",
    rb"\x1f\x8b": "a gzip file, whose name must end in .gz",
    rb"BZh\d1AY": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!\x1a": "a RAR archive",
    rb".{257}ustar": "a tar archive",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": "a Stata file, whose name must end in .dta",
    rb"\$FL[23]@": "an SPSS file, whose name must end in .sav",
    rb"\0{12}\xc2\xea\x81\x60": "a SAS file, whose name must end in .sas7bdat",
    rb"RD[AX][23]\n|X\n\0\0\0": "an R file, whose name must end in .rds or .RData",
    rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f]...\0": "a dBase table",
    rb"\{\\rtf": "an RTF document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table|\?xml)": "a web page or XML",
}
_ZIPPED = {"word/": "a Word document", "ppt/": "a PowerPoint file", "Index/": "an Apple Numbers file"}


@contextmanager
def reading(path: Path) -> Iterator[Kind]:
    """The kind of a file, which must stay as it is until the block ends."""
    if not path.is_file():
        beside = [other.name for other in path.parent.glob("*")]
        raise DataError(
            f"{path}: there is no such file.{suggestion(path.name, beside)} Paths start from the config's folder."
        )
    before = _version(path)
    try:
        yield _kind(path)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise DataError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    finally:
        if _version(path) != before:
            raise DataError(f"{path}: it changed while it was read. Build again once it is written.") from None


def _version(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _kind(path: Path) -> Kind:
    if path.suffix.lower() in STATISTICAL:
        return "statistical"
    _check_unpacked_size(path)
    with opened(path, "rb") as file:
        start = file.read(512)
    if start.startswith(b"PAR1"):
        return "parquet"
    formats = _OTHER_FORMATS.items() if re.search(rb"[\0-\x08\x1a]|\A\W*[<%{]", start) else ()
    other = next((name for pattern, name in formats if re.match(pattern, start, re.S)), None)
    if start.startswith(b"PK\x03\x04") and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = archive.namelist()
        if not any(part.startswith(("xl/", "content.xml")) for part in parts):
            other = next(
                (name for top, name in _ZIPPED.items() if any(p.startswith(top) for p in parts)), "a zip archive"
            )
    if other:
        mend = "" if ", wh" in other else " Unpack it first." if "archive" in other else " Save its table as CSV."
        raise DataError(f"{path.name}: this is {other}.{mend}")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    return "json" if path.name.lower().removesuffix(".gz").endswith(JSON) else "text"


def opened(path: Path, mode: str, **options: Any) -> IO[Any]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, mode, **options)  # type: ignore[no-any-return]


def _check_unpacked_size(path: Path) -> None:
    """Before any row is kept, so that refusing takes no memory."""
    size = path.stat().st_size
    room = max(size * MOST_UNPACKED, ALWAYS_UNPACKED)
    if path.suffix.lower() != ".gz" or size * _DEFLATES_MOST <= room:
        return
    with gzip.open(path) as file:
        while block := file.read(1 << 20):
            room -= len(block)
            if room < 0:
                raise DataError(
                    f"{path.name}: it unpacks to more than {MOST_UNPACKED} times its size. Unpack it first."
                )


def encoding_of(path: Path, options: Source) -> str:
    if options.encoding:
        return options.encoding
    with opened(path, "rb") as file:
        sample = file.read(ENCODING_SAMPLE)
    if len(sample) == ENCODING_SAMPLE:  # end the sample on a whole character
        end = max(sample.rfind(b"\n"), sample.rfind(b"\r"), 0)
        sample = sample[: end + end % 2]
    detected = decoded(sample)
    if detected is None or len(re.findall(r"[\x01-\x08\x0e-\x19]", str(detected)[:4000])) > 40:
        raise DataError(
            f"{path.name}: this is a binary file, or text in an unusual encoding. Save it as CSV, or set data.encoding."
        )
    return detected.encoding
