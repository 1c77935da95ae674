"""What the product imports is declared, and what is declared is used."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
# pandas needs the one for Parquet, and FastAPI the other for uploads.
USED_THROUGH_OTHERS = {"pyarrow", "python-multipart"}


def plain(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported():
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_dependencies_are_those_that_are_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = set(map(plain, project["dependencies"] + extras["vosk"] + extras["cluster"]))
    modules = {name.partition(".")[0] for name in imported()} - {"oracy", *sys.stdlib_module_names}
    providers = packages_distributions()
    used = {plain(providers.get(module, [module])[0]).removesuffix("-gpu") for module in modules}
    assert used | USED_THROUGH_OTHERS == declared
