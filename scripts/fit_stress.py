"""Fit the network that hears which syllable was stressed, on speech whose stress was moved.

    python -m scripts.fit_stress DATA WORK

WORK is that of `scripts.fit_hearing`. It takes about ten minutes of one core. The British voice and
the held-out speakers are left for `scripts.measure_slips`.
"""

from functools import partial

import numpy as np
import torch

from oracy.core.audio import read_audio
from oracy.language.lexicon.dialects import accepted_stresses
from oracy.language.lexicon.tokens import split_words
from oracy.speech.frames.features import ENCODER_WIDTH
from oracy.speech.frames.posteriors import phone_posteriors
from oracy.speech.identity import HEADS
from oracy.speech.network import load_parameters, standardized
from oracy.speech.slips.judged import judged_words
from oracy.speech.slips.stress import stress_chances, stress_evidence, stress_logits, vowel_rows
from scripts.hearing import learning, moved_stress, splice
from scripts.hearing.augmentations import heard
from scripts.hearing.bootstrap import audiobook_phones
from scripts.hearing.corpora import rated_stress, rows
from scripts.hearing.degrade import degrade, real_rooms
from scripts.hearing.readings import Use, aligned, readings
from scripts.hearing.stages import arguments, gathered, save_parameters, stage
from scripts.scoring import voices

_SENTENCES = 1300
_WORDS = 12
# Of natives' words that have a syllable which must not be stressed.
_FALSE_WORDS = 0.012
_STEPS, _BATCH, _WIDTH = 1500, 192, 64


def words_of(posteriors, words, moved):
    """(evidence, the stressed syllable, the wrong ones) of each word that has a wrong one."""
    if not (found := aligned(posteriors, words)):
        return []
    segments, _, inputs = found
    numbers = {int(first): number for number, first in enumerate(inputs.words[:, 0])}
    examples = []
    for word in judged_words(segments, inputs):
        digits = [phone[-1] for phone in word.phones if phone[-1].isdigit()]
        wrong = sorted(set(range(len(digits))) - accepted_stresses(word.text, word.phones))
        number = numbers[word.rows.start]
        count, stressed = moved.get(number, (len(digits), "".join(digits).find("1")))
        if wrong and count == len(vowel_rows(word)):
            examples.append((stress_evidence(inputs, word).astype(np.float16), stressed, wrong))
    return examples


def made(data, work, job):
    """One passage's first words: by each Piper voice and by its reader, in turn."""
    number, row = job
    rng, words = np.random.default_rng(number), split_words(row.text)[:_WORDS]

    def make():
        if number % 3:
            voice = (voices.WOMAN, voices.MAN)[number % 3 - 1]
            samples, moved = moved_stress.by_piper(words, voice, 0.6, rng)
        else:
            spans = audiobook_phones(data, work)[row.id][:_WORDS]
            samples, moved = moved_stress.by_vocoder(read_audio(row.audio), spans, 0.5, rng)
        if rng.random() < 0.6:
            samples, _ = splice.revoiced(
                samples, [], 2 ** rng.uniform(-0.2, 0.35), rng.uniform(0.7, 1.1)
            )
        if rng.random() < 0.4:
            samples = degrade(samples, real_rooms(data), rng)
        features = heard(samples.astype(np.float32), None, read=False).features
        heads = (load_parameters(HEADS / f"{name}-phones.npz") for name in ("native", "learner"))
        return words_of(phone_posteriors(features, *heads), words, moved)

    return stage(work / "stress" / f"{row.id}.pickle", make)


def as_read(data, reading):
    """A learner's word counts only where every rater found its stress right."""
    faulted = {} if reading.is_native else rated_stress(data)[reading.row.id]
    unknown = {number: (0, 0) for number, rating in enumerate(faulted) if rating < 10}
    return words_of(reading.recording().heard.posteriors, reading.words, unknown)


def fit(examples):
    evidence = torch.from_numpy(np.concatenate([each for each, _, _ in examples])).float()
    scaling = learning.standardizer("evidence", evidence)
    evidence = standardized(
        {k: torch.from_numpy(v) for k, v in scaling.items()}, "evidence", evidence
    )
    sizes = np.array([len(each) for each, _, _ in examples])
    firsts, truths = sizes.cumsum() - sizes, np.array([stressed for _, stressed, _ in examples])
    rng = np.random.default_rng(0)
    # Moved words come up as often as the others, or the word itself would give the answer.
    is_moved = np.array([stressed in wrong for _, stressed, wrong in examples])
    chances = np.where(is_moved, 0.4 / is_moved.sum(), 0.6 / (~is_moved).sum())

    def loss(parameters, _):
        chosen = rng.choice(len(sizes), _BATCH, p=chances)
        ends, owners = sizes[chosen].cumsum(), np.repeat(np.arange(_BATCH), sizes[chosen])
        starts = ends - sizes[chosen]
        x = evidence[torch.from_numpy((firsts[chosen] - starts)[owners] + np.arange(len(owners)))]
        x[:, :ENCODER_WIDTH] = learning.dropout(0.5)(x[:, :ENCODER_WIDTH])
        spans, owners = torch.from_numpy(np.column_stack([starts, ends])), torch.from_numpy(owners)
        logits = stress_logits(parameters, x, spans, owners, learning.dropout(0.15))
        totals = logits.new_zeros(_BATCH).index_add(0, owners, logits.clamp(max=30).exp())
        return (totals.log() - logits[torch.from_numpy(starts + truths[chosen])]).mean()

    shapes = {"input": (evidence.shape[1], _WIDTH), "stressed": (_WIDTH, 1)}
    shapes |= {"itself": (_WIDTH, _WIDTH), "rivals": (_WIDTH, _WIDTH)}
    torch.manual_seed(0)
    return scaling | learning.train(
        learning.new_layers(shapes, 0), range(_STEPS), loss, rate=2e-3, decay=1
    )


def main():
    options = arguments(__doc__).parse_args()
    data, work = options.data, options.work
    phones, every = audiobook_phones(data, work), readings(data, work)
    passages = [row for row in rows(data, "audiobooks") if row.fold != 0 and row.id in phones]
    order = np.random.default_rng(0).permutation(len(passages))[:_SENTENCES]
    examples = gathered(
        partial(made, data, work), [(n, passages[at]) for n, at in enumerate(order)]
    )
    examples += gathered(partial(as_read, data), [each for each in every if each.use is Use.FIT])
    parameters = fit(examples)
    natives = gathered(partial(as_read, data), [each for each in every if each.use is Use.TUNE])
    chances = stress_chances(parameters, [evidence for evidence, _, _ in natives])
    doubts = [own[wrong].sum() for own, (_, _, wrong) in zip(chances, natives, strict=True)]
    least = max(np.quantile(doubts, 1 - _FALSE_WORDS), 0.5)
    save_parameters(parameters | {"sure_from": least}, HEADS / "stress.npz")
    print(f"{len(examples)} words; sure from {least:.3f}")


if __name__ == "__main__":
    main()
