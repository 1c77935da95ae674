"""The errors that users meet. Each message says what happened, to what, and what to do."""


class OracyError(Exception):
    """A fault with a message that is fit to show as it is."""


class UsageError(OracyError):
    """The call is wrong: an option, a table, a form or a model cannot be used as given."""


class UnreadableError(OracyError):
    """One input cannot be read. The others in its batch are still done."""


class SetupError(OracyError):
    """The machine is not ready: pretrained weights or an extra are missing, or a write failed."""
