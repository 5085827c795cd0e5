"""A listed metric with a function of its own. tests/slow/test_extending.py adds a real one."""

import sys
from types import SimpleNamespace

import pytest

from dpage.errors import DpageError
from dpage.metrics import added
from dpage.metrics.listed import Metric
from dpage.metrics.summary import score_with_gaps


@pytest.fixture
def measure(monkeypatch):
    def measure(function, by_decoder, key="mine"):
        monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(function=function))
        metric = Metric(key, "Mine", by_decoder=by_decoder, function="mine:function")
        monkeypatch.setattr(added, "METRICS", [metric])
        outputs = [["a b.", "c"], [None, "d e f"]]
        return score_with_gaps(["s", "t u"], outputs, [["r"], ["r", "q"]], "13a")[key]

    return measure


def test_each_decoder_has_the_mean_of_the_outputs_that_it_gave(measure):
    assert measure(lambda source, outputs, references: [*map(len, outputs)], True) == [3, 2]


def test_an_item_without_a_value_is_left_out(measure):
    def of_lone_outputs(source, outputs, references):
        return 10 * len(source) + len(references) if len(outputs) == 1 else None

    assert measure(of_lone_outputs, False) == 22
    assert measure(lambda *_: None, False) is None


@pytest.mark.parametrize(("value", "by_decoder"), [(1.0, True), ([1.0], True), ([1.0, 2.0], False)])
def test_a_value_of_the_wrong_shape_is_refused(measure, value, by_decoder):
    with pytest.raises(DpageError, match="mine:function should return"):
        measure(lambda *_: value, by_decoder)


def test_a_new_metric_cannot_replace_an_old_one(measure):
    with pytest.raises(DpageError, match="already a metric with the key sari"):
        measure(lambda *_: 1.0, False, key="sari")
