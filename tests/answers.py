"""Test prompts, each with a strong and a weak answer that a language model wrote."""

import tomllib
from pathlib import Path

_PATH = Path(__file__).parents[1] / "scripts" / "language" / "answers.toml"
TASKS = tomllib.loads(_PATH.read_text(encoding="utf-8"))["task"]


def task_about(word):
    return next(task for task in TASKS if word in task["prompt"])
