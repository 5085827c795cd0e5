"""Seq2Seq training and beam search against eole, which runs in an environment of its own."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dpage.bench.workload import TARGET_TOKENS, Workload, ratio
from dpage.data.arrays import Ints, Ragged
from dpage.errors import DpageError
from dpage.models.device import tf32
from dpage.models.lstm.beam import beam_search
from dpage.models.lstm.network import Network
from dpage.models.lstm.stepper import Stepper
from dpage.models.lstm.vocabulary import EOS, SPECIALS, Outputs, Words
from dpage.training.learner import Learner

PEER = Path(__file__).with_name("eole_peer.py")
BEAM = 5
LENGTH = TARGET_TOKENS  # words in every output; the end marker takes each side one more step
END_BIAS = 30.0  # enough for the end marker to win or lose every step, without underflow

Ask = Callable[[object], Any]  # sends the peer one message, and waits for its answer


def compare(load: Workload, python: Path | None) -> dict[str, Any]:
    """Each ratio is eole's time over ours, so more is better."""
    if python is None:
        return {"train_vs_eole": None, "decode_vs_eole": None}
    settings, pairs = load.settings(model="seq2seq"), load.pairs()
    batches = load.batches(pairs)
    # Half a training batch is about as many sources as `search` takes at once on a CPU.
    requests = [pairs.source_of[rows[::2]] for rows in batches]
    words = [f"w{index}" for index in range(SPECIALS, load.words)]
    vocabulary = Words(words)

    def texts(side: Ragged, rows: Ints) -> list[str]:
        return [
            " ".join(words[index - SPECIALS] for index in ids[:length])
            for ids, length in zip(side.padded(rows), side.lengths[rows], strict=True)
        ]

    job = {
        "settings": settings.model_dump(),
        "gpu": load.device.index if load.device.type == "cuda" else -1,
        "threads": torch.get_num_threads(),
        "words": words,
        "batches": [
            [texts(pairs.sources, pairs.source_of[rows]), texts(pairs.targets, rows)]
            for rows in batches
        ],
        "requests": [texts(pairs.sources, rows) for rows in requests],
        "beam": BEAM,
        "length": LENGTH,
        "end_bias": END_BIAS,
    }
    with _peer(python) as ask:
        peer = ask(job)
        lstm = load.backbone(settings)
        learner = Learner(lstm, pairs)
        parameters = sum(parameter.numel() for parameter in lstm.network.parameters())
        if peer["parameters"] != parameters:
            raise DpageError(
                f"eole's model has {peer['parameters']:,} parameters, and ours {parameters:,}"
            )
        training = load.race(
            {"dpage": lambda call: learner.update(batches[call], call, 0.5), "eole": ask}
        )

        ask(None)  # ends its training, and readies its predictor
        network = lstm.network.eval()
        network.bias.data[EOS] = -END_BIAS  # so that only the limit ends an output
        outputs: dict[str, list[str]] = {"dpage": [], "eole": []}
        decoding = load.race(
            {
                "dpage": lambda call: outputs["dpage"].extend(
                    _decode(network, vocabulary, pairs.sources, requests[call])
                ),
                "eole": lambda call: outputs["eole"].extend(ask(call)),
            }
        )
    for name, written in outputs.items():
        if [len(text.split()) for text in written] != [LENGTH] * sum(map(len, requests)):
            raise DpageError(f"{name} did not write {LENGTH} words for each source")

    def rates(work: list[Ints], seconds: dict[str, list[float]]) -> dict[str, float]:
        return {name: ratio([len(rows) for rows in work[1:]], seconds[name]) for name in seconds}

    return {
        "train_vs_eole": ratio(training["eole"], training["dpage"]),
        "decode_vs_eole": ratio(decoding["eole"], decoding["dpage"]),
        "seq2seq_pairs_per_second": rates(batches, training),
        "beam_sentences_per_second": rates(requests, decoding),
        "batch_sentences": len(requests[0]),
        "seq2seq_parameters": {"dpage": parameters, "eole": peer["parameters"]},
        "eole": peer["version"],
        "eole_torch": peer["torch"],
    }


@torch.inference_mode()
@tf32()
def _decode(network: Network, vocabulary: Words, sources: Ragged, rows: Ints) -> list[str]:
    """One batch of `search`, but for the limit on an output's length."""
    device = network.bias.device
    tokens = torch.from_numpy(sources.padded(rows)).to(device)
    stepper = Stepper(
        network,
        network.encode(tokens, sources.lengths[rows]),
        network.codes(1, seed=0).repeat(len(rows), 1)[:, None],
        torch.full((len(rows),), LENGTH, device=device),
        vocabulary.slots,
    )
    unknown = vocabulary.encode("? " * tokens.shape[1])  # what an unknown word is spelt as
    ids, attended, _ = beam_search(stepper, BEAM, best=1)
    return vocabulary.decode(Outputs(ids[:, 0], attended[:, 0], [unknown], np.zeros_like(rows)))


@contextmanager
def _peer(python: Path) -> Iterator[Ask]:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        # Without -P, the peer would import this file in place of eole.
        command, pipe = [str(python), "-P", str(PEER)], subprocess.PIPE
        try:
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log)
        except OSError as error:
            raise DpageError(f"{python}: cannot be run: {error.strerror}") from None
        messages, answers = process.stdin, process.stdout
        assert messages and answers

        def ask(message: object) -> Any:
            with suppress(OSError, ValueError):
                messages.write(json.dumps(message).encode() + b"\n")
                messages.flush()
                return json.loads(answers.readline())
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=2)  # for its last words
            log.seek(0)
            cause = log.read().strip().rpartition("\n")[2] or "it gave no answer"
            raise DpageError(f"{python} could not run eole: {cause}")

        try:
            yield ask
        finally:
            process.kill()
            process.communicate()
