"""eole's side of the comparison: a script for a Python that has eole, and need not have dpage.

It answers each line of JSON with one. First comes the job; then the number of each batch to train
on; then null; then the number of each batch to decode.
"""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO

import eole
import torch
from eole.config.run import PredictConfig, TrainConfig
from eole.inputters.inputter import dict_to_vocabs
from eole.inputters.text_utils import Numericalizer, tensorify
from eole.models.model import get_model_class
from eole.predict import GNMTGlobalScorer, Translator
from eole.train_single import configure_process
from eole.trainer import build_trainer
from eole.utils.misc import configure_cuda_backends
from eole.utils.optimizers import Optimizer

Json = dict[str, Any]

SPECIALS = {"pad_token": "<blank>", "unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>"}


def train_config(settings: Json, gpu: int) -> Any:
    model = {
        "architecture": "rnn",
        "rnn_type": "LSTM",
        "layers": settings["layers"],
        "hidden_size": settings["hidden"],
        "embeddings": {"word_vec_size": settings["embedding"]},
        "decoder": {"global_attention": "general"},
        "input_feed": int(settings["input_feeding"]),
        "share_embeddings": settings["tied"],
        "share_decoder_embeddings": settings["tied"],
    }
    training = {
        "optim": settings["optimiser"],
        "learning_rate": settings["learning_rate"],
        "adam_beta2": 0.98,
        "max_grad_norm": settings["clip"],
        "dropout": [settings["dropout"]],
        "normalization": "sents",
        "log_attention_entropy": False,  # a statistic that it would compute at every step
        "compute_dtype": "bf16" if gpu >= 0 else "fp32",
        "use_amp": gpu >= 0,  # without it eole takes optimi's Adam, the faster one on a CPU
        "gpu_ranks": [0] if gpu >= 0 else [],
    }
    no_files = {"data": {}, "src_vocab": "", "share_vocab": True}
    return TrainConfig(model=model, training=training, seed=settings["seed"], **no_files)


def predictor(model: Any, vocabs: Json, trained: Any, job: Json) -> Any:
    """Every output has the job's length: the end marker is forbidden before it, and then wins."""
    config = PredictConfig(
        model_path=[os.devnull],
        src=os.devnull,
        gpu_ranks=trained.training.gpu_ranks,
        beam_size=job["beam"],
        length_penalty="none",
        min_length=job["length"],
        max_length_ratio=0,
        max_length=job["length"] + 1,
    )
    model.generator.bias.data[vocabs["tgt"][SPECIALS["eos_token"]]] = job["end_bias"]
    if job["gpu"] >= 0:
        model.half()  # torch packs an LSTM's weights for cuDNN in fp16, but not in bf16
    scorer = GNMTGlobalScorer.from_config(config)
    return Translator(model.eval(), vocabs, config, trained.model, job["gpu"], scorer, False)


def serve(messages: Iterator[Any], answers: TextIO) -> None:
    job = next(messages)
    gpu = job["gpu"]
    device = torch.device("cuda", gpu) if gpu >= 0 else torch.device("cpu")

    def answer(value: object) -> None:
        if gpu >= 0:
            torch.cuda.synchronize()
        print(json.dumps(value), file=answers, flush=True)

    torch.set_num_threads(job["threads"])
    config = train_config(job["settings"], gpu)
    configure_process(config, gpu)
    configure_cuda_backends()
    words = [*SPECIALS.values(), *job["words"]]
    vocabs = dict_to_vocabs({"src": words, "tgt": words, "specials": SPECIALS})
    model = get_model_class(config.model).for_training(
        config.model, vocabs, config.training, device_id=gpu
    )
    trainer = build_trainer(config, gpu, model, vocabs, Optimizer.from_config(model, config))
    numericalize = Numericalizer(vocabs)

    def batch(sources: list[str], targets: list[str] | None = None) -> Any:
        examples = []
        for row, source in enumerate(sources):
            target = {"tgt": targets[row].split()} if targets else None
            origin = {"cid": "train" if targets else "infer", "cid_line_number": row, "sco": 1}
            example = {"src": {"src": source.split()}, "tgt": target, **origin}
            examples.append((numericalize(example), row))
        return tensorify(vocabs, examples, device)

    # Made ahead of time, as its loader's workers would make them beside the training.
    batches = [batch(*sides) for sides in job["batches"]]
    requests = [batch(sources) for sources in job["requests"]]

    def in_turn() -> Iterator[tuple[Any, int]]:
        """The trainer asks for a batch once it is ready, and again at the end of each update."""
        parameters = sum(parameter.numel() for parameter in model.parameters())
        answer({"version": eole.__version__, "torch": torch.__version__, "parameters": parameters})
        while (call := next(messages)) is not None:
            step = trainer.optim.training_step
            yield batches[call], 0
            if trainer.optim.training_step == step:
                sys.exit("it skipped a batch for lack of memory")
            answer(None)

    trainer.train(in_turn(), train_steps=0)
    translator = predictor(model, vocabs, config, job)
    answer(None)
    for call in messages:
        _, _, outputs = translator._predict([(requests[call], 0)])  # as its inference engine does
        answer([best for [best] in outputs])


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "w") as channel:
        os.dup2(2, 1)  # whatever eole prints must not pass for an answer
        serve(map(json.loads, sys.stdin), channel)
