from collections import Counter
from random import Random

import pytest
import tiny
import torch

from byline import BylineError, Post
from byline.bios.accounts import Account
from byline.bios.history import History
from byline.bios.network import BioModel
from byline.bios.suggest import BioWriter
from byline.bios.topics import TopicModel
from byline.bios.vocabulary import build_vocabulary, own_words
from byline.model.folder import ModelFolder
from byline.training.bio_stages import check_topics
from byline.training.corpus import BioExample


@pytest.fixture(scope="module")
def model(bio_folder):
    return BioModel.load(ModelFolder(bio_folder))


@pytest.fixture(scope="module")
def writer(bio_folder):
    return BioWriter(ModelFolder(bio_folder), "int8")


def topic_words(writer, history):
    return writer.encode(Account(history, [0, 2]), "lift")[1]


def history_about(interest):
    random = Random(interest)
    return History.of(Post(tiny.post_about(interest, random)) for _ in range(10))


def test_the_vocabulary_counts_accounts_and_not_uses():
    accounts = [Counter(secret=1000, honey=1), Counter(honey=1, wax=1), Counter(honey=1, wax=2)]
    assert build_vocabulary(accounts, size=10, least_accounts=2) == ["honey", "wax"]
    assert build_vocabulary(accounts, size=1, least_accounts=2) == ["honey"]


@pytest.mark.parametrize("interest", tiny.INTERESTS)
def test_a_new_account_gets_the_words_of_its_own_interest(writer, interest):
    top = topic_words(writer, history_about(interest))[:5]
    assert len(set(top) & set(tiny.INTERESTS[interest].split())) >= 4


def test_guidance_keeps_to_words_that_the_person_uses_unless_told_otherwise(writer, monkeypatch):
    history = History.of([Post("hive honey"), Post("honey hive wax")])
    assert set(topic_words(writer, history)) == {"hive", "honey"}
    monkeypatch.setattr(writer, "settings", writer.settings.model_copy(update={"guide_with_own_words": False}))
    assert len(topic_words(writer, history)) == 30


def test_the_loss_is_reconstruction_plus_kl_of_posterior_from_prior():
    topics = TopicModel(["a", "b", "c"], topics=2, hidden_size=4).eval()
    seen = {}
    for name in ("to_mean", "to_log_variance", "word_norm"):
        getattr(topics, name).register_forward_hook(lambda _, __, output, name=name: seen.update({name: output}))
    _, loss = topics(torch.tensor([[2.0, 0.0, 1.0]]))
    normal = torch.distributions.Normal
    divergence = torch.distributions.kl_divergence(
        normal(seen["to_mean"], (seen["to_log_variance"] / 2).exp()), normal(0, 1)
    )
    words = torch.distributions.Categorical(logits=seen["word_norm"][0])
    torch.testing.assert_close(loss[0], divergence.sum() - words.log_prob(torch.tensor([0, 0, 2])).sum())


def test_a_collapsed_model_is_refused(model):
    examples = [BioExample(interest, history_about(interest), []) for interest in tiny.INTERESTS]
    check_topics(model.topics, examples)

    same_words = TopicModel(model.topics.vocabulary, 6, 32).eval()
    same_words.load_state_dict(model.topics.state_dict())
    same_words.to_words.weight.data[:] = torch.randn(len(same_words.vocabulary), 1)
    one_topic = TopicModel(model.topics.vocabulary, 6, 32).eval()
    one_topic.to_mixture.bias.data[0] = 100
    for collapsed in (same_words, one_topic):
        with pytest.raises(BylineError, match="collapsed"):
            check_topics(collapsed, examples)


def test_a_person_whose_interests_no_topic_has_is_guided_to_what_they_repeat():
    vocabulary = ["love", *(f"word{number}" for number in range(49))]
    uses = Counter(love=9, varroa=4, hive=3, once=1, word7=2)
    assert own_words(["love", "word3", "word7"], uses, vocabulary) == ["word7", "varroa", "hive"]
