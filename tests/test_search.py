"""The beam search against transformers' generate."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from networks import inputs_of, lively, runtime_of, sources_of
from transformers import GenerationConfig

from byline.model.backbone import Backbone
from byline.model.search import beam_search, best_candidates
from byline.model.settings import Settings
from byline.model.tensors import padded

TEXTS = ["hive honey queen swarm wax", "sail", "我的 flour oven crust yeast dough loaf rye crumb morning"]


def search(backbone, texts, settings, *constraints):
    runtime = runtime_of(backbone)
    inputs = inputs_of(runtime, texts)
    inputs[: len(constraints)] = (replace(each, allows=own) for each, own in zip(inputs, constraints, strict=False))
    return beam_search(runtime, inputs, settings)


def assert_equals_generate(backbone, settings, texts):
    sources, tokens, prompt = sources_of(backbone.tokens, texts), backbone.tokens, backbone.tokens.decoder_prompt
    ours = search(backbone, texts, settings)
    ids, mask = padded(sources, tokens.pad, backbone.device)
    backbone.model.generation_config = GenerationConfig(
        num_beams=settings.beams,
        num_return_sequences=settings.beams,
        length_penalty=settings.length_power,
        early_stopping=False,
        min_new_tokens=1,
        max_new_tokens=settings.target_tokens,
        suppress_tokens=sorted(tokens.special - {tokens.end}),
        decoder_start_token_id=prompt[0],
        eos_token_id=tokens.end,
        pad_token_id=tokens.pad,
        return_dict_in_generate=True,
        output_scores=True,
    )
    theirs = backbone.model.generate(ids, attention_mask=mask, decoder_input_ids=torch.tensor([prompt] * len(texts)))
    kept = [hypothesis for hypotheses in ours for hypothesis in hypotheses[: settings.beams]]
    written = [tuple(t for t in row[len(prompt) :] if t not in tokens.special) for row in theirs.sequences.tolist()]
    assert [hypothesis.tokens for hypothesis in kept] == written
    assert [hypothesis.score for hypothesis in kept] == pytest.approx(theirs.sequences_scores.tolist(), abs=1e-3)
    return kept


@pytest.mark.parametrize("name", ["bart", "mbart", "chinese"])
@pytest.mark.parametrize(("beams", "power"), [(4, 1.0), (4, 0.0), (7, 2.0)])
def test_equals_generate(backbones, name, beams, power):
    settings = Settings(backbone=backbones[name], lora_rank=2, beams=beams, length_power=power, target_tokens=10)
    assert_equals_generate(lively(settings), settings, TEXTS)


def test_equals_generate_on_bart_base():
    settings = Settings(lora_rank=0, target_tokens=12)
    texts = ["The bees are busy today.", "Damp kills more colonies in winter than the cold does, so tilt each hive."]
    kept = assert_equals_generate(Backbone(settings).eval(), settings, texts)
    assert {hypothesis.end_probability > 0 for hypothesis in kept} == {True, False}


def test_score_is_wu_normalisation_plus_coverage(backbones):
    settings = Settings(
        backbone=backbones["bart"], length_offset=5, length_power=0.7, coverage_weight=0.5, target_tokens=6
    )
    backbone = lively(settings)
    sources = sources_of(backbone.tokens, TEXTS)
    best = search(backbone, TEXTS, settings)[0][0]

    written = [*best.tokens, backbone.tokens.end] if best.end_probability else list(best.tokens)
    backbone.model.set_attn_implementation("eager")
    inputs = torch.tensor([[*backbone.tokens.decoder_prompt, *written[:-1]]])
    with torch.no_grad():
        output = backbone.model(torch.tensor(sources[:1]), decoder_input_ids=inputs, output_attentions=True)
    log_probability = output.logits[0, 1:].log_softmax(-1)[range(len(written)), written].sum()
    coverage = output.cross_attentions[-1][0, :, 1:].mean(0).sum(0).clamp(max=1).log().mean()
    assert coverage < -0.01
    assert best.score == pytest.approx(
        float(log_probability / ((5 + len(written)) / 6) ** 0.7 + 0.5 * coverage), abs=1e-4
    )


def test_a_constraint_holds_for_its_own_item(backbones):
    settings = Settings(backbone=backbones["bart"], target_tokens=8)
    backbone = lively(settings)
    free = search(backbone, TEXTS[:2], settings)
    favourite = free[0][0].tokens[0]
    bound = search(backbone, TEXTS[:2], settings, lambda ids: favourite not in ids)
    assert bound[0]
    assert all(favourite not in hypothesis.tokens for hypothesis in bound[0])
    assert [hypothesis.tokens for hypothesis in bound[1]] == [hypothesis.tokens for hypothesis in free[1]]


@given(st.integers(1, 5), st.integers(1, 700), st.integers(1, 40), st.integers(0, 99))
def test_the_best_candidates_are_those_of_a_full_sort(beams, size, count, seed):
    random = np.random.default_rng(seed)
    # Few different values, so that there are ties.
    scores = np.where(random.random((beams, size)) < 0.3, -np.inf, random.integers(-200, 0, (beams, size)))
    so_far = random.integers(-9, 0, beams)
    every = [(score + so_far[beam], beam, token) for (beam, token), score in np.ndenumerate(scores) if score > -np.inf]
    assert list(best_candidates(scores, so_far, count)) == sorted(every, key=lambda each: -each[0])[:count]


def test_beams_can_be_made_to_open_differently(backbones):
    def openings(most):
        settings = Settings(backbone=backbones["bart"], beams=6, target_tokens=8, beams_per_opening=most)
        backbone = lively(settings)
        taken = []
        search(backbone, TEXTS[:1], settings, lambda ids: taken.append(ids) or backbone.tokens.end not in ids)
        return len({ids[:2] for ids in taken if len(ids) == 6 and backbone.tokens.end not in ids})

    assert openings(None) < openings(1)
