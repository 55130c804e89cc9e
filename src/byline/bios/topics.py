"""The neural topic model (UTGED section 4.1), and the topic prompt that it feeds (Eq. 3)."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from byline.bios.vocabulary import Bags

_PROMPT_HIDDEN_SIZE = 128
_WORDS_COMPARED = 10


class TopicModel(nn.Module):
    """A variational autoencoder over bags of words.

    The batch normalisations are those of Srivastava and Sutton (2017). Without them, every topic learns the corpus's
    commonest words.
    """

    def __init__(self, vocabulary: Sequence[str], topics: int, hidden_size: int) -> None:
        super().__init__()
        self.vocabulary = list(vocabulary)
        self._bags = Bags(vocabulary)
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
        return torch.from_numpy(self._bags(accounts)).to(self.background.device)

    def infer(self, bags: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Topic mixtures, and the mean and log-variance behind them. The latent vector is drawn only in training."""
        # Unit length, so that ten posts and ten thousand are on one scale.
        hidden = self.to_hidden(nn.functional.normalize(bags.log1p(), dim=-1))
        mean, log_variance = self.to_mean(hidden), self.to_log_variance(hidden)
        latent = mean + torch.randn_like(mean) * (log_variance / 2).exp() if self.training else mean
        return self.to_mixture(latent).softmax(-1), mean, log_variance

    def forward(self, bags: Tensor) -> tuple[Tensor, Tensor]:
        """Each account's topic mixture, and its loss by Eq. 11."""
        with torch.autocast(bags.device.type, enabled=False):
            mixture, mean, log_variance = self.infer(bags)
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
