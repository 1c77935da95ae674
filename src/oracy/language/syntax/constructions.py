"""Which grammatical constructions a text uses."""

import re
from collections.abc import Sequence

from oracy.language.lexicon import trigram
from oracy.language.syntax.clauses import REPORTING
from oracy.language.syntax.tagger import TaggedWord
from oracy.language.syntax.text import Text

# Each pattern runs over tokens written as ` word/TAG`.
_BE = r" (?:am|is|are|was|were|be|been|being|'m|'re)/V\w+"
_HAVE = r" (?:have|has|had|'ve)/\w+"
_ADVERBS = r"(?: \S+/RB)*"
_SUBJECT = r" \S+/(?:PRP\$?|EX|DT|NNS?)"
_PATTERNS = {
    "past": r" \S+/VBD",
    "progressive": rf"{_BE}{_ADVERBS} (?!going/\w+ to/)\S+/VBG",
    "perfect": rf"{_HAVE}{_ADVERBS} \S+/VBN",
    "passive": rf"{_BE}{_ADVERBS} (?!been/)\S+/VBN",
    "future": r" (?:will|'ll|wo)/MD| going/\w+ to/TO \S+/VB",
    "modal": r" (?:can|ca|should|must|may)/MD",
    "hypothetical": r" (?:would|could|might)/MD(?! (?:like|better)/)",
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
_FULL_FORMS = {"'s": {"is": "VBZ", "has": "VBZ"}, "'d": {"would": "MD", "had": "VBD"}}


def find_constructions(text: Text) -> set[str]:
    tagged = "".join(f" {token.text}/{token.tag}" for token in _in_full(text.tokens)) + " "
    return {name for name, pattern in _COMPILED.items() if pattern.search(tagged)}


def _in_full(tokens: Sequence[TaggedWord]) -> list[TaggedWord]:
    """`'s` as `is` or `has`, and `'d` as `would` or `had`: whichever is likelier there."""
    full = list(tokens)
    for i, token in enumerate(tokens):
        forms = _FULL_FORMS.get(token.text)
        if not forms or not token.tag.startswith(("V", "MD")):
            continue
        verb = next((j for j in range(i + 1, len(tokens)) if tokens[j].tag != "RB"), i)
        form = next(iter(forms))
        if verb > i and tokens[verb].tag in {"VB", "VBD", "VBN"}:
            words = [each.text for each in (tokens[i - 1], token, *tokens[verb : verb + 2])]
            form = max(forms, key=lambda each: trigram.fit(words, 1, 2, [each]))
            # The tagger chose the verb's form without knowing which auxiliary it follows.
            if form in {"has", "had"}:
                full[verb] = tokens[verb]._replace(tag="VBN")
        full[i] = token._replace(text=form, tag=forms[form])
    return full
