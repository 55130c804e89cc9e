"""Bare backbones as runtimes, for tests of what lies under both jobs."""

import numpy as np
import torch

from byline.model.backbone import Backbone
from byline.model.decoding import encode
from byline.model.programs import Network, backbone_programs
from byline.model.torch_runtime import TorchRuntime


def lively(settings):
    """A backbone whose adapters do something, and which ends its texts at many lengths."""
    torch.manual_seed(1)
    backbone = Backbone(settings).eval()
    with torch.no_grad():
        for name, parameter in backbone.named_parameters():
            if "lora_B" in name:
                parameter.normal_(std=0.1)
        backbone.model.final_logits_bias[0, backbone.tokens.end] = 1.0
    return backbone


def network_of(backbone):
    return Network(backbone.model.name_or_path, backbone.tokens, backbone_programs(backbone))


def runtime_of(backbone):
    return TorchRuntime(network_of(backbone))


def sources_of(tokens, texts):
    return [tokens.frame(tokens.encode(text), 64) for text in texts]


def inputs_of(runtime, texts):
    return [encode(runtime, source) for source in sources_of(runtime.tokens, texts)]


def forced(decoding, written):
    """Read `written`, [items, beams, tokens]. Returns log-probabilities, [steps, items, beams, vocabulary]."""
    items, beams, _ = written.shape
    steps = [decoding.start().log_probabilities.repeat(beams, axis=1)]
    parents = np.zeros((items, beams), int)
    for tokens in written.transpose(2, 0, 1):
        steps.append(decoding.advance(tokens.copy(), parents).log_probabilities)
        parents = np.tile(np.arange(beams), (items, 1))
    return np.stack(steps)
