"""The errors that users meet. Each message says what happened, to what, and what to do."""

import errno

OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENFILE)
"""The system's errors that are the machine's fault, and must not be charged to a file."""


class OracyError(Exception):
    """A fault with a message that is fit to show as it is."""


class UsageError(OracyError):
    """The call is wrong: an option, a table, a form or a model cannot be used as given."""


class UnreadableError(OracyError):
    """One input cannot be read. The others in its batch are still done."""


class MissingError(UnreadableError):
    """An input is not there at all. In a test it counts 0, where a damaged one is estimated."""


class SetupError(OracyError):
    """The machine is not ready: pretrained weights or an extra are missing, or a write failed."""
