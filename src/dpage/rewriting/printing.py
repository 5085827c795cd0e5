"""A text and its rewrites, for people to read."""

from dpage.rewriting.paraphraser import Rewrites


def readable_rewrites(
    result: Rewrites, asked: list[int], names: list[str], scores: bool = False
) -> str:
    """`asked` holds the numbers of the patterns asked for, and `names` the names of all."""
    if not result.source.strip():
        return result.source
    rows, width = [result.source], max(map(len, names), default=0)
    for place, text in enumerate(result.paraphrases):
        number = (result.patterns or asked)[place]
        cells = [str(number), *([names[number - 1].ljust(width)] if names else [])]
        if scores:
            cells.append(f"{result.scores[place]:7.2f}")
            cells += [f"{result.meaning[place]:.2f}"] if result.meaning else []
        notes = ["repeats" * result.repeated[place], result.faults and result.faults[place]]
        rows.append("  ".join(["", *cells, text, *(f"({note})" for note in notes if note)]))
    return "\n".join([*rows, *([f"  (no rewrite: {result.reason})"] if result.reason else [])])
