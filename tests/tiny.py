"""Tiny backbones and made-up corpora, so that most tests need no download."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

INTERESTS = {
    "bees": "hive honey queen swarm wax nectar pollen comb",
    "boats": "sail mast harbour tide anchor keel rudder deck",
    "bread": "flour oven crust yeast dough loaf rye crumb",
    "chess": "pawn rook bishop gambit knight board opening clock",
}
COMMON = "morning evening weekend friend house town street weather coffee music"
HABITS = ("Diary", "Letter")
CHINESE = {"美食": "火锅面条饺子", "旅行": "海边山顶公园"}
QUICK = {
    "lora_rank": 0,
    "learning_rate": 3e-3,
    "dropout": 0.0,
    "source_tokens": 64,
    "target_tokens": 12,
    "warmup_steps": 5,
}
SIZES = {
    "d_model": 32,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
    "max_position_embeddings": 128,
    "init_std": 0.1,
    "forced_eos_token_id": None,
}


def post_about(interest, random):
    return " ".join(random.sample(INTERESTS[interest].split(), 4) + random.sample(COMMON.split(), 2))


def habit_of(author):
    return HABITS[int(author.removeprefix("writer")) % 2]


def save_corpora(folder):
    random, start = Random(0), datetime(2025, 1, 1, tzinfo=UTC)
    interests = {f"user{number}": random.choice(list(INTERESTS)) for number in range(80)}
    tables = {
        "accounts": [
            {"author": author, "text": post_about(interest, random)}
            for author, interest in interests.items()
            for _ in range(8)
        ],
        "profiles": [
            {
                "author": author,
                "bio": f"I love {interest} and {' '.join(random.sample(INTERESTS[interest].split(), 2))}.",
            }
            for author, interest in interests.items()
        ],
        "articles": [],
        "chinese": [],
    }
    for number in range(300):
        author, time = f"writer{random.randrange(6)}", (start + timedelta(days=number)).isoformat()
        interest, subject = random.choice(list(INTERESTS)), random.choice(list(CHINESE))
        title, text = f"{habit_of(author)} about {interest}", f"{interest} {post_about(interest, random)}"
        tables["articles"].append({"author": author, "time": time, "title": title, "text": text})
        text = subject + "，" + "".join(random.sample(CHINESE[subject], 4))
        tables["chinese"].append({"author": author, "time": time, "title": f"我的{subject}日记", "text": text})
    for name, rows in tables.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return {name: folder / f"{name}.jsonl" for name in tables}


def save_backbones(folder):
    english = " ".join(["", *INTERESTS, *INTERESTS.values(), COMMON, *HABITS, "I love and about a"])
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator(
        [english] * 2, show_progress=False, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    merges = [tuple(pair) for pair in json.loads(trained.to_str())["model"]["merges"]]
    bart = transformers.BartTokenizer(vocab=trained.get_vocab(), merges=merges)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"我的日记，", *"".join([*CHINESE, *CHINESE.values()])]
    bert = transformers.BertTokenizer(
        vocab={piece: index for index, piece in enumerate(pieces + english.lower().split())}
    )
    bert_ids = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "decoder_start_token_id": 3}
    bert_sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 4, "intermediate_size": 32}
    seq2seq, encoder = transformers.AutoModelForSeq2SeqLM, transformers.AutoModel
    models = {
        "bart": (bart, seq2seq, transformers.BartConfig(vocab_size=len(bart), **SIZES)),
        "mbart": (bart, seq2seq, transformers.MBartConfig(vocab_size=len(bart), scale_embedding=True, **SIZES)),
        "chinese": (bert, seq2seq, transformers.BartConfig(vocab_size=len(bert), **SIZES, **bert_ids)),
        "sentences": (bert, encoder, transformers.BertConfig(vocab_size=len(bert), **bert_sizes)),
    }
    for name, (tokenizer, kind, config) in models.items():
        torch.manual_seed(0)
        model = kind.from_config(config)
        # Biases start at zero, where a decoder that forgot one would pass.
        for parameter_name, parameter in model.named_parameters():
            if parameter_name.endswith("bias"):
                torch.nn.init.normal_(parameter, std=0.05)
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {name: str(folder / name) for name in models}
