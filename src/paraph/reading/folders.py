"""Folders of signature files."""

import re
from pathlib import Path

from paraph.errors import BadInput

GENUINE = ("genuine",)
FORGED = ("forged", "forgery", "forgeries")

_CLUTTER = re.compile(
    r"\.|~\$|(__macosx|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.md|\.txt)?)$", re.IGNORECASE
)


def entries(folder: Path) -> list[Path]:
    """What a folder holds, with 2 before 10, less what operating systems leave there."""
    found = (entry for entry in folder.iterdir() if not _CLUTTER.match(entry.name))
    return sorted(found, key=lambda entry: (_padded(entry.name), entry.name))


def files_in(folders: list[Path]) -> list[Path]:
    """The files that stand directly in these folders."""
    return [entry for folder in folders for entry in entries(folder) if not entry.is_dir()]


def person_files(folder: Path) -> tuple[list[Path], list[Path]] | None:
    """One person's genuine and forged files, or None if this is not one person's folder.

    Such a folder holds `genuine/`, or the genuine files themselves, and optionally `forged/`.
    """
    inner = [entry for entry in entries(folder) if entry.is_dir()]
    genuine = [each for each in inner if each.name.lower() in GENUINE]
    forged = [each for each in inner if each.name.lower() in FORGED]
    if not genuine and inner != forged:
        return None
    own = files_in(genuine or [folder])
    return (own, files_in(forged)) if own else None


def folder_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """As `person_files`, for a folder that must be one person's."""
    try:
        files = person_files(folder)
    except OSError as error:
        raise BadInput(f"Cannot read {folder}: {error.strerror}.") from error
    if files is None:
        raise BadInput(
            f"{folder} must hold one person's files, or genuine/, and no other folder but forged/."
        )
    return files


def _padded(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
