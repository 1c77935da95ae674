"""Measured figures, printed and put between their marks in docs/validation.md."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from scripts.workbench.read_aloud import put_in

PAGE = Path(__file__).parents[2] / "docs" / "validation.md"


def publish(name: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [headings, ["---"] * len(headings), *rows]
    table = "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)
    print(table, end="\n\n")
    put_in(PAGE, name, table)


def anomalous(reasons: Sequence[str]) -> tuple[str, str]:
    """How many are anomalous, and why."""
    counts = Counter(filter(None, reasons))
    why = ", ".join(f"{count} `{reason}`" for reason, count in counts.most_common())
    return f"{counts.total()} of {len(reasons):,}", why
