"""The baseline that a user would try first: flan-t5-base, prompted. Its replies are kept, as they are slow to get."""

import json
from collections.abc import Sequence
from pathlib import Path

from samples import Account, Draft

from byline.text.cleaning import clean

MODEL = "google/flan-t5-base"
EARLIER_HEADLINES, DRAFT_CHARACTERS, POST_CHARACTERS, POSTS = 5, 1_200, 140, 12


def headlines(drafts: Sequence[Draft], work: Path) -> list[str]:
    def prompt(draft: Draft) -> str:
        earlier = "; ".join(post.title for post in draft.history[-EARLIER_HEADLINES:])
        text = clean(draft.post.text)[:DRAFT_CHARACTERS]
        return f"Earlier titles by this author: {earlier}\n\nArticle: {text}\n\nWrite a title for this article."

    return replies(list(map(prompt, drafts)), work)


def bios(accounts: Sequence[Account], work: Path) -> list[str]:
    def prompt(account: Account) -> str:
        posts = "\n".join(clean(post.text)[:POST_CHARACTERS] for post in account.posts[-POSTS:])
        return f"Posts:\n{posts}\n\nWrite a short profile bio for the author of these posts."

    return replies(list(map(prompt, accounts)), work)


def replies(prompts: Sequence[str], work: Path) -> list[str]:
    kept = work / "prompted.json"
    known = json.loads(kept.read_text()) if kept.exists() else {}
    if missing := sorted(set(prompts) - set(known), key=len):
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(MODEL)
        model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, dtype="bfloat16")  # As it was trained.
        for start in range(0, len(missing), 8):
            batch = missing[start : start + 8]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            written = model.generate(**inputs, num_beams=4, max_new_tokens=32, no_repeat_ngram_size=3)
            known.update(zip(batch, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
            work.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(known))
    return [known[prompt] for prompt in prompts]
