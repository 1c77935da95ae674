"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re

# What a spreadsheet would run as a formula, behind any apostrophes that guard it.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[+-]\d*[.,]?\d+([eE][+-]?\d+)?")


def guarded(cell: str) -> str:
    return f"'{cell}" if _is_formula(cell) else cell


def unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell[1:].strip() if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _SIGNED_NUMBER.fullmatch(text)
