"""The failures that are the user's to mend, and whose message is written for them."""


class UserError(Exception):
    """Shown as it is: one line in a terminal, a notice on a page, a 400 from the API."""


class ConflictError(UserError):
    """Someone else got there first."""
