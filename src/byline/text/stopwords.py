"""Words that say nothing about a subject."""

from functools import cache

# A phrase that ends on one of these is unfinished.
DANGLING = frozenset(
    """
    a an the and or but nor of with from into onto as than because if whether although unless between my our your their
    its every very via vs versus plus including
    和 与 或 及 把 被 从 但是 因为 以及
    """.split()  # noqa: SIM905
)

STOP_WORDS = DANGLING | frozenset(
    """
    i me mine myself we us ours you yours yourself he him his himself she her hers herself it itself they them theirs
    this that these those who whom whose which what when where why how there here
    am is are was were be been being do does did done doing have has had having will would shall should can could may
    might must cannot i'm i've i'd i'll we're we've we'll you're you've you'll you'd he's she's it's they're they've
    that's there's here's what's let's don't doesn't didn't isn't aren't wasn't weren't can't won't wouldn't couldn't
    shouldn't haven't hasn't im ive dont cant
    to in on at by for about above across after against along among around before behind below beyond during down
    inside near off out over per since through till toward towards under until up upon within without
    not no yes so then too also just only even still yet already again ever never always often sometimes now once
    while though however else instead rather quite really almost much many more most less few some any all both each
    either neither other others another such same own one ones two something anything everything nothing someone anyone
    everyone get gets got getting go goes going went gone make makes made take takes took come comes came say says said
    see seen know like want need let thing things way lot bit back well good great today tomorrow yesterday last next
    first new day days week time year ok okay oh hi hey lol haha yeah please thanks thank rt amp etc
    的 了 是 在 我 你 他 她 它 们 我们 你们 他们 这 那 这个 那个 也 都 就 很 还 又 有 没有 不 吗 呢 吧 啊 呀 哦 啦 着 过
    给 对 到 去 来 要 会 能 可以 一个 什么 怎么 所以 如果 然后 而且 就是 真的 自己 今天
    """.split()  # noqa: SIM905
)


@cache
def stop_words(language: str) -> frozenset[str]:
    """The stop words of `language` alone, in lower case. Empty where no list is known."""
    from stop_words import LANGUAGE_MAPPING, get_stop_words

    return frozenset(map(str.lower, get_stop_words(language))) if language in LANGUAGE_MAPPING else frozenset()
