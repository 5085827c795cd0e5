from dpage import Paraphraser
from dpage.bench import names


def test_a_trained_model_keeps_names_and_a_mangled_name_does_not_count(trained, monkeypatch):
    monkeypatch.setattr(names, "COMMON", 5)
    shares = names.kept_shares(trained)
    assert shares["sources"] > 20
    assert min(shares["names"], shares["numbers"]) >= 0.95

    def mangle(self, texts, **options):
        return [[text, text.replace(" ", "x ")] for text in texts]

    monkeypatch.setattr(Paraphraser, "paraphrase", mangle)
    assert names.kept_shares(trained)["names"] == 0.5
