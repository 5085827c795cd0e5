"""One request at a time: what it is answered with, and what is refused."""

import json
import socket
from pathlib import Path

import pytest
import requests

from dpage.config.rewriting import Rewriting
from dpage.errors import DpageError
from dpage.serving.command import serve
from dpage.serving.messages import Answer, Question, Record

JSON = {"Content-Type": "application/json"}
TEXT = "We bought cups."


def test_records_are_the_commands_own_and_in_order(served):
    site = served()
    texts = [TEXT, "", "It rains.", "Zoë bought <b>null</b>.", TEXT]
    results = site.post(*texts).json()["results"]
    assert results == [site.paraphraser.record(one) for one in site.paraphraser.stream(texts)]
    assert results[0] == {
        "source": TEXT,
        "paraphrases": ["We purchased cups.", "We acquired cups."],
        "patterns": [1, 2],
        "names": ["plain", "formal"],
        "meaning": [0.9, 0.8],
    }
    assert site.post().json() == {"results": []}


def test_a_requests_options_go_over_the_servers_and_its_terms_are_added(served):
    site = served(defaults={"beam": "3", "protect": "We", "protect_regex": r"\d+"})
    asked = {"patterns": ["loose", 1], "min_meaning": 0, "protect": ["cups"], "beam": None}
    (record,) = site.post(TEXT, scores=True, changes=True, **asked).json()["results"]
    assert record["paraphrases"] == ["We sold cups.", "We purchased cups."]
    assert record["scores"] == [-3, -3]
    assert record["changes"][0] == [["We ", False], ["sold", True], [" cups.", False]]
    _, settings = site.model.batches[-1]
    assert (settings.protect, settings.protect_regex) == (("We", "cups"), (r"\d+",))
    assert site.post(TEXT, scores=True, beam=7).json()["results"][0]["scores"] == [-7, -7]


def test_a_client_is_warned_of_its_own_unused_options_and_not_of_the_servers(served):
    site = served(defaults={"diversity": 3})
    assert "warnings" not in site.post(TEXT, beam=3).json()
    (warning,) = site.post(TEXT, temperature=2).json()["warnings"]
    assert warning == "temperature has no effect: it needs search=sample"


def test_terms_that_are_in_no_text_are_listed(served):
    site = served(defaults={"protect": "Globex"})
    texts = ["We bought Acme\nCorp.", "We bought O’Brien's cups."]
    answer = site.post(*texts, protect=["Acme Corp", "Acme", "O'BRIEN", "Acne", "ought"]).json()
    assert answer["absent_terms"] == ["Acne", "ought"]
    assert "absent_terms" not in site.post(*texts, protect=["Acme"]).json()


def test_every_setting_but_the_regular_expression_is_open_to_requests():
    assert set(Rewriting.model_fields) - set(Question.model_fields) == {"protect_regex"}


REFUSED = [
    (b'{"texts": [', "the body is not JSON, at character 11"),
    (b"", 'send {"texts"'),
    (b'["a"]', 'send {"texts"'),
    (b'{"texts": ["a"], "min_meaning": NaN}', "min_meaning: "),
    ({}, "texts: Field required"),
    ({"text": "a"}, "did you mean texts?"),
    ({"texts": "a"}, "texts: Input should be a valid list"),
    ({"texts": ["a", 7]}, "texts.1: Input should be a valid string"),
    ({"texts": ["\ud800"]}, "texts.0: Input should be a valid string"),
    ({"texts": ["a"], "\ud800": 1}, "unknown key '\\ud800'"),
    ({"texts": ["a"], "patterns": ["\ud800"]}, "patterns"),
    ({"texts": ["a"] * 4}, "texts: 4 texts, over the limit of 3"),
    ({"texts": ["a", "b" * 51]}, "texts.1: 51 characters, over the limit of 50"),
    ({"texts": ["a"], "protect_regex": ["a+"]}, "never taken from a request"),
    ({"texts": ["a"], "protect_file": "terms.txt"}, "unknown key protect_file"),
    ({"texts": ["a"], "protect": [" "]}, "a term must hold more than white space"),
    ({"texts": ["a"], "protect": ["a"] * 101}, "at most 100"),
    ({"texts": ["a"], "chunk": 1}, "unknown key chunk"),
    ({"texts": ["a"], "beam": 41}, "beam: Input should be less than or equal to 40"),
    ({"texts": ["a"], "search": "sample"}, "it needs search: beam"),
    ({"texts": ["a"], "patterns": [4]}, "among 1 to 3, or plain, formal, loose"),
    ({"texts": ["a"], "patterns": [True]}, "patterns.0"),
    ({"texts": ["a"], "patterns": [1] * 4}, "4 patterns, over the limit of 3"),
]


def test_a_wrong_request_is_refused_with_its_cause_and_never_reaches_the_model(served):
    site = served(texts=3, characters=50)
    for body, cause in REFUSED:
        data = body if isinstance(body, bytes) else json.dumps(body)
        response = requests.post(f"{site.url}/paraphrase", data, headers=JSON)
        assert response.status_code == 422, body
        assert cause in response.json()["detail"]
    unmarked = requests.post(f"{site.url}/paraphrase", json.dumps({"texts": [TEXT]}))
    assert "Content-Type" in unmarked.json()["detail"]
    assert not site.model.batches
    assert site.post("a", "b", "c" * 50).ok


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(served):
    site, body = served(body=100), b'{"texts": []}'.ljust(100)
    for data, status in [(body, 200), (body + b" ", 413), (iter([body, b" "]), 413)]:
        assert requests.post(f"{site.url}/paraphrase", data, headers=JSON).status_code == status


def test_the_server_describes_itself(served):
    site = served(queue=300)
    health = requests.get(f"{site.url}/health").json()
    assert (health["status"], health["patterns"], health["limits"]["queue"]) == ("ok", 3, 300)
    route = requests.get(f"{site.url}/openapi.json").json()["paths"]["/paraphrase"]["post"]
    assert set(route["responses"]) == {"200", "413", "422", "429", "500", "503"}
    answer = site.post(TEXT, "It rains.", scores=True, changes=True).json()
    Answer.model_validate(answer)
    assert {key for record in answer["results"] for key in record} <= set(Record.model_fields)


def test_on_loopback_it_answers_only_to_its_own_names(served):
    site = served()
    for name, status in [("localhost", 200), ("other.example", 400)]:
        headers = {"Host": f"{name}:{site.port}"}
        assert requests.get(f"{site.url}/health", headers=headers).status_code == status


@pytest.mark.parametrize(
    ("limits", "defaults", "cause"),
    [
        ({"text": "5"}, {}, "--limit: unknown key text; did you mean texts"),
        ({"queue": "5"}, {}, "a queue of 5 could never take 256 texts"),
        ({}, {"beam": "0"}, "decoding: beam"),
        ({}, {}, r"cannot listen on 127.0.0.1, port \d+: .*in use"),
    ],
)
def test_a_wrong_command_is_refused_before_the_model_loads(limits, defaults, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(DpageError, match=cause):
        serve(Path("no such model"), *taken.getsockname(), limits, defaults)
