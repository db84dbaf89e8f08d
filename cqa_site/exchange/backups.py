"""The embedded default as one .zip: its database, uploads, models and secret key."""

import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings

from ml.errors import BadFile, Refusal
from ml.files import replacing

DATABASE, KEY, FOLDERS = "site.sqlite3", "secret-key", ("uploads", "models")


def back_up(out: Path) -> None:
    """The database comes first. Files are stored before their rows, so each row then finds its file."""
    folder = _embedded_folder()
    if not (folder / DATABASE).exists():
        raise Refusal(f"There is no site in {folder}.")
    with replacing(out) as draft:
        snapshot = draft.with_name(f"{draft.name}.database")
        with closing(sqlite3.connect(folder / DATABASE, timeout=30)) as database:
            database.execute("VACUUM INTO ?", [str(snapshot)])
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(snapshot, DATABASE)
            for file in (folder / KEY, *(file for name in FOLDERS for file in (folder / name).rglob("*"))):
                with suppress(FileNotFoundError):  # deleted meanwhile
                    archive.write(file, file.relative_to(folder))


def restore(path: Path) -> None:
    folder = _embedded_folder()
    if any((folder / name).exists() for name in (DATABASE, *FOLDERS)):
        raise Refusal(f"There is a site in {folder} already. Set CQA_DATA_DIR to a new folder.")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                archive.getinfo(DATABASE)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, KeyError) as error:
            raise BadFile(f"{path.name} is not a whole backup: {error}") from error
        for name in (KEY, *FOLDERS, DATABASE):
            with suppress(FileNotFoundError):
                (Path(scratch) / name).replace(folder / name)
    with suppress(FileNotFoundError):
        (folder / KEY).chmod(0o600)


def _embedded_folder() -> Path:
    folder: Path = settings.DATA_DIR
    if settings.DATABASES["default"]["NAME"] != folder / DATABASE or "S3" in settings.STORAGES["default"]["BACKEND"]:
        raise Refusal(
            "This covers SQLite and files in the data folder. For Postgres use pg_dump, and copy the storage."
        )
    return folder
