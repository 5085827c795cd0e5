"""Text to a pretrained model's token ids and back."""

from collections.abc import Sequence
from typing import Self

from tokenizers import Tokenizer


def pattern_token(pattern: int) -> str:
    """What the decoder reads before its text, for a pattern counted from 0."""
    return f"<pattern_{pattern + 1}>"


class PretrainedTokens:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # so that a user's `</s>` is plain text
        added = tokenizer.get_added_tokens_decoder()
        self.special = {index: token.content for index, token in added.items() if token.special}
        *self.opening, self.end = tokenizer.encode("").ids  # BART has a start marker; T5 has none

    def __reduce__(self) -> tuple[type[Self], tuple[Tokenizer]]:
        return type(self), (self.tokenizer,)  # a pickled tokenizer forgets `encode_special_tokens`

    def encode(self, text: str) -> list[int]:
        """Without start or end markers. A space is put first, so the first word is no exception."""
        if not text.strip():
            return []
        ids: list[int] = self.tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return ids

    def encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        return self.encode(source), self.encode(target)

    def decode(self, ids: Sequence[int]) -> str:
        return " ".join(self.tokenizer.decode(ids).split())

    def from_ids(self, ids: Sequence[int]) -> list[str]:
        return [str(self.tokenizer.id_to_token(index)) for index in ids]

    def to_ids(self, tokens: Sequence[str]) -> list[int]:
        """Leaves out the names that CTranslate2 gives to T5's unused embeddings."""
        ids = map(self.tokenizer.token_to_id, tokens)
        return [index for index in ids if index is not None]
