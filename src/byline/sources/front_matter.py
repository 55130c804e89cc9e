"""The settings at the top of a Markdown file, in YAML, TOML or JSON."""

import json
import re
from typing import Any

_FENCED = (
    r"(?s)\A\s*(?:(---)[ \t]*\n(?=\s*(?:#[^\n]*+\s*+)*+(?:---|[\"']?[\w-]+(?: \w+)?[\"']?[ \t]*:))"
    r"(.*?)(?<=\n)(?:---|\.\.\.)|(\+\+\+)[ \t]*\n(.*?)(?<=\n)\+\+\+)[ \t]*(?:\n|\Z)"
)
_BRACED = r'(?s)\A\s*(\{\s*"\w+"\s*:(?:[^\n]*|.*?\n)\})[ \t]*\n(?=\s*[^\s{\[\]},"])'
_MOST_CHARACTERS = 50_000


def split(text: str) -> tuple[str | None, str, str]:
    """The front matter's language (None where there is none), its source, and the body."""
    if match := re.match(_FENCED, text):
        language, source = ("yaml", match[2]) if match[1] else ("toml", match[4])
        return language, source, text[match.end() :]
    if match := re.match(_BRACED, text):
        return "json", match[1], text[match.end() :]
    return None, "", text


def settings(language: str | None, source: str) -> dict[str, Any]:
    """By lower-case name. Raises ValueError where they cannot be parsed."""
    if len(source) > _MOST_CHARACTERS:
        raise ValueError("the front matter is too long")
    found: Any = None
    if language == "yaml":
        import yaml

        try:
            # Every value stays text: a title such as "No" or "1.10" is neither a flag nor a number.
            found = yaml.load(source, yaml.BaseLoader)
        except yaml.YAMLError as error:
            raise ValueError(str(error)) from None
    elif language == "toml":
        import tomllib

        found = tomllib.loads(source)
    elif language == "json":
        found = json.loads(source)
    return {str(name).lower(): value for name, value in dict(found or {}).items()}
