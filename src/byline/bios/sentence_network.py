"""The sentence encoder's network: any transformers encoder, with mean pooling."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from byline.model.hub import load_pretrained, load_tokenizer
from byline.model.programs import Network, Program, example_ids
from byline.model.tokens import Tokens


class _MeanPooled(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Tensor, real: Tensor) -> list[Tensor]:
        states = self.encoder(input_ids=ids, attention_mask=real).last_hidden_state
        return [nn.functional.normalize((states * real[..., None]).sum(1), dim=-1)]


def sentence_network(name: str) -> Network:
    tokenizer = load_tokenizer(name)
    encoder = load_pretrained(
        AutoModel.from_pretrained, name, trust_remote_code=False, dtype=torch.float32, attn_implementation="eager"
    )
    tokens = Tokens.of(tokenizer, encoder.config)
    ids = example_ids(tokens).repeat(2, 1)
    # In 32 bits, since Algorithm 1 is greedy: one rounded similarity changes every later choice of post.
    program = Program(_MeanPooled(encoder).eval(), (ids, torch.ones_like(ids)), int8=False)
    return Network(name, tokens, {"embed": program})
