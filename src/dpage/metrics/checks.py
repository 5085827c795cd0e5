"""Refusing inputs of the wrong shape, which would otherwise give a plausible wrong score."""

from collections.abc import Collection, Sequence

from dpage.errors import DpageError

Rows = Sequence[Sequence[str]]


def check_items(
    outputs: Rows, *, sources: Sequence[str] | None = None, references: Rows | None = None
) -> None:
    _check_rows("outputs", outputs)
    check_even("outputs", outputs)
    if sources is not None:
        _check_texts("sources", sources)
        _check_count("sources", len(sources), len(outputs))
    if references is not None:
        _check_rows("references", references)
        _check_count("references", len(references), len(outputs))


def check_even(name: str, rows: Rows) -> None:
    for item, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise DpageError(
                f"{name}[{item}] has {len(row)} texts, but {name}[0] has {len(rows[0])}"
            )


def _check_count(name: str, count: int, items: int) -> None:
    if count != items:
        raise DpageError(f"there are outputs for {items} items, but {name} for {count}")


def _check_rows(name: str, rows: object) -> None:
    if isinstance(rows, str) or not isinstance(rows, Collection):
        raise DpageError(f"{name} must hold a list of texts for each item")
    if len(rows) == 0:
        raise DpageError(f"{name} is empty: there are no items to score")
    for item, row in enumerate(rows):
        _check_texts(f"{name}[{item}]", row)
        if len(row) == 0:
            raise DpageError(f"{name}[{item}] is empty: each item needs at least one text")


def _check_texts(name: str, texts: object) -> None:
    if isinstance(texts, str) or not isinstance(texts, Collection):
        raise DpageError(f"{name} must be a list of texts, not {type(texts).__name__}")
    for text in texts:
        if not isinstance(text, str):
            raise DpageError(f"{name} must hold only texts, not {type(text).__name__}")
