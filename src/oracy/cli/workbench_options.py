"""The arguments that the workbench's commands share, and what they print of a model."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from oracy.cli.messages import print_table, print_text, say
from oracy.core.errors import UsageError

if TYPE_CHECKING:
    from oracy.evaluation.assessment import Evaluation
    from oracy.workbench.fitted import Training


_MOST_DROPPED = 5


def column(help: str, *flags: str) -> Any:
    return Option(*flags, metavar="COL", help=help)


Table = Annotated[Path, Argument(metavar="TABLE", help="A CSV, TSV, Excel or Parquet table.")]
ModelFile = Annotated[
    Path, Option("--output", "-o", metavar="MODEL.json", help="The model file to write.")
]
Human = Annotated[list[str], column("The ratings. Give it again for each further rater.")]
Raters = Annotated[
    list[str] | None,
    column("The ratings. Repeatable.  [default: human, and human2 if it is there]"),
]
Scale = Annotated[
    tuple[float, float] | None,
    Option(metavar="MIN MAX", help="The lowest and the highest rating that can be given."),
]
Step = Annotated[
    float | None,
    Option(metavar="N", help="The distance between two levels, such as 0.5.  [default: 1]"),
]
Features = Annotated[
    str | None,
    Option(metavar="A,B,...", help="The columns of features.  [default: the catalogue's]"),
]
Group = Annotated[
    list[str] | None, column("Groups to check fairness for, such as first language. Repeatable.")
]
Outside = Annotated[list[str] | None, column("An outside measure to correlate with. Repeatable.")]
Speaker = Annotated[str | None, column("Who spoke.  [default: speaker, or else test]")]
Prompt = Annotated[str | None, column("Each response's prompt.  [default: prompt]")]


def given(context: Context) -> dict[str, Any]:
    """The options that have a value, which have the names of the library's arguments."""
    options = {name: value for name, value in context.params.items() if value not in (None, ())}
    return options | ({"features": split(options["features"])} if "features" in options else {})


def split(items: str | None) -> list[str]:
    return [item.strip() for item in (items or "").split(",") if item.strip()]


def as_numbers(items: Iterable[str], option: str, example: str) -> list[float]:
    try:
        return [float(item) for item in items]
    except ValueError:
        raise UsageError(f"{option} takes numbers, as in {option} {example}.") from None


def show_training(training: "Training") -> None:
    from oracy.fitting.description import describe

    print_text(describe(training.model))
    found = training.metrics
    print(
        f"\nOn held-out speakers ({found['n']:,} responses): r {found['pearson']:.3f}, "
        f"quadratic kappa {found['qwk_rounded']:.3f}, RMSE {found['rmse']:.3f}, "
        f"exact agreement {found['exact']:.1f}%."
    )
    if not training.scopes.empty:
        print("\nEach scope on held-out speakers; t and p compare its r with the generic one's:")
        rows = [
            {str(k): f"{v:.3f}" if isinstance(v, float) else v for k, v in row.dropna().items()}
            for _, row in training.scopes.iterrows()
        ]
        print_table(rows, list(training.scopes.columns), len(rows))
    notes = training.notes
    dropped = [note for note in notes if note.startswith("Dropped")]
    if len(dropped) > _MOST_DROPPED:
        notes = [note for note in notes if note not in dropped]
        notes.append(f"Dropped {len(dropped)} features. The notes in the model's file say why.")
    for note in notes:
        say(note)


def show_verdict(evaluation: "Evaluation", folder: Path) -> None:
    verdict = evaluation.verdict
    print(f"{verdict.outcome.capitalize()}. {verdict.summary}")
    for line in (*verdict.failures, *verdict.cautions):
        print_text(f"  {line}")
    say(f"The report is {folder / 'report.html'}")
