"""What the HTTP API replies with."""

from typing import Literal, Self

from pydantic import BaseModel, Field

from oracy.core.analysis import Turn, Word
from oracy.core.findings import Finding
from oracy.core.results import Contribution, ResponseScore, Status, TestScore, TotalStatus
from oracy.scoring.forms import Form
from oracy.scoring.scorer import advice_for, held_because

_INTERVAL = (
    "With `high`, the 90% prediction interval. For `practice` and `speechrater` it is simulated "
    "from a published error, and unchecked against raters."
)


class Health(BaseModel):
    status: Literal["ok", "delayed"]
    version: str
    queue: int = Field(description="Recordings that are waiting or being scored.")


class ScoredResponse(BaseModel):
    id: str = Field(description="The stem of the file's name.")
    status: Status
    reason: str = Field(description="Why there is no score, such as `too-noisy`.")
    advice: str = Field(description="The reason in words for the speaker.")
    advisories: tuple[str, ...] = Field(description="`alert` is for staff, not for the speaker.")
    score: float | None = Field(description="Unrounded, on `scale`.")
    low: float | None = Field(description=_INTERVAL)
    high: float | None
    model: str = Field(description="The model that gave the score.")
    scale: tuple[float, float] | None = Field(description="The lowest and the highest score.")
    traits: dict[str, float]
    held_by: str = Field(description="The trait or feature that holds the score down, if any.")
    held_because: str = Field(description="That in words for the speaker.")
    baseline: float | None = Field(description="The score before any feature adds to it.")
    contributions: tuple[Contribution, ...] = Field(description="What each feature added.")
    transcript: str
    duration: float | None = Field(description="Seconds.")
    words: tuple[Word, ...] = Field(description="As `oracy transcribe` writes them.")
    voices: int = Field(description="How many people speak; 0 if that is not known.")
    voice: int | None = Field(description="Who was scored: 1 is the first to speak.")
    turns: tuple[Turn, ...] = Field(description="Everyone's, with the words of the others.")
    findings: tuple[Finding, ...] = Field(description="As `oracy feedback` writes them.")

    @classmethod
    def of(cls, result: ResponseScore) -> Self:
        analysis = result.analysis
        return cls.model_validate(
            vars(result)
            | {
                "advice": advice_for(result.reason),
                "held_because": held_because(result),
                "transcript": analysis.recognized if analysis else "",
                "duration": analysis and analysis.duration,
                "words": analysis.words if analysis else (),
                "voices": analysis.voices if analysis else 0,
                "voice": analysis and analysis.voice,
                "turns": analysis.turns if analysis else (),
            }
        )


class ScoredTest(BaseModel):
    test: str
    status: TotalStatus
    form: str
    raw: float | None = Field(description="The sum of the task scores.")
    scaled: float | None = Field(description="The reported score, on `scale`.")
    low: float | None = Field(description=_INTERVAL)
    high: float | None
    scale: tuple[float, float] | None
    cefr: str
    held: bool = Field(description="Its set sentences would have lifted it too far.")
    responses: list[ScoredResponse | None] = Field(description="By task; null where missing.")

    @classmethod
    def of(cls, total: TestScore) -> Self:
        responses = [each and ScoredResponse.of(each) for each in total.responses]
        return cls.model_validate(vars(total) | {"responses": responses})


class FormSummary(BaseModel):
    name: str
    title: str
    description: str
    prompts: list[str] = Field(description="One for each task.")

    @classmethod
    def of(cls, form: Form) -> Self:
        prompts = [task.prompt for task in form.tasks]
        return cls(name=form.name, title=form.title, description=form.description, prompts=prompts)
