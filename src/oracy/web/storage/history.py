"""The server's stored scores, as a history to monitor."""

import pandas as pd

from oracy.monitoring.history import FEATURE, NUMBERS, TEXTS, History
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
            "human": human,
            "human2": human2,
            **{FEATURE + name: value for name, value in inputs.get(answer.id, {}).items()},
        }
        for answer in answers
        for person in [sittings[answer.sitting].person]
        for human, human2 in [answer.human_scores if answer.sampled else (None, None)]
    ]
    table = pd.DataFrame(rows, columns=None if rows else ["date", *TEXTS, *NUMBERS])
    kinds = {name: "float" for name in table.columns if name not in TEXTS}
    left_out = sum(bool(a.ratings) and not (a.sampled and a.blind_ratings) for a in answers)
    note = (
        "Agreement is measured on blind ratings of the random sample alone. Left out, since they "
        f"would bias it: {left_out:,} flagged, chosen, or rated after seeing the machine’s score."
    )
    table = table.astype(kinds | {"date": "datetime64[s]"})
    return History(table, group_name="class", notes=[note] if left_out else [])
