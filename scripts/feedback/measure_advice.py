"""Whether the first tip names a weakness that was planted, and whether good speech gets any.

    python -m scripts.feedback.measure_advice DATA WORK [--part dev]

Free answers are model-written and said by Piper; readings are audiobook readers'. Weaknesses of
delivery are spliced into both. WORK keeps the sound, and what each listener heard in it.
"""

import tomllib
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import soxr

from oracy.core.audio import RATE, read_audio
from oracy.core.findings import FindingKind
from oracy.core.task import Task
from oracy.feedback.patterns import pattern_of
from oracy.feedback.tips import advise, scored_answers
from oracy.language.lexicon.word_classes import is_content
from oracy.scoring.scorer import score_response
from oracy.speech.listener import Listener
from scripts.hearing import splice
from scripts.hearing.corpora import rows
from scripts.hearing.stages import arguments, in_parallel, stage
from scripts.language import written
from scripts.scoring import voices
from scripts.scoring.tables import publish

NONE, GRAMMAR = "None", "Errors of grammar"
# Each weakness, and the title of the tip that names it.
TITLES = {
    "Pauses": "Pause less",
    "Fillers": "Say “uh” and “um” less",
    "Fresh starts": "Say it once",
    "Slow speech": "Speak a little faster",
    "A flat voice": "Make key words stand out",
    "Wrong sounds": "Say some words more clearly",
    "Stops early": "Say more",
    "Another question": "Answer the question",
    "A template": "Use your own ideas",
    "Short sentences": "Join your ideas",
    "Plain words": "Choose more exact words",
    "Skipped words": "Say every word",
    "Other words": "Say the words of the text",
}
WORDED = {"grammar": GRAMMAR, "simple": "Short sentences", "plain": "Plain words"}
OF_ANSWERS = ("Pauses", "Fillers", "Fresh starts", "Slow speech", "A flat voice", "Wrong sounds")
OF_READINGS = ("Pauses", "Fillers", "Slow speech", "Skipped words")


@dataclass(frozen=True)
class Case:
    weakness: str
    source: str | Path
    """Words for Piper, or a recording."""
    task: Task
    spliced: bool = False

    @property
    def seed(self):
        return zlib.crc32(str(getattr(self.source, "name", self.source)).encode())


@cache
def listener():
    return Listener(threads=1)


def sound(work, case):
    def made():
        if case.spliced:
            plain = replace(case, weakness=NONE, spliced=False)
            return spliced(case, sound(work, plain).astype(np.float32), heard(work, plain))
        if isinstance(case.source, Path):
            return read_audio(case.source)
        said = voices.say(case.source, (voices.WOMAN, voices.MAN)[case.seed % 2])
        return soxr.resample(said, voices.RATE, RATE)

    return stage(work / "sound" / _name(case), lambda: made().astype(np.float16))


def heard(work, case):
    text = case.task.text
    folder = work / listener().identity.replace("/", "-") / str(zlib.crc32(str(text).encode()))
    return stage(
        folder / _name(case),
        lambda: listener().analyze(sound(work, case).astype(np.float32), id="case", text=text),
    )


def _name(case):
    return f"{case.seed}{f' {case.weakness}' * case.spliced}.pickle"


def spliced(case, samples, analysis):
    rng = np.random.default_rng(case.seed)
    words = [word for word in analysis.spoken if word.phones]
    pieces = splice.cut_up(
        samples, [(w.text, [(p.phone, p.start, p.end) for p in w.phones]) for w in words]
    )
    match case.weakness:
        case "Slow speech":
            return splice.revoiced(samples, [], 1.0, 0.6)[0]
        case "A flat voice":
            return splice.flattened(samples, 0.1)
        case "Stops early":
            return np.pad(samples[: round(words[len(words) // 3].end * RATE)], (0, RATE))
        case "Wrong sounds":
            pieces = splice.mispronounced(pieces, rng, 0.12)
        case "Skipped words":
            long = [n for n, each in enumerate(pieces) if len(each.parts) > 2]
            gone = rng.choice(long, max(2, len(words) // 10), replace=False)
            pieces = [each for n, each in enumerate(pieces) if n not in gone]
        case "Pauses":
            pieces = splice.hesitant(pieces, rng, pauses=0.3)
        case "Fillers":
            pieces = splice.hesitant(pieces, rng, fillers=0.18)
        case "Fresh starts":
            pieces = splice.hesitant(pieces, rng, restarts=0.15)
    return splice.join(pieces)[0]


def cases(data, part):
    planted = tomllib.loads(Path(__file__).with_name("planted.toml").read_text("utf-8"))
    count = len(planted[part])
    for task in planted[part]:
        yield from (Case(name, task[key], Task(task["prompt"])) for key, name in WORDED.items())

    strong = [(task["strong"], Task(task["prompt"])) for task in planted[part]]
    for number, (text, task) in enumerate(strong):
        yield Case(NONE, text, task)
        yield Case("Another question", text, strong[number - count // 2][1])
        yield from (Case(name, text, task, True) for name in (*OF_ANSWERS, "Stops early"))
    own = [each for each in written.answers() if each.part == part and not each.key_points]
    templates = _spread([each for each in own if each.kind == "template"], count)
    yield from (Case("A template", each.text, each.task) for each in templates)

    # The listener was not fitted on the readers of fold 0.
    readers = defaultdict(list)
    for row in rows(data, "audiobooks"):
        if (row.fold == 0) == (part == "test") and 30 <= len(row.text.split()) <= 45:
            readers[row.speaker].append(row)
    for number, (*_, row) in enumerate(_spread(list(readers.values()), 2 * count)):
        yield Case(NONE, row.audio, Task(text=row.text))
        if number % 2 == 0:
            yield from (Case(name, row.audio, Task(text=row.text), True) for name in OF_READINGS)
            yield Case("Other words", row.audio, Task(text=_with_other_words(row.text)))


def _spread(items, count):
    return [items[n] for n in np.unique(np.linspace(0, len(items) - 1, count).astype(int))]


def _with_other_words(text):
    """Three of its words, each in the place of another."""
    words = text.split()
    places = _spread([n for n, w in enumerate(words) if is_content(w.lower()) and len(w) > 3], 3)
    for place, word in zip(places, np.roll([words[n] for n in places], 1), strict=True):
        words[place] = word
    return " ".join(words)


def hear_all(work, group):
    return [(case, heard(work, case)) for case in group]


def told(case, analysis):
    """Whether the report was right, and what it said."""
    result = score_response(analysis.answering(case.task), case.task)
    if result.reason:
        # With no score there are no tips, and the report gives the reason.
        return (case.weakness, result.reason) == ("Another question", "off-topic"), result.reason
    tips = [tip.title for tip in advise(scored_answers([result])).tips]
    right = {pattern_of(f).title for f in result.findings if f.kind == FindingKind.GRAMMAR}
    right = right if case.weakness == GRAMMAR else {TITLES.get(case.weakness)}
    first = tips[0] if tips else None
    return first in right, first or "no tip"


def main():
    parser = arguments(__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    groups = defaultdict(list)
    for case in cases(options.data, options.part):
        groups[case.seed].append(case)
    outcomes = defaultdict(list)
    for group in in_parallel(partial(hear_all, options.work), list(groups.values())):
        for case, analysis in group:
            outcomes[case.weakness, case.task.scripted].append(told(case, analysis))
    planted = [each for (name, _), found in outcomes.items() if name != NONE for each in found]
    table = [
        (f"{name}, {'reading' if scripted else 'answer'}", *_counts(found))
        for (name, scripted), found in sorted(
            outcomes.items(), key=lambda o: (o[0][0] == NONE, o[0][1])
        )
    ]
    table.append(("**All that were planted**", _counts(planted)[0], ""))
    if options.part == "test":
        publish("advice", ("Weakness", "Right", "The first tip of the others"), table)
    else:
        print(*table, sep="\n")


def _counts(found):
    wrong = Counter(said for right, said in found if not right)
    others = ", ".join(f"{count} {said}" for said, count in wrong.most_common())
    return f"{len(found) - wrong.total()} of {len(found)}", others


if __name__ == "__main__":
    main()
