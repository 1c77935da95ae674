"""Words and phrases that show how one idea follows from another."""

import re
from collections.abc import Sequence

_MARKERS = {
    "order": "first of all|firstly|secondly|thirdly|to begin with|at first|after that|afterwards|"
    "and then|finally|in the end|eventually|meanwhile|ever since|"
    "(?:first|second)(?= (?:i|you|it)\\b)",
    "reason": "because|since(?= (?:i|you|he|she|it|we|they|there)\\b)|due to|"
    "(?:the|one|main|another|other|first|second) reason|that's why|that is why",
    "result": "therefore|as a result|consequently|so that|which means|which meant|that way|"
    "so(?= (?:i|you|he|she|it|we|they|there)\\b)",
    "contrast": "but|however|although|though|whereas|on the other hand|in contrast|instead|"
    "rather than|despite|nevertheless|even so|having said that|admittedly",
    "addition": "also|in addition|besides|moreover|furthermore|on top of that|what's more|"
    "not only|as well|another (?:thing|point)",
    "example": "for example|for instance|such as|in particular|especially|in fact",
    "view": "i think|i believe|in my (?:opinion|view|experience)|personally|i'd say|i would say|"
    "i suppose|according to",
    "summary": "in conclusion|to sum up|overall|on the whole|all in all|in short|in other words|"
    "ultimately|above all|looking back",
}


def marker_kinds(words: Sequence[str]) -> set[str]:
    said = " ".join(words)
    return {kind for kind, markers in _MARKERS.items() if re.search(rf"\b(?:{markers})\b", said)}
