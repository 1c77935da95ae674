"""Words that a guess of ours must never tell a child that they said."""

import re

_OFFENSIVE = re.compile(
    r".*(?:fuck|shit|nigg).*|(?:arse|ass|asshole|bastard|bitch|boob|chink|cock|coon|crap|cum|cunt"
    r"|damn|dick|dyke|fag|faggot|fart|gook|jap|kike|penis|piss|porn|prick|pussy|rape|rapist|sex"
    r"|sexy|slut|spic|tit|turd|twat|wank|whore|wop)(?:'?s|e?d|es|ing)?"
)


def is_offensive(words: str) -> bool:
    return any(map(_OFFENSIVE.fullmatch, words.split()))
