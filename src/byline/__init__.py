"""Profile bios and headlines in your own style, written on your own machine."""

from byline.errors import BylineError
from byline.insights import analyse, find_topics, find_trends
from byline.posts import Post
from byline.sources import read
from byline.suggestions.suggestion import Suggestion
from byline.training.run import train
from byline.writer import Writer

__all__ = ["BylineError", "Post", "Suggestion", "Writer", "analyse", "find_topics", "find_trends", "read", "train"]
