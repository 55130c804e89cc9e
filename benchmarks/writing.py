"""The contenders at writing. Each function loads a model, and returns the work to time, which takes a seed."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from made_up import BACKBONE, BEAMS, Size, Work, brief, drafts

import byline
from byline.bios.accounts import Account
from byline.bios.history import History
from byline.bios.settings import Guidance
from byline.bios.suggest import BioWriter
from byline.headlines.suggest import HeadlineWriter
from byline.model.decoding import Input, PlainDecoding, Prediction
from byline.model.folder import ModelFolder
from byline.model.onnx_runtime import thread_count
from byline.model.runtime import Floats, Integers, Runtime
from byline.model.search import Decoder, beam_search
from byline.model.settings import Precision, Settings

_STARTERS = Path(byline.__file__).parent / "starters"


def headlines(size: Size, *, new_authors: bool, precision: Precision = "int8") -> Work:
    """With `new_authors`, every draft needs a style vector of its own."""
    starter = HeadlineWriter.open(ModelFolder(_STARTERS / "headline"), precision)
    exact_size = {"source_tokens": size.tokens_in, "whole_draft": False}
    writer = HeadlineWriter(starter.runtime, starter.settings.model_copy(update=exact_size))

    def work(seed: int) -> list[str]:
        briefs = [brief(draft, *((draft, seed) if new_authors else (0, 0))) for draft in drafts(size, seed)]
        return writer.runtime.in_batches(
            lambda batch: _write(writer.runtime, list(map(writer.encode, batch)), writer.settings, size), briefs
        )

    return work


def bio(size: Size, guidance: Guidance, *, literal: bool = False, precision: Precision = "int8") -> Work:
    writer = BioWriter(ModelFolder(_STARTERS / "bio"), precision)
    runtime, decoder = writer.runtime(guidance), _literal_decoder() if literal else writer.decoder(guidance)

    def work(seed: int) -> list[str]:
        (posts,) = drafts(size, seed)
        source = runtime.tokens.frame(runtime.tokens.encode(posts), size.tokens_in - writer.settings.prompt_vectors)
        uses = Counter(posts.split())
        encoded, words = writer.encode(Account(History([posts], uses), source), guidance, list(uses))
        assert bool(words) == (guidance != "none")
        return _write(runtime, [encoded], writer.settings, size, decoder)

    return work


def _write(
    runtime: Runtime, inputs: Sequence[Input], settings: Settings, size: Size, decoder: Decoder = PlainDecoding
) -> list[str]:
    def unending(each: Input) -> Input:
        def hook(scores: Floats, written: Sequence[Sequence[int]]) -> None:
            if each.hook:
                each.hook(scores, written)
            scores[:, runtime.tokens.end] = -np.inf

        return replace(each, hook=hook)

    settings = settings.model_copy(update={"beams": BEAMS, "target_tokens": size.tokens_out})
    best = [found[0].tokens for found in beam_search(runtime, list(map(unending, inputs)), settings, decoder)]
    assert {len(each.states) for each in inputs} == {size.tokens_in}
    assert set(map(len, best)) == {size.tokens_out}
    return list(map(runtime.tokens.decode, best))


def _literal_decoder() -> Decoder:
    """The tests' Eq. 7-9, on transformers' own model, under the same search."""
    from byline.bios.network import BioModel

    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from literal_guidance import guided_log_probabilities

    model = BioModel.load(ModelFolder(_STARTERS / "bio")).requires_grad_(False)
    settings = model.settings
    strength = settings.guidance_step, settings.guidance_gamma, settings.guidance_iterations

    class Literal:
        def __init__(self, runtime: Runtime, inputs: Sequence[Input]) -> None:
            (self.input,), self.written = inputs, [runtime.tokens.decoder_prompt]

        def start(self) -> Prediction:
            states, words = self.input.states[None], list(self.input.topic_tokens)
            rows = [
                guided_log_probabilities(model.backbone.model, states, own, words, *strength) for own in self.written
            ]
            return Prediction(np.stack(rows)[None], np.zeros((1, len(rows), 0), np.float32))

        def advance(self, tokens: Integers, parents: Integers) -> Prediction:
            self.written = [[*self.written[parent], token] for token, parent in zip(tokens[0], parents[0], strict=True)]
            return self.start()

    return Literal


def ctranslate2(
    size: Size, converted: Path, *, a_thread_each: bool = False, texts: Callable[[Size, int], list[str]] = drafts
) -> Work:
    """With `a_thread_each`, the threads take a share of the batch each, and do not share each product."""
    # Its converters import torch where they can, which would count towards its memory.
    sys.modules["torch"] = sys.modules["transformers"] = None
    from ctranslate2 import Translator
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(converted / "tokenizer.json"))
    tokenizer.enable_truncation(size.tokens_in)
    workers = thread_count() if a_thread_each else 1
    translator = Translator(
        str(converted), compute_type="int8", inter_threads=workers, intra_threads=thread_count() // workers
    )

    def work(seed: int) -> list[str]:
        results = translator.translate_batch(
            [tokenizer.encode(draft).tokens for draft in texts(size, seed)],
            max_batch_size=16,
            beam_size=BEAMS,
            min_decoding_length=size.tokens_out,
            max_decoding_length=size.tokens_out,
        )
        assert {len(result.hypotheses[0]) for result in results} == {size.tokens_out}
        return [tokenizer.decoder.decode(result.hypotheses[0]) for result in results]

    return work


def convert_for_ctranslate2(folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    from byline.model.hub import load_pretrained

    def convert(source: str) -> None:
        TransformersConverter(source, copy_files=["tokenizer.json"]).convert(str(folder), quantization="int8")

    load_pretrained(convert, BACKBONE)


def generate(size: Size, *, on_gpu: bool = False) -> Work:
    from transformers import AutoModelForSeq2SeqLM

    from byline.model.hub import load_pretrained, load_tokenizer

    tokenizer = load_tokenizer(BACKBONE)
    model: Any = load_pretrained(AutoModelForSeq2SeqLM.from_pretrained, BACKBONE)
    if on_gpu:
        model.bfloat16().cuda()

    def work(seed: int) -> list[str]:
        inputs = tokenizer(drafts(size, seed), truncation=True, max_length=size.tokens_in, return_tensors="pt")
        inputs.to(model.device)
        lengths = {"min_new_tokens": size.tokens_out, "max_new_tokens": size.tokens_out}
        return tokenizer.batch_decode(model.generate(**inputs, **lengths, num_beams=BEAMS, no_repeat_ngram_size=0))

    return work
