"""Exported 8-bit graphs against the PyTorch modules that they came from."""

import shutil

import numpy as np
import pytest
import torch
from networks import forced, inputs_of, lively, network_of, runtime_of, sources_of

from byline import BylineError
from byline.bios.sentences import SentenceEncoder
from byline.model.decoding import PlainDecoding, encode
from byline.model.programs import Network, Program
from byline.model.runtime import even_batches, open_runtime
from byline.model.search import beam_search
from byline.model.settings import Settings

TEXTS = ["hive honey queen swarm wax", "sail", "flour oven crust yeast dough loaf rye crumb morning " * 3]


@pytest.fixture(scope="module", params=["bart", "mbart"])
def runtimes(request, backbones):
    backbone = lively(Settings(backbone=backbones[request.param], lora_rank=2))
    return open_runtime(f"lively {request.param}", lambda: network_of(backbone), "int8"), runtime_of(backbone)


def test_8_bits_follow_32_with_every_kind_of_conditioning(runtimes):
    random = np.random.default_rng(0)
    prefix, added = random.standard_normal((7, 32), np.float32), random.standard_normal(32, np.float32)
    written = random.integers(5, 200, (3, 2, 4))

    def predictions(runtime, conditioned):
        native = torch.from_numpy if runtime is runtimes[1] else np.asarray
        conditioning = (native(prefix), [native(added)]) if conditioned else ()
        inputs = [encode(runtime, source, *conditioning) for source in sources_of(runtime.tokens, TEXTS)]
        return forced(PlainDecoding(runtime, inputs), written)

    fast, exact = ([predictions(runtime, conditioned) for conditioned in (False, True)] for runtime in runtimes)
    np.testing.assert_allclose(fast, exact, atol=0.1)
    assert np.abs(exact[0] - exact[1]).max() > 0.5


def test_a_search_finds_the_same_alone_in_a_batch_and_across_threads(runtimes):
    runtime, settings, texts = runtimes[0], Settings(target_tokens=12, coverage_weight=0.2), TEXTS * 6

    def search(texts):
        return [[each.tokens for each in own] for own in beam_search(runtime, inputs_of(runtime, texts), settings)]

    assert search(texts) == runtime.in_batches(search, texts) == [search([text])[0] for text in TEXTS] * 6


@pytest.mark.parametrize("made_where_it_overflows", [False, True])
def test_a_product_of_the_largest_values_or_of_zeros_is_right(backbones, monkeypatch, made_where_it_overflows):
    class Sum(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.linear = torch.nn.Linear(64, 16, bias=False)
            torch.nn.init.ones_(self.linear.weight)

        def forward(self, rows):
            return [self.linear(rows)]

    monkeypatch.setattr("byline.model.export.overflows", lambda _: made_where_it_overflows)
    tokens = lively(Settings(backbone=backbones["bart"])).tokens
    network = Network(backbones["bart"], tokens, {"sum": Program(Sum(), (torch.ones(2, 64),))})
    rows = np.array([[1.0], [0.0], [-3e4], [1e-6]], np.float32).repeat(64, axis=1)
    (sums,) = open_runtime(f"sum {made_where_it_overflows}", lambda: network, "int8").run("sum", rows)
    np.testing.assert_allclose(sums, 64 * rows[:, :16], rtol=1e-5)


def test_a_network_that_cannot_be_traced_names_the_way_round(backbones):
    class Branching(torch.nn.Module):
        def forward(self, rows):
            return [rows if rows.sum() > 0 else -rows]

    tokens = lively(Settings(backbone=backbones["bart"])).tokens
    network = Network(backbones["bart"], tokens, {"branch": Program(Branching(), (torch.ones(2),))})
    with pytest.raises(BylineError, match="--precision float32"):
        open_runtime("branch", lambda: network, "int8")


def test_a_runtime_outlives_its_cache(tmp_path, monkeypatch, backbones):
    monkeypatch.setenv("BYLINE_CACHE", str(tmp_path))
    encoder = SentenceEncoder(backbones["sentences"], "int8", 128)
    shutil.rmtree(tmp_path / "prepared")
    assert np.linalg.norm(encoder(["hive honey"])) == pytest.approx(1)


@pytest.mark.parametrize(
    ("count", "workers", "sizes"), [(0, 2, []), (16, 1, [16]), (17, 1, [8, 9]), (34, 2, [8, 9, 8, 9])]
)
def test_batches_are_even(count, workers, sizes):
    batches = even_batches(range(count), workers)
    assert list(map(len, batches)) == sizes
    assert [item for batch in batches for item in batch] == list(range(count))
