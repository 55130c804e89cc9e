"""UTGED: the backbone, reading selected posts after a topic prompt."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from byline.bios.history import History
from byline.bios.selection import bounded_pool, cut_to_fit, ranked_shortlist
from byline.bios.sentences import SentenceEncoder
from byline.bios.settings import BioSettings
from byline.bios.topics import TopicModel, TopicPrompt, own_words
from byline.errors import BylineError
from byline.model.backbone import Backbone, Encoded
from byline.model.folder import ModelFolder
from byline.model.guidance import Guidance
from byline.model.tensors import best_device
from byline.model.weights import restore


class Account(NamedTuple):
    history: History
    pool: list[str]  # The posts that selection chose from.
    selected: list[str]  # The posts that the encoder reads, most representative first.
    source: list[int]  # Their tokens, in time order.


class BioModel(nn.Module):
    def __init__(self, settings: BioSettings, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.settings = settings
        self.backbone = Backbone(settings)
        self._text_positions = self.backbone.source_tokens - settings.prompt_length
        if self.backbone.tokens.room(self._text_positions) < 1:
            raise BylineError("The topic prompt leaves no room for posts. Lower prompt_length, or raise source_tokens.")
        self.topics = (
            TopicModel(vocabulary, settings.topic_count, settings.topic_hidden_size) if settings.uses_topics else None
        )
        self.prompt = (
            TopicPrompt(settings.topic_count, settings.prompt_length, self.backbone.width)
            if settings.prompt_length
            else None
        )

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        model = cls(folder.settings(BioSettings), folder.vocabulary())
        restore(model, folder)
        return model.to(best_device()).eval()

    @cached_property
    def embed(self) -> SentenceEncoder:
        return SentenceEncoder(self.settings.sentence_encoder, self.backbone.device)

    def read(self, history: History) -> Account:
        """Choose the posts that fit the encoder: by Algorithm 1 or, without selection, the newest."""
        settings, tokens = self.settings, self.backbone.tokens
        if settings.selection:
            pool = bounded_pool(history.texts, settings.pool_size)
            ranked = ranked_shortlist(self.embed(pool), settings.redundancy_threshold)
        else:
            pool = history.texts[-settings.pool_size :]
            ranked = list(reversed(range(len(pool))))
        pieces = [tokens.encode(text, settings.post_tokens) for text in pool]
        kept = cut_to_fit(ranked, [len(piece) for piece in pieces], tokens.room(self._text_positions))
        source = tokens.frame(tokens.join([pieces[index] for index in sorted(kept)]), self._text_positions)
        return Account(history, pool, [pool[index] for index in kept], source)

    def encode(self, accounts: Sequence[Account]) -> tuple[Encoded, Tensor]:
        """The encoder's states (Eq. 4), and the topic model's mean loss on the whole histories."""
        sources = [account.source for account in accounts]
        if self.topics is None:
            return self.backbone.encode(sources), torch.zeros((), device=self.backbone.device)
        mixtures, losses = self.topics(self.topics.bags([account.history.uses for account in accounts]))
        return self.backbone.encode(sources, prefix=self.prompt(mixtures) if self.prompt else None), losses.mean()

    @torch.no_grad()
    def topic_words(self, history: History) -> dict[str, int]:
        """The top words of the account's major topic that the backbone can write whole, each with its token."""
        if self.topics is None:
            return {}
        mixture, _ = self.topics(self.topics.bags([history.uses]))
        ranked = self.topics.ranked_words(int(mixture.argmax()))
        if self.settings.guide_with_own_words:
            ranked = own_words(ranked, history.uses, self.topics.vocabulary)
        words: dict[str, int] = {}
        for word in ranked:
            if len(words) == self.settings.guide_words:
                break
            if (token := self.backbone.tokens.word_token(word)) is not None:
                words[word] = token
        return words

    def guidance(self, topic_words: Sequence[dict[str, int]]) -> Guidance | None:
        """Guidance for a batch of accounts, or None where none has a word to be guided to."""
        if not any(topic_words):
            return None
        settings = self.settings
        tokens = [sorted(set(words.values())) for words in topic_words]
        return Guidance(tokens, settings.guidance_step, settings.guidance_gamma, settings.guidance_iterations)
