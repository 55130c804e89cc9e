"""The pretrained encoder-decoder under both jobs, as training uses it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear
from transformers import AutoConfig, AutoModelForSeq2SeqLM
from xxhash import xxh3_64_hexdigest

from byline.errors import BylineError
from byline.model import transformer
from byline.model.adapters import adapt
from byline.model.frozen import frozen_linear
from byline.model.hub import load_pretrained, load_tokenizer
from byline.model.settings import Settings
from byline.model.tensors import padded, stacked
from byline.model.tokens import Tokens

_FAMILY = ("bart", "mbart")


class Backbone(nn.Module):
    """A BART-family model with its tokenizer. Trainable are its adapters or, at rank 0, all of its weights."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        config = _load_config(settings)
        self.tokens = Tokens.of(load_tokenizer(settings.backbone), config)
        self.model: Any = load_pretrained(
            AutoModelForSeq2SeqLM.from_pretrained, settings.backbone, config=config, dtype=torch.float32
        )
        self.mark = xxh3_64_hexdigest(self.encoder.layers[-1].fc1.weight.detach().numpy().tobytes())
        self.target_tokens = self.tokens.target_limit(settings)
        self._lora_rank = settings.lora_rank
        # In a tuple, so that torch does not count it as a part of this module.
        self._unadapted = (_copy_sharing(self.encoder, self.encoder.parameters()),)
        self._adapt(self.model)

    @property
    def encoder(self) -> Any:
        return self.model.get_encoder()

    @property
    def decoder(self) -> Any:
        return self.model.get_decoder()

    @property
    def device(self) -> torch.device:
        device: torch.device = self.model.device
        return device

    def encoder_copy(self) -> nn.Module:
        """A separately trained encoder on the same token embeddings. With adapters, it needs no weights but theirs."""
        (plain,) = self._unadapted
        shared: Any = plain if self._lora_rank else plain.embed_tokens
        encoder = _copy_sharing(plain, shared.parameters())
        self._adapt(encoder)
        return encoder

    def encode(
        self, sources: Sequence[Sequence[int]], prefix: Tensor | None = None, added: Tensor | None = None
    ) -> Sequence[Tensor]:
        return conditioned_states(
            self.encoder, [torch.tensor(ids, device=self.device) for ids in sources], prefix, added
        )

    def target(self, text: str) -> list[int]:
        """What the decoder should write for `text`. A text that had to be cut does not teach it to stop there."""
        return [*self.tokens.encode(text, self.target_tokens), self.tokens.end][: self.target_tokens]

    def teach(self, states: Sequence[Tensor], targets: Sequence[Sequence[Sequence[int]]]) -> tuple[Tensor, Tensor]:
        """The teacher-forced state before every target token, [tokens, width], and those tokens.

        Each item may have several targets, which then share the keys and values of its source.
        """
        prompt, device = self.tokens.decoder_prompt, self.device
        read = [[[*prompt, *target[:-1]] for target in own] for own in targets]
        tokens, real = padded([[token for text in own for token in text] for own in read], self.tokens.pad, device)
        places, _ = padded([[place for text in own for place in range(len(text))] for own in read], 0, device)
        # A token sees as far back as its place, which is the start of its own text.
        slots = torch.arange(tokens.shape[1], device=device)
        back = slots[:, None] - slots
        blocked = transformer.blocking((back >= 0) & (back <= places[:, None, :, None]))
        memory = transformer.project(transformer.cross_attentions(self.decoder), stacked(states))
        cross = transformer.attending_to(self.decoder, memory, padding_of(states))
        hidden = transformer.decode(self.decoder, tokens, places, blocked, [], cross).hidden
        labels = torch.tensor([token for own in targets for target in own for token in target], device=device)
        return hidden[real & (places >= len(prompt) - 1)], labels

    def token_losses(self, states: Sequence[Tensor], texts: Sequence[Sequence[str]]) -> Tensor:
        """The negative log-likelihood of every token of each item's `texts`, as one flat tensor."""
        hidden, labels = self.teach(states, [[self.target(text) for text in own] for own in texts])
        return cross_entropy(self.logits(hidden), labels, reduction="none")

    def logits(self, hidden: Tensor) -> Tensor:
        product = frozen_linear if self._lora_rank else linear
        return product(hidden, self.model.lm_head.weight, self.model.final_logits_bias[0]).float()

    def _adapt(self, module: nn.Module) -> None:
        if self._lora_rank:
            adapt(module, self._lora_rank)


def conditioned_states(
    encoder: Any, sources: Sequence[Tensor], prefix: Tensor | None = None, added: Tensor | None = None
) -> Sequence[Tensor]:
    """`prefix`, [items, length, width], goes before the input; `added`, [items, width], goes onto every state."""
    inputs = [encoder.embed_tokens(ids) for ids in sources]
    if prefix is not None:
        inputs = [torch.cat([prefix[item], text]) for item, text in enumerate(inputs)]
    states = transformer.encode(encoder, inputs)
    return states if added is None else [own + added[item] for item, own in enumerate(states)]


def padding_of(states: Sequence[Tensor]) -> Tensor:
    """The attention term that hides the padding which these states get in a batch."""
    zeros = [torch.zeros(len(own), 1, device=own.device) for own in states]
    return stacked(zeros, -torch.inf).mT[:, None]


def _load_config(settings: Settings) -> Any:
    config = load_pretrained(AutoConfig.from_pretrained, settings.backbone, trust_remote_code=False)
    if config.model_type not in _FAMILY:
        raise BylineError(
            f"{settings.backbone} is a {config.model_type} model. "
            "Choose a BART or mBART backbone, such as facebook/bart-base."
        )
    if settings.dropout is not None:
        # Dropout inside attention rules out the fused kernel, which is far faster on a CPU.
        config.update({"dropout": settings.dropout, "attention_dropout": 0.0, "activation_dropout": 0.0})
    return config


def _copy_sharing(module: nn.Module, shared: Iterable[nn.Parameter]) -> nn.Module:
    return deepcopy(module, {id(parameter): parameter for parameter in shared})
