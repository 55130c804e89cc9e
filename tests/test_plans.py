"""Plans: which interests go together, and which wordings keep to them."""

import pytest

from byline.bios.catalogue import Catalogue, shipped_entries
from byline.bios.phrases import recurring_phrases
from byline.bios.plans import Outline, Subject, rated
from byline.bios.private import has_contact_details, private_matters, roles
from byline.bios.wording import Interest, Plan, named_in, voice_of
from byline.text.terms import pieces, term, terms
from byline.training.bio_lessons import supported_part

PLAN = Plan((Interest("beekeeping", "keep bees"), Interest("swift box"), Interest("C++")), ranked=True)


@pytest.mark.parametrize(
    "bio",
    [
        "Beekeeping, swift boxes and C++.",
        "I keep bees. Notes on C++, with the odd swift box.",
        "I'm into swift boxes, plus beekeeping and a bit of C++.",
    ],
)
def test_a_true_wording_is_allowed_at_every_letter(bio):
    assert PLAN.is_said_by(bio)
    assert all(PLAN.may_open_with(bio[:stop]) for stop in range(len(bio)) if not bio[:stop].endswith("boxe"))


@pytest.mark.parametrize(
    "bio",
    [
        "Beekeeping and C++.",
        "Beekeeper, swift boxes and C++.",
        "Beekeeping in Leeds, swift boxes and C++.",
        "I make swift boxes, keep bees and love C++.",
        "Beekeeping in C++, and swift boxes.",
        "Beekeeping, swifts and C++.",
        "I keep bees. Beekeeping, swift boxes and C++.",
        "I beekeeping, swift boxes and C++.",
        "I: beekeeping, swift boxes and C++.",
        "Keep bees, swift boxes and C++.",
        "I keep bees and swift boxes. Also C++.",
        "Beekeeping, swifts box and C++.",
        "We love beekeeping, swift boxes and C++.",
    ],
)
def test_a_wording_that_says_more_or_less_is_not(bio):
    assert not PLAN.is_said_by(bio)


def test_a_wrong_word_is_stopped_at_its_first_wrong_letter():
    assert PLAN.may_open_with("Beekeep")
    assert not PLAN.may_open_with("Beekeepe")
    assert not PLAN.may_open_with("Notes on hon")


def test_the_plain_list_keeps_to_its_plan():
    assert PLAN.listed() == "Beekeeping, swift box and C++."
    entries, descriptions = shipped_entries()
    plans = [Plan((Interest(entry.name), Interest("zzz"))) for entry in entries]
    assert [plan.listed() for plan in plans if not plan.is_said_by(plan.listed())] == []
    assert len({entry.name.lower() for entry in entries}) == len(entries) > 1_500
    assert len(set(map(len, descriptions))) == 1


def test_the_longest_name_wins_and_glue_names_nothing():
    interests = [Interest(name) for name in ("photography", "street photography", "notes", "hive")]
    assert named_in("Notes on hives and street photography.", interests) == [3, 1]


@pytest.mark.parametrize(
    ("bio", "expected"),
    [
        ("I love hives and honey.", "I love hives and honey."),
        ("Dad of 3 in Leeds | mostly hives and honey | CEO", "Mostly hives and honey."),
        ("Award-winning honey from ten hives", "Honey and hives."),
        ("Dad of 3 in Leeds", None),
    ],
)
def test_a_real_bio_is_trained_on_without_its_unsupported_parts(bio, expected):
    found = supported_part(bio, [Interest("hives"), Interest("honey")], "I")
    assert (found and found[1]) == expected


def subject(name, worth, **fields):
    return Subject(Interest(name), worth, [name], **fields)


def test_plans_differ_hold_the_worthiest_first_and_repeat_no_word():
    worths = {"sourdough baking": 0.9, "cricket": 0.7, "baking": 0.55, "rye": 0.5, "minutes": 0.02}
    plans = Outline.of([subject(*pair) for pair in worths.items()], []).plans(6)
    names = [[each.name for each in plan.interests] for plan in plans]
    assert names[0] == ["sourdough baking", "cricket", "rye"]
    assert len(set(map(frozenset, names))) == 6
    assert not any({"baking", "sourdough baking"} <= set(own) or "minutes" in own for own in names)


def test_a_rated_plan_opens_with_the_main_subject_and_risks_no_absent_one():
    ratings = {
        "tea": (0, 0.99, 0.01, 0),
        "cricket": (0.7, 0.1, 0.2, 0),
        "golf": (0, 0.9, 0, 0.1),
        "rye": (0, 0.5, 0.5, 0),
    }
    (plan,) = Outline.of([rated(subject(name, 0.5), own) for name, own in ratings.items()], []).plans(1)
    assert [each.name for each in plan.interests] == ["cricket", "tea"]


def test_every_plan_holds_the_focus():
    found = [subject("cricket", 0.9), subject("village cricket", 0.9), subject("rye", 0.5)]
    plans = Outline.of(found, [subject("cricket", 1, asked_for=True)]).plans(5)
    assert [[each.name for each in plan.interests] for plan in plans] == [["cricket", "rye"], ["cricket"]]


@pytest.mark.parametrize(
    "forms",
    ["hive hives", "berry berries", "movie movies", "box boxes", "loaf loaves", "tomato tomatoes", "shoe shoes"],
)
def test_singular_and_plural_are_one_term(forms):
    assert len(set(terms(forms))) == 1


def test_other_forms_are_not():
    assert len({term(word) for word in ("engineer", "engineering", "engine", "C", "C++", "C#")}) == 6


def test_phrases_need_two_posts_and_keep_their_own_capitals():
    posts = ["Swift boxes are up. Emacs crashed", "Made a swift box in Emacs, then more swift boxes", "Rain, rain"]
    found = {phrase.name: phrase.posts for phrase in recurring_phrases(list(map(pieces, posts)), 10)}
    assert found == {"swift boxes": [0, 1], "swift": [0, 1], "boxes": [0, 1], "Emacs": [0, 1]}


def test_a_series_name_a_part_of_a_name_and_a_noun_that_needs_an_article_do_not_stand_alone():
    posts = ["Wall log: a hide in Jakarta EE, with honey", "Wall log: the hide, Jakarta EE and more honey"]
    phrases = recurring_phrases(list(map(pieces, posts)), 20)
    assert {phrase.name for phrase in phrases if phrase.item} == {"Jakarta EE", "honey"}


@pytest.mark.parametrize(("article", "item"), [("a", "pillar boxes"), ("the", "the pillar box")])
def test_a_noun_that_an_account_turns_on_gets_a_plural_or_an_article(article, item):
    posts = [f"{verb} {article} pillar box" for verb in ("Saw", "Painted", "Mapped")]
    assert [phrase.item for phrase in recurring_phrases(list(map(pieces, posts)), 20) if phrase.item] == [item]


def test_cues_match_as_hashtags_and_in_other_forms():
    catalogue = Catalogue(shipped_entries()[0])
    for post, name in [("wildlifephotography", "wildlife photography"), ("They swarmed. Varroa!", "beekeeping")]:
        (weights,) = catalogue.weights([catalogue.cues_in(terms(post))])
        assert catalogue.entries[weights.argmax()].name == name


def test_a_club_says_we():
    assert voice_of(["We open at nine", "Our kiln is hot", "Join us", "Glaze day"]) == "we"
    assert voice_of(["We went out", "Our kiln is hot", "Join us", "I glazed"]) == "nobody"
    assert voice_of(["I went out", "Kiln is hot", "Glaze day"]) == "I"


def test_only_a_lesser_interest_is_put_on_the_side():
    def allows(posts):
        subjects = [Subject(Interest("cricket"), 0.9, list("abcde")), Subject(Interest("rye"), 0.8, list(posts))]
        return Outline.of(subjects, []).plans(1)[0].is_said_by("Cricket, with rye on the side.")

    assert (allows("xy"), allows("vwxyz"), allows("ab")) == (True, False, False)


def test_private_matters_contacts_and_roles():
    assert private_matters("Mum of twins, living with diabetes, Quaker, votes Green") == [
        *("mum", "twins", "diabetes", "quaker", "votes")
    ]
    assert private_matters("Motherboards, parentheses, sonnets, transit, Middlesex and painting") == []
    assert all(map(has_contact_details, ["Call 0113 496 0000", "see bees.com", "12 Mill Lane", "DM me"]))
    assert not any(map(has_contact_details, ["Formula 1 and Node.js", "1990s games"]))
    assert roles("Beekeeper, software engineer and PhD student into engineering") == {
        *("beekeeper", "engineer", "phd", "student")
    }
