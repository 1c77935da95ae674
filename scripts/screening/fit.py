"""Fit the filter, and measure it on speakers, noises and languages that each fit left out.

python -m scripts.screening.fit DATA WORK ANALYSES
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.utils.class_weight import compute_sample_weight

from oracy.core.files import MODELS
from oracy.scoring.predictors import Linear, Term
from oracy.scoring.scorer import score_response
from oracy.scoring.screening import EVIDENCE, Check, Filter, fewest_words, screen
from oracy.speech.window import BELIEF
from scripts.hearing.corpora import FOLDS
from scripts.hearing.stages import arguments, save_parameters
from scripts.scoring.corpora import Corpora
from scripts.scoring.tables import anomalous, publish
from scripts.screening.examples import from_corpora, made

# The sign that each weight must have. So few noises and languages could say otherwise.
SPEECH = {
    **{"types": 1, "confavg": 1, "powmean": 1, "powmeandev": 1},
    **{"amscore": -1, "speech_seconds": 1, "no_speech": -1, "text_match": 1},
}
# Without `confavg`, which is as low for a weak learner as for another language.
ENGLISH = {"english": 1, "amscore": -1, "lmscore": -1, "types": -1}
TRANSCRIPT = {"amscore": -1, "confavg": 1}
WINDOW = {"types": 1, "no_speech": -1}
# A third of these are one word in poor sound, and a window loses its words only beside better ones.
MOST_UNBELIEVED = 0.1
MOST_TURNED_AWAY = 0.001
# The few learners whose words are all misheard would otherwise set the cutoff.
MOST_NOT_ENGLISH = 0.003
_RIDGE = 0.002


def is_long(sample):
    return len(sample.analysis.spoken) >= fewest_words(sample.task)


def is_read(sample):
    return sample.task.scripted


def is_heard_freely(sample):
    return sample.analysis.spoken and not is_read(sample)


def fit_filter(examples):
    def of(*kinds, where=is_long):
        return [each.sample for each in examples if each.kind in kinds and where(each.sample)]

    def has_words(sample):
        return sample.analysis.recognized

    speech = of("read", "speech", "mismatched", "word", "foreign", where=has_words)
    noises = of("noise", where=has_words)
    return Filter(
        fitted_on=f"{len(speech):,} analyses of learners (speechocean762) and other speakers, "
        f"{len(noises)} of noise or music with words made of it, and {len(of('foreign'))} of other "
        "languages.",
        speech=_check(SPEECH, speech, noises),
        english=_check(ENGLISH, of("speech"), of("foreign"), MOST_NOT_ENGLISH),
        transcript=_check(TRANSCRIPT, of("transcribed"), of("mistranscribed")),
    )


def fit_belief(examples):
    """The listener's check of one window, as slopes and an intercept on the raw evidence."""
    passing, failing = (
        [
            each.sample
            for each in examples
            if each.made and each.kind in kinds and is_heard_freely(each.sample)
        ]
        for kinds in (("speech", "word", "foreign"), ("noise",))
    )
    check = _check(WINDOW, passing, failing, MOST_UNBELIEVED)
    slopes = np.array([term.weight / term.deviation for term in check.judge.terms])
    shift = slopes @ [term.mean for term in check.judge.terms]
    return np.append(slopes, check.judge.intercept - shift - check.cutoff)


def believed(examples):
    """Of each kind of made recording with words, how many a check fitted without it believes."""
    checks = [fit_belief([each for each in examples if each.fold != n]) for n in range(FOLDS)]
    found = defaultdict(list)
    for each in (each for each in examples if each.made and is_heard_freely(each.sample)):
        evidence = [*(EVIDENCE[name](each.sample) for name in WINDOW), 1]
        found[each.kind].append(checks[each.fold] @ evidence >= 0)
    return {kind: f"{sum(own)} of {len(own)}" for kind, own in found.items()}


def _check(signs, passing, failing, most_lost=MOST_TURNED_AWAY):
    """Both classes weigh alike, and the cutoff is then lowered until few attempts are lost."""
    values = np.array([[EVIDENCE[name](each) for name in signs] for each in (*passing, *failing)])
    labels = np.arange(len(values)) < len(passing)
    shares = compute_sample_weight("balanced", labels) / len(labels)
    # Nothing is known past the values that were seen.
    limits = np.quantile(values, [0.002, 0.998], axis=0)
    values = values.clip(*limits)
    means, deviations = values.mean(axis=0), values.std(axis=0) + 1e-6
    z = np.c_[(values - means) / deviations, np.ones(len(values))]

    def loss(weights):
        odds, slopes = z @ weights, np.r_[weights[:-1], 0]
        value = shares @ (np.logaddexp(0, odds) - labels * odds) + _RIDGE * slopes @ slopes / 2
        return value, shares * (expit(odds) - labels) @ z + _RIDGE * slopes

    bounds = [(0, None) if sign > 0 else (None, 0) for sign in signs.values()] + [(None, None)]
    weights = minimize(loss, np.zeros(z.shape[1]), jac=True, bounds=bounds).x
    terms = [
        Term(feature=name, mean=mean, deviation=deviation, weight=weight, limits=tuple(limit))
        for name, mean, deviation, weight, limit in zip(
            signs, means, deviations, weights[:-1], limits.T, strict=True
        )
    ]
    cutoff = min(0.0, np.quantile((z @ weights)[labels], most_lost))
    return Check(judge=Linear(terms=terms, intercept=weights[-1]), cutoff=cutoff)


def held_out(examples):
    models = [fit_filter([each for each in examples if each.fold != n]) for n in range(FOLDS)]
    screened = [(each, screen(each.sample, models[each.fold])) for each in examples]

    def row(title, kinds, *, made=False, where=lambda _: True):
        own = (pair for pair in screened if pair[0].kind in kinds and pair[0].made == made)
        return title, *anomalous([reason for each, reason in own if where(each.sample)])

    yield row("Noise, music and other languages", ("noise", "foreign"))
    yield row("The noises in other rooms, with a text and without", ("noise",), made=True)
    yield row("Other languages in other rooms, or by Piper", ("foreign",), made=True)
    yield row("Learners backwards", ("backwards",), made=True)
    yield row("Learners' sentences, with their text", ("read",))
    yield row(
        "Those of 8 words or more with no text, and native speakers", ("speech",), where=is_long
    )
    yield row("One word in poor sound, with its text", ("word",), made=True, where=is_read)
    joined = "Two to twelve of their sentences joined, half in poor sound"
    yield row(joined, ("speech",), made=True, where=is_long)
    yield row("The same with their transcript", ("transcribed",), made=True, where=is_long)
    yield row("Recordings with another's transcript", ("mistranscribed",), made=True, where=is_long)
    yield row("Sentences with another's text", ("mismatched",))


def main():
    parser = arguments(__doc__)
    parser.add_argument("analyses", type=Path)
    parser.add_argument("--every", type=int, default=1, help="make one in so many recordings")
    options = parser.parse_args()
    corpora = Corpora(options.data, options.analyses)
    examples = [*from_corpora(corpora), *made(options.data, options.work, options.every)]
    fit_filter(examples).save(MODELS / "filter.json")
    save_parameters({"weights": fit_belief(examples)}, BELIEF)
    print("Windows believed:", believed(examples))
    talks = [score_response(each.analysis, each.task) for each in corpora["spontaneous"].samples]
    last = "Spontaneous speech, with fatal advisories", *anomalous([each.reason for each in talks])
    publish("filter", ("Recordings", "Anomalous", "Reasons"), [*held_out(examples), last])


if __name__ == "__main__":
    main()
