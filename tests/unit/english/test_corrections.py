import pytest

from dpage import DpageError
from dpage.experiments.english.corrections import preferences

FIRST = "Go home.\t1\tHead home.\tusable\n"


@pytest.fixture
def read(tmp_path):
    def read(lines):
        for name in ("development.tsv", "tempting.tsv"):
            (tmp_path / name).write_text("kind\ttext\n")
        (tmp_path / "test.tsv").write_text("kind\ttext\nnews\tit rained\n")
        (tmp_path / "corrections.tsv").write_text("source\tpattern\trewrite\tlabel\n" + lines)
        return preferences(tmp_path, 1)

    return read


def test_a_sources_lines_are_gathered_and_a_test_text_is_left_out(read):
    train, valid = read(
        FIRST
        + "I am ill.\t1\tI am sick.\tcorrected\nIt rained.\t1\tRain fell.\tusable\n"
        + "Go home.\t2\tHome you go.\tusable\nI am ill.\t1\tI am evil.\tmeaning\n"
    )
    assert train == [("I am ill.", 0, "I am sick.", ["I am evil."])]
    assert valid == [("Go home.", 0, "Head home.", []), ("Go home.", 1, "Home you go.", [])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a\t0\tb\tusable", "line 3: the pattern is '0'"),
        ("a\tone\tb\tusable", "line 3: the pattern is 'one'"),
        ("a\t1\tb\tfine", "line 3: the label is 'fine'"),
        ("a\t1\tb\tgrammar", "line 3: a source's pattern has one good rewrite"),
        ("Go home.\t1\tb\tcorrected", "line 3: a source's pattern has one good rewrite"),
        ("Go home.\t1\tb\tsame", "has 1 sources, and 1 are to validate"),
    ],
)
def test_a_slip_is_named(read, line, cause):
    with pytest.raises(DpageError, match=f"corrections.tsv.*{cause}"):
        read(f"{FIRST}{line}\n")
