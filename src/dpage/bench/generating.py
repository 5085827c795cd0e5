"""The ready model's speed: against transformers' own `generate`, and from end to end."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from dpage.api import load
from dpage.bench.workload import Workload, ratio
from dpage.config.rewriting import Decoding
from dpage.models.pretrained.tokens import pattern_token
from dpage.models.store import model_folder, pretrained_network, read_model

TEXTS = [
    "Can I pay for the order in two parts?",
    "Close the windows before you leave the office.",
    "The soup was cold, but the waiter was kind about it.",
    "A storm closed the harbour for two days last week.",
    "If the cache is full, the oldest entry is removed to make room for the new one.",
    "We moved to the coast because my partner found a job at the hospital there.",
    "The committee will publish its report in March, after it has heard from all the schools.",
    "How long does it take for a refund to reach my account once the shop has approved it?",
]
# A process's own record of its peak: what the system reports to a parent includes the parent's.
_FRESH = """
import json, sys, time, dpage
model, texts = dpage.load(sys.argv[1], "cpu"), json.loads(sys.argv[2])
model.paraphrase(texts[:1])
print(time.time(), flush=True)
model.paraphrase(texts)
if sys.platform == "linux":
    print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def compare(work: Workload, name: str = "english") -> dict[str, Any]:
    paraphraser, settings = load(name, str(work.device)), Decoding()
    decoders = range(paraphraser.patterns)
    seconds = work.race(
        {
            "transformers": _plain_generate(name, work.device, settings.beam),
            "dpage": lambda _: paraphraser.model.candidates(
                TEXTS, decoders, settings, settings.beam
            ),
            "end_to_end": lambda _: paraphraser.paraphrase(TEXTS),
        }
    )
    start = time.time()
    command = [sys.executable, "-c", _FRESH, name, json.dumps(TEXTS)]
    answered, *peak = subprocess.check_output(command, text=True).split()
    return {
        "generate_vs_transformers": ratio(seconds["transformers"], seconds["dpage"]),
        "texts_per_second": {k: ratio([len(TEXTS)] * len(v), v) for k, v in seconds.items()},
        "candidates_a_text": len(decoders) * settings.beam,
        "first_answer_seconds": float(answered) - start,
        "peak_mib": int(peak[0]) / 1024 if peak else None,
    }


def _plain_generate(name: str, device: torch.device, beam: int) -> Callable[[int], object]:
    """In float32 with the adapter merged, and in batches of texts of nearly one length."""
    import transformers

    stored = read_model(model_folder(Path(name)))
    with tempfile.TemporaryDirectory() as folder:
        pretrained_network(stored).save_plain(Path(folder))
        model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
        model.to(device)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    patterns = [pattern_token(k) for k in range(stored.settings.patterns)]
    start = model.generation_config.decoder_start_token_id
    openings = [[start, tokenizer.convert_tokens_to_ids(pattern)] for pattern in patterns]

    def generate(_: int) -> None:
        for batch in (TEXTS[:4], TEXTS[4:]):
            texts = [f" {text}" for text in batch for _ in patterns]
            sources = tokenizer(texts, padding=True, return_tensors="pt").to(device)
            written = model.generate(
                **sources,
                decoder_input_ids=torch.tensor(openings * len(batch), device=device),
                num_beams=beam,
                num_return_sequences=beam,
                length_penalty=0.0,
                max_new_tokens=2 * sources.input_ids.shape[1] + 10,
            )
            tokenizer.batch_decode(written, skip_special_tokens=True)

    return generate
