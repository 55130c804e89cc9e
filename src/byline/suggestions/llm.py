"""Suggestions from the user's own language model, which pass the same checks as any others."""

from dataclasses import replace
from typing import Any

from byline.errors import BylineError
from byline.suggestions.editing import Editor, Pile
from byline.suggestions.llm_prompt import MOST_CANDIDATES, REPLY_TOKENS, Prompt
from byline.suggestions.llm_replies import answer, candidates
from byline.suggestions.llm_server import BadRequestError, Reply, Server
from byline.suggestions.suggestion import Suggestion
from byline.text.platforms import Limit

MOST_ROUNDS = 4
_SPARE_CANDIDATES = 3
_TEMPERATURE = 0.7
# The first is Ollama's switch, and the second that of llama.cpp and vLLM.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


class LanguageModel:
    """A chat model on an OpenAI-compatible server. Nothing is sent before `suggest` is called."""

    def __init__(self, url: str, model: str | None = None) -> None:
        self._server = Server(url)
        if model is not None and not (isinstance(model, str) and model.strip() and model.isprintable()):
            raise BylineError("--llm-model takes the name of one of the server's models. Give one, or leave it out.")
        self._model = model
        self._switches: dict[str, Any] = _NO_THINKING
        self._length = {"max_tokens": REPLY_TOKENS}

    def suggest(self, prompt: Prompt, editor: Editor, limit: Limit, count: int) -> list[Suggestion]:
        """Up to `count` suggestions, best first. It asks again, with the next seed, while too few have passed."""
        pile = Pile(editor, replace(limit, most=prompt.most_characters), count, "llm")
        messages = prompt.messages(min(count + _SPARE_CANDIDATES, MOST_CANDIDATES))
        for seed in range(1, MOST_ROUNDS + 1):
            # Not every server tells how likely a text is, so the writer's score is how closely it keeps to the source.
            for each in candidates(self._reply(messages, seed), prompt):
                pile.offer(each.text, each.support, finished=each.finished)
            if len(pile.best()) == count:
                break
        return pile.suggestions()

    def _reply(self, messages: list[dict[str, str]], seed: int) -> Reply:
        """A server that refuses the switches is asked without them, and a model that thinks anyway gets room to."""
        self._model = self._model or self._server.only_model()
        request = {"model": self._model, "messages": messages, "seed": seed, "temperature": _TEMPERATURE}
        try:
            reply = self._server.complete(request | self._length | self._switches)
        except BadRequestError:
            if not self._switches:
                raise
            self._switches = {}
            return self._reply(messages, seed)
        if answer(reply) or not reply.cut_off:
            return reply
        if not self._length:
            raise self._server.error(
                "ran out of tokens before its model began to answer",
                "Give it a longer context, or choose a model that does not think first with --llm-model.",
            )
        self._length = {}
        return self._reply(messages, seed)
