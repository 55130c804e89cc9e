from dataclasses import replace

import numpy as np
import pytest
from literal_guidance import guided_log_probabilities
from networks import forced, inputs_of, lively, runtime_of

from byline.model.backbone import Backbone
from byline.model.decoding import PlainDecoding
from byline.model.gradient_guidance import GradientGuidance
from byline.model.lift_guidance import LiftGuidance
from byline.model.search import beam_search
from byline.model.settings import Settings

TEXTS = ["hive honey queen swarm wax nectar", "sail mast"]
WORDS = [["honey", "queen", "wax"], ["tide"]]
BEAMS = [["I love honey", "a morning coffee"], ["I love boats", "the harbour town"]]


def prepare(backbone):
    runtime, tokens = runtime_of(backbone), backbone.tokens
    inputs = [
        replace(each, topic_tokens=[tokens.word_token(word) for word in own])
        for each, own in zip(inputs_of(runtime, TEXTS), WORDS, strict=True)
    ]
    return runtime, inputs, np.array([[tokens.encode(beam, 3) for beam in own] for own in BEAMS])


@pytest.mark.parametrize(("name", "iterations"), [("bart", 1), ("bart", 3), ("mbart", 1), ("facebook/bart-base", 1)])
def test_equals_plain_autograd_on_each_beam_alone(backbones, name, iterations):
    if name in backbones:
        backbone = lively(Settings(backbone=backbones[name], lora_rank=2))
    else:
        backbone = Backbone(Settings(backbone=name, lora_rank=0)).eval()
    runtime, inputs, written = prepare(backbone)
    plain = forced(PlainDecoding(runtime, inputs), written)
    ours = forced(GradientGuidance(iterations=iterations)(runtime, inputs), written)
    # The literal form starts each step from an unperturbed past, so equality at the last shows that none was kept.
    for step in (0, 3):
        for item, beam in np.ndindex(2, 2):
            words, read = inputs[item].topic_tokens, [*runtime.tokens.decoder_prompt, *written[item, beam, :step]]
            states = inputs[item].states[None]
            literal = guided_log_probabilities(backbone.model, states, read, words, 0.25, 1.5, iterations)
            np.testing.assert_allclose(ours[step, item, beam], literal, atol=2e-3)
            before, after = (np.logaddexp.reduce(scores[step, item, beam, words]) for scores in (plain, ours))
            assert after > before + 0.01


def test_an_item_without_words_is_left_alone(backbones):
    runtime, inputs, written = prepare(lively(Settings(backbone=backbones["bart"])))
    inputs[1] = replace(inputs[1], topic_tokens=[])
    plain = forced(PlainDecoding(runtime, inputs), written)
    guided = forced(GradientGuidance(iterations=2)(runtime, inputs), written)
    np.testing.assert_allclose(guided[:, 1], plain[:, 1], atol=1e-4)
    assert not np.allclose(guided[:, 0], plain[:, 0], atol=1e-2)


def test_a_guided_search_gives_an_item_the_same_in_a_batch(backbones):
    settings = Settings(backbone=backbones["bart"], target_tokens=12)
    runtime, inputs, _ = prepare(lively(settings))
    # The first item must end at once, and so leaves the batch early.
    inputs[0] = replace(inputs[0], allows=lambda ids: len(ids) == 1 or ids[-1] == runtime.tokens.end)
    together = beam_search(runtime, inputs, settings, GradientGuidance())
    for each, found in zip(inputs, together, strict=True):
        (alone,) = beam_search(runtime, [each], settings, GradientGuidance())
        assert [hypothesis.tokens for hypothesis in found] == [hypothesis.tokens for hypothesis in alone]


def test_either_guidance_makes_a_search_write_more_topic_words(backbones):
    runtime, inputs, _ = prepare(Backbone(Settings(backbone=backbones["bart"], lora_rank=0)).eval())

    def topical(inputs, decoder):
        found = beam_search(runtime, inputs, Settings(target_tokens=8), decoder)
        return sum(
            token in each.topic_tokens for each, own in zip(inputs, found, strict=True) for token in own[0].tokens
        )

    unguided = topical(inputs, PlainDecoding)
    assert topical(inputs, GradientGuidance(step_size=1.0)) > unguided + 4
    assert (
        topical([replace(each, hook=LiftGuidance(each.topic_tokens, 4.0)) for each in inputs], PlainDecoding)
        > unguided + 2
    )


def test_a_lift_goes_to_plausible_words_that_a_beam_has_not_used():
    def normalised(logits):
        return np.array(logits) - np.logaddexp.reduce(logits, axis=1, keepdims=True)

    scores = normalised([[0.0, -1.0, -1.5, -9.0]] * 2)
    LiftGuidance([1, 2, 3], 1.0)(scores, [[0], [1]])
    np.testing.assert_allclose(scores, normalised([[0.0, 0.0, -0.5, -9.0], [0.0, -1.0, -0.5, -9.0]]), atol=1e-6)
