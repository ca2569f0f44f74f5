"""Invented posts and tiny real encoders, built with no network."""

import json
import random
import re
import string
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel, BertTokenizer, BertweetTokenizer

FIXTURES = Path(__file__).parent / "fixtures"
IRRELEVANT = "irrelevant"
PHRASES = {
    "rescue": ["two people trapped", "family stranded", "children missing", "12 people killed"],
    "roads": ["footbridge gone", "road collapsed", "power lines down", "can't cross"],
    IRRELEVANT: ["lovely pizza", "great match", "new song", "rain again"],
}
# The same classes, as the general model's corpora name them.
HUMAID = {
    "rescue": "requests_or_urgent_needs",
    "roads": "infrastructure_and_utility_damage",
    "irrelevant": "not_humanitarian",
}
CRISIS_NLP = {
    "roads": "infrastructure_and_utilities_damage",
    "irrelevant": "not_related_or_irrelevant",
}
FILLERS = ["near the market", "under the roof", "today", "we hear", "at the school", "so", "here"]
OTHER_WORDS = "help evacuate need tarps squared sos water wave twenty dead river flood clinic"


def posts(count=120, seed=0):
    generator = random.Random(seed)
    rows = []
    for index in range(count):
        label = list(PHRASES)[index % len(PHRASES)]
        phrase = generator.choice(PHRASES[label])
        parts = [phrase, *generator.sample(FILLERS, generator.randint(0, 3))]
        generator.shuffle(parts)
        text = " ".join(parts) + generator.choice(["", ".", "!"])
        rows.append({"text": text, "label": label, "rationale": [phrase]})
    return rows


def with_findings(rows):
    """The columns `urgent`, `needs` and `places`, each left blank in some rows."""
    for number, row in enumerate(rows):
        text = row["text"] + " need water" * (number % 4 == 0)
        cells = {
            "urgent": "critical" if "trapped" in text else "yes" if "water" in text else "no",
            "needs": "water" if "water" in text else "none",
            "places": "; ".join(re.findall("market|school", text)) or "none",
        }
        if number % 5 == 0:
            cells[list(cells)[number % 3]] = ""
        yield row | {"text": text} | cells


def whole_calls(count=600):
    """Rows with a column for every finder."""
    generator = random.Random(0)
    for number, row in enumerate(with_findings(posts(count))):
        people, house = generator.randint(2, 9), generator.randint(10, 99)
        extras = {
            "addresses": (f"{house} river road", f"{house} river road", "none"),
            "names": (name := generator.choice(["ana", "bo"]), name, "none"),
            "people": (f"{people} of us", people, "none"),
            "animals": ("dog", "yes", "no"),
            "resolved": ("safe", "yes", "no"),
        }
        for column, (words, given, otherwise) in extras.items():
            has = generator.random() < 0.3
            row |= {"text": row["text"] + f" , {words}" * has, column: given if has else otherwise}
        row["vulnerable"] = "child" if "children" in row["text"] else "none"
        row["rationale"] = row["rationale"] + ["need water"] * (number % 4 == 0)
        yield row | {"people": str(row["people"])}


def varied_texts(count):
    """Posts with extra words, so that few are copies of one another."""
    generator, words = random.Random(0), OTHER_WORDS.split()
    return [
        " ".join([row["text"], *generator.sample(words, n % 6)])
        for n, row in enumerate(posts(count))
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_jsonl(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _words():
    phrases = [phrase for group in PHRASES.values() for phrase in group]
    return sorted(set(re.findall(r"\w+", " ".join([*phrases, *FILLERS, OTHER_WORDS]))))


def bert_tokenizer():
    characters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_words(), *characters]
    tokens += [*string.punctuation, *(f"##{character}" for character in characters)]
    return BertTokenizer(vocab={token: i for i, token in enumerate(dict.fromkeys(tokens))})


def bertweet_tokenizer(folder):
    """BERTweet's own file formats, with merges that build each word from its right end."""
    folder.mkdir(parents=True, exist_ok=True)
    merges = [(w[i], f"{w[i + 1 :]}</w>") for w in _words() for i in reversed(range(len(w) - 1))]
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = [*_words(), *characters, *(f"{character}@@" for character in characters)]
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in dict.fromkeys(pieces)))
    (folder / "bpe.codes").write_text("".join(f"{a} {b} 1\n" for a, b in dict.fromkeys(merges)))
    return BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"))


def save_encoder(folder, kind="bert", size=32, **settings):
    if kind == "bertweet":
        tokenizer, kind = bertweet_tokenizer(folder), "roberta"
        settings |= {"type_vocab_size": 1, "tokenizer_class": "BertweetTokenizer"}
    else:
        tokenizer = bert_tokenizer()
        tokenizer.save_pretrained(folder)
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        hidden_size=size,
        num_attention_heads=2,
        intermediate_size=size,
        max_position_embeddings=130,
        pad_token_id=tokenizer.pad_token_id,
        **{"num_hidden_layers": 1} | settings,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder
