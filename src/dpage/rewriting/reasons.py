"""Why a text got no rewrite. Each gives the cause and then, after a semicolon, what to do."""

NO_WORDS = "it has no words to reword; give a sentence"
ALL_KEPT = (
    "all its words are in a quotation, an address, a placeholder or a protected term; "
    "give the words by themselves, or protect less"
)
NOT_PROSE = (
    "it is a heading, code, a table, a greeting or a signature, which are kept as they are; "
    "to reword it, give it as a plain sentence"
)
NOT_ENGLISH = "it is not English; translate it, or use a model that was trained on its language"
TOO_LONG = "a sentence is longer than any that the model has learnt; split it into shorter ones"
NO_OTHER_WORDING = "the model found no other wording; try a fuller sentence, or another pattern"
MEANING_CHANGED = (
    "every wording that the model found may change the meaning; "
    "try a shorter or plainer sentence, or another pattern"
)


def rule_broken(fault: str) -> str:
    """`fault` is the name of a rule of the meaning check, such as "changes a number"."""
    return (
        f"the model found only a wording that {fault}; "
        "try a shorter or plainer sentence, or another pattern"
    )
