"""What a phrase in any language is about, by comparing it with English words in a multilingual encoder."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from byline.bios.catalogue import PRIVATE_FIELDS, shipped_entries
from byline.bios.sentences import SentenceEncoder
from byline.model.runtime import Floats

_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_TOKENS = 12
# A word that the encoder does not know lands near these, and near every other such word.
_NONSENSE = ("wargaming", "blorft", "kintsugi", "huzzlewick", "svelte")
_LIKE_NONSENSE = 0.8
_PRIVATE = """illness, hospital, doctor, medication, surgery, symptoms, blood sugar, psychologist, religion, God,
    church, mosque, temple, priest, sex, homosexuality, lesbian, transgender, politics, elections, government,
    president, political party, parliament, protest, immigration, war, daughter, my son, children, wife, husband,
    boyfriend, girlfriend, mother, father, sister, brother, grandmother, family, wedding, phone number,
    email address"""
_FILLER = """thing, time, today, yesterday, morning, evening, night, day, Monday, Tuesday, Wednesday, Thursday,
    Friday, Saturday, Sunday, weekend, week, month, year, hour, minute, holiday, spring, summer, autumn, winter,
    weather, rain, sun, people, friend, everyone, man, woman, girl, boy, colleague, boss, customer, teacher,
    student, neighbour, way, place, problem, feeling, mood, moment, part, kilos, beautiful, good, bad, new, old,
    big, small, first, last, easy, difficult, delicious, happy, cute, perfect, really, finally, a little, to make,
    to go, to come, to say, to think, to like, to buy, to use, to start, to prepare, to try, to see, to need,
    to eat, to drink, to find, to know, to choose, to share, to recommend, life, daily life, world, idea, question,
    work, home, house, experience, result, effect, price, money, kind, method, process, taste, flavour, advice,
    reason, chance, situation, activity, information, content, video, now, here, again, chef, engineer, lawyer,
    manager, post, comment, name, thanks, hello, love, end, beginning, level, quality, service, shop, city, area,
    environment, colour, style, detail, version, project, plan, hand, water, top"""
_INTERESTS = """cooking, baking, bread, food, restaurants, desserts, coffee, tea, wine, beer, travel, hiking,
    camping, mountains, the sea, fishing, cycling, running, swimming, fitness, yoga, football, basketball, cricket,
    tennis, skiing, photography, cameras, painting, drawing, design, architecture, museums, crafts, knitting,
    sewing, pottery, music, guitar, piano, concerts, dance, theatre, films, anime, books, poetry, history,
    languages, science, astronomy, programming, computers, artificial intelligence, video games, board games,
    chess, gardening, plants, flowers, vegetables, bees, birds, cats, dogs, horses, nature, fashion, make-up,
    jewellery, interior decoration, real estate, cars, motorcycles, trains, investing, start-ups, marketing,
    job interviews, studying abroad, university"""


class Meaning(NamedTuple):
    """Each figure is the cosine with the nearest English word of its kind, and 0 for a phrase that is not known."""

    vector: Floats | None = None
    private: float = 0.0
    filler: float = 0.0
    interest: float = 0.0


def meanings(phrases: Sequence[str]) -> list[Meaning]:
    encoder, nonsense, kinds = _yardsticks()
    return [
        Meaning()
        if vector @ nonsense >= _LIKE_NONSENSE
        else Meaning(vector, *(float(max(kind @ vector)) for kind in kinds))
        for vector in encoder(phrases)
    ]


@cache
def _yardsticks() -> tuple[SentenceEncoder, Floats, list[Floats]]:
    """All of the catalogue would take seconds to embed, so only its private entries are used."""
    encoder = SentenceEncoder(_ENCODER, "int8", _MOST_TOKENS)
    private, filler, interests = (
        [word.strip() for word in each.split(",")] for each in (_PRIVATE, _FILLER, _INTERESTS)
    )
    private += [entry.name for entry in shipped_entries()[0] if entry.field in PRIVATE_FIELDS]
    nonsense = encoder(_NONSENSE).sum(0)
    return encoder, nonsense / np.linalg.norm(nonsense), [encoder(each) for each in (private, filler, interests)]
