"""The arguments that `score`, `features`, `feedback` and `transcribe` share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import oracy

INPUTS = Argument(metavar="INPUT", help="Recordings, saved analyses, folders or manifests.")

Inputs = Annotated[list[str], INPUTS]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Table = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .tsv or .parquet file.  [default: CSV on standard output]",
    ),
]
Form = Annotated[
    str | None,
    Option(
        "--form",
        metavar="FORM",
        help="Make each folder one person's test: six-task, four-task, repeat-and-interview, "
        "long-turn, or a form file.",
    ),
]
Prompt = Annotated[
    str | None,
    Option("--prompt", metavar="WORDS", help="The question that every response answers."),
]
Text = Annotated[
    str | None, Option("--text", metavar="WORDS", help="What every speaker had to read or repeat.")
]
Voice = Annotated[
    str | None,
    Option(
        "--voice",
        metavar="N",
        help="Of several people, take the Nth to speak, or each with all.  [default: the one who "
        "answers]",
    ),
]
Recognizer = Annotated[str, Option(metavar="NAME", help="whisper, whisper:SIZE or vosk:FOLDER.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", metavar="N", help="How many cores to use.  [default: all]")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]
Cache = Annotated[
    Path | None,
    Option(
        "--cache",
        metavar="DIR",
        help="Where to keep what was heard, for the next run.  [default: .oracy in the output's "
        "folder]",
    ),
]
NoCache = Annotated[bool, Option("--no-cache", help="Hear everything, and keep nothing.")]
Pause = Annotated[float, Option(metavar="SECONDS", help="The shortest silence that is a pause.")]


def _load_plugins(paths: list[Path] | None) -> None:
    for path in paths or ():
        oracy.load_plugin(path)


Plugin = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE.py",
        callback=_load_plugins,
        expose_value=False,
        help="A Python file that declares features of your own. Repeatable.",
    ),
]


def cache_folder(cache: Path | None, no_cache: bool, output: Path | None) -> Path | None:
    return None if no_cache else cache or (output / ".oracy" if output else None)
