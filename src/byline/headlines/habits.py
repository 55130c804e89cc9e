"""What an author does in nearly every headline. A rule keeps these more surely than a model can."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import regex

from byline.headlines.series import commonest_series, next_name, pattern, series_name
from byline.text.casing import Case, Spellings, capitalises_minor_words, case_of, title_case
from byline.text.cleaning import EMOJI, without_emoji
from byline.text.words import stems

_HEADLINES_READ = 12
_LEAST_SHARE = 0.7
_LEAST_HEADLINES = 3
_LEAST_SHARE_OF_QUESTIONS = 0.2
# "Etc." and "U.S." keep their dot.
_FINAL_MARK = regex.compile(r"(?:[!?！？。]+|(?<!\.\p{L}|\.|\betc)\.)$")
QUESTION_MARKS = ("?", "？")


@dataclass(frozen=True)
class Habits:
    opening: str = ""  # A series' name, with the next episode's number.
    closing: str = ""
    emoji_before: str = ""  # With the space that the author leaves.
    emoji_after: str = ""
    mark: str = ""  # The final punctuation.
    case: Case = "sentence"
    strict_case: bool = False  # Names are in lower case too, or "of" and "the" have capitals too.
    shuns_questions: bool = False

    @classmethod
    def of(cls, earlier: Sequence[str], draft: str = "") -> Self:
        """From the author's headlines, newest first."""
        recent = earlier[:_HEADLINES_READ]
        plain = list(map(without_emoji, recent))
        opening, closing = (_series(plain, draft, closing=closing) for closing in (False, True))
        named = cls(opening + ": " if opening[-1:].isalnum() else opening, closing)
        cores = [core for headline in plain if (core := named.unnamed(headline))]
        marks = [found[0][-1] if (found := _FINAL_MARK.search(core)) else "" for core in cores]
        case = _usual(filter(None, map(case_of, cores))) or "sentence"
        if case == "lower":
            # Few headlines hold a name, so even one in ten with a capital shows that names keep theirs.
            strict = 10 * sum(core != core.lower() for core in cores) < len(cores)
        else:
            strict = bool(_usual(each for each in map(capitalises_minor_words, cores) if each is not None))
        questions = sum(mark in QUESTION_MARKS for mark in marks)
        return cls(
            named.opening,
            closing,
            *_emoji(recent, draft),
            mark=_usual(marks) or "",
            case=case,
            strict_case=strict,
            shuns_questions=len(marks) >= _LEAST_HEADLINES and questions < _LEAST_SHARE_OF_QUESTIONS * len(marks),
        )

    @property
    def asks(self) -> bool:
        return self.mark in QUESTION_MARKS

    def bare(self, headline: str, spellings: Spellings) -> str:
        """`headline` as the model reads and writes it: in sentence case, with nothing that `dressed` adds."""
        plain = without_emoji(headline)
        core = self.unnamed(plain) or plain
        return spellings.in_sentence_case(core if core.endswith(QUESTION_MARKS) else _FINAL_MARK.sub("", core))

    def dressed(self, bare: str, spellings: Spellings) -> str:
        if self.case == "title":
            bare = title_case(bare, every_word=self.strict_case)
        elif self.case == "upper":
            bare = bare.upper()
        elif self.case == "lower":
            first, space, rest = bare.partition(" ")
            bare = bare.lower() if self.strict_case else spellings.in_running_text(first) + space + rest
        # A question mark does not make a question.
        mark = "" if self.asks or bare.endswith((*QUESTION_MARKS, ".")) else self.mark
        return f"{self.emoji_before}{self.opening}{bare}{mark}{self.closing}{self.emoji_after}"

    def described(self) -> list[str]:
        found = {
            f"series: {(self.opening + self.closing).strip()}": self.opening or self.closing,
            f"emoji: {(self.emoji_before + self.emoji_after).strip()}": self.emoji_before or self.emoji_after,
            f"{self.case} case": self.case != "sentence",
            f"ends in {self.mark}": self.mark,
        }
        return [habit for habit, has in found.items() if has]

    def unnamed(self, headline: str) -> str:
        for own, closing in ((self.opening, False), (self.closing, True)):
            name = series_name(headline, closing=closing)
            if own and name and pattern(name).replace("0", "") == pattern(own).replace("0", ""):
                headline = headline.removesuffix(name) if closing else headline.removeprefix(name)
        return headline


def _usual[Kind](values: Iterable[Kind]) -> Kind | None:
    counts = Counter(values)
    if counts.total() < _LEAST_HEADLINES:
        return None
    value, count = counts.most_common(1)[0]
    return value if count >= _LEAST_SHARE * counts.total() else None


def _series(headlines: Sequence[str], draft: str, *, closing: bool) -> str:
    """Two headlines can show a series, since they would hardly share a name by chance."""
    names = commonest_series(headlines, closing=closing)
    return next_name(names, draft) if len(names) >= max(2, _LEAST_SHARE * len(headlines)) else ""


def _emoji(headlines: Sequence[str], draft: str) -> tuple[str, str]:
    """What goes before a headline, and what after it."""
    found = [list(EMOJI.finditer(headline)) for headline in headlines]
    if not _usual(map(bool, found)):
        return "", ""
    before = [matches[0] for matches in found if matches and matches[0].start() == 0]
    after = [matches[-1] for matches in found if matches and matches[-1].start() > 0]
    leads = len(before) > len(after) or len(before) >= _LEAST_SHARE * len(headlines)
    trails = not leads or len(after) >= _LEAST_SHARE * len(headlines)
    tight_before = _usual(match.string[match.end() :][:1].isalnum() for match in before)
    tight_after = _usual(match.string[: match.start()][-1:].isalnum() for match in after)
    return (
        _fittest([match[0] for match in before], draft) + " " * (not tight_before) if leads else "",
        " " * (not tight_after) + _fittest([match[0] for match in after], draft) if trails else "",
    )


def _fittest(used: Sequence[str], draft: str) -> str:
    """Of an author's emoji: the one that they nearly always use, or one that the draft names, or the most used."""
    uses, said = Counter(used), set(stems(draft))

    def fit(emoji: str) -> tuple[bool, bool, int]:
        named = emoji in draft or not said.isdisjoint(stems(unicodedata.name(emoji[0], "")))
        return uses[emoji] >= _LEAST_SHARE * len(used), named, uses[emoji]

    return max(uses, key=fit)
