"""Adding examples to Rasa's `nlu.yml`. Lines are inserted, so the rest keeps every byte."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from dpage.augmenting.table import Example, RewritesOf
from dpage.data.lines import read_lines
from dpage.errors import DpageError

_LISTED = re.compile(r"^([ \t]*-[ \t]*)(\S[^\r\n]*)", re.MULTILINE)  # `- text`, in a block
_REST_OF_LINE = re.compile(r"[^\r\n]+")
_NOT_IN_A_BLOCK = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Entry(NamedTuple):
    """An example, and how to write another like it: `before`, the new text, and `after`."""

    text: str
    intent: str
    end: int  # the position in the file at which new ones go
    before: str
    after: str = ""
    quoted: bool = False


class RasaFile:
    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self.source = "".join(read_lines(path, encoding, raw=True))
        try:
            documents = list(yaml.compose_all(self.source, yaml.SafeLoader))
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise DpageError(f"{path}, line {line}: not valid YAML ({error.problem})") from None
        except yaml.reader.ReaderError as error:
            line = self.source.count("\n", 0, error.position) + 1
            raise DpageError(f"{path}, line {line}: not valid YAML ({error.reason})") from None
        except RecursionError:
            raise DpageError(f"{path}: its YAML is nested too deeply") from None
        tokens = yaml.scan(self.source, yaml.SafeLoader) if "&" in self.source else ()
        self.anchors = [token for token in tokens if isinstance(token, yaml.AnchorToken)]
        # By position, since a YAML alias can name the same examples twice.
        entries = {entry.end: entry for root in documents for entry in self._entries(root)}
        self.entries = [entries[end] for end in sorted(entries)]
        if not self.entries:
            raise DpageError(
                f"{path}: not Rasa's training data: no `intent` under `nlu` has examples"
            )

    def examples(self) -> Iterator[Example]:
        for number, entry in enumerate(self.entries, 1):
            yield Example(number, entry.text, entry.intent)

    def can_hold(self, text: str) -> bool:
        return not _NOT_IN_A_BLOCK.search(text)

    def augmented(self, rewrites_of: RewritesOf) -> Iterator[str]:
        newline, copied = "\r\n" if "\r\n" in self.source else "\n", 0
        for number, entry in enumerate(self.entries, 1):
            yield self.source[copied : entry.end]
            copied = entry.end
            for _, _, text in rewrites_of(number):
                text = json.dumps(text, ensure_ascii=False) if entry.quoted else text
                yield newline + entry.before + text + entry.after
        yield self.source[copied:]

    def _entries(self, root: Node) -> Iterator[Entry]:
        """Synonyms, regular expressions and lookup tables have examples too, but no intent."""
        nlu = _value(root, "nlu")
        for item in nlu.value if isinstance(nlu, SequenceNode) else []:
            intent, examples = _value(item, "intent"), _value(item, "examples")
            if not isinstance(intent, ScalarNode) or examples is None or not examples.value:
                continue
            if isinstance(examples, ScalarNode) and examples.style == "|":
                start, end = examples.start_mark.index, examples.end_mark.index
                for line in _LISTED.finditer(self.source, start, end):
                    yield Entry(line[2].strip(), intent.value, line.end(), line[1])
            elif isinstance(examples, SequenceNode) and not examples.flow_style:
                yield from (self._list_item(one, intent.value) for one in examples.value)
            else:
                raise self._unknown_layout(examples)

    def _list_item(self, item: Node, intent: str) -> Entry:
        """`- text: …`, the layout for examples with metadata, which new ones get a copy of."""
        text = _value(item, "text") or item
        start = self.source.rfind("\n", 0, item.start_mark.index) + 1
        dash = self.source[start : item.start_mark.index]
        if not isinstance(text, ScalarNode) or dash.strip() != "-":
            raise self._unknown_layout(item)
        text_end = len(self.source[start : text.end_mark.index].rstrip()) + start
        # An item reaches as far as the next one, so comments and blank lines are cut off its end.
        rest = self.source[text_end : item.end_mark.index].split("\n")
        while len(rest) > 1 and rest[-1].strip()[:1] in ("", "#"):
            rest.pop()
        end = text_end + len("\n".join(rest).rstrip("\r"))
        if comment := _REST_OF_LINE.match(self.source, end):
            end = comment.end()
        before, after = self._copy(start, text.start_mark.index), self._copy(text_end, end)
        return Entry(text.value.strip(), intent, end, before, after, quoted=True)

    def _copy(self, start: int, end: int) -> str:
        """A part of the file without its anchors (`&name`), which must not be defined twice."""
        text = ""
        for anchor in self.anchors:
            if start <= anchor.start_mark.index < end:
                text += self.source[start : anchor.start_mark.index]
                start = anchor.end_mark.index
        return text + self.source[start:end]

    def _unknown_layout(self, node: Node) -> DpageError:
        return DpageError(
            f"{self.path}, line {node.start_mark.line + 1}: write these as `examples: |`, "
            "with a line `- text` for each"
        )


def _value(node: Node, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)
