"""Text that a spreadsheet would run."""

import re
import unicodedata

# A formula starts a cell. A spreadsheet that is set to another delimiter than the file's also
# starts one after a comma or a semicolon, and either way it takes quotes off first.
_FORMULA = re.compile(r'(^[\s"\ufeff\u200b]*|[,;]"*)[=+\-@]')


def is_formula(text: str) -> bool:
    return bool(_FORMULA.search(unicodedata.normalize("NFKC", text)))  # full-width signs count
