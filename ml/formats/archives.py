"""Unpacks the wanted files of a .zip or .7z into a temporary folder."""

import lzma
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import py7zr

from ml.errors import BadFile

MAX_EXPANSION = 200  # forum text packs about tenfold
ALWAYS_ALLOWED_BYTES = 50_000_000
DAMAGED = (zipfile.BadZipFile, py7zr.exceptions.ArchiveError, py7zr.PasswordRequired, lzma.LZMAError, RuntimeError)


@contextmanager
def unpacked(path: Path, wanted: Callable[[Path], bool]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            if path.suffix.lower() == ".zip":
                with zipfile.ZipFile(path) as zipped:
                    members = [member for member in zipped.infolist() if wanted(Path(member.filename))]
                    _check_size(path, sum(member.file_size for member in members), folder)
                    zipped.extractall(folder, members)
            else:
                with py7zr.SevenZipFile(path) as packed:
                    files = [file for file in packed.list() if file.is_file and wanted(Path(file.filename))]
                    _check_size(path, sum(file.uncompressed for file in files), folder)
                    packed.extract(folder, [file.filename for file in files])
        except DAMAGED as error:
            raise BadFile(f"{path.name} cannot be unpacked: {error}") from error
        yield Path(folder)


def _check_size(path: Path, size: int, folder: str) -> None:
    if size > max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise BadFile(f"{path.name} would unpack to over {MAX_EXPANSION} times its size, which no forum does.")
    if size > shutil.disk_usage(folder).free:
        raise BadFile(f"{path.name} needs {size:,} bytes to unpack. Point TMPDIR at a disk with room.")
