"""Every figure taken from the D-PAGE paper, table by table.

Two of its printed figures are not here as printed. Table 3 gives Noise-8 on Paralex a JD of
7.28e-2, a thousand times that of Noise-2 and Noise-4, and we read it as 7.28e-5. Table 12b is left
out: one output cannot score 0.9 against each of five references that score as little as 0.03
against each other.
"""

from typing import Any

from dpage.experiments.paper.identity import BEAM, DPAGE, NOISE, SEQ2SEQ, VAE, Identity

NAMES = {"ppdb": "PPDB", "paralex": "Paralex", "syn-sub": "Syn-Sub", "syn-scale": "Syn-Scale"}
REAL = ("ppdb", "paralex")
SYNTHETIC = ("syn-sub", "syn-scale")
BACKBONE = Identity(SEQ2SEQ, layers=2)
HARDWARE = "Tesla P100"
EPOCHS = 10
SHARE = 0.2  # near which the shares of Figure 2 settle, by the text of Appendix A
SHARES = "close to 1/K, shown only in a plot"

# Said under a table whenever it shows this measure of this system on this corpus.
NOTES = {
    ("paralex", Identity(NOISE, 8), "jd"): (
        "The paper prints 7.28e-2 for Noise-8 on Paralex; we take that for a misprint of 7.28e-5."
    ),
    ("syn-scale", Identity(VAE, 5), "confusion"): "The paper's matrix for Syn-Scale cannot be "
    "single-reference BLEU, so it is not set beside ours.",
}


def _words(*lists: str) -> list[list[str]]:
    return [words.split() for words in lists]


# A table's measure or measures, then a system, then its figures on each of two corpora.
Tables = dict[str | tuple[str, ...], dict[Identity, tuple[Any, Any]]]
_REAL: Tables = {
    "bleu": {  # Tables 1 and 2
        Identity(BEAM, 8): (
            [0.165, 0.148, 0.136, 0.126, 0.12, 0.114, 0.108, 0.103],
            [0.35, 0.317, 0.298, 0.287, 0.28, 0.276, 0.273, 0.271],
        ),
        Identity(DPAGE, 2): ([0.138, 0.167], [0.347, 0.329]),
        Identity(DPAGE, 4): ([0.138, 0.117, 0.145, 0.154], [0.343, 0.35, 0.302, 0.34]),
        Identity(DPAGE, 8): (
            [0.106, 0.134, 0.126, 0.134, 0.141, 0.105, 0.137, 0.126],
            [0.324, 0.341, 0.342, 0.332, 0.326, 0.33, 0.296, 0.243],
        ),
        Identity(NOISE, 8): (
            [0.163, 0.163, 0.164, 0.163, 0.163, 0.163, 0.163, 0.163],
            [0.352, 0.352, 0.352, 0.352, 0.352, 0.352, 0.352, 0.352],
        ),
        Identity(SEQ2SEQ, layers=1): ([0.163], [0.35]),
        Identity(SEQ2SEQ, layers=2): ([0.164], [0.351]),
        Identity(SEQ2SEQ, layers=4): ([0.159], [0.339]),
        Identity(VAE, 8): (
            [0.165, 0.165, 0.165, 0.165, 0.165, 0.165, 0.165, 0.165],
            [0.345, 0.345, 0.345, 0.345, 0.345, 0.345, 0.345, 0.345],
        ),
    },
    ("distinct_1", "distinct_2", "jd"): {  # Table 3
        Identity(BEAM, 2): ((0.0038, 0.05068, 0.00558), (0.00541, 0.04464, 0.00193)),
        Identity(BEAM, 4): ((0.00214, 0.03847, 0.00556), (0.00309, 0.03119, 0.00229)),
        Identity(BEAM, 8): ((0.00109, 0.02553, 0.00653), (0.00168, 0.02123, 0.00407)),
        Identity(DPAGE, 2): ((0.00353, 0.04394, 0.156), (0.0049, 0.03848, 0.0274)),
        Identity(DPAGE, 4): ((0.00188, 0.02919, 0.522), (0.00263, 0.02391, 0.0426)),
        Identity(DPAGE, 8): ((0.00101, 0.02055, 0.526), (0.00142, 0.01504, 0.0509)),
        Identity(NOISE, 2): ((0.00331, 0.03443, 0.000353), (0.00488, 0.0335, 9.06e-05)),
        Identity(NOISE, 4): ((0.00166, 0.01778, 0.00036), (0.00247, 0.01721, 7.73e-05)),
        Identity(NOISE, 8): ((0.00084, 0.00912, 0.000356), (0.00124, 0.00879, 7.28e-05)),
        Identity(VAE, 2): ((0.00322, 0.03298, 3.27e-05), (0.0047, 0.03248, 3.17e-06)),
        Identity(VAE, 4): ((0.00161, 0.01654, 2.48e-05), (0.00235, 0.0163, 2.93e-06)),
        Identity(VAE, 8): ((0.00081, 0.0083, 2.31e-05), (0.00118, 0.00823, 5.73e-06)),
    },
    "distinct_2": {  # Table 4
        Identity(DPAGE, 2, decoder=1, top=2): (0.03501, 0.04117),
        Identity(DPAGE, 2, decoder=1, top=4): (0.02576, 0.028),
        Identity(DPAGE, 2, decoder=2, top=2): (0.06127, 0.04809),
        Identity(DPAGE, 2, decoder=2, top=4): (0.04581, 0.03282),
        Identity(DPAGE, 4, decoder=1, top=2): (0.04983, 0.04596),
        Identity(DPAGE, 4, decoder=1, top=4): (0.03889, 0.03135),
        Identity(DPAGE, 4, decoder=2, top=2): (0.0257, 0.03968),
        Identity(DPAGE, 4, decoder=2, top=4): (0.01919, 0.0272),
        Identity(DPAGE, 4, decoder=3, top=2): (0.03916, 0.05243),
        Identity(DPAGE, 4, decoder=3, top=4): (0.02907, 0.03602),
        Identity(DPAGE, 4, decoder=4, top=2): (0.06237, 0.03621),
        Identity(DPAGE, 4, decoder=4, top=4): (0.04795, 0.0249),
        Identity(SEQ2SEQ, layers=2, top=2): (0.05068, 0.04464),
        Identity(SEQ2SEQ, layers=2, top=4): (0.03847, 0.03119),
    },
    "length": {  # Table 5
        Identity(BEAM, 4): ([2.584, 2.578, 2.581, 2.594], [5.844, 5.87, 5.904, 5.965]),
        Identity(DPAGE, 4): ([2.516, 3.315, 2.765, 2.084], [5.961, 6.459, 5.27, 6.532]),
        Identity(NOISE, 4): ([2.609, 2.608, 2.606, 2.606], [5.76, 5.763, 5.756, 5.758]),
        Identity(VAE, 4): ([2.616, 2.617, 2.616, 2.616], [5.852, 5.852, 5.853, 5.852]),
    },
    "source_length": {Identity(kind, 4): (2.438, 6.643) for kind in (BEAM, NOISE, VAE, DPAGE)},
    "samples": {  # Table 6
        Identity(DPAGE, 4): (
            [
                {"source": source, "paraphrases": outputs.split("|")}
                for source, outputs in {
                    "responses to": "responses provided|replies to the|the replies to|answers to",
                    "am pleased": "am happy|am very happy to|is my pleasure to|am happy",
                    "managed to": "was able to|have been able to|been able to|managed to",
                    "partly or entirely": "partially or totally|partially or wholly|"
                    "either partially or totally|partially or totally",
                }.items()
            ],
            [],
        ),
    },
    "top_words": {  # Table 7
        Identity(DPAGE, 4): (
            _words(
                "was are be its these those under during within all",
                "the out been be a set has up to are",
                "is been the to being of shall had have has",
                "is were by and in of their on such that",
            ),
            _words(
                "do what in where be you s how and for",
                "the a of some between any history main most all",
                "be how what do can s for in who to",
                "the a of some between different any main name most",
            ),
        ),
    },
    "hours": {  # Table 9
        Identity(DPAGE, 2): (10.0, 29.97),
        Identity(DPAGE, 4): (18.27, 53.4),
        Identity(DPAGE, 8): (33.12, 97.9),
        Identity(SEQ2SEQ, layers=2): (5.2, 14.99),
    },
    "sari": {  # Table 10
        Identity(BEAM, 8): (
            [0.225, 0.222, 0.221, 0.221, 0.22, 0.221, 0.22, 0.22],
            [0.447, 0.441, 0.438, 0.436, 0.435, 0.434, 0.435, 0.435],
        ),
        Identity(DPAGE, 4): ([0.213, 0.22, 0.228, 0.221], [0.446, 0.449, 0.435, 0.443]),
        Identity(DPAGE, 8): (
            [0.215, 0.225, 0.215, 0.217, 0.223, 0.226, 0.208, 0.209],
            [0.443, 0.449, 0.449, 0.447, 0.439, 0.444, 0.431, 0.418],
        ),
        Identity(NOISE, 8): (
            [0.225, 0.225, 0.225, 0.225, 0.225, 0.225, 0.225, 0.225],
            [0.45, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45],
        ),
        Identity(VAE, 8): (
            [0.224, 0.224, 0.224, 0.224, 0.224, 0.224, 0.224, 0.224],
            [0.446, 0.446, 0.446, 0.446, 0.446, 0.446, 0.446, 0.446],
        ),
    },
}
_SYNTHETIC: Tables = {
    "confusion": {  # Tables 8, 11 and 12
        Identity(DPAGE, 5): (
            [
                [0.0, 0.0, 0.0, 1.0, 0.0],
                [0.0, 0.0, 1.0, 0.0, 0.0],
                [1.0, 0.0, 0.0, 0.0, 0.0],
                [0.0, 0.0, 1.0, 0.0, 0.0],
                [0.0, 0.369, 0.0, 0.631, 0.0],
            ],
            [
                [0.047, 0.577, 0.719, 1.0, 0.612],
                [0.066, 1.0, 0.693, 0.598, 0.386],
                [0.055, 0.671, 1.0, 0.736, 0.502],
                [0.033, 0.407, 0.507, 0.607, 1.0],
                [1.0, 0.066, 0.057, 0.049, 0.032],
            ],
        ),
        Identity(NOISE, 5): (
            [
                [0.03, 0.012, 0.009, 0.047, 0.006],
                [0.031, 0.011, 0.009, 0.047, 0.004],
                [0.031, 0.011, 0.009, 0.048, 0.006],
                [0.03, 0.011, 0.008, 0.046, 0.006],
                [0.03, 0.011, 0.01, 0.046, 0.004],
            ],
            [
                [0.025, 0.007, 0.006, 0.005, 0.003],
                [0.022, 0.004, 0.004, 0.003, 0.002],
                [0.027, 0.006, 0.006, 0.005, 0.003],
                [0.025, 0.006, 0.005, 0.005, 0.003],
                [0.018, 0.004, 0.003, 0.003, 0.002],
            ],
        ),
        Identity(VAE, 5): (
            [
                [0.184, 0.263, 0.204, 0.231, 0.119],
                [0.265, 0.192, 0.205, 0.207, 0.131],
                [0.285, 0.166, 0.186, 0.211, 0.152],
                [0.233, 0.196, 0.174, 0.234, 0.163],
                [0.202, 0.193, 0.164, 0.264, 0.178],
            ],
            None,
        ),
    },
    "recovered": {  # our count from each matrix
        Identity(DPAGE, 5): (3, 5),
        Identity(NOISE, 5): (0, 0),
        Identity(VAE, 5): (0, None),
    },
}


def _by_system(tables: Tables, side: int) -> dict[Identity, dict[str, Any]]:
    systems: dict[Identity, dict[str, Any]] = {}
    for key, rows in tables.items():
        for system, row in rows.items():
            found = {key: row[side]} if isinstance(key, str) else zip(key, row[side], strict=True)
            systems.setdefault(system, {}).update(found)
    return systems


# Corpus, then system, then measure.
FIGURES = {corpus: _by_system(_REAL, side) for side, corpus in enumerate(REAL)}
FIGURES |= {corpus: _by_system(_SYNTHETIC, side) for side, corpus in enumerate(SYNTHETIC)}


def figure(corpus: str | None, system: Identity, measure: str) -> Any:
    """The paper's value, or None where it did not measure this corpus, system or measure."""
    return FIGURES.get(corpus or "", {}).get(system, {}).get(measure)
