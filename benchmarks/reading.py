"""Times the reading of documents and packages beside MarkItDown's, in one run.

uv venv PEER && uv pip install -p PEER 'markitdown[pdf,docx,pptx]'
uv run python benchmarks/reading.py FOLDER PEER/bin/python

Each tool reads each file of the folder in a process of its own. The least CPU time of several passes counts, so
neither pays for its imports. Only files that both read are compared.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

FEWEST_PASSES = 3
LEAST_SECONDS = 0.1
"""Small files get more passes, since one pass of theirs is mostly noise."""
PACKAGES = (".epub", ".imscc", ".zip", ".h5p")
DOCUMENTS = (".pdf", ".docx", ".pptx", ".ipynb", ".html", ".htm", ".md", ".txt", ".srt", ".vtt")


def loregraph_reader() -> Callable[[Path], bool]:
    from loregraph.ingest import read_source

    return lambda file: bool(read_source(file, "benchmark").members)


def markitdown_reader() -> Callable[[Path], bool]:
    from markitdown import MarkItDown, MarkItDownException

    converter = MarkItDown()

    def read(file: Path) -> bool:
        try:
            return bool(converter.convert_local(file).markdown.strip())
        except MarkItDownException:
            return False

    return read


READERS = {"--loregraph": loregraph_reader, "--markitdown": markitdown_reader}


def time_files(read: Callable[[Path], bool], folder: Path) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for file in sorted(file for file in folder.rglob("*") if file.suffix in DOCUMENTS + PACKAGES):
        times: list[float] = []
        while len(times) < FEWEST_PASSES or sum(times[1:]) < LEAST_SECONDS:
            start = time.process_time()
            is_read = read(file)
            times.append(time.process_time() - start)
        if is_read:
            seconds[str(file)] = min(times)
    return seconds


def compare(folder: str, their_python: str) -> None:
    from measure import run, show

    ours, theirs = (
        json.loads(run(python, __file__, folder, tool).output)
        for python, tool in zip((sys.executable, their_python), READERS, strict=True)
    )
    by_format = defaultdict(list)
    for file in sorted(ours.keys() & theirs.keys()):
        by_format[Path(file).suffix].append(file)
    for suffix, files in sorted(by_format.items()):
        own, other = (1000 * sum(seconds[file] for file in files) for seconds in (ours, theirs))
        show(f"{suffix}, {len(files)} files", f"{own:.1f} CPU ms, MarkItDown {other:.1f}: {other / own:.1f} times")
    for name, files in (("Loregraph", ours.keys() - theirs.keys()), ("MarkItDown", theirs.keys() - ours.keys())):
        show(f"read only by {name}", ", ".join(sorted(Path(file).name for file in files)) or "none")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    if sys.argv[2] in READERS:
        print(json.dumps(time_files(READERS[sys.argv[2]](), Path(sys.argv[1]))))
    else:
        compare(*sys.argv[1:])
