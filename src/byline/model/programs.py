"""A trained model as programs: functions of tensors that run in PyTorch as they are, or are exported to ONNX."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from byline.model import transformer
from byline.model.adapters import AdaptedLinear
from byline.model.backbone import Backbone, conditioned_states
from byline.model.tensors import best_device
from byline.model.tokens import Tokens

_EXAMPLE_TEXT = (
    "I grow tomatoes on a small balcony, and write about what works. This year, 14 plants gave us more than we "
    "could eat! How to Install a Camera in Five Minutes: a short guide, with photos of my friends, their travels and "
    "the markets."
)


class Program(NamedTuple):
    module: nn.Module  # Takes tensors, and returns a list of them.
    example: tuple[Tensor, ...]  # Inputs like real ones, in which no size that may vary is 0 or 1.
    int8: bool = True


class Network(NamedTuple):
    pretrained: str  # The name or folder of the model that it is built on.
    tokens: Tokens
    programs: Mapping[str, Program]

    def to_best_device(self) -> Self:
        for program in self.programs.values():
            program.module.to(best_device())
        return self


class Encode(nn.Module):
    """One input's ids, prefix vectors and added vectors, to its states and the decoder's memory of them."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.encoder = backbone.encoder
        self.attentions: Any = nn.ModuleList(transformer.cross_attentions(backbone.decoder))

    def forward(self, ids: Tensor, prefix: Tensor, added: Tensor) -> list[Tensor]:
        (states,) = conditioned_states(self.encoder, [ids], prefix[None], added[None])
        return [states, *transformer.project(self.attentions, states[None])]


class Step(nn.Module):
    """One step of the decoder, to the next token's log-probabilities, the cross-attention and the longer past."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.decoder = backbone.decoder
        self.output = nn.Linear(1, 1, device="meta")
        self.output.weight = backbone.model.lm_head.weight
        self.output.bias = nn.Parameter(backbone.model.final_logits_bias[0], requires_grad=False)

    def forward(self, tokens: Tensor, places: Tensor, blocked: Tensor, padding: Tensor, *kept: Tensor) -> list[Tensor]:
        past, memory = kept[: len(kept) // 2], kept[len(kept) // 2 :]
        return self.attending(transformer.attending_to(self.decoder, memory, padding), tokens, places, blocked, past)

    def attending(
        self, cross: transformer.CrossAttention, tokens: Tensor, places: Tensor, blocked: Tensor, past: Sequence[Tensor]
    ) -> list[Tensor]:
        hidden, past, attention = transformer.decode(self.decoder, tokens, places, blocked, past, cross)
        return [self.output(hidden).log_softmax(-1), attention.mean(1), *past]


def backbone_programs(backbone: Backbone) -> dict[str, Program]:
    ids, width = example_ids(backbone.tokens), backbone.tokens.width
    encode = Program(Encode(backbone), (ids, torch.zeros(2, width), torch.zeros(width)))
    # Two items whose decoders read the same text, after a past that they do not see.
    text = torch.tensor([*backbone.tokens.decoder_prompt, *ids[1 : len(ids) // 2]])
    attention, count = backbone.decoder.layers[0].self_attn, len(backbone.decoder.layers)
    heads, size, slots, positions = attention.num_heads, attention.head_dim, 3, len(ids)
    seen = torch.cat([torch.zeros(len(text), slots), torch.ones(len(text), len(text)).tril()], dim=1).bool()
    shapes = [(2, 1, 1, positions), *[(2, heads, slots, size)] * (2 * count)]
    shapes += [(2, heads, size, positions), (2, heads, positions, size)] * count
    read = (text.repeat(2, 1), torch.arange(len(text)), transformer.blocking(seen).repeat(2, 1, 1, 1))
    return {"encode": encode, "step": Program(Step(backbone), (*read, *map(torch.zeros, shapes)))}


def example_ids(tokens: Tokens) -> Tensor:
    return torch.tensor(tokens.frame(tokens.encode(_EXAMPLE_TEXT), tokens.positions // 2))


@torch.no_grad()
def with_linears[Module: nn.Module](module: Module, make: Callable[[Tensor, Tensor | None], nn.Module]) -> Module:
    """A copy in which `make` builds each linear layer from its bias and its weight, with any adapter merged in."""
    replaced: dict[int, Any] = {id(tensor): tensor for tensor in (*module.parameters(), *module.buffers())}

    def replace_under(parent: nn.Module) -> None:
        for child in parent.children():
            if isinstance(child, AdaptedLinear):
                replaced[id(child)] = make(child.merged_weight(), child.base_layer.bias)
            elif isinstance(child, nn.Linear):
                replaced[id(child)] = make(child.weight, child.bias)
            else:
                replace_under(child)

    replace_under(module)
    return deepcopy(module, replaced).eval()
