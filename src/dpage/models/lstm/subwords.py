"""Raw text to token ids and back, by subwords, with slots for words too rare to have been learnt.

A rare word of the source becomes one slot token, and the slot in an output becomes that word
again, so a name or a number is carried over whole or not at all. In training only the words that
the target keeps are slotted, which teaches the network that a slot is to be kept.
"""

import base64
import io
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import Self

import regex
import sentencepiece

from dpage.models.lstm.vocabulary import (
    BOS,
    EOS,
    PAD,
    SPECIALS,
    UNK,
    Outputs,
    Source,
    Spellings,
    Words,
)
from dpage.text.words import HAN_AND_KANA, UNSPACED

SLOTS = 24
SAMPLE_PAIRS = 1_000_000
KNOWN_WORD, KNOWN_NUMBER = 3, 20  # the sources that must hold one for it to count as learnt
COMMON_WORDS = 100
PRACTICE = 10  # one in so many of the other kept words is slotted too, so that slots are familiar
RUN_PRACTICE = 3  # and in scripts without spaces, a few characters of one in so many sources

# Scripts without spaces have no words to find, so there each character is one.
_ALONE = rf"[{UNSPACED}\p{{So}}]"  # such a character, or a symbol such as an emoji
_CHARACTER = regex.compile(rf"[{UNSPACED}]")
_IDEOGRAPH = regex.compile(rf"([{HAN_AND_KANA}])")
_RUN = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{_ALONE}]+"
_WORD = regex.compile(rf"(?V1)({_RUN}(?:(?:[-.@/]|(?<=\d)[,:](?=\d)){_RUN})*|{_ALONE})")
_OTHER_SPACE = regex.compile(r"(?V1)[[\p{Zs}\t]--[ ]]")
_SPACE_MARK = "\u2581"  # sentencepiece writes a space so, and would read a user's as one


class Subwords:
    def __init__(self, pieces: bytes, known: Sequence[str]) -> None:
        self._model = pieces
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=pieces)
        self._rank = {word: rank for rank, word in enumerate(known)}
        self._spelling = Spellings(self._rank)
        self._mark = [self._pieces.piece_to_id(f"<0x{byte:02X}>") for byte in _SPACE_MARK.encode()]
        self.slots = range(len(self._pieces), len(self._pieces) + SLOTS)

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]], size: int) -> Self:
        """Learn up to `size` pieces, besides the single bytes and characters."""
        sample = list(islice(pairs, SAMPLE_PAIRS))
        sources = dict.fromkeys(source for source, _ in sample)
        counts = Counter(word for text in sources for word in dict.fromkeys(_WORD.findall(text)))
        known = [
            word
            for word, count in counts.most_common()
            if count >= (KNOWN_NUMBER if word[0].isdigit() else KNOWN_WORD)
            or len(sources) < KNOWN_NUMBER  # too few to tell rare from common
        ]
        texts = dict.fromkeys(f" {text}" for pair in sample for text in pair)
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            # Pieces that joined such characters would cut across words, and differ from source to
            # target, which leaves the pointer nothing to copy.
            sentence_iterator=(part for text in texts for part in _IDEOGRAPH.split(text) if part),
            model_writer=model,
            model_type="bpe",
            vocab_size=SPECIALS + 256 + len(set("".join(texts))) + size,
            hard_vocab_limit=False,
            byte_fallback=True,
            character_coverage=0.9999,
            split_by_number=False,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            add_dummy_prefix=False,
            max_sentence_length=1 << 20,
            pad_id=PAD,
            unk_id=UNK,
            bos_id=BOS,
            eos_id=EOS,
            minloglevel=2,
        )
        return cls(model.getvalue(), known)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = json.loads(content)
        return cls(base64.b64decode(stored["sentencepiece"]), stored["words"])

    def to_bytes(self) -> bytes:
        pieces = base64.b64encode(self._model).decode()
        stored = {"words": list(self._rank), "sentencepiece": pieces}
        return json.dumps(stored, ensure_ascii=False).encode()

    def __len__(self) -> int:
        return self.slots.stop

    def encode(self, text: str) -> Source:
        if not text.strip():
            return Source([], [])
        parts = self._parts(_OTHER_SPACE.sub(self._learnt_or_plain, text))
        parts[1::2] = map(self._spelling, parts[1::2])
        rare = [word for word in dict.fromkeys(parts[1::2]) if word not in self._rank][:SLOTS]
        return Source(self._ids(parts, rare), rare)

    def encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        run = self._practice_run(source, target)
        source_parts, target_parts = self._parts(source, run), self._parts(target, run)
        kept = set(target_parts[1::2])
        slotted = [
            word
            for word in dict.fromkeys(source_parts[1::2])
            if word in kept and (word == run or self._slotted_in_training(word, source))
        ][:SLOTS]
        return self._ids(source_parts, slotted), self._ids(target_parts, slotted)

    def decode(self, outputs: Outputs) -> list[str]:
        rows = zip(outputs.ids.tolist(), outputs.source_of.tolist(), strict=True)
        return [self._text(ids[: ids.index(EOS)], outputs.sources[row]) for ids, row in rows]

    def _text(self, ids: Sequence[int], source: Source) -> str:
        text = ""
        for is_slot, run in groupby(ids, self.slots.__contains__):
            if is_slot:
                text += "".join(source.originals[index - self.slots.start] for index in run)
            else:
                text += self._pieces.decode([index for index in run if index != UNK])
        return text.removeprefix(" ")

    def _parts(self, text: str, as_rare: str = "") -> list[str]:
        """Gaps and words in turn. In a script without spaces, a run of rare characters is one."""
        first, *rest = _WORD.split(f" {text}")
        parts, open_run = [first], False
        for word, gap in zip(rest[::2], rest[1::2], strict=True):
            rare = (word not in self._rank or word in as_rare) and bool(_CHARACTER.match(word))
            if rare and open_run:
                parts[-2:] = parts[-2] + word, gap
            else:
                parts += word, gap
            open_run = rare and not gap
        return parts

    def _practice_run(self, source: str, target: str) -> str:
        """Now and then, up to three characters that the target keeps, to stand for a rare name."""
        draw, practised = divmod(zlib.crc32(source.encode()), RUN_PRACTICE)
        if practised or source.isascii():
            return ""
        draw, extra = divmod(draw, 3)
        # A small corpus may have hardly a hundred characters, which must not all count as common.
        common = min(COMMON_WORDS, len(self._rank) // 10)
        runs: list[str] = [
            run
            for run in regex.findall(rf"[{UNSPACED}]{{{1 + extra}}}", source, overlapped=True)
            if run in target and all(self._rank.get(one, common) >= common for one in run)
        ]
        return runs[draw % len(runs)] if runs else ""

    def _learnt_or_plain(self, space: regex.Match[str]) -> str:
        """A no-break space, say, that training never showed would reach the network as bytes."""
        return " " if self._pieces.piece_to_id(space[0]) == UNK else space[0]

    def _slotted_in_training(self, word: str, source: str) -> bool:
        if word not in self._rank:
            return True
        common = self._rank[word] < COMMON_WORDS
        return not common and zlib.crc32(f"{word} {source}".encode()) % PRACTICE == 0

    def _ids(self, parts: list[str], slotted: list[str]) -> list[int]:
        slot_of = dict(zip(slotted, self.slots, strict=False))
        ids: list[int] = []
        for is_slot, run in groupby(parts, slot_of.__contains__):
            if is_slot:
                ids += [slot_of[word] for word in run]
            else:
                for number, text in enumerate("".join(run).split(_SPACE_MARK)):
                    ids += (self._mark if number else []) + self._pieces.encode(text)
        return ids


VOCABULARIES: dict[str, type[Words] | type[Subwords]] = {"words": Words, "subwords": Subwords}
