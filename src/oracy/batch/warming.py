"""With one or two responses, the language models load on another core while this one listens.

A thread would not do: importing and loading hold the interpreter's lock.
"""

from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TypeVar

from oracy.batch.inputs.responses import Response
from oracy.batch.job import Finish
from oracy.batch.workers import Processes

T = TypeVar("T")

_WORDS = (
    "I would like to tell you about a small town near the sea where my family spent every summer. "
    "We walked along the beach in the morning, and later we read books or cooked a meal together."
)


def in_helper(helper: Processes, finish: Finish[T], response: Response) -> Finish[T]:
    """`finish`, done by a helper process that gets ready for it meanwhile."""
    helper.submit(partial(_rehearse, finish, response))
    return lambda *arguments: helper.submit(partial(finish, *arguments)).result()


def _rehearse(finish: Finish[T], response: Response) -> None:
    # Any fault will come again with the real response, and be reported then.
    with suppress(Exception):
        from oracy.language.transcript import analyze_transcript

        text = response.task.text
        finish(response, analyze_transcript(response.id, text or _WORDS, text), None)
        for module in ("oracy.reports.learner", "oracy.audio"):
            import_module(module)
