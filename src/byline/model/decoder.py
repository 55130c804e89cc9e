"""One decoding step on the backbone's own layers, as a pure function of the states that guidance perturbs.

Cross-attention follows EL-Attention (Yan et al., 2021): the key projection is folded into the query, and the value
projection comes after the weighted sum. The encoder's states are thus never projected, so an item's beams share one
copy, and a perturbed copy costs no projection either.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from byline.model.backbone import Backbone, Encoded


class Step(NamedTuple):
    logits: Tensor  # [rows, vocabulary]
    past: list[Tensor]  # Each layer's keys and then its values, [rows, heads, tokens so far, head width]
    attention: Tensor  # The last layer's cross-attention, averaged over heads, [rows, positions]


class Decoder:
    """Reads the weights as they are now, so make a new one after training changes them."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self._stack: Any = backbone.model.get_decoder()
        # mBART normalises before each block and once at the end; BART does so after each block.
        self._norm_first = hasattr(self._stack, "layer_norm")
        self._cross_weights = [
            (_by_head(cross.k_proj, cross.num_heads), _by_head(cross.v_proj, cross.num_heads))
            for cross in (layer.encoder_attn for layer in self._stack.layers)
        ]

    def empty_past(self, rows: int) -> list[Tensor]:
        attention = self._stack.layers[0].self_attn
        empty = torch.zeros(rows, attention.num_heads, 0, attention.head_dim, device=self._backbone.device)
        return [empty] * (2 * len(self._stack.layers))

    def step(self, tokens: Tensor, past: Sequence[Tensor], encoded: Encoded) -> Step:
        """Read one token a row. `encoded` has one entry for each row, or for each equal run of rows."""
        stack = self._stack
        position = stack.embed_positions.weight[stack.embed_positions.offset + past[0].shape[2]]
        hidden = stack.layernorm_embedding(stack.embed_tokens(tokens) + position)
        grown: list[Tensor] = []
        for index, layer in enumerate(stack.layers):
            norm = layer.self_attn_layer_norm
            change, *keys_and_values = _attend_to_past(
                layer.self_attn, self._enter(norm, hidden), past[2 * index], past[2 * index + 1]
            )
            grown += keys_and_values
            hidden = self._leave(norm, hidden + change)

            norm = layer.encoder_attn_layer_norm
            change, attention = _attend_to_source(
                layer.encoder_attn, self._enter(norm, hidden), encoded, *self._cross_weights[index]
            )
            hidden = self._leave(norm, hidden + change)

            norm = layer.final_layer_norm
            hidden = self._leave(norm, hidden + layer.fc2(layer.activation_fn(layer.fc1(self._enter(norm, hidden)))))
        if self._norm_first:
            hidden = stack.layer_norm(hidden)
        return Step(self._backbone.logits(hidden), grown, attention.mean(1))

    def _enter(self, norm: Any, hidden: Tensor) -> Tensor:
        return norm(hidden) if self._norm_first else hidden

    def _leave(self, norm: Any, hidden: Tensor) -> Tensor:
        return hidden if self._norm_first else norm(hidden)


def _attend_to_past(attention: Any, hidden: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    shape = (len(hidden), attention.num_heads, 1, attention.head_dim)
    keys = torch.cat([keys, attention.k_proj(hidden).view(shape)], dim=2)
    values = torch.cat([values, attention.v_proj(hidden).view(shape)], dim=2)
    mixed = scaled_dot_product_attention(attention.q_proj(hidden).view(shape), keys, values)
    return attention.out_proj(mixed.flatten(1)), keys, values


def _attend_to_source(
    attention: Any, hidden: Tensor, encoded: Encoded, key_weight: Tensor, value_weight: Tensor
) -> tuple[Tensor, Tensor]:
    rows, heads = len(hidden), attention.num_heads
    groups, positions, width = encoded.states.shape
    query = attention.q_proj(hidden).view(rows, heads, -1) * attention.scaling
    # The key bias adds the same to every position's score, so the softmax drops it.
    folded = torch.einsum("rhk,hkd->rhd", query, key_weight).reshape(groups, -1, width)
    weights = (folded @ encoded.states.mT).masked_fill(~encoded.mask[:, None], -torch.inf).softmax(-1)
    mixed = torch.einsum("rhd,hkd->rhk", (weights @ encoded.states).view(rows, heads, width), value_weight)
    return attention.out_proj(mixed.flatten(1) + attention.v_proj.bias), weights.view(rows, heads, positions)


def _by_head(linear: Any, heads: int) -> Tensor:
    """A projection's weight with its adapter added, [heads, head width, width]."""
    weight: Tensor = linear.weight
    for adapter in getattr(linear, "active_adapters", ()):
        weight = weight + linear.get_delta_weight(adapter)
    return weight.detach().view(heads, -1, weight.shape[1])
