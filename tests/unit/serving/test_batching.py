"""Several requests at once. The model is held up while they queue, so no test depends on speed."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from http.client import HTTPConnection

import pytest
import requests
from served import until

from dpage.serving.batcher import PRETRAINED_BATCH, SENTENCE


def asking(*texts, **options):
    return {"texts": texts} | options


def together(site, *questions):
    """Their responses, and the model's batches, after they have all queued in this order."""
    site.model.running.clear()
    with ThreadPoolExecutor(len(questions) + 1) as clients:
        clients.submit(site.post, "We bought time.")
        site.until_busy()
        queued, responses = 1, []
        for question in questions:
            responses.append(clients.submit(site.post, **question))
            site.until_queued(queued := queued + len(question["texts"]))
        site.model.running.set()
    return [one.result() for one in responses], [texts for texts, _ in site.model.batches[1:]]


def firsts(response):
    return [record["paraphrases"][0] for record in response.json()["results"]]


def test_requests_share_a_batch_and_each_gets_its_own_answers(served):
    owned = [[f"{who} bought {what}." for what in ("cups", "maps")] for who in ("We", "You", "I")]
    responses, batches = together(served(), *(asking(*texts) for texts in owned))
    assert list(map(len, batches)) == [6]
    for texts, response in zip(owned, responses, strict=True):
        assert firsts(response) == [text.replace("bought", "purchased") for text in texts]


def test_only_requests_with_the_same_options_share_a_batch_and_samples_never(served):
    texts = [f"We bought {what}." for what in ("cups", "maps", "hats", "pens", "rugs")]
    sample = {"search": "sample", "distinct": False}
    options = [{}, {"patterns": [2]}, {"beam": 5, "scores": True}, sample, sample]
    responses, batches = together(served(), *map(lambda t, o: asking(t, **o), texts, options))
    assert batches == [[texts[0], texts[2]], [texts[1]], [texts[3]], [texts[4]]]
    assert firsts(responses[1]) == ["We acquired maps."]
    assert ["scores" in one.json()["results"][0] for one in responses[:3]] == [False, False, True]


@pytest.mark.parametrize(("options", "turn"), [({}, 0), ({"beam": 2}, 1)])
def test_a_small_request_does_not_wait_for_the_whole_of_a_large_one(served, options, turn):
    many = [f"We bought {'a' * n}h." for n in range(3 * PRETRAINED_BATCH)]
    responses, batches = together(served(), asking(*many), asking("I bought tea.", **options))
    assert "I bought tea." in batches[turn]
    assert firsts(responses[0]) == [text.replace("bought", "purchased") for text in many]


def test_long_texts_make_smaller_batches(served):
    long = [f"We bought {letter * SENTENCE}." for letter in "abcdefghijklmnop"]
    _, batches = together(served(), asking(*long))
    assert list(map(len, batches)) == [PRETRAINED_BATCH // 2] * 2


def test_a_text_that_fails_fails_only_its_own_request(served):
    whole = {"documents": False}
    (first, long, broken, panicked, last), _ = together(
        served(),
        asking("We bought cups.", **whole),
        asking("We bought maps.", "word " * 1001, **whole),
        asking("We bought a crash.", **whole),
        asking("We bought tea.", "We bought a panic.", **whole),
        asking("We bought hats.", "We bought pens.", "We bought rugs.", **whole),
    )
    assert firsts(first) == ["We purchased cups."]
    assert firsts(last) == ["We purchased hats.", "We purchased pens.", "We purchased rugs."]
    assert (long.status_code, broken.status_code, panicked.status_code) == (422, 500, 500)
    assert panicked.json()["detail"].startswith("texts.1: the model failed on this text")
    assert long.json()["detail"].startswith("texts.1: 1,001 tokens, over the limit")


def test_health_tells_of_a_busy_model_and_of_a_worker_that_has_stopped(served, monkeypatch):
    site = served()
    site.model.running.clear()
    with ThreadPoolExecutor() as clients:
        clients.submit(site.post, "We bought cups.")
        site.until_busy()
        until(lambda: requests.get(f"{site.url}/health").json()["busy_seconds"] > 0)
        site.model.running.set()
    health = requests.get(f"{site.url}/health")
    assert (health.status_code, health.json()["busy_seconds"]) == (200, 0)

    monkeypatch.setattr(site.paraphraser, "stream", lambda *_, **__: [])  # a bug: no results
    assert [site.post("We bought cups.").status_code for _ in range(2)] == [503, 503]
    health = requests.get(f"{site.url}/health")
    assert (health.status_code, health.json()["status"]) == (503, "stopped")


def test_a_stopping_server_answers_what_it_has_taken_and_drops_a_stalled_upload(
    served, monkeypatch
):
    monkeypatch.setattr("dpage.serving.server.GRACE", 0.1)
    site = served()
    site.model.running.clear()
    stalled = HTTPConnection("127.0.0.1", site.port, timeout=30)
    with ThreadPoolExecutor() as clients, closing(stalled):
        headers = {"Content-Type": "application/json", "Content-Length": "100"}
        stalled.request("POST", "/paraphrase", b'{"texts', headers)
        taken = clients.submit(site.post, "We bought cups.")
        site.until_busy()
        clients.submit(site.stop)
        assert not wait([taken], timeout=0.5).done  # the model is waited for beyond GRACE
        site.model.running.set()
        assert firsts(taken.result()) == ["We purchased cups."]
        with pytest.raises(ConnectionError):
            stalled.getresponse()


def test_one_clients_open_code_fence_does_not_swallow_anothers_text(served):
    (_, other), _ = together(served(), asking("```"), asking("We bought cups."))
    assert firsts(other) == ["We purchased cups."]


def test_a_full_queue_refuses_at_once_and_a_client_that_leaves_gives_up_its_place(served):
    site = served(texts=2, queue=3)
    site.model.running.clear()
    with ThreadPoolExecutor() as clients:
        first = clients.submit(site.post, "We bought cups.")
        site.until_busy()
        with closing(HTTPConnection("127.0.0.1", site.port)) as leaver:
            body = json.dumps(asking("I bought tea.", "I bought jam."))
            leaver.request("POST", "/paraphrase", body, {"Content-Type": "application/json"})
            site.until_queued(3)
            refused = site.post("We bought maps.")
            assert refused.status_code == 429 and int(refused.headers["Retry-After"]) > 0
        site.until_queued(1)
        site.model.running.set()
    assert first.result().ok and site.post("We bought maps.").ok
    assert [texts for texts, _ in site.model.batches] == [["We bought cups."], ["We bought maps."]]
