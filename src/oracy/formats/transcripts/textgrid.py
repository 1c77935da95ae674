"""Praat TextGrids: written with all that was timed, and read for their corrections."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import webencodings
from praatio import textgrid
from pydantic import TypeAdapter

from oracy.core.analysis import Analysis, Turn, Word
from oracy.core.containers import EXTENSIONS
from oracy.core.errors import UnreadableError
from oracy.core.task import Task
from oracy.core.thresholds import Thresholds
from oracy.formats.provenance import (
    Saved,
    checksum,
    in_order,
    locate,
    outline_of,
    route,
    turns_checksum,
    with_corrected_turns,
)
from oracy.formats.transcripts.praat_text import Interval, Tier, parse_textgrid
from oracy.language.lexicon.syllables import syllables

VERSION = 1
# Praat keeps nothing but tiers, so a tier says which recording and text the words belong to.
SOURCE_TIER = "oracy"
TURNS_TIER, SYLLABLES_TIER = "turns", "syllables"
# What aligners call a silence.
_SILENCES = frozenset({"sil", "sp", "spn", "<eps>", "<sil>", "<p:>", "<unk>"})

_TASK = TypeAdapter(Task)


def dumps(analysis: Analysis, folder: Path | None = None, pause: float = Thresholds.pause) -> str:
    if not analysis.timed:
        raise UnreadableError(f"{analysis.id}: with no recording there are no times to write.")
    end = max([analysis.duration, *(word.end for word in analysis.tokens)])
    # The tier is read back as what was said, so a misread word is labelled as it was heard.
    words = _lasting((word.start, word.end, word.heard or word.text) for word in analysis.tokens)
    source = {
        "version": VERSION,
        "audio": analysis.audio,
        "audio_relative": route(analysis.audio, folder),
        "text": analysis.text,
        "task": analysis.task and _TASK.dump_json(analysis.task, exclude_defaults=True).decode(),
        "checksum": checksum(label for _, _, label in words),
        "power": analysis.sound and outline_of(analysis.sound.power),
        "voice": analysis.voice,
        "voices": analysis.voices,
        "turns": analysis.turns and turns_checksum(t for t in analysis.turns if t.end > t.start),
        "given": int(analysis.recognizer == "transcript"),
    }
    # As a query string it holds no quotes or brackets, which trip readers of TextGrids.
    label = urlencode({k: v for k, v in source.items() if v}, safe="/", errors="surrogateescape")
    tiers = {
        "words": words,
        "phones": _lasting(
            (phone.start, phone.end, phone.phone)
            for word in analysis.tokens
            for phone in word.phones
        ),
        "pauses": [(span.start, span.end, "pause") for span in analysis.pauses(pause)],
        SOURCE_TIER: [(0.0, end, label)],
        TURNS_TIER: _lasting(
            (turn.start, turn.end, f"{turn.voice}: {turn.text}".removesuffix(": "))
            for turn in analysis.turns
        ),
        SYLLABLES_TIER: _lasting(each for word in analysis.tokens for each in _syllables(word)),
    }
    grid = textgrid.Textgrid(0, end)
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, end))
    with tempfile.TemporaryDirectory() as scratch:  # praatio writes only to a named file.
        path = Path(scratch, "grid")
        grid.save(str(path), "long_textgrid", includeBlankSpaces=True)
        return path.read_text(encoding="utf-8")


def read_textgrid(path: Path) -> Saved:
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
        end, tiers = parse_textgrid(text)
    except ValueError as error:
        raise UnreadableError(
            f"{path}: this is not a whole TextGrid in UTF-8 or UTF-16. Save it from Praat as text."
        ) from error
    labels: dict[str, list[str]] = {}
    for name, intervals in tiers:
        # Praat lets two tiers share a name, as when one is duplicated to keep the original.
        key = name.lower() + "_2" * (name.lower() in labels)
        labels[key] = [label for _, _, label in intervals if label]
    source = _source(labels.pop(SOURCE_TIER, []), path)
    # Unless we wrote it, a tier of that name may mean anything.
    named_turns = labels.pop(TURNS_TIER, []) if "voices" in source else []
    turns = _turns(tiers) if named_turns else ()
    named = [name for name in labels if name.endswith(("words", "word"))] or list(labels)
    if len(named) != 1:
        raise UnreadableError(
            f"{path}: exactly one tier must be named words; it has {', '.join(labels) or 'none'}."
        )
    words = labels[named[0]]
    audio = locate(path, source.get("audio"), source.get("audio_relative")) or _namesake(path)
    try:
        task = _TASK.validate_json(source["task"]) if "task" in source else None
    except ValueError as error:
        raise UnreadableError(f"{path}: its tier {SOURCE_TIER} was changed. Undo that.") from error
    scored = int(source["voice"]) if source.get("voice", "").isdecimal() else None
    analysis = Analysis(
        path.stem,
        end,
        (),
        text=source.get("text"),
        audio=audio,
        task=task,
        turns=turns,
        voice=scored,
    )
    recast = bool(turns) and turns_checksum(turns) != source.get("turns")
    reworded = checksum(words) != source.get("checksum")
    if turns:
        several = not recast or source.get("voices", "1") != "1"
        analysis = with_corrected_turns(analysis, path, had_several=several)
    transcript: str | None = " ".join(word for word in words if word not in _SILENCES)
    if recast:
        # The recogniser's own words are heard again, and a person's are shared out by the turns.
        own = ((a, word) for a, _, word in _tier(tiers, named[0]) if word not in _SILENCES)
        others = ((a, label.partition(":")[2]) for a, _, label in _tier(tiers, TURNS_TIER))
        transcript = in_order(own, others) if reworded or "given" in source else None
    return Saved(
        analysis,
        transcript,
        corrected=reworded or recast,
        outline=source.get("power", ""),
        recast=recast,
    )


def is_as_written(path: Path) -> bool:
    """Whether it has our tiers and no others, with every word still over its own phones."""
    grid = textgrid.openTextgrid(str(path), False, "silence", "rename")
    names = [name for name in grid.tierNames if name not in (TURNS_TIER, SYLLABLES_TIER)]
    if names != ["words", "phones", "pauses", SOURCE_TIER]:
        return False
    words, phones, pauses, *_ = grid.tiers
    edges = {time for tier in (phones, pauses) for each in tier.entries for time in each[:2]}
    spoken = (each for each in words.entries if each.label not in ("uh", "um"))
    return all(each.start in edges and each.end in edges for each in spoken)


def _syllables(word: Word) -> Iterator[Interval]:
    """A vowel ends in its dictionary stress, and then in `!` if it wrongly took the word's."""
    for span in syllables([phone.phone for phone in word.phones]) if word.phones else ():
        phones = word.phones[span.start : span.stop]
        label = " ".join(
            each.phone
            + ("" if each.stress is None else f"{each.stress}")
            + "!" * bool(each.misstressed)
            for each in phones
        )
        yield phones[0].start, phones[-1].end, label


def _lasting(intervals: Iterable[Interval]) -> list[Interval]:
    return [(start, end, label) for start, end, label in intervals if end > start]


def _tier(tiers: list[Tier], wanted: str) -> list[Interval]:
    return next(intervals for name, intervals in tiers if name.lower() == wanted)


def _turns(tiers: list[Tier]) -> tuple[Turn, ...]:
    """A label is a number or a name, and after a colon whatever else."""
    intervals = _tier(tiers, TURNS_TIER)
    named = [(a, b, label.partition(":")[0].strip().lower()) for a, b, label in intervals if label]
    names = [name for _, _, name in named]
    return tuple(
        Turn(int(name) if name.isdecimal() else -1 - names.index(name), start, end)
        for start, end, name in named
    )


def _source(labels: list[str], path: Path) -> dict[str, str]:
    source = dict(parse_qsl("".join(labels), errors="surrogateescape"))
    if labels and source.get("version") != str(VERSION):
        raise UnreadableError(
            f"{path}: its tier {SOURCE_TIER} was changed, or a newer oracy wrote it. "
            "Undo the change, or upgrade oracy."
        )
    return source


def _namesake(path: Path) -> str | None:
    """The recording of the same name beside a TextGrid, which is how Praat's users pair them."""
    spellings = (spelling for each in sorted(EXTENSIONS) for spelling in (each, each.upper()))
    beside = (path.with_suffix(spelling) for spelling in spellings)
    return next((str(audio.absolute()) for audio in beside if audio.is_file()), None)
