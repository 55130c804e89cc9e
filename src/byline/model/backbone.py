"""The pretrained encoder-decoder under both jobs, and the two ways in which they condition it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from byline.errors import BylineError
from byline.model.hub import load_pretrained, load_tokenizer
from byline.model.settings import Settings
from byline.model.tensors import padded
from byline.model.tokens import Tokens

_FAMILY = ("bart", "mbart")
_ADAPTED_LAYERS = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]


class Encoded(NamedTuple):
    states: Tensor  # [items, positions, width]
    mask: Tensor  # [items, positions], true where the state is real


class Backbone(nn.Module):
    """A BART-family model with its tokenizer. Trainable are its adapters or, at rank 0, all of its weights."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        config = _load_config(settings)
        self.tokens = Tokens(load_tokenizer(settings.backbone), config.vocab_size)
        self.model: Any = load_pretrained(
            AutoModelForSeq2SeqLM.from_pretrained, settings.backbone, config=config, dtype=torch.float32
        )
        self.width: int = config.d_model
        self.positions: int = config.max_position_embeddings
        self.source_tokens = min(settings.source_tokens, self.positions)
        # mBART has no start token of its own, and starts on the language code that closes a text.
        start = self.tokens.closing[-1] if config.decoder_start_token_id is None else config.decoder_start_token_id
        self.decoder_prompt: list[int] = [start, *self.tokens.opening]
        self.target_tokens = min(settings.target_tokens, self.positions - len(self.decoder_prompt))
        self._lora_rank = settings.lora_rank
        # In a tuple, so that torch does not count it as a part of this module.
        self._unadapted = (_copy_sharing(self.encoder, self.encoder.parameters()),)
        self._adapt(self.model)

    @property
    def encoder(self) -> Any:
        return self.model.get_encoder()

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
    ) -> Encoded:
        """`prefix`, [items, length, width], goes before the input; `added`, [items, width], goes onto every state."""
        ids, mask = padded(sources, self.tokens.pad, self.device)
        inputs = self.encoder.embed_tokens(ids)
        if prefix is not None:
            inputs = torch.cat([prefix.to(inputs.dtype), inputs], dim=1)
            mask = torch.cat([mask.new_ones(prefix.shape[:2]), mask], dim=1)
        states = self.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        return Encoded(states if added is None else states + added[:, None], mask)

    def target(self, text: str) -> list[int]:
        """What the decoder should write for `text`. A text that had to be cut does not teach it to stop there."""
        return [*self.tokens.encode(text, self.target_tokens), self.tokens.end][: self.target_tokens]

    def predict(
        self, encoded: Encoded, targets: Sequence[Sequence[int]], scored: Sequence[Sequence[bool]] | None = None
    ) -> tuple[Tensor, Tensor]:
        """Teacher-forced logits, [tokens, vocabulary], and their labels: for all target tokens or the `scored` ones."""
        inputs, _ = padded([[*self.decoder_prompt, *target[:-1]] for target in targets], self.tokens.pad, self.device)
        labels, chosen = padded(targets, self.tokens.pad, self.device)
        if scored is not None:
            chosen = padded(scored, False, self.device)[0].bool()
        hidden = self.model.get_decoder()(
            input_ids=inputs, encoder_hidden_states=encoded.states, encoder_attention_mask=encoded.mask, use_cache=False
        ).last_hidden_state
        return self.logits(hidden[:, len(self.decoder_prompt) - 1 :][chosen]), labels[chosen]

    def token_losses(self, encoded: Encoded, texts: Sequence[str]) -> Tensor:
        """The negative log-likelihood of every token of `texts`, as one flat tensor."""
        return cross_entropy(*self.predict(encoded, [self.target(text) for text in texts]), reduction="none")

    def logits(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.model.lm_head(hidden) + self.model.final_logits_bias
        return logits.float()

    def _adapt(self, module: nn.Module) -> None:
        if self._lora_rank:
            config = LoraConfig(r=self._lora_rank, lora_alpha=2 * self._lora_rank, target_modules=_ADAPTED_LAYERS)
            inject_adapter_in_model(config, module)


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
