"""The metrics that the evidence table shows, in its order. docs/extending.md adds one."""

from typing import Literal, NamedTuple


class Metric(NamedTuple):
    key: str  # in the scores, and in a CSV file's header
    heading: str  # of its printed column
    style: Literal["fixed", "percent", "points", "scientific"] = "fixed"
    by_decoder: bool = False  # whether each decoder has its own value, for the decoders' table
    # "module:function", which measures one item. Without it, the value comes from elsewhere:
    # from the common pass over the texts in summary.py, from bertscore.py, or for `agreement`
    # and `flagged` from the searches.
    function: str | None = None


METRICS = [
    Metric("bleu", "BLEU", by_decoder=True),
    Metric("ibleu", "iBLEU"),
    Metric("self_bleu", "Self-BLEU"),
    Metric("pairwise_bleu", "Pairwise BLEU"),
    Metric("agreement", "Agree alone", "percent"),
    Metric("jd", "JD", "scientific"),
    Metric("jd_floor", "JD floor", "scientific"),
    Metric("coverage", "Coverage", "percent"),
    Metric("copies", "Copies", "percent"),
    Metric("duplicates", "Duplicates", "percent"),
    Metric("flagged", "Flagged", "percent"),
    Metric("sacrebleu", "sacreBLEU", "points"),
    Metric("rouge_l", "ROUGE-L"),
    Metric("bertscore", "BERTScore"),
]
