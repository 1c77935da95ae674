"""The server's stored scores, as a history to monitor."""

import pandas as pd

from oracy.monitoring.history import FEATURE, NUMBERS, TEXTS, History
from oracy.web.storage.records import Answer, RatingRole
from oracy.web.storage.store import Store


def read_history(store: Store) -> History:
    answers = [each for each in store.answers() if each.status]
    sittings = {each.id: each for each in store.sittings()}
    answers = [each for each in answers if each.sitting in sittings]
    inputs = store.model_inputs()
    # One spelling for each class, however its learners typed it.
    classes = {each.person[1]: each.class_name for each in sittings.values()}
    rows = [
        {
            "date": answer.received.replace(tzinfo=None),
            "batch": "",
            "model": answer.model,
            "edition": answer.edition,
            "status": str(answer.status),
            "speaker": repr(person),
            "prompt": answer.prompt or answer.text or "",
            "group": classes[person[1]],
            "score": answer.score,
            "human": _blind(answer, RatingRole.FIRST),
            "human2": _blind(answer, RatingRole.SECOND),
            **{FEATURE + name: value for name, value in inputs.get(answer.id, {}).items()},
        }
        for answer in answers
        for person in [sittings[answer.sitting].person]
    ]
    table = pd.DataFrame(rows, columns=None if rows else ["date", *TEXTS, *NUMBERS])
    kinds = {name: "float" for name in table.columns if name not in TEXTS}
    flagged = sum(bool(each.ratings) and not each.sampled for each in answers)
    note = (
        f"Agreement is measured on the random sample alone. Ratings of flagged responses outside "
        f"it ({flagged:,}) would bias it."
    )
    table = table.astype(kinds | {"date": "datetime64[s]"})
    return History(table, group_name="class", notes=[note] if flagged else [])


def _blind(answer: Answer, role: RatingRole) -> float | None:
    rating = answer.ratings.get(role)
    return rating.score if rating and answer.sampled else None
