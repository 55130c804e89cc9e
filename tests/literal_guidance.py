"""Eq. 7-9 as the paper prints them: plain autograd on the stock model, for one beam."""

import torch
from transformers import DynamicCache, EncoderDecoderCache


def guided_log_probabilities(model, states, written, words, step_size, gamma, iterations):
    """`states` is [1, positions, width], and `written` holds the decoder's tokens so far."""
    with torch.no_grad():
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        model(encoder_outputs=(states,), decoder_input_ids=torch.tensor([written[:-1]]), cache=cache, use_cache=True)
    originals = [states, *(part for layer in cache.self_attention_cache.layers for part in (layer.keys, layer.values))]

    def next_token(deltas):
        moved = [original + delta for original, delta in zip(originals, deltas, strict=True)]
        past = DynamicCache()
        for layer, (keys, values) in enumerate(zip(moved[1::2], moved[2::2], strict=True)):
            past.update(keys, values, layer)
        cache = EncoderDecoderCache(past, DynamicCache())
        output = model(
            encoder_outputs=(moved[0],), decoder_input_ids=torch.tensor([written[-1:]]), cache=cache, use_cache=True
        )
        return output.logits[0, -1].softmax(-1)

    deltas = [torch.zeros_like(original) for original in originals]
    for _ in range(iterations):
        deltas = [delta.detach().requires_grad_() for delta in deltas]
        gradients = torch.autograd.grad(next_token(deltas)[words].sum().log(), deltas)
        deltas = [
            delta + step_size * gradient / gradient.norm().clamp_min(1e-12) ** gamma
            for delta, gradient in zip(deltas, gradients, strict=True)
        ]
    return next_token(deltas).log().detach()
