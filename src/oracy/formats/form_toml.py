"""A form as the TOML that `Form.load` reads."""

import tomli_w

from oracy.scoring.forms import Form, usual_scale


def dumps(form: Form) -> str:
    """Only what differs from the defaults is written. Files keep the names that the form has."""
    content = form.model_dump(mode="json", exclude_defaults=True, exclude={"scale"})
    if form.scale != usual_scale():
        content["scale"] = form.scale.model_dump(mode="json", exclude_defaults=True)
    return tomli_w.dumps(content)
