"""Warnings for the options of a paraphraser that are given, but that nothing would read."""

from collections.abc import Iterable
from itertools import takewhile

import regex

from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.rewriting.distinct import first_beam
from dpage.rewriting.spans import SpanFinder

_LINE_BREAK = regex.compile(r"(?<!\s)[^\S\n]*+\n[\s>]*+")


def no_effect(settings: Rewriting, kind: str, checked: bool, decoders: list[int]) -> dict[str, str]:
    """A warning for each such option, by its key.

    `kind` is the model's, such as "dpage" or "vae"; `checked` is whether it has a meaning check.
    """
    why: dict[str, str] = {}
    if settings.search != "beam":
        why["beam"] = why["contrast"] = f"search is {settings.search}"
    if kind != "dpage" or checked:
        why["contrast"] = "it needs an LSTM with patterns"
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
        why |= dict.fromkeys(choice, "there is no choice without distinct")
    elif checked:
        why |= dict.fromkeys(choice, "this model's meaning check makes the choice")
    else:
        first = first_beam(settings, max(map(decoders.count, decoders)))
        if settings.max_beam < first:
            why["max_beam"] = f"it limits only the widening of the beam, which starts at {first}"
    if settings.min_meaning and not (checked and settings.distinct):
        cause = "nothing is left out without distinct" if checked else "there is no meaning check"
        why["min_meaning"] = f"{cause}; only 0, for no rules, counts"
    usual = Rewriting.model_validate(FOR_USERS)
    given = (key for key in why if getattr(settings, key) != getattr(usual, key))
    return {key: f"{key} has no effect: {why[key]}" for key in given}


class UnmatchedTerms:
    """The protected terms and expressions that no text has held so far."""

    def __init__(self, settings: Rewriting, named: list[str]) -> None:
        """Each `named` term must occur. The others are a glossary, of which any one is enough."""
        self._left = {f"--protect {term}": SpanFinder((term,), (), False) for term in named}
        if listed := tuple(term for term in settings.protect if term not in named):
            self._left["the list of terms to protect"] = SpanFinder(listed, (), False)
        for expression in settings.protect_regex:
            self._left[f"--protect-regex {expression}"] = SpanFinder((), (expression,), False)

    def see(self, texts: Iterable[str]) -> None:
        """Stops reading `texts` as soon as everything has been found."""
        for text in takewhile(lambda _: self._left, texts):
            joined = _LINE_BREAK.sub(" ", text)  # a term may be wrapped
            self._left = {
                k: find for k, find in self._left.items() if not (find(text) or find(joined))
            }

    def warnings(self) -> list[str]:
        return [f"{option} had no effect: no text holds it" for option in self._left]
