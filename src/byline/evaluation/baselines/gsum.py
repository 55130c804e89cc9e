"""GSum (Dou et al., 2021): BART with a second encoder, for highlighted sentences that guide the decoder."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from byline.errors import BylineError
from byline.evaluation.baselines.bertext import UnitScorer, by_rouge
from byline.evaluation.baselines.seq2seq import Inputs, Seq2Seq
from byline.evaluation.baselines.tuning import reading_order
from byline.evaluation.bench import Bench, System, Write, from_cases
from byline.evaluation.models import trained_rows
from byline.evaluation.results import Case

_HIGHLIGHTS, _GUIDANCE_TOKENS = 2, 48
_UNITS_FOR_THE_ORACLE = 30
# Its sentence scorer is a small BERT, so that it costs little beside GSum itself.
_SCORER = "sentence-transformers/all-MiniLM-L6-v2"


class GuidedAttention(nn.Module):
    """In the place of a layer's cross-attention. The states that it gets are the guidance's and then the source's."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        self.source, self.guidance = source, deepcopy(source)

    def forward(
        self, hidden_states: Tensor, key_value_states: Tensor, attention_mask: Tensor | None = None, **rest: Any
    ) -> tuple[Tensor, Any]:
        def part(positions: slice) -> dict[str, Any]:
            mask = None if attention_mask is None else attention_mask[..., positions]
            return {"key_value_states": key_value_states[:, positions], "attention_mask": mask}

        guided, _ = self.guidance(hidden_states, **part(slice(_GUIDANCE_TOKENS)))
        mixed, weights = self.source(hidden_states + guided, **part(slice(_GUIDANCE_TOKENS, None)), **rest)
        return guided + mixed, weights


def add_guidance(model: Any) -> None:
    """The two encoders share all but their top layers."""
    if model.config.model_type not in ("bart", "mbart"):
        raise BylineError("GSum needs a BART or mBART backbone. Give one as gsum=NAME.")
    encoder = model.get_encoder()
    shared = [*encoder.layers[:-1], *(child for child in encoder.children() if child is not encoder.layers)]
    model.guidance_encoder = deepcopy(encoder, {id(module): module for module in shared})
    for layer in model.get_decoder().layers:
        layer.encoder_attn = GuidedAttention(layer.encoder_attn)


def guided_inputs(model: Seq2Seq, bench: Bench, ranked: Callable[[Case], list[str]]) -> Inputs:
    def inputs(cases: Sequence[Case]) -> dict[str, Any]:
        source = model.sources(cases, bench)
        guidance = model.tokens(
            [" ".join(ranked(case)[:_HIGHLIGHTS]) for case in cases], _GUIDANCE_TOKENS, "max_length"
        )
        states = model.model.guidance_encoder(**guidance)[0], model.model.get_encoder()(**source)[0]
        return {
            "encoder_outputs": BaseModelOutput(last_hidden_state=torch.cat(states, 1)),
            "attention_mask": torch.cat([guidance["attention_mask"], source["attention_mask"]], 1),
        }

    return inputs


def gsum(bench: Bench, name: str, backbone: str) -> System:
    """As in the paper, the highlights are the oracle's in training and BERTExt's in use."""
    settings = bench.dataset.settings
    backbone, scorer = backbone or settings.backbone, getattr(settings, "sentence_encoder", _SCORER)
    identity = ("gsum", backbone)

    def oracle(case: Case) -> list[str]:
        return by_rouge(reading_order(case, bench.dataset)[:_UNITS_FOR_THE_ORACLE], case)

    def open_model() -> Write:
        model = Seq2Seq(backbone, settings)
        add_guidance(model.model)
        model.tune(bench, identity, guided_inputs(model, bench, oracle))
        return from_cases(model.writer(guided_inputs(model, bench, UnitScorer(bench, scorer).ranked)))

    return System(name, identity, open_model, trained_rows(bench))
