"""Loads saved folders by their own code, in a process that can't import this project."""

import json
import sys
from pathlib import Path

for path in Path(__file__).parents[2].glob("*_fac_bert.py"):
    sys.modules[path.stem] = None
sys.modules["fac_bert"] = None

from transformers import AutoModel, AutoTokenizer, pipeline  # noqa: E402

texts, *folders = sys.argv[1:]
texts, found = json.loads(texts), []
for folder in folders:
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=True)
    logits = model(**tokenizer(texts, padding=True, return_tensors="pt")).logits
    model.save_pretrained(f"{folder}-again")
    classifier = pipeline("text-classification", model=f"{folder}-again", trust_remote_code=True)
    classifier.save_pretrained(f"{folder}-third")
    classifier = pipeline("text-classification", model=f"{folder}-third", trust_remote_code=True)
    found.append({"logits": logits.tolist(), "results": classifier(texts)})
print(json.dumps(found))
