import pytest
import torch
from literal_guidance import guided_log_probabilities

from byline.model.backbone import Backbone
from byline.model.decoder import Decoder
from byline.model.guidance import Guidance
from byline.model.search import beam_search
from byline.model.settings import Settings

TEXTS = ["hive honey queen swarm wax nectar", "sail mast"]
WORDS = [["honey", "queen", "wax"], ["tide"]]
# Two beams for each text.
BEAMS = ["I love honey", "a morning coffee", "I love boats", "the harbour town"]


def prepare(name):
    backbone = Backbone(Settings(backbone=name, lora_rank=0)).eval()
    tokens = backbone.tokens
    sources = [tokens.frame(tokens.encode(text), 64) for text in TEXTS]
    written = torch.tensor([[*backbone.decoder_prompt, *tokens.encode(beam, 3)] for beam in BEAMS])
    decoder = Decoder(backbone)
    with torch.no_grad():
        encoded, past = backbone.encode(sources), decoder.empty_past(len(BEAMS))
        for column in written.T[:-1]:
            past = decoder.step(column, past, encoded).past
    return backbone, decoder, encoded, written, past, [[tokens.word_token(word) for word in own] for own in WORDS]


@pytest.mark.parametrize(("name", "iterations"), [("bart", 1), ("bart", 3), ("mbart", 1), ("facebook/bart-base", 1)])
def test_equals_plain_autograd_on_each_beam_alone(backbones, name, iterations):
    backbone, decoder, encoded, written, past, words = prepare(backbones.get(name, name))
    with torch.no_grad():
        plain = decoder.step(written[:, -1], past, encoded).logits.log_softmax(-1)
        ours = (
            Guidance(words, iterations=iterations).step(decoder, written[:, -1], past, encoded).logits.log_softmax(-1)
        )
    for row, beam in enumerate(written.tolist()):
        item = row // 2
        states = encoded.states[item, encoded.mask[item]][None]
        literal = guided_log_probabilities(backbone.model, states, beam, words[item], 0.25, 1.5, iterations)
        torch.testing.assert_close(ours[row], literal, atol=2e-3, rtol=0)
        assert ours[row, words[item]].logsumexp(0) > plain[row, words[item]].logsumexp(0) + 0.01


@torch.no_grad()
def test_keeps_no_perturbation_and_leaves_an_item_without_words_alone(backbones):
    _, decoder, encoded, written, past, words = prepare(backbones["bart"])
    plain = decoder.step(written[:, -1], past, encoded)
    guided = Guidance([words[0], []], iterations=2).step(decoder, written[:, -1], past, encoded)
    torch.testing.assert_close(guided.past, plain.past)
    torch.testing.assert_close(guided.logits[2:], plain.logits[2:])
    assert not torch.allclose(guided.logits[:2], plain.logits[:2], atol=1e-2)


def test_a_guided_search_writes_more_topic_words(backbones):
    backbone, _, encoded, _, _, words = prepare(backbones["bart"])

    def topical(guidance):
        found = beam_search(backbone, encoded, Settings(target_tokens=8), guidance)
        return sum(token in own for own, hypotheses in zip(words, found, strict=True) for token in hypotheses[0].tokens)

    assert topical(Guidance(words, step_size=1.0)) > topical(None) + 4
