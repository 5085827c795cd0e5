"""Every figure taken from the D-PAGE paper, under the names that our measurements use.

Two of its printed figures are not here as printed. Table 3 gives Noise-8 on Paralex a JD of
7.28e-2, a thousand times that of Noise-2 and Noise-4, and we read it as 7.28e-5. Table 12b is left
out: one output cannot score 0.9 against each of five references that score as little as 0.03
against each other.
"""

from typing import Any

NAMES = {"ppdb": "PPDB", "paralex": "Paralex", "syn-sub": "Syn-Sub", "syn-scale": "Syn-Scale"}
REAL = ("ppdb", "paralex")
SYNTHETIC = ("syn-sub", "syn-scale")
HARDWARE = "Tesla P100"
EPOCHS = 10
SHARES = "close to 1/K, shown only in a plot"

# Said under a table whenever it shows this measure of this system on this corpus.
NOTES = {
    ("paralex", "Noise-8", "jd"): "The paper prints 7.28e-2 for Noise-8 on Paralex; we take "
    "that for a misprint of 7.28e-5.",
    ("syn-scale", "VAE-5", "confusion"): "The paper's matrix for Syn-Scale cannot be "
    "single-reference BLEU, so it is not set beside ours.",
}

# Corpus, then system, then measure. `recovered` is our count from the paper's matrix.
FIGURES: dict[str, dict[str, dict[str, Any]]] = {
    "ppdb": {
        "Beam-2": {"distinct_1": 0.0038, "distinct_2": 0.05068, "jd": 0.00558},
        "Beam-4": {
            "distinct_1": 0.00214,
            "distinct_2": 0.03847,
            "jd": 0.00556,
            "source_length": 2.438,
            "length": [2.584, 2.578, 2.581, 2.594],
        },
        "Beam-8": {
            "bleu": [0.165, 0.148, 0.136, 0.126, 0.12, 0.114, 0.108, 0.103],
            "sari": [0.225, 0.222, 0.221, 0.221, 0.22, 0.221, 0.22, 0.22],
            "distinct_1": 0.00109,
            "distinct_2": 0.02553,
            "jd": 0.00653,
        },
        "D-PAGE-2": {
            "bleu": [0.138, 0.167],
            "distinct_1": 0.00353,
            "distinct_2": 0.04394,
            "jd": 0.156,
            "hours": 10.0,
        },
        "D-PAGE-2 D1 top-2": {"distinct_2": 0.03501},
        "D-PAGE-2 D1 top-4": {"distinct_2": 0.02576},
        "D-PAGE-2 D2 top-2": {"distinct_2": 0.06127},
        "D-PAGE-2 D2 top-4": {"distinct_2": 0.04581},
        "D-PAGE-4": {
            "bleu": [0.138, 0.117, 0.145, 0.154],
            "sari": [0.213, 0.22, 0.228, 0.221],
            "distinct_1": 0.00188,
            "distinct_2": 0.02919,
            "jd": 0.522,
            "source_length": 2.438,
            "length": [2.516, 3.315, 2.765, 2.084],
            "top_words": [
                "was are be its these those under during within all",
                "the out been be a set has up to are",
                "is been the to being of shall had have has",
                "is were by and in of their on such that",
            ],
            "hours": 18.27,
        },
        "D-PAGE-4 D1 top-2": {"distinct_2": 0.04983},
        "D-PAGE-4 D1 top-4": {"distinct_2": 0.03889},
        "D-PAGE-4 D2 top-2": {"distinct_2": 0.0257},
        "D-PAGE-4 D2 top-4": {"distinct_2": 0.01919},
        "D-PAGE-4 D3 top-2": {"distinct_2": 0.03916},
        "D-PAGE-4 D3 top-4": {"distinct_2": 0.02907},
        "D-PAGE-4 D4 top-2": {"distinct_2": 0.06237},
        "D-PAGE-4 D4 top-4": {"distinct_2": 0.04795},
        "D-PAGE-8": {
            "bleu": [0.106, 0.134, 0.126, 0.134, 0.141, 0.105, 0.137, 0.126],
            "sari": [0.215, 0.225, 0.215, 0.217, 0.223, 0.226, 0.208, 0.209],
            "distinct_1": 0.00101,
            "distinct_2": 0.02055,
            "jd": 0.526,
            "hours": 33.12,
        },
        "Noise-2": {"distinct_1": 0.00331, "distinct_2": 0.03443, "jd": 0.000353},
        "Noise-4": {
            "distinct_1": 0.00166,
            "distinct_2": 0.01778,
            "jd": 0.00036,
            "source_length": 2.438,
            "length": [2.609, 2.608, 2.606, 2.606],
        },
        "Noise-8": {
            "bleu": [0.163, 0.163, 0.164, 0.163, 0.163, 0.163, 0.163, 0.163],
            "sari": [0.225, 0.225, 0.225, 0.225, 0.225, 0.225, 0.225, 0.225],
            "distinct_1": 0.00084,
            "distinct_2": 0.00912,
            "jd": 0.000356,
        },
        "Seq2Seq-L1": {"bleu": [0.163]},
        "Seq2Seq-L2": {"bleu": [0.164], "hours": 5.2},
        "Seq2Seq-L2 top-2": {"distinct_2": 0.05068},
        "Seq2Seq-L2 top-4": {"distinct_2": 0.03847},
        "Seq2Seq-L4": {"bleu": [0.159]},
        "VAE-2": {"distinct_1": 0.00322, "distinct_2": 0.03298, "jd": 3.27e-05},
        "VAE-4": {
            "distinct_1": 0.00161,
            "distinct_2": 0.01654,
            "jd": 2.48e-05,
            "source_length": 2.438,
            "length": [2.616, 2.617, 2.616, 2.616],
        },
        "VAE-8": {
            "bleu": [0.165, 0.165, 0.165, 0.165, 0.165, 0.165, 0.165, 0.165],
            "sari": [0.224, 0.224, 0.224, 0.224, 0.224, 0.224, 0.224, 0.224],
            "distinct_1": 0.00081,
            "distinct_2": 0.0083,
            "jd": 2.31e-05,
        },
    },
    "paralex": {
        "Beam-2": {"distinct_1": 0.00541, "distinct_2": 0.04464, "jd": 0.00193},
        "Beam-4": {
            "distinct_1": 0.00309,
            "distinct_2": 0.03119,
            "jd": 0.00229,
            "source_length": 6.643,
            "length": [5.844, 5.87, 5.904, 5.965],
        },
        "Beam-8": {
            "bleu": [0.35, 0.317, 0.298, 0.287, 0.28, 0.276, 0.273, 0.271],
            "sari": [0.447, 0.441, 0.438, 0.436, 0.435, 0.434, 0.435, 0.435],
            "distinct_1": 0.00168,
            "distinct_2": 0.02123,
            "jd": 0.00407,
        },
        "D-PAGE-2": {
            "bleu": [0.347, 0.329],
            "distinct_1": 0.0049,
            "distinct_2": 0.03848,
            "jd": 0.0274,
            "hours": 29.97,
        },
        "D-PAGE-2 D1 top-2": {"distinct_2": 0.04117},
        "D-PAGE-2 D1 top-4": {"distinct_2": 0.028},
        "D-PAGE-2 D2 top-2": {"distinct_2": 0.04809},
        "D-PAGE-2 D2 top-4": {"distinct_2": 0.03282},
        "D-PAGE-4": {
            "bleu": [0.343, 0.35, 0.302, 0.34],
            "sari": [0.446, 0.449, 0.435, 0.443],
            "distinct_1": 0.00263,
            "distinct_2": 0.02391,
            "jd": 0.0426,
            "source_length": 6.643,
            "length": [5.961, 6.459, 5.27, 6.532],
            "top_words": [
                "do what in where be you s how and for",
                "the a of some between any history main most all",
                "be how what do can s for in who to",
                "the a of some between different any main name most",
            ],
            "hours": 53.4,
        },
        "D-PAGE-4 D1 top-2": {"distinct_2": 0.04596},
        "D-PAGE-4 D1 top-4": {"distinct_2": 0.03135},
        "D-PAGE-4 D2 top-2": {"distinct_2": 0.03968},
        "D-PAGE-4 D2 top-4": {"distinct_2": 0.0272},
        "D-PAGE-4 D3 top-2": {"distinct_2": 0.05243},
        "D-PAGE-4 D3 top-4": {"distinct_2": 0.03602},
        "D-PAGE-4 D4 top-2": {"distinct_2": 0.03621},
        "D-PAGE-4 D4 top-4": {"distinct_2": 0.0249},
        "D-PAGE-8": {
            "bleu": [0.324, 0.341, 0.342, 0.332, 0.326, 0.33, 0.296, 0.243],
            "sari": [0.443, 0.449, 0.449, 0.447, 0.439, 0.444, 0.431, 0.418],
            "distinct_1": 0.00142,
            "distinct_2": 0.01504,
            "jd": 0.0509,
            "hours": 97.9,
        },
        "Noise-2": {"distinct_1": 0.00488, "distinct_2": 0.0335, "jd": 9.06e-05},
        "Noise-4": {
            "distinct_1": 0.00247,
            "distinct_2": 0.01721,
            "jd": 7.73e-05,
            "source_length": 6.643,
            "length": [5.76, 5.763, 5.756, 5.758],
        },
        "Noise-8": {
            "bleu": [0.352, 0.352, 0.352, 0.352, 0.352, 0.352, 0.352, 0.352],
            "sari": [0.45, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45],
            "distinct_1": 0.00124,
            "distinct_2": 0.00879,
            "jd": 7.28e-05,
        },
        "Seq2Seq-L1": {"bleu": [0.35]},
        "Seq2Seq-L2": {"bleu": [0.351], "hours": 14.99},
        "Seq2Seq-L2 top-2": {"distinct_2": 0.04464},
        "Seq2Seq-L2 top-4": {"distinct_2": 0.03119},
        "Seq2Seq-L4": {"bleu": [0.339]},
        "VAE-2": {"distinct_1": 0.0047, "distinct_2": 0.03248, "jd": 3.17e-06},
        "VAE-4": {
            "distinct_1": 0.00235,
            "distinct_2": 0.0163,
            "jd": 2.93e-06,
            "source_length": 6.643,
            "length": [5.852, 5.852, 5.853, 5.852],
        },
        "VAE-8": {
            "bleu": [0.345, 0.345, 0.345, 0.345, 0.345, 0.345, 0.345, 0.345],
            "sari": [0.446, 0.446, 0.446, 0.446, 0.446, 0.446, 0.446, 0.446],
            "distinct_1": 0.00118,
            "distinct_2": 0.00823,
            "jd": 5.73e-06,
        },
    },
    "syn-sub": {
        "D-PAGE-5": {
            "confusion": [
                [0.0, 0.0, 0.0, 1.0, 0.0],
                [0.0, 0.0, 1.0, 0.0, 0.0],
                [1.0, 0.0, 0.0, 0.0, 0.0],
                [0.0, 0.0, 1.0, 0.0, 0.0],
                [0.0, 0.369, 0.0, 0.631, 0.0],
            ],
            "recovered": 3,
        },
        "Noise-5": {
            "confusion": [
                [0.03, 0.012, 0.009, 0.047, 0.006],
                [0.031, 0.011, 0.009, 0.047, 0.004],
                [0.031, 0.011, 0.009, 0.048, 0.006],
                [0.03, 0.011, 0.008, 0.046, 0.006],
                [0.03, 0.011, 0.01, 0.046, 0.004],
            ],
            "recovered": 0,
        },
        "VAE-5": {
            "confusion": [
                [0.184, 0.263, 0.204, 0.231, 0.119],
                [0.265, 0.192, 0.205, 0.207, 0.131],
                [0.285, 0.166, 0.186, 0.211, 0.152],
                [0.233, 0.196, 0.174, 0.234, 0.163],
                [0.202, 0.193, 0.164, 0.264, 0.178],
            ],
            "recovered": 0,
        },
    },
    "syn-scale": {
        "D-PAGE-5": {
            "confusion": [
                [0.047, 0.577, 0.719, 1.0, 0.612],
                [0.066, 1.0, 0.693, 0.598, 0.386],
                [0.055, 0.671, 1.0, 0.736, 0.502],
                [0.033, 0.407, 0.507, 0.607, 1.0],
                [1.0, 0.066, 0.057, 0.049, 0.032],
            ],
            "recovered": 5,
        },
        "Noise-5": {
            "confusion": [
                [0.025, 0.007, 0.006, 0.005, 0.003],
                [0.022, 0.004, 0.004, 0.003, 0.002],
                [0.027, 0.006, 0.006, 0.005, 0.003],
                [0.025, 0.006, 0.005, 0.005, 0.003],
                [0.018, 0.004, 0.003, 0.003, 0.002],
            ],
            "recovered": 0,
        },
    },
}


def figure(corpus: str | None, system: str, measure: str) -> Any:
    """The paper's value, or None where it did not measure this corpus, system or measure."""
    return FIGURES.get(corpus or "", {}).get(system, {}).get(measure)


def note(corpus: str | None, system: str, measure: str) -> str:
    return NOTES.get((corpus or "", system, measure), "")
