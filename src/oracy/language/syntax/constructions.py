"""Which grammatical constructions a text uses."""

import re

from oracy.language.syntax.clauses import REPORTING
from oracy.language.syntax.text import Text

# Each pattern runs over tokens written as ` word/TAG`.
_BE = r" (?:am|is|are|was|were|be|been|being|'m|'re|'s)/V\w+"
_HAVE = r" (?:have|has|had|'ve|'d)/\w+"
_ADVERBS = r"(?: \S+/RB)*"
_SUBJECT = r" \S+/(?:PRP\$?|EX|DT|NNS?)"
_PATTERNS = {
    "past": r" \S+/VBD",
    "progressive": rf"{_BE}{_ADVERBS} (?!going/\w+ to/)\S+/VBG",
    "perfect": rf"{_HAVE}{_ADVERBS} \S+/VBN",
    "passive": rf"{_BE}{_ADVERBS} (?!been/)\S+/VBN",
    "future": r" (?:will|'ll|wo)/MD| going/\w+ to/TO \S+/VB",
    "modal": r" (?:can|ca|should|must|may)/MD",
    "hypothetical": r" (?:would|could|might|'d)/MD(?! like/)",
    "conditional": r" (?:if|unless)/\w+",
    "relative": r" \S+/NNS? (?:(?:who|whom|whose|which|where)/\S+|that/WDT)",
    "adverbial": rf" (?:because|although|though|while|whereas|since|when|until)/\w+{_SUBJECT}",
    "complement": rf" (?:{'|'.join(sorted(REPORTING))})/V\w+(?: that/\w+)? \S+/(?:PRP|EX)",
    "embedded question": r" \S+/(?:VB\w?|IN) (?:what|how|why|whether)/\w+ \S+/(?:PRP|TO|DT)",
    "infinitive": r" to/TO \S+/VB",
    "gerund": r" \S+/IN \S+/VBG",
    "participle": r" \S+/NNS? \S+/VB[GN]",
    "comparison": r" \S+/(?:JJR|JJS|RBR|RBS)",
    "existential": r" there/EX",
    "phrasal verb": r" \S+/VB\w?(?: \S+/PRP)? \S+/RP",
}
_COMPILED = {name: re.compile(f"(?:{pattern})(?= )") for name, pattern in _PATTERNS.items()}


def find_constructions(text: Text) -> set[str]:
    tagged = "".join(f" {token.text}/{token.tag}" for token in text.tokens) + " "
    return {name for name, pattern in _COMPILED.items() if pattern.search(tagged)}
