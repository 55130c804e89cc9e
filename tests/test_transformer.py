"""The network's one definition against transformers' and peft's."""

import numpy as np
import pytest
import torch
from networks import forced, lively, runtime_of, sources_of
from peft import LoraConfig, inject_adapter_in_model
from transformers import AutoModelForSeq2SeqLM

from byline.model import frozen, transformer
from byline.model.adapters import ADAPTED_LAYERS
from byline.model.decoding import PlainDecoding, encode
from byline.model.settings import Settings

TEXTS = ["hive honey queen swarm wax", "sail", "我的 flour oven crust yeast dough loaf rye crumb morning"]
TARGETS = [["honey wax comb", "a"], ["I love boats"], ["rye", "loaf and crumb", "bread"]]


def gradients(model):
    return {name: parameter.grad for name, parameter in model.named_parameters() if parameter.requires_grad}


@pytest.mark.parametrize("name", ["bart", "mbart", "chinese"])
def test_losses_and_gradients_equal_those_of_transformers_with_peft(backbones, name):
    backbone = lively(Settings(backbone=backbones[name], lora_rank=4))
    stock = AutoModelForSeq2SeqLM.from_pretrained(backbones[name])
    inject_adapter_in_model(LoraConfig(r=4, lora_alpha=8, target_modules=ADAPTED_LAYERS), stock)
    stock.load_state_dict(backbone.model.state_dict())
    sources, prompt = sources_of(backbone.tokens, TEXTS), backbone.tokens.decoder_prompt

    def stock_losses(source, target):
        logits = stock(torch.tensor([source]), decoder_input_ids=torch.tensor([[*prompt, *target[:-1]]])).logits
        return torch.nn.functional.cross_entropy(logits[0, -len(target) :], torch.tensor(target), reduction="none")

    ours = backbone.token_losses(backbone.encode(sources), TARGETS)
    pairs = [(source, backbone.target(text)) for source, own in zip(sources, TARGETS, strict=True) for text in own]
    theirs = torch.cat([stock_losses(*pair) for pair in pairs])
    torch.testing.assert_close(ours, theirs)
    (ours.sum() + theirs.sum()).backward()
    torch.testing.assert_close(gradients(backbone.model), gradients(stock), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("narrow", [torch.bfloat16, torch.int8])
def test_narrow_gradients_point_the_same_way(backbones, monkeypatch, narrow):
    def direction(dtype):
        backbone = lively(Settings(backbone=backbones["bart"]))
        monkeypatch.setattr(frozen, "fastest_type", lambda _: dtype)
        with frozen.mixed_precision(backbone.device):
            losses = backbone.token_losses(backbone.encode(sources_of(backbone.tokens, TEXTS)), TARGETS)
        losses.sum().backward()
        return torch.cat([gradient.flatten() for gradient in gradients(backbone).values()])

    ours, exact = direction(narrow), direction(torch.float32)
    assert 0 < (ours - exact).norm() < 0.1 * exact.norm()


def test_dropout_keeps_its_share_and_the_mean():
    torch.manual_seed(0)
    dropped = transformer._dropped(torch.nn.Module(), torch.ones(333, 301), 0.1)
    assert ((dropped == 0).float().mean(), dropped.mean()) == pytest.approx((0.1, 1.0), abs=0.005)


def test_dropout_acts_only_in_training(backbones):
    backbone = lively(Settings(backbone=backbones["bart"], dropout=0.2))

    def varies():
        return not torch.equal(*(backbone.encode(sources_of(backbone.tokens, TEXTS))[0] for _ in range(2)))

    assert not varies()
    backbone.train()
    assert varies()


@pytest.mark.parametrize("name", ["bart", "mbart", "chinese"])
@torch.no_grad()
def test_decoding_sees_the_conditioning_that_training_sees(backbones, name):
    backbone = lively(Settings(backbone=backbones[name]))
    sources, prefix, added = sources_of(backbone.tokens, TEXTS), torch.randn(3, 7, 32), torch.randn(3, 32)
    target = backbone.target("honey wax comb")
    hidden, _ = backbone.teach(backbone.encode(sources, prefix, added), [[target]] * 3)
    taught = backbone.logits(hidden).log_softmax(-1).view(3, len(target), -1)
    runtime = runtime_of(backbone)
    inputs = [encode(runtime, source, prefix[item], [added[item]]) for item, source in enumerate(sources)]
    stepped = forced(PlainDecoding(runtime, inputs), np.array([[target[:-1]]] * 3))
    np.testing.assert_allclose(stepped[:, :, 0].swapaxes(0, 1), taught, atol=1e-4)
