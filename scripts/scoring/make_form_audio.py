"""Synthesise what the shipped forms give to hear: python -m scripts.scoring.make_form_audio"""

import re
import tomllib

from oracy.scoring.forms import FORMS
from scripts.scoring import voices


def main() -> None:
    for form in sorted(FORMS.glob("*.toml")):
        # Not Form.load, which refuses a form whose audio is still to be made.
        for task in tomllib.loads(form.read_text(encoding="utf-8"))["tasks"]:
            if "audio" in task:
                about = " ".join([task["prompt"], *task.get("key_points", [])])
                male = re.search(r"\b(he|his)\b", about, re.IGNORECASE)
                script = task.get("audio_script") or task["text"]
                speech = voices.say(script, voices.MAN if male else voices.WOMAN)
                voices.save(speech, FORMS / task["audio"])
                print(f"{task['audio']}: {len(speech) / voices.RATE:.0f} s")


if __name__ == "__main__":
    main()
