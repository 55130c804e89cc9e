"""Text to token ids and back, the same way for every backbone's tokenizer."""

from collections.abc import Sequence
from typing import Any

import regex

_CJK = r"[\p{Han}\u3000-\u303f\uff00-\uffef]"
# A BERT tokenizer puts a space between all tokens, which Chinese never had.
_SPACE_BESIDE_CJK = regex.compile(rf"(?<={_CJK}) | (?={_CJK})")
_MOST_CHARACTERS_PER_TOKEN = 20


class Tokens:
    def __init__(self, tokenizer: Any, model_vocabulary: int | None = None) -> None:
        """A tokenizer can know more tokens than its model does: bart-large-cnn has no embedding for <mask>."""
        self._tokenizer = tokenizer
        self.count: int = min(len(tokenizer), model_vocabulary or len(tokenizer))
        self.special: frozenset[int] = frozenset(token for token in tokenizer.all_special_ids if token < self.count)
        self.pad: int = tokenizer.pad_token_id
        self.mask: int = tokenizer.mask_token_id if tokenizer.mask_token_id in self.special else tokenizer.unk_token_id
        self.end: int = tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id
        # What the tokenizer puts around a text: <s> and </s>, [CLS] and [SEP], or a language code.
        bare, framed = (tokenizer("a", add_special_tokens=add)["input_ids"] for add in (False, True))
        start = framed.index(bare[0])
        self.opening: list[int] = framed[:start]
        self.closing: list[int] = framed[start + len(bare) :]
        self._spaces_chinese = tokenizer.convert_tokens_to_string(["一", "二"]) == "一 二"

    def encode(self, text: str, limit: int | None = None) -> list[int]:
        """Ids of `text` as in running text. Without the leading space, BART learns to double first letters."""
        if limit is not None:
            text = text[: limit * _MOST_CHARACTERS_PER_TOKEN]
        if not text:
            return []
        ids: list[int] = self._tokenizer(" " + text, add_special_tokens=False, verbose=False)["input_ids"]
        return ids[:limit]

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(
            list(ids), skip_special_tokens=True, clean_up_tokenization_spaces=self._spaces_chinese
        )
        return (_SPACE_BESIDE_CJK.sub("", text) if self._spaces_chinese else text).strip()

    def join(self, parts: Sequence[Sequence[int]]) -> list[int]:
        """One sequence, with the end token between the parts."""
        return [token for part in parts for token in (self.end, *part)][1:]

    def room(self, limit: int) -> int:
        """How many tokens of text fit in `limit` positions, once they are framed."""
        return limit - len(self.opening) - len(self.closing)

    def frame(self, ids: Sequence[int], limit: int) -> list[int]:
        """An encoder input of at most `limit` positions."""
        return [*self.opening, *ids[: self.room(limit)], *self.closing]

    def word_token(self, word: str) -> int | None:
        """The token that stands for `word` in running text, or None where only a piece of it has one."""
        ids = self.encode(word)
        # Chinese vocabularies hold single characters, so a word's first one is all there is to steer to.
        whole = len(ids) == 1 or (ids and self._spaces_chinese and not word.isascii())
        return ids[0] if whole and ids[0] not in self.special else None

    def is_word(self, word: str) -> bool:
        """Whether the vocabulary knows `word` whole, as it does common words and not garbled ones."""
        return self.word_token(word) is not None or self.word_token(word.capitalize()) is not None
