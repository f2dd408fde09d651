"""Reads a source, which is a file or a folder. What cannot be read is named, and the rest is loaded."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import SUBJECT_FILES, UnknownTableError, subjects_in
from loregraph.ingest.cleaning import printable
from loregraph.ingest.containers import folder_container
from loregraph.ingest.files import cause_of, is_clutter
from loregraph.ingest.formats import reader_for, reader_with_subjects, why_unsupported
from loregraph.ingest.minting import Minter
from loregraph.ingest.packages import package_reader
from loregraph.ingest.reading import Member, Problem, Reading, Warn, some_of
from loregraph.progress import Progress, silent
from loregraph.store.terms import Triple

MAX_FOLDER_DEPTH = 64
_LIBRARY_MARK = "library.sqlite"

_Job = tuple[str, Callable[[Minter, Warn], list[Triple]]]
"""A member's path, and what reads it."""


def read_source(path: Path, name: str, progress: Progress = silent, skip: Container[str] = ()) -> Reading:
    """`name` is the source's name, which its IRIs are made from. Bad input is reported, never raised."""
    reading = Reading()
    try:
        jobs = _Folder(path, reading).jobs() if path.is_dir() else [_file_job(path)]
    except (UnreadableError, OSError) as error:
        return Reading(refused=[Problem(printable(path.name) or ".", cause_of(error))])
    minter, jobs = Minter(name), [job for job in jobs if job[0] not in skip]
    progress("reading", 0, len(jobs))
    for done, (member, read) in enumerate(jobs, 1):
        warnings: list[str] = []
        try:
            triples = read(minter, warnings.append)
        except (UnreadableError, OSError, RecursionError) as error:
            # A course's folder may well hold a table of data, which is no fault.
            is_foreign = isinstance(error, UnknownTableError) and path.is_dir()
            (reading.warnings if is_foreign else reading.refused).append(Problem(member, printable(cause_of(error))))
        else:
            reading.members.append(Member(member, list(dict.fromkeys(triples))))
            reading.warnings += [Problem(member, printable(cause)) for cause in dict.fromkeys(warnings)]
        progress("reading", done, len(jobs))
    return reading


def _file_job(file: Path) -> _Job:
    if not file.exists():
        raise UnreadableError("There is no such file or folder.")
    member = printable(file.name)
    reader = reader_for(member)
    if reader is None:
        raise UnreadableError(why_unsupported(member))
    return member, partial(reader, file, member)


def _folder_corpus(files: set[Path]) -> tuple[dict[Path, list[str]], set[Path]]:
    """The subjects of the texts that have a file of them alongside, as Annif has it, and those files."""
    subjects_of: dict[Path, list[str]] = {}
    subject_files = set()
    for text in (file for file in files if file.suffix.lower() == ".txt"):
        for file in map(text.with_suffix, SUBJECT_FILES):
            if file in files and (subjects := subjects_in(file)) is not None:
                subjects_of.setdefault(text, subjects)
                subject_files.add(file)
    return subjects_of, subject_files


class _Folder:
    """Finds the members of a source that is a folder."""

    def __init__(self, root: Path, reading: Reading) -> None:
        self.root, self.reading = root, reading
        self.unsupported: list[str] = []

    def jobs(self) -> list[_Job]:
        if (self.root / _LIBRARY_MARK).exists():
            raise UnreadableError("It is a Loregraph library, not a source.")
        jobs = list(self._jobs_in(self.root))
        if self.unsupported:
            self._warn(self.root, f"Files of unsupported types were left out: {some_of(self.unsupported)}.")
        elif not jobs and not self.reading.refused:
            self._warn(self.root, "The folder holds nothing to load.")
        return jobs

    def _jobs_in(self, folder: Path) -> Iterator[_Job]:
        entries = self._entries(folder)
        if read_package := package_reader([path.name for path, is_folder in entries if not is_folder]):
            files = folder_container(folder, list(self._files_among(entries)))
            member = self._member(folder)
            yield member, partial(read_package, files, member, printable(folder.resolve().name))
            return
        subjects_of, subject_files = _folder_corpus({path for path, is_folder in entries if not is_folder})
        for path, is_folder in entries:
            member = self._member(path)
            if is_folder:
                yield from self._jobs_in(path)
            elif path in subject_files:
                continue
            elif path in subjects_of:
                yield member, partial(reader_with_subjects(subjects_of[path]), path, member)
            elif reader := reader_for(member):
                yield member, partial(reader, path, member)
            else:
                self.unsupported.append(member)

    def _files_among(self, entries: list[tuple[Path, bool]]) -> Iterator[Path]:
        for path, is_folder in entries:
            yield from self._files_among(self._entries(path)) if is_folder else [path]

    def _entries(self, folder: Path) -> list[tuple[Path, bool]]:
        """Each thing to look at, and whether it is a folder."""
        try:
            if folder != self.root and folder.is_symlink():
                self._warn(folder, "It is a link to a folder, and was not followed.")
                return []
            if len(folder.relative_to(self.root).parts) > MAX_FOLDER_DEPTH:
                raise UnreadableError(f"It lies more than {MAX_FOLDER_DEPTH} folders deep.")
            if (folder / _LIBRARY_MARK).exists():
                return []
            paths = sorted(folder.iterdir(), key=lambda path: (printable(path.name), path.name))
            return [(path, path.is_dir()) for path in paths if not is_clutter(path.name)]
        except (UnreadableError, OSError) as error:
            self.reading.refused.append(Problem(self._member(folder), cause_of(error)))
            return []

    def _member(self, path: Path) -> str:
        return printable(path.relative_to(self.root).as_posix())

    def _warn(self, path: Path, cause: str) -> None:
        self.reading.warnings.append(Problem(self._member(path), cause))
