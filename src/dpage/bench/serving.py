"""Sixteen clients of `dpage serve`, against `dpage paraphrase` on the same texts."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection, HTTPException
from itertools import product
from statistics import median
from typing import Any

from dpage import api
from dpage.bench.workload import Workload, ratio
from dpage.models.lstm.search import Model
from dpage.rewriting.paraphraser import Paraphraser
from dpage.serving import require_extra

CLIENTS = 16
TEXTS, MOST_ROUNDS = 32, 3  # texts in a round; the warm-up has one for each client
PATIENCE = 300  # seconds, after which a request counts as lost

_WHO = ["My neighbour", "The new manager", "One of our customers", "Her brother"]
_WHAT = ["cancelled the order", "asked for a refund", "wants to change the booking",
         "could not finish the report", "complained to the office", "stayed at home"]  # fmt: skip
_WHY = ["", " last week", " because the train was late", " after the price went up again",
        " although nobody had warned us about any problem"]  # fmt: skip

Record = dict[str, Any]


def compare(load: Workload, small: bool) -> dict[str, Any]:
    """Both sides use one model that is already loaded, so neither is charged for starting."""
    require_extra()
    from dpage.serving.app import make_app
    from dpage.serving.server import LOOPBACK, in_background

    paraphraser = _tiny(load) if small else api.load("english")
    load = replace(load, rounds=min(load.rounds, MOST_ROUNDS))
    texts = [f"{who} {what}{why}." for who, what, why in product(_WHO, _WHAT, _WHY)]
    random.Random(0).shuffle(texts)
    rounds = [texts[-CLIENTS:], *(texts[TEXTS * n : TEXTS * (n + 1)] for n in range(load.rounds))]
    printed: list[Record] = []
    served: list[Record | None] = []
    with in_background(make_app(paraphraser)) as port, ThreadPoolExecutor(CLIENTS) as clients:

        def batch(call: int) -> None:
            printed.extend(map(paraphraser.record, paraphraser.stream(rounds[call])))

        def serve(call: int) -> None:
            served.extend(clients.map(lambda text: _ask(LOOPBACK, port, text), rounds[call]))

        seconds = load.race({"batch": batch, "serve": serve})
    answered = [
        (ours, theirs)
        for ours, theirs in zip(served, printed, strict=True)
        if ours and ours["source"] == theirs["source"]
    ]
    return {
        "serve_vs_batch": ratio(seconds["batch"], seconds["serve"]),
        "serve_texts_per_second": TEXTS / median(seconds["serve"]),
        "batch_texts_per_second": TEXTS / median(seconds["batch"]),
        "serve_requests": len(served),
        "serve_lost": len(served) - len(answered),
        "serve_unlike_batch": sum(a["paraphrases"] != b["paraphrases"] for a, b in answered),
    }


def _tiny(load: Workload) -> Paraphraser:
    lstm = load.backbone(load.settings(patterns=2))
    return Paraphraser(Model(lstm.network.eval(), lstm.tokens))


def _ask(host: str, port: int, text: str) -> Record | None:
    body, headers = json.dumps({"texts": [text]}), {"Content-Type": "application/json"}
    try:
        with closing(HTTPConnection(host, port, timeout=PATIENCE)) as connection:
            connection.request("POST", "/paraphrase", body, headers)
            response = connection.getresponse()
            return json.load(response)["results"][0] if response.status == 200 else None
    except (OSError, HTTPException):
        return None
