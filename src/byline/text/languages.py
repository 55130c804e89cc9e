"""Which language a text is in."""

from byline.text.words import main_script


def language_of(text: str) -> str | None:
    """An ISO 639 code, or None where the text is too short to tell."""
    return {"Latin": "en", "Han": "zh"}.get(main_script(text) or "")


def language_name(code: str) -> str:
    return code
