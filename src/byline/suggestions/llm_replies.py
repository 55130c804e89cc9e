"""The candidates in a language model's reply, without the talk and the markup around them."""

from collections import Counter
from typing import NamedTuple

import regex

from byline.suggestions.llm_prompt import Example, Prompt
from byline.suggestions.llm_server import Reply
from byline.text.languages import language_of
from byline.text.stopwords import stop_words
from byline.text.words import content_words, stem, stems, words

_MOST_LINES, _LONGEST_LINE = 60, 1_000
_WORDS_OF_AN_ECHO = 8
_NOUN = r"(?:(?:profile )?bio|biography|headline|title|option|suggestion|version|alternative)"
_THOUGHT_OPENS, _THOUGHT_CLOSES = (regex.compile(rf"(?i)[<\[]{end}think(?:ing)?[>\]]") for end in ("", "/"))
_EMPHASIS = regex.compile(r"\*\*|`|(?<![\w*])\*(?=\w)|(?<=[\w.!?\"])\*(?![\w*])|[\u202a-\u202e\u2066-\u2069]")
_NUMBERING = regex.compile(
    rf"(?i)^(?:(?:\(?\d{{1,2}}(?:[.)](?!\d)|[、）．]|: | [-–] )|{_NOUN} ?#?\d{{0,2}} ?(?:\([^()]*\))?(?:[:：]|$))\s*)+"
)
_BULLET = regex.compile(r"^(?:(?:[-*+•>]|#{1,6})\s+)+")
_LEAD_IN = regex.compile(rf"(?i)^(?:\w+[!,.] )?here(?:['’]s| is| are)\b[^:]*\b{_NOUN}s?\b[^:]*:\s*")
_LENGTH_NOTE = regex.compile(r"(?i)\s*[(\[（]~?\d+ ?(?:char\w*|words|字符?)[)\]）]$")
# Perhaps with a remark after it, or with the comma of a list.
_QUOTED = regex.compile(
    r"""(?|"([^"]*)"|“([^“”]*)”|„([^„“”]*)[“”]|'(.*)'|‘(.*)’|「([^「」]*)」|«([^«»]*)»|_([^_]*)_)(?:[,.]?| \(.*\))"""
)
_TALK = regex.compile(
    r"(?i)^(?:i['’]m |i am )?(?:sorry|afraid)(?:,| but| i)|^i apologi[sz]e|^(?:sure|certainly|of course|okay)[!,.]"
    r"|\bas an? (?:ai|language model|assistant)\b|^note:|^let me know|^(?:i )?hope (?:this|these|that) help"
    r"|\bi(?: can(?:not|['’]t)| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help (?:you|with)|assist|write|create|provide|generate|fulfil|comply)"
    rf"|\b(?:these|those|following|above|each|this) (?:\w+ )?{_NOUN}s?\b|\bthe (?:author|posts)\b"
    r"|^(?:很|非常)?抱歉|^对不起|^以下是"
)


class Candidate(NamedTuple):
    text: str
    finished: bool
    support: float  # The share of its subject words that the prompt's texts have.


def answer(reply: Reply) -> str:
    """What follows the model's thinking. Some templates open the block themselves, so that only its end shows."""
    return _THOUGHT_OPENS.split(_THOUGHT_CLOSES.split(reply.text)[-1])[0].lstrip()


def candidates(reply: Reply, prompt: Prompt) -> list[Candidate]:
    known, found = set(stems(" \n".join(prompt.about))), []
    asked, borrowed = list(map(_spaced, prompt.lines())), _subjects(prompt.example) - known
    function_words = frozenset() if prompt.language in (None, "en") else stop_words(str(prompt.language))
    for text, finished in _items(answer(reply), reply.cut_off):
        said = [stem(word) for word in content_words(text) if word not in function_words]
        support = sum(word in known for word in said) / max(1, len(said))
        foreign = prompt.language is not None and language_of(text) not in (None, prompt.language)
        echoes = not borrowed.isdisjoint(said) or _is_copied(_spaced(text), asked)
        # With no word of the user's, it is talk or a refusal, in whatever language.
        if support and not (foreign or echoes or _TALK.search(text)):
            found.append(Candidate(text, finished, support))
    return found


def _items(text: str, cut_off: bool) -> list[tuple[str, bool]]:
    """Each line's text, and whether it is whole. Where some lines are numbered, the others only remark on them."""
    lines = text.split("\n")
    every, numbered, awaited = [], [], False
    for place, line in enumerate(lines[:_MOST_LINES], start=1):
        plain = _BULLET.sub("", _EMPHASIS.sub("", " ".join(line[:_LONGEST_LINE].split())))
        plain, marks = _NUMBERING.subn("", _LEAD_IN.sub("", plain))
        awaited = awaited or bool(marks)
        if plain and not plain.endswith((":", "：")):
            finished = len(line) <= _LONGEST_LINE and not (cut_off and place == len(lines))
            every.append(item := (_unquoted(_LENGTH_NOTE.sub("", plain), finished), finished))
            numbered += [item] * awaited
            awaited = False
    return numbered or every


def _unquoted(text: str, finished: bool) -> str:
    if quoted := _QUOTED.fullmatch(text):
        return quoted[1].strip()
    return text if finished else text.lstrip('"“')


def _subjects(example: Example) -> set[str]:
    given = " ".join(line for lines in example.sections.values() for line in lines)
    uses = Counter(stems(" ".join(example.answers)))
    return {word for word in stems(given) if uses[word] > 1}


def _is_copied(text: str, asked: list[str]) -> bool:
    """Whether `text` is a line of the prompt, or a long piece of one."""
    return text in asked or (len(text.split()) >= _WORDS_OF_AN_ECHO and any(text in line for line in asked))


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
