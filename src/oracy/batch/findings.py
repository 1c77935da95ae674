"""Many responses to one table of findings."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

from oracy.batch import earlier
from oracy.batch.inputs.grouping import with_tasks
from oracy.batch.inputs.responses import Inputs, Response
from oracy.batch.runner import Counts, Options, Runner
from oracy.batch.spool import Spool
from oracy.batch.voices import assign_voices
from oracy.core.analysis import Analysis
from oracy.core.files import StrPath
from oracy.core.findings import Finding
from oracy.core.results import ResponseScore
from oracy.engine import load_form
from oracy.feedback.findings import findings
from oracy.formats import tables
from oracy.language.annotations import words_as_given
from oracy.measures.sample import Sample
from oracy.reports.rows import Row
from oracy.scoring.forms import Form
from oracy.scoring.scorer import verdict

COLUMNS = (
    *("id", "kind", "type", "word_start", "word_end", "start", "end"),
    *("said", "suggestion", "confidence"),
)


def write_findings(
    inputs: Inputs,
    path: Path | None,
    *,
    form: Form | StrPath | None = None,
    prompt: str | None = None,
    text: str | None = None,
    options: Options | None = None,
) -> Counts:
    """With no path, print CSV."""
    if path:
        tables.check_writable(path)
    collection = with_tasks(inputs, load_form(form), prompt, text)
    if path:
        outputs = earlier.claim_table(path, collection)
    assign_voices(collection, options)
    responses = collection.responses
    runner = Runner(responses, options or Options())
    with Spool[list[Row]](len(responses), path.parent if path else None) as spool:

        def receive(index: int, result: list[Row] | ResponseScore) -> None:
            spool[index] = [] if isinstance(result, ResponseScore) else result

        runner.run(lambda _: _find, receive)
        if path is None:
            tables.write_csv(chain.from_iterable(spool), sys.stdout, COLUMNS)
        else:
            if runner.counts.failed >= len(responses):
                earlier.check_loss(path, responses, "No response could be read.")
            outputs.write_table(path, chain.from_iterable(spool), COLUMNS)
            outputs.remove_drafts()
    return runner.counts


def finding_rows(response: Response, found: Sequence[Finding]) -> list[Row]:
    if found and response.location is None and response.transcript:
        found = list(_as_given(found, response.transcript))
    return [{"id": response.id} | asdict(each) | {"kind": each.kind.value} for each in found]


def _find(response: Response, analysis: Analysis, recording: Path | None) -> list[Row]:
    reason, _ = verdict(Sample(analysis, analysis.asked()))
    return finding_rows(response, findings(analysis, reason))


def _as_given(found: Sequence[Finding], transcript: str) -> Iterator[Finding]:
    """Counted in the transcript's own words. A finding in a part of `ten-year` covers all of it."""
    given, written = words_as_given(transcript), transcript.split()
    places = [(at, part) for at, words in enumerate(given) for part in range(len(words))]
    for each in found:
        if each.word_start == len(places):
            after = places[-1][0] + 1 if places else 0
            yield replace(each, word_start=after, word_end=after)
            continue
        first, skipped = places[each.word_start]
        if each.word_start == each.word_end and not skipped:
            yield replace(each, word_start=first, word_end=first)
            continue
        last, used = places[each.word_end - 1]
        before = given[first][:skipped] if "-" in written[first] else []
        behind = given[last][used + 1 :] if "-" in written[last] else []
        said, suggestion = (
            "-".join(filter(None, (*before, words, *behind)))
            for words in (each.said, each.suggestion)
        )
        yield replace(each, word_start=first, word_end=last + 1, said=said, suggestion=suggestion)
