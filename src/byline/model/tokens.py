"""Text to token ids and back, the same way for every backbone's tokenizer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import regex
from pydantic import BaseModel, PrivateAttr
from tokenizers import Tokenizer

from byline.model.settings import Settings

_CJK = r"[\p{Han}\u3000-\u303f\uff00-\uffef]"
# A BERT tokenizer puts a space between all tokens, which Chinese never had.
_SPACE_BESIDE_CJK = regex.compile(rf"(?<={_CJK}) | (?={_CJK})")
_MOST_CHARACTERS_PER_TOKEN = 20
_TOKENIZER, _FACTS = "tokenizer.json", "tokens.json"


class Tokens(BaseModel):
    """A model's tokenizer and what its special tokens mean. It can be stored, and read back without transformers."""

    count: int
    special: frozenset[int]
    pad: int
    mask: int
    end: int
    # What the tokenizer puts around a text: <s> and </s>, [CLS] and [SEP], or a language code.
    opening: list[int]
    closing: list[int]
    decoder_prompt: list[int]  # What the decoder reads before it writes.
    positions: int  # The longest sequence that the model can read.
    width: int  # Of a token's vector.
    spaces_chinese: bool
    _tokenizer: Tokenizer = PrivateAttr()

    @classmethod
    def of(cls, tokenizer: Any, config: Any) -> Self:
        """From a transformers tokenizer and its model's config."""
        # A tokenizer can know more tokens than its model does: bart-large-cnn has no embedding for <mask>.
        count = min(len(tokenizer), config.vocab_size)
        special = frozenset(token for token in tokenizer.all_special_ids if token < count)
        bare, framed = (tokenizer("a", add_special_tokens=add)["input_ids"] for add in (False, True))
        place = framed.index(bare[0])
        opening, closing = framed[:place], framed[place + len(bare) :]
        start = getattr(config, "decoder_start_token_id", None)
        return cls(
            count=count,
            special=special,
            pad=tokenizer.pad_token_id,
            mask=tokenizer.mask_token_id if tokenizer.mask_token_id in special else tokenizer.unk_token_id,
            end=tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id,
            opening=opening,
            closing=closing,
            # mBART has no start token of its own, and starts on the language code that closes a text.
            decoder_prompt=[*(closing[-1:] if start is None else [start]), *opening],
            positions=config.max_position_embeddings,
            width=config.hidden_size,
            spaces_chinese=tokenizer.convert_tokens_to_string(["一", "二"]) == "一 二",
        )._using(tokenizer.backend_tokenizer)

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts = cls.model_validate_json((folder / _FACTS).read_bytes())
        return facts._using(Tokenizer.from_buffer((folder / _TOKENIZER).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FACTS).write_bytes(self.model_dump_json().encode())
        (folder / _TOKENIZER).write_bytes(self._tokenizer.to_str().encode())

    def _using(self, tokenizer: Tokenizer) -> Self:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # So that a user's "</s>" stays text.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        return self

    def source_limit(self, settings: Settings) -> int:
        return min(settings.source_tokens, self.positions)

    def target_limit(self, settings: Settings) -> int:
        return min(settings.target_tokens, self.positions - len(self.decoder_prompt))

    def encode(self, text: str, limit: int | None = None) -> list[int]:
        """Ids of `text` as in running text. Without the leading space, BART learns to double first letters."""
        if limit is not None:
            text = text[: limit * _MOST_CHARACTERS_PER_TOKEN]
        if not text:
            return []
        ids: list[int] = self._tokenizer.encode(" " + text, add_special_tokens=False).ids
        return ids[:limit]

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(ids))
        return (_SPACE_BESIDE_CJK.sub("", text) if self.spaces_chinese else text).strip()

    def join(self, parts: Sequence[Sequence[int]]) -> list[int]:
        """One sequence, with the end token between the parts."""
        return [token for part in parts for token in (self.end, *part)][1:]

    def room(self, limit: int) -> int:
        """How many tokens of text fit in `limit` positions, once they are framed."""
        return min(limit, self.positions) - len(self.opening) - len(self.closing)

    def frame(self, ids: Sequence[int], limit: int) -> list[int]:
        """An encoder input of at most `limit` positions."""
        return [*self.opening, *ids[: self.room(limit)], *self.closing]

    def word_token(self, word: str) -> int | None:
        """The token that stands for `word` in running text, or None where only a piece of it has one."""
        ids = self.encode(word)
        # Chinese vocabularies hold single characters, so a word's first one is all there is to steer to.
        whole = len(ids) == 1 or (ids and self.spaces_chinese and not word.isascii())
        return ids[0] if whole and ids[0] not in self.special else None

    def is_word(self, word: str) -> bool:
        """Whether the vocabulary knows `word` whole in lower case, as it does common words and few names."""
        return self.word_token(word.lower()) is not None
