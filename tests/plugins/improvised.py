"""A paraphraser whose candidates come from a function, with no network."""

from types import SimpleNamespace

from dpage.models.base import Candidate
from dpage.rewriting.meaning.check import Verdict
from dpage.rewriting.paraphraser import Paraphraser


class Improvised:
    """`write(text, decoder)` gives a beam: a list of texts, or a dict of them with their scores."""

    def __init__(self, write, patterns, rare=()):
        self.write, self.rare, self.seen = write, rare, []
        self.settings = SimpleNamespace(patterns=patterns, model="dpage", max_length=60)

    def length(self, text):
        return len(text.split())

    def rare_words(self, text):
        return [word for word in self.rare if word in text]

    def candidates(self, texts, decoders, settings, best):
        self.seen += texts
        return [[self._beam(text, decoder)[:best] for decoder in decoders] for text in texts]

    def _beam(self, text, decoder):
        beam = self.write(text, decoder)
        if not isinstance(beam, dict):
            beam = {output: -2.0 - rank / 10 for rank, output in enumerate(beam)}
        return [Candidate(*entry) for entry in beam.items()]


def improvised(write, patterns=1, checked=False, rare=(), **options):
    """Like an LSTM; or, if `checked`, like a pretrained model whose check fails `wrong`."""

    def check(pairs):
        return [Verdict(0.1 if "wrong" in text else 1 - len(text) / 1e4) for _, text in pairs]

    return Paraphraser(
        Improvised(write, patterns, rare), check=check if checked else None, **options
    )


def one(model, text, **options):
    (result,) = model.stream([text], **options)
    return result
