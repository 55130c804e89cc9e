"""The one definition of BART's arithmetic, on transformers' layers. Training, export and guidance all run it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

# A layer's number and its queries, [groups, heads, tokens, head width], to the mixed values and the weights.
CrossAttention = Callable[[int, Tensor], tuple[Tensor, Tensor]]


class Decoded(NamedTuple):
    hidden: Tensor  # [groups, tokens, width]
    past: list[Tensor]  # Each layer's keys and then its values, [groups, heads, tokens so far, head width]
    attention: Tensor  # The last layer's cross-attention, [groups, heads, tokens, positions]


def encode(stack: Any, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
    """The states of several embedded texts, each [length, width]. They are laid end to end, so none is padded."""
    lengths = [text.shape[0] for text in inputs]
    places = torch.cat([torch.arange(length, device=inputs[0].device) for length in lengths])

    def apart(joined: Tensor, dim: int) -> Sequence[Tensor]:
        return joined.split(lengths, dim) if len(lengths) > 1 else [joined]

    hidden = _embedded(stack, torch.cat(list(inputs)), places)[None]
    for layer in stack.layers:
        own, norm = layer.self_attn, layer.self_attn_layer_norm
        entered = _enter(stack, norm, hidden)
        projected = (apart(linear(entered), 1) for linear in (own.q_proj, own.k_proj, own.v_proj))
        mixed = [_attend_within(own, text) for text in zip(*projected, strict=True)]
        hidden = _leave(stack, norm, hidden, own.out_proj(torch.cat(mixed, 1)))
        hidden = _feed_forward(stack, layer, hidden)
    return apart(_finished(stack, hidden)[0], 0)


def decode(
    stack: Any, tokens: Tensor, places: Tensor, blocked: Tensor, past: Sequence[Tensor], cross: CrossAttention
) -> Decoded:
    """Read `tokens`, [groups, tokens], at positions `places`.

    A group shares one source and one past, which holds the keys of all its texts or beams. `blocked`, [groups, 1,
    tokens, past and new tokens], is minus infinity where a token must not see another, and else zero.
    """
    hidden = _embedded(stack, stack.embed_tokens(tokens), places)
    grown: list[Tensor] = []
    for index, layer in enumerate(stack.layers):
        own, norm = layer.self_attn, layer.self_attn_layer_norm
        entered = _enter(stack, norm, hidden)
        query, keys, values = (_by_head(own, linear(entered)) for linear in (own.q_proj, own.k_proj, own.v_proj))
        if past:
            keys, values = torch.cat([past[2 * index], keys], 2), torch.cat([past[2 * index + 1], values], 2)
        grown += [keys, values]
        mixed, _ = _attend(own, query, keys.mT, values, blocked)
        hidden = _leave(stack, norm, hidden, own.out_proj(_heads_joined(mixed)))

        other, norm = layer.encoder_attn, layer.encoder_attn_layer_norm
        mixed, attention = cross(index, _by_head(other, other.q_proj(_enter(stack, norm, hidden))))
        hidden = _leave(stack, norm, hidden, other.out_proj(_heads_joined(mixed)))
        hidden = _feed_forward(stack, layer, hidden)
    return Decoded(_finished(stack, hidden), grown, attention)


def project(attentions: Sequence[Any], states: Tensor) -> list[Tensor]:
    """Each cross-attention's keys, transposed, and then its values, for states of [groups, positions, width]."""
    return [
        part
        for other in attentions
        for part in (_by_head(other, other.k_proj(states)).mT, _by_head(other, other.v_proj(states)))
    ]


def cross_attentions(stack: Any) -> list[Any]:
    return [layer.encoder_attn for layer in stack.layers]


def attending_to(stack: Any, memory: Sequence[Tensor], padding: Tensor) -> CrossAttention:
    """Cross-attention over what `project` gave. `padding`, [groups, 1, 1, positions], is added to the scores."""
    return lambda index, query: _attend(
        stack.layers[index].encoder_attn, query, memory[2 * index], memory[2 * index + 1], padding
    )


def blocking(allowed: Tensor) -> Tensor:
    """A mask as a term to add to attention scores."""
    return torch.where(allowed, 0.0, -torch.inf)


def _attend_within(attention: Any, text: Sequence[Tensor]) -> Tensor:
    """Unmasked attention, from one text's queries, keys and values. Each runtime has a fused kernel for it."""
    if torch.compiler.is_exporting():
        kernel, heads = "com.microsoft::MultiHeadAttention", {"num_heads": attention.num_heads}
        return torch.onnx.ops.symbolic(kernel, text, heads, dtype=text[0].dtype, shape=text[0].shape, version=1)
    query, keys, values = (_by_head(attention, part) for part in text)
    # In bfloat16 on a CPU, the fused kernel takes twice as long as the plain products.
    if query.is_cpu and query.dtype == torch.bfloat16:
        return _heads_joined(_attend(attention, query, keys.mT, values)[0])
    rate = attention.dropout * attention.training
    return _heads_joined(scaled_dot_product_attention(query, keys, values, dropout_p=rate))


def _attend(
    attention: Any, query: Tensor, keys: Tensor, values: Tensor, blocked: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    scores = (query * attention.scaling) @ keys
    weights = (scores if blocked is None else scores + blocked).softmax(-1)
    return _dropped(attention, weights, attention.dropout) @ values, weights


def _feed_forward(stack: Any, layer: Any, hidden: Tensor) -> Tensor:
    inner = layer.activation_fn(layer.fc1(_enter(stack, layer.final_layer_norm, hidden)))
    return _leave(stack, layer.final_layer_norm, hidden, layer.fc2(_dropped(layer, inner, layer.activation_dropout)))


def _embedded(stack: Any, inputs: Tensor, places: Tensor) -> Tensor:
    positions = torch.embedding(stack.embed_positions.weight, places + stack.embed_positions.offset)
    return _dropped(stack, stack.layernorm_embedding(inputs + positions), stack.dropout)


def _norms_first(stack: Any) -> bool:
    """mBART normalises before each block and once at the end; BART does so after each block."""
    return hasattr(stack, "layer_norm")


def _enter(stack: Any, norm: Any, hidden: Tensor) -> Tensor:
    return norm(hidden) if _norms_first(stack) else hidden


def _leave(stack: Any, norm: Any, hidden: Tensor, change: Tensor) -> Tensor:
    hidden = hidden + _dropped(stack, change, stack.dropout)
    return hidden if _norms_first(stack) else norm(hidden)


def _finished(stack: Any, hidden: Tensor) -> Tensor:
    return stack.layer_norm(hidden) if _norms_first(stack) else hidden


def _dropped(module: Any, values: Tensor, rate: float) -> Tensor:
    if not (rate and module.training):
        return values
    # On a CPU, torch's dropout draws a random number for each value, on one thread. One draw is enough for four.
    draws = torch.empty(-(-values.numel() // 4), dtype=torch.int64, device=values.device).random_(-(2**63), None)
    kept = draws.view(torch.int16)[: values.numel()].view(values.shape) >= int(rate * 2**16) - 2**15
    return values * kept / (1 - rate)


def _by_head(attention: Any, values: Tensor) -> Tensor:
    return torch.unflatten(values, -1, (attention.num_heads, attention.head_dim)).transpose(1, 2)


def _heads_joined(values: Tensor) -> Tensor:
    return values.transpose(1, 2).flatten(2)
