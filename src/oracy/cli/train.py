from pathlib import Path
from typing import Annotated

from typer import Context, Option

import oracy
from oracy.cli import workbench_options as shared
from oracy.cli.batch_options import Plugin
from oracy.cli.messages import say
from oracy.core.errors import UsageError


def train(
    context: Context,
    table: shared.Table,
    output: shared.ModelFile,
    human: shared.Raters = None,
    method: Annotated[
        str, Option(metavar="M", help="fixed, equal, ols, nnls, tree or ensemble.")
    ] = "nnls",
    features: shared.Features = None,
    weights: Annotated[
        str | None,
        Option(metavar="A=2,B=-1", help="For fixed. Negative where less of a feature is better."),
    ] = None,
    scale: shared.Scale = None,
    step: shared.Step = None,
    as_given: Annotated[
        bool, Option("--as-given", help="Clamp and standardise, but transform and drop nothing.")
    ] = False,
    rescale: Annotated[
        bool, Option("--rescale", help="Give the scores the raters' mean and spread.")
    ] = False,
    scope: Annotated[
        str,
        Option(metavar="S", help="generic, intercept (one a prompt) or prompt (a model for each)."),
    ] = "generic",
    prompt: shared.Prompt = None,
    prompt_group: Annotated[
        str | None, shared.column("With --scope prompt: groups of prompts that share a model.")
    ] = None,
    speaker: shared.Speaker = None,
    priors: Annotated[
        str, Option(metavar="P", help="For a tree: mixed, equal, data, or a number for each level.")
    ] = "mixed",
    criterion: Annotated[str, Option(metavar="C", help="For a tree: gini or entropy.")] = "gini",
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write the cross-validated evaluation here.")
    ] = None,
    group: shared.Group = None,
    plugin: Plugin = None,
) -> None:
    """Fit a scoring model to a table of features and ratings."""
    options = shared.given(context)
    options["weights"] = _weights(shared.split(weights), shared.split(features))
    if "," in priors:
        options["priors"] = shared.as_numbers(priors.split(","), "--priors", "1,2,2,1")
    result = oracy.train(**options)
    shared.show_training(result)
    if report:
        shared.show_verdict(result.evaluation, report)
    say(f"Wrote {output}")


def _weights(items: list[str], features: list[str]) -> dict[str, float]:
    """From `A=2,B=-1`, or from bare numbers in the order of the features."""
    if not items:
        return {}
    pairs = [item.rpartition("=") for item in items]
    names = [name.strip() for name, _, _ in pairs]
    values = shared.as_numbers((value for _, _, value in pairs), "--weights", "wpsec=2,amscore=-4")
    names = names if any(names) else features
    if not all(names) or len(set(names)) != len(values):
        raise UsageError("--weights needs one for each feature, as in wpsec=2,amscore=-4.")
    return dict(zip(names, values, strict=True))
