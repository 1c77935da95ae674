"""A model in words that a person can read."""

import math

from oracy.scoring.model import AnyPredictor, Model
from oracy.scoring.predictors import Linear, Tree
from oracy.scoring.rubric import Pairs, Rubric

_SHOWN = 20
_TRANSFORMED = {
    "none": "{}",
    "inverse": "1 / {}",
    "log": "log({})",
    "log1p": "log(1 + {})",
    "sqrt": "sqrt({})",
}


def describe(model: Model) -> str:
    lines = _predictor(model.judge)
    if model.guard:
        cost = model.guard.slope * max(term.weight for term in model.guard.terms)
        lines.append(
            f"Less up to {cost:.3g} points for a lack of {' or '.join(model.guard.features)}."
        )
    for gate in model.gates:
        lines.append(f"By {gate.feature}, at most {_anchors(gate.ceilings)}.")
    shifts = {prompt: rule.shift for prompt, rule in model.prompts.items() if rule.judge is None}
    if shifts:
        lines += ["", f"Added for each of {len(shifts)} prompts:"]
        lines += [f"  {shift:+.3f}  {prompt}" for prompt, shift in list(shifts.items())[:_SHOWN]]
    for name, predictor in list(model.specific.items())[:_SHOWN]:
        lines += ["", f"For {name}:", *(f"  {line}" for line in _predictor(predictor))]
    if max(len(shifts), len(model.specific)) > _SHOWN:
        lines.append("The model's file has the other prompts.")
    return "\n".join(lines)


def rules(tree: Tree) -> list[str]:
    """One for each leaf, from the lowest score to the highest."""
    found = []
    ranges_at: dict[int, dict[str, tuple[float, float]]] = {0: {}}
    for at, node in enumerate(tree.nodes):
        ranges = ranges_at.pop(at)
        if split := node.split:
            low, high = ranges.get(split.feature, (-math.inf, math.inf))
            ranges_at[split.below] = ranges | {split.feature: (low, split.threshold)}
            ranges_at[split.above] = ranges | {split.feature: (split.threshold, high)}
        else:
            conditions = " and ".join(_condition(name, *ends) for name, ends in ranges.items())
            rule = f"{node.value:.3g} if {conditions} ({node.responses} responses)"
            found.append((node.value, rule))
    return [rule for _, rule in sorted(found, key=lambda each: each[0])]


def _condition(name: str, low: float, high: float) -> str:
    if low == -math.inf:
        return f"{name} <= {high:.5g}"
    return f"{name} > {low:.5g}" if high == math.inf else f"{low:.5g} < {name} <= {high:.5g}"


def _anchors(pairs: Pairs) -> str:
    return ", ".join(f"{score:.3g} at {value:.3g}" for value, score in pairs)


def _predictor(predictor: AnyPredictor) -> list[str]:
    if isinstance(predictor, Rubric):
        shares = ", ".join(f"{share:.0%}" for share in predictor.shares)
        return [
            f"Score = {shares} of the traits, from the weakest up. Each is a weighted mean:",
            *(
                f"  {term.trait}, weight {term.weight:g}: {term.feature}, {_anchors(term.anchors)}"
                for term in predictor.terms
            ),
        ]
    if isinstance(predictor, Linear):
        lines = [f"Score = {predictor.intercept:.4g}, plus these points for each deviation:"]
        for term in sorted(predictor.terms, key=lambda term: -abs(term.weight)):
            name = _TRANSFORMED[term.transform].format(term.feature)
            lines.append(f"  {predictor.slope * term.weight:+.4f}  {name}")
        return lines
    if isinstance(predictor, Tree):
        shares = ", ".join(f"{name} {share:.0%}" for name, share in predictor.importances.items())
        return ["Score:", *(f"  {rule}" for rule in rules(predictor)), f"Importances: {shares}"]
    lines = []
    for number, (member, weight) in enumerate(
        zip(predictor.judges, predictor.weights, strict=True), 1
    ):
        lines.append(f"Predictor {number}, with {weight / sum(predictor.weights):.0%} of the say:")
        lines += [f"  {line}" for line in _predictor(member)]
    return lines
