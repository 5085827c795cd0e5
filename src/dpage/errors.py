"""The one exception that dpage raises for a fault that its user can mend."""


class DpageError(Exception):
    """Its message is one line that names the file, the line and the cause, where there are any."""
