"""Reads a source, which is a file or a folder. What cannot be read is named, and the rest is loaded."""

from collections.abc import Container, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import SUBJECT_FILES, subjects_in
from loregraph.ingest.cleaning import printable
from loregraph.ingest.containers import folder_container, is_archive_name
from loregraph.ingest.discussions.across_files import hide_across_files
from loregraph.ingest.files import cause_of, is_clutter
from loregraph.ingest.formats import read_any_archive, reader_for, reader_with_subjects, why_unsupported
from loregraph.ingest.jobs import Job, Outcome, run_apart, run_job
from loregraph.ingest.minting import Minter
from loregraph.ingest.packages import is_archive, package_reader
from loregraph.ingest.read_cache import ReadCache
from loregraph.ingest.reading import Member, Problem, Reading, some_of
from loregraph.progress import Progress, silent

MAX_FOLDER_DEPTH = 64
_LIBRARY_MARK = "library.sqlite"


def read_source(
    path: Path, name: str, progress: Progress = silent, skip: Container[str] = (), loaders: Path | None = None
) -> Reading:
    """`name` is the source's name, which its IRIs are made from. Bad input is reported, never raised."""
    return Source(path, loaders).read(name, progress, skip)


class Source:
    """Its files are found once, and may be read under several names."""

    def __init__(self, path: Path, loaders: Path | None, cache: ReadCache | None = None) -> None:
        self._path, self._loaders, self._cache = path, loaders, cache
        self.found = Reading()
        """The problems in finding the files."""
        self.jobs: list[Job] = []
        try:
            self.jobs = _Folder(path, self.found).jobs() if path.is_dir() else [_file_job(path)]
        except (UnreadableError, OSError) as error:
            self.found = Reading(refused=[Problem(printable(path.name) or ".", cause_of(error))])

    def read(self, name: str, progress: Progress, skip: Container[str] = ()) -> Reading:
        reading = Reading([], list(self.found.refused), list(self.found.warnings))
        jobs, known = [job for job in self.jobs if job.member not in skip], {}
        if self._cache:
            self._cache.stamp(name, self.jobs)
            known = self._cache.outcomes()
        minter = Minter(name, self._loaders)
        progress("reading", 0, len(jobs))
        with closing(run_apart([job for job in jobs if job.member not in known], name, self._loaders)) as fresh:
            for done, job in enumerate(jobs, 1):
                outcome = known.get(job.member) or next(fresh)
                if self._cache and job.member not in known:
                    self._cache.note(job.member, outcome)
                if not minter.grant(outcome.occurrences, outcome.spellings):
                    outcome = run_job(job, minter)  # it shares ids or subjects with an earlier file
                self._record(reading, job.member, outcome)
                progress("reading", done, len(jobs))
            next(fresh, None)  # which lets the workers go
        if len(jobs) > 1 or any(is_archive_name(job.member) for job in jobs):
            hide_across_files([member.triples for member in reading.members])
        return reading

    def _record(self, reading: Reading, member: str, outcome: Outcome) -> None:
        if outcome.refusal:
            # A course's folder may well hold a table of data, which is no fault.
            is_foreign = outcome.is_foreign and self._path.is_dir()
            (reading.warnings if is_foreign else reading.refused).append(Problem(member, outcome.refusal))
        else:
            reading.members.append(Member(member, outcome.triples))
            reading.warnings += [Problem(member, cause) for cause in outcome.warnings]


def _file_job(file: Path) -> Job:
    if not file.exists():
        raise UnreadableError("There is no such file or folder.")
    member = printable(file.name)
    reader = reader_for(member) or (read_any_archive if is_archive(file) else None)
    if reader is None:
        raise UnreadableError(why_unsupported(member))
    return Job(member, partial(reader, file, member), [file])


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

    def jobs(self) -> list[Job]:
        if (self.root / _LIBRARY_MARK).exists():
            raise UnreadableError("It is a Loregraph library, not a source.")
        jobs = list(self._jobs_in(self.root))
        if self.unsupported:
            self._warn(self.root, f"Files of unsupported types were left out: {some_of(self.unsupported)}.")
        elif not jobs and not self.reading.refused:
            self._warn(self.root, "The folder holds nothing to load.")
        return jobs

    def _jobs_in(self, folder: Path) -> Iterator[Job]:
        entries = self._entries(folder)
        if read_package := package_reader([path.name for path, is_folder in entries if not is_folder], folder):
            inside = list(self._files_among(entries))
            files = folder_container(folder, inside)
            member = self._member(folder)
            yield Job(member, partial(read_package, files, member, printable(folder.resolve().name)), inside)
            return
        subjects_of, subject_files = _folder_corpus({path for path, is_folder in entries if not is_folder})
        for path, is_folder in entries:
            member = self._member(path)
            if is_folder:
                yield from self._jobs_in(path)
            elif path in subject_files:
                continue
            elif path in subjects_of:
                read = partial(reader_with_subjects(subjects_of[path]), path, member)
                yield Job(member, read, [path, *map(path.with_suffix, SUBJECT_FILES)])
            elif reader := reader_for(member):
                yield Job(member, partial(reader, path, member), [path])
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
