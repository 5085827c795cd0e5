"""Paraphrasers that say what a test tells them to, with no network."""

from types import SimpleNamespace

from dpage.models.base import Candidate
from dpage.rewriting.meaning.check import Verdict
from dpage.rewriting.paraphraser import Paraphraser


class Scripted:
    """Pattern k gives `script[text][k]`, or for any other text that text with a word added."""

    settings = SimpleNamespace(patterns=3, model="dpage", max_length=200)

    def __init__(self, script):
        self.script, self.asked = script, []

    def length(self, text):
        return len(text.split())

    def rare_words(self, text):
        return []

    def candidates(self, texts, decoders, settings, best):
        self.asked += texts
        return [[[Candidate(self.outputs(text)[k], -1.0)] for k in decoders] for text in texts]

    def outputs(self, text):
        return self.script.get(text) or [f"{text} {word}" for word in ("one", "too", "more")]


def scripted(script=None, checked=False):
    """Like an LSTM; or, if `checked`, like a model whose meaning check fails the word `wrong`."""

    def check(pairs):
        return [Verdict(0.1 if "wrong" in rewrite else 0.9) for _, rewrite in pairs]

    return Paraphraser(Scripted(script or {}), check=check if checked else None)
