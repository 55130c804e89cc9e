"""UTGED: the backbone, reading a plan or selected posts after a topic prompt."""

from collections.abc import Sequence
from typing import Self

import torch
from safetensors.numpy import load_file
from torch import Tensor, nn

from byline.bios.accounts import Account
from byline.bios.features import FEATURES
from byline.bios.planner import EntryVectors, Planner
from byline.bios.rating_planner import RatingPlanner
from byline.bios.settings import BioSettings
from byline.bios.topics import TopicModel, TopicPrompt
from byline.errors import BylineError
from byline.model.backbone import Backbone
from byline.model.folder import ModelFolder
from byline.model.programs import Network, Program, backbone_programs
from byline.model.runtime import Floats
from byline.model.weights import restore


class BioModel(nn.Module):
    def __init__(self, settings: BioSettings, vocabulary: Sequence[str], entry_vectors: Floats | None = None) -> None:
        super().__init__()
        self.settings = settings
        self.backbone = Backbone(settings)
        tokens = self.backbone.tokens
        if tokens.room(tokens.source_limit(settings) - settings.prompt_vectors) < 1:
            raise BylineError("The topic prompt leaves no room for posts. Lower prompt_length, or raise source_tokens.")
        self.topics = (
            TopicModel(vocabulary, settings.topic_count, settings.topic_hidden_size) if settings.uses_topics else None
        )
        self.prompt = (
            TopicPrompt(settings.topic_count, settings.prompt_vectors, tokens.width)
            if settings.prompt_vectors
            else None
        )
        self.entries = None if entry_vectors is None else EntryVectors(entry_vectors)
        kind = RatingPlanner if settings.rating else Planner
        self.planner: Planner | RatingPlanner | None = None if entry_vectors is None else kind(*entry_vectors.shape)

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        settings = folder.settings(BioSettings)
        stored = load_file(folder.weights()).get("entries.vectors") if settings.plan else None
        model = cls(settings, folder.vocabulary(), stored)
        # In format 3, a model that plans kept a topic model even where nothing read it.
        restore(model, folder, () if model.topics else ("topics.",))
        return model.eval()

    def network(self) -> Network:
        programs = backbone_programs(self.backbone)
        if self.topics:
            # Small enough to stay in 32 bits, where rounding cannot change an account's topic.
            programs["topics"] = Program(_Topics(self.topics, self.prompt), (self.topics.bags([{}]),), int8=False)
        if self.entries and self.planner:
            vectors = self.entries.vectors.detach()[:2].clone()
            programs["entries"] = Program(self.entries, (vectors,), int8=False)
            candidates = [vectors.new_zeros(2, FEATURES), vectors.clone(), torch.arange(2)]
            posts = [vectors.new_ones(2, 4), vectors.repeat(2, 1)] if self.settings.rating else []
            programs["planner"] = Program(self.planner, (*candidates, *posts), int8=False)
        return Network(self.settings.backbone, self.backbone.tokens, programs)

    def encode(self, accounts: Sequence[Account]) -> tuple[Sequence[Tensor], Tensor]:
        """The encoder's states (Eq. 4), and the topic model's mean loss on the whole histories."""
        sources = [account.source for account in accounts]
        if self.topics is None:
            return self.backbone.encode(sources), torch.zeros((), device=self.backbone.device)
        mixtures, losses = self.topics(self.topics.bags([account.history.uses for account in accounts]))
        return self.backbone.encode(sources, prefix=self.prompt(mixtures) if self.prompt else None), losses.mean()


class _Topics(nn.Module):
    """One account's bag of words, to its major topic's weight for each word and, where there is one, its prompt."""

    def __init__(self, topics: TopicModel, prompt: TopicPrompt | None) -> None:
        super().__init__()
        self.topics, self.prompt = topics, prompt
        self.word_weights = nn.Buffer(topics.word_weights().contiguous())

    def forward(self, bag: Tensor) -> list[Tensor]:
        mixture, _, _ = self.topics.infer(bag)
        weights = self.word_weights[mixture.argmax(1)][0]
        return [weights, self.prompt(mixture)[0]] if self.prompt else [weights]
