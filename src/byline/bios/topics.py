"""The neural topic model (UTGED section 4.1), and the topic prompt that it feeds (Eq. 3)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import torch
from torch import Tensor, nn

_PROMPT_HIDDEN_SIZE = 128
_WORDS_COMPARED = 10
# Further down a topic's ranking, words have little to do with it.
_WORDS_OF_A_TOPIC = 200
# The commonest words of the vocabulary are filler that every account uses.
_FILLER_SHARE = 0.025
_LEAST_OWN_WORDS = 8


def build_vocabulary(accounts: Iterable[Mapping[str, int]], size: int, least_accounts: int) -> list[str]:
    """The words that most accounts use. A word of only a few accounts could identify them, and is never kept."""
    users = Counter(word for uses in accounts for word in uses)
    common = (word for word, count in users.items() if count >= least_accounts)
    return sorted(common, key=lambda word: (-users[word], word))[:size]


def own_words(topic: Sequence[str], uses: Counter[str], vocabulary: Sequence[str]) -> list[str]:
    """The words of a ranked topic that this person uses more than once.

    The topic model may never have met their interests. Where few words are left, those they repeat most are added.
    """
    filler = set(vocabulary[: int(_FILLER_SHARE * len(vocabulary))])
    repeated = {word: None for word, count in uses.most_common() if count > 1 and word not in filler}
    words = [word for word in topic[:_WORDS_OF_A_TOPIC] if word in repeated]
    others = (word for word in repeated if word not in words)
    return words + list(islice(others, max(0, _LEAST_OWN_WORDS - len(words))))


class TopicModel(nn.Module):
    """A variational autoencoder over bags of words.

    The batch normalisations are those of Srivastava and Sutton (2017). Without them, every topic learns the corpus's
    commonest words.
    """

    def __init__(self, vocabulary: Sequence[str], topics: int, hidden_size: int) -> None:
        super().__init__()
        self.vocabulary = list(vocabulary)
        self._places = {word: place for place, word in enumerate(vocabulary)}
        self.to_hidden = nn.Sequential(nn.Linear(len(vocabulary), hidden_size), nn.Softplus(), nn.Dropout(0.2))
        self.to_mean = nn.Sequential(nn.Linear(hidden_size, topics), nn.BatchNorm1d(topics, affine=False))
        self.to_log_variance = nn.Sequential(nn.Linear(hidden_size, topics), nn.BatchNorm1d(topics, affine=False))
        self.to_mixture = nn.Linear(topics, topics)
        self.to_words = nn.Linear(topics, len(vocabulary), bias=False)
        self.word_norm = nn.BatchNorm1d(len(vocabulary), affine=False)
        self.background = nn.Parameter(torch.zeros(len(vocabulary)))
        # From a random start this layer flattens every mixture, and the topics get no signal to part on.
        nn.init.eye_(self.to_mixture.weight)

    def bags(self, accounts: Sequence[Mapping[str, int]]) -> Tensor:
        """Word counts, [accounts, vocabulary]."""
        bags = torch.zeros(len(accounts), len(self.vocabulary))
        for bag, uses in zip(bags, accounts, strict=True):
            known = {self._places[word]: count for word, count in uses.items() if word in self._places}
            bag[list(known)] = torch.tensor(list(known.values()), dtype=bag.dtype)
        return bags.to(self.background.device)

    def forward(self, bags: Tensor) -> tuple[Tensor, Tensor]:
        """Each account's topic mixture, and its loss by Eq. 11. The latent vector is drawn only in training."""
        with torch.autocast(bags.device.type, enabled=False):
            # Unit length, so that ten posts and ten thousand are on one scale.
            hidden = self.to_hidden(nn.functional.normalize(bags.log1p(), dim=-1))
            mean, log_variance = self.to_mean(hidden), self.to_log_variance(hidden)
            latent = mean + torch.randn_like(mean) * (log_variance / 2).exp() if self.training else mean
            mixture = self.to_mixture(latent).softmax(-1)
            log_words = (self.word_norm(self.to_words(mixture)) + self.background).log_softmax(-1)
            divergence = (mean**2 + log_variance.exp() - log_variance - 1).sum(-1) / 2
            return mixture, divergence - (bags * log_words).sum(-1)

    def hold_statistics(self) -> None:
        """Stop the normalisations from following the batch: a batch of a few accounts says nothing about the corpus."""
        for module in self.modules():
            if isinstance(module, nn.BatchNorm1d):
                module.eval()

    def word_weights(self) -> Tensor:
        """How strongly each topic favours each word, [topics, vocabulary]."""
        weights: Tensor = self.to_words.weight.detach().T
        return weights - weights.mean(0)

    def ranked_words(self, topic: int) -> list[str]:
        order = self.word_weights()[topic].argsort(descending=True, stable=True)
        return [self.vocabulary[place] for place in order.tolist()]

    def diversity(self) -> float:
        """The share of the topics' top ten words that are different, out of as many as could be. 1 is best."""
        top = self.word_weights().topk(min(_WORDS_COMPARED, len(self.vocabulary))).indices
        return len(top.unique()) / min(top.numel(), len(self.vocabulary))


class TopicPrompt(nn.Module):
    def __init__(self, topics: int, length: int, width: int) -> None:
        super().__init__()
        self._shape = (length, width)
        self.layers = nn.Sequential(
            nn.Linear(topics, _PROMPT_HIDDEN_SIZE), nn.Tanh(), nn.Linear(_PROMPT_HIDDEN_SIZE, length * width)
        )

    def forward(self, mixtures: Tensor) -> Tensor:
        """[accounts, topics] to [accounts, length, width]."""
        prompt: Tensor = self.layers(mixtures).unflatten(-1, self._shape)
        return prompt
