"""Our fitted weights for hearing, as one bundle."""

from dataclasses import dataclass
from pathlib import Path

from oracy.speech.align.miscues import Miscues
from oracy.speech.identity import HEADS
from oracy.speech.network import Parameters, load_parameters
from oracy.speech.rate.rater import Rater


@dataclass(frozen=True)
class Heads:
    native: Parameters
    learner: Parameters
    ratings: Parameters
    """The rating networks, the text matcher, and the threshold for flagging a word."""
    rater: Rater
    miscues: Miscues
    """These last are fitted after the others, so the shipped ones serve every folder."""
    sounds: Parameters
    stress: Parameters

    @classmethod
    def load(cls, folder: Path) -> "Heads":
        native, learner, ratings = (
            load_parameters(folder / f"{name}.npz")
            for name in ("native-phones", "learner-phones", "ratings")
        )
        slips = (load_parameters(HEADS / f"{name}.npz") for name in ("sounds", "stress"))
        return cls(native, learner, ratings, Rater(ratings), Miscues.load(), *slips)
