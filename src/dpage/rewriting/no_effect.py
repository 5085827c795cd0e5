"""Warnings for the options of a paraphraser that are given, but that nothing would read."""

from collections.abc import Iterator

from dpage.config.rewriting import FOR_USERS, Rewriting


def no_effect(settings: Rewriting, kind: str, checked: bool, decoders: list[int]) -> Iterator[str]:
    """For a `kind` of model such as dpage or vae, which may be `checked` for meaning."""
    why: dict[str, str] = {}
    if settings.search != "beam":
        why["beam"] = f"search is {settings.search}"
    if settings.search != "sample":
        why["temperature"] = "it needs search=sample"
    if settings.search != "sample" and kind not in ("noise", "vae"):
        why["seed"] = "nothing is drawn at random without search=sample"
    if settings.search != "diverse":
        why["diversity"] = "it needs search=diverse"
    elif len(set(decoders)) == len(decoders):
        why["diversity"] = (
            "it sets apart the outputs of one pattern, and each gives only one; "
            "ask for a pattern several times, as in --patterns 1,1,1"
        )
    choice = ("max_beam", "pooled", "cut_penalty", "length_penalty")
    if not settings.distinct:
        why |= dict.fromkeys((*choice, "min_meaning"), "there is no choice without distinct")
    elif checked:
        why |= dict.fromkeys(choice, "this model's meaning check makes the choice")
    else:
        if settings.min_meaning:
            why["min_meaning"] = "an LSTM has no meaning score; only 0, for no rules, counts"
        first = settings.beam * max(map(decoders.count, decoders)) * (2 if settings.pooled else 1)
        if settings.max_beam < first:
            why["max_beam"] = f"it limits only the widening of the beam, which starts at {first}"
    usual = Rewriting.model_validate(FOR_USERS)
    for key, cause in why.items():
        if getattr(settings, key) != getattr(usual, key):
            yield f"{key} has no effect: {cause}"
