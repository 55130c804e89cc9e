"""What stays out of a bio unless its owner asks for it, and the roles that posts must state."""

import regex

from byline.bios.private_elsewhere import private_pattern
from byline.text.words import words

_PRIVATE = {
    "health": """adhd addict* alcoholi* allerg* alzheimer* anorexi* antidepress* anxiety arthrit* asthma* autis*
        bipolar blind bulimi* cancer* celiac chemo* chronic* coeliac covid* crohn* deaf dementia depress* diabet*
        diagnos* dialysis disab* disease* disorder* dysle* eczema endometriosis epilep* fertility fibromyalgia
        grief grieving hiv hospital hospitals ibs illness* infertil* injur* insomnia insulin ivf leuka?emia
        lupus medicat* meds menopaus* migraine* miscarri* neurodiver* ocd oncolog* pain parkinson* physio* pregnan*
        psychiatr* ptsd rehab relapse remission sclerosis sick sober sobriety suicid* surgery symptom* therapist
        therapy trauma* tumou?r* wheelchair* mental_health weight_loss eating_disorder gluten_free""",
    "faith": """allah atheis* baptis* bible* biblical buddhis* catholic* christ christian* church* eid evangel* faith
        god gospel* gurdwara halal hijab* hindu* islam* jesus jewish jews? judaism kosher mormon* mosque* muslim*
        pagan* parish pastor pray prayer* praying protestant*
        quaker* quran rabbi ramadan religio* scripture* sermon* shabbat
        sikh* synagogue* torah worship*""",
    "sexuality": """asexual* bisexual* erotic* gay homosexual* kink* lesbian* lgbt* non_binary nonbinary onlyfans
        polyam* porn* queer sex sexual* sexy trans transgender*""",
    "politics": """abortion* activis* anarchis* antifa biden brexit communis* congress conservatives? democra*
        election* fascis* feminis* gop immigra* labour_party left_wing leftist* liberals? libertarian* maga marxis*
        obama parliament* politic* pro_choice pro_life protests? republican* right_wing senat* socialis* tories tory
        trump vote voters? votes voting zionis*""",
    "family": """aunt aunts auntie babies baby boyfriend* brother* child children cousin* dad daddy dads daughter*
        divorc* family families father* fianc* girlfriend* gran grandad grandchild* granddaughter* grandfather*
        grandkid* grandma grandmother* grandpa grandparent* grandson* granny hubby husband* kid kiddo* kids mama
        marriage married mom mommy moms mother motherhood mothers mum mummy mums nephew* newborn* niece* parents?
        parenthood parenting partner sibling* sister* son sons spouse toddler* twins uncle* widow* wife""",
}
_PRIVATE_WORD = regex.compile(
    r"\b(?:{})\b".format("|".join(" ".join(_PRIVATE.values()).replace("*", r"\w*").replace("_", "[ -]").split())),
    regex.IGNORECASE,
)
# Everyday words in other languages, which otherwise borrow "ADHD" and "LGBT" as they are.
_FALSE_FRIENDS = frozenset({"dad", "god", "gran", "pain", "son", "sons"})
_CONTACT = regex.compile(
    r"(?i)\d(?:[ ().-]{0,2}\d){6}|\b\w+\.(?:com|net|org|io|co|uk|de|me|dev|app)\b(?<!asp\.net)"
    r"|\b\d+ \p{L}+ (?:street|st|road|rd|avenue|ave|lane|drive)\b|\b(?:dm|whatsapp|e-?mail|call|text) me\b"
)
_ROLE = regex.compile(
    r"(?i)\b(?:\p{L}{3,}(?:ist|ician|ographer|maker|keeper|smith|preneur)|(?:co-?)?founder|ceo|cto|phd|dr|professional"
    r"|(?:engine|develop|design|teach|research|manag|lawy|farm|train|programm|produc|own|lectur|freelanc|trad|bak"
    r"|market|report|influenc|speak|lead|advis|plumb|carpent)er|(?:auth|edit|direct|doct|profess|invest|educat|creat"
    r"|instruct|illustrat|act|advis|ment)or|student|nurse|chef|coach|consultant|analyst|architect|expert|librarian"
    r"|historian|accountant|pilot|veteran|retired|graduate|certified|award-winning|bestselling)s?\b"
)


def private_matters(text: str, language: str = "en") -> list[str]:
    """The words of `text` on health, faith, sexuality, politics or family."""
    if language == "en":
        return [word.lower() for word in _PRIVATE_WORD.findall(text)]
    borrowed = [word for word in _PRIVATE_WORD.findall(" ".join(words(text))) if word not in _FALSE_FRIENDS]
    return list(dict.fromkeys([*private_pattern(language).findall(text.lower().replace("ё", "е")), *borrowed]))


def has_contact_details(text: str) -> bool:
    return bool(_CONTACT.search(text))


def roles(text: str) -> set[str]:
    """The jobs and titles that `text` names."""
    return {role.lower().removesuffix("s") for role in _ROLE.findall(text)}
