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

# Only words that cannot close a sentence, so no German "an" or "ein", and no French "a".
_DANGLING_ELSEWHERE = {
    "ar": "و أو في من إلى على عن مع لكن لأن أن إن الذي التي",
    "de": "und oder aber sondern weil dass wenn der die den dem des eine einen einem einer im am zum zur vom für von",
    "es": "y e o pero porque que si el la los las un una unos unas de del al a en con por para sin mi mis tu su sus",
    "fr": "et ou mais car que qui si une les des du de au aux à en dans sur par chez sans mon ma mes ta sa ses notre",
    "hi": "और या लेकिन क्योंकि कि का के में से को",
    "it": "e ed o ma perché che se il lo la gli le un una di del della a al alla da in nel con per",
    "ja": "を が ので けど",
    "ko": "그리고 하지만 또는 및",
    "nl": "en of maar want omdat de een",
    "pl": "i oraz lub ale bo że w na z do od dla o",
    "pt": "e ou mas porque que se um uma de do da dos das em na com por para sem meu minha",
    "ru": "и или но а что если в во на с со к по из от для о об у за при",
    "th": "และ หรือ แต่ เพราะ ของ กับ ใน",
    "uk": "і й та або але що якщо в у на з із до від для про",
    "zh": "和 与 或 及 把 被 从 但是 因为 以及 而且 所以 然后 如果 虽然 比如",
}
# What the library's lists lack.
_MORE_STOP_WORDS = {
    "hi": "अब फिर आज मैंने बहुत",
    "ja": """した して する ます ました でした ません ない ある いる こと もの よう
        って った には では とても 今日 今回 自分""",
    "th": """ที่ เป็น มี ไป มา ได้ ให้ ไม่ ว่า จะ ก็ แล้ว นี้ นั้น มาก เลย ฉัน ผม เรา เขา คุณ ครับ ค่ะ คะ นะ จาก
        อยู่ ทำ การ ความ วัน ตอน ทุก เอง ยัง ต้อง กัน ด้วย คน อีก ถึง ชอบ""",
    "zh": """东西 点儿 时候 感觉 地方 事情 样子 小伙伴 姐妹 大家 照片 图片 话题 笔记 小红书 博主 日常 记录 推荐
        分享 整体 材质 口感 口味 个人 肚子 有点 这家 他家 经典 仪式 穿着 上菜 排队 菜单 日记 食物""",
}


def dangling_words(language: str) -> frozenset[str]:
    return DANGLING if language == "en" else frozenset(_DANGLING_ELSEWHERE.get(language, "").split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """The stop words of `language` alone, in lower case. Empty where no list is known."""
    from stop_words import LANGUAGE_MAPPING, get_stop_words

    code = "nb" if language == "no" else language
    listed = get_stop_words(code) if code in LANGUAGE_MAPPING else []
    return dangling_words(language).union(map(str.lower, listed), _MORE_STOP_WORDS.get(language, "").split())
