"""Uses a published model in every usual way, in a process that can't import this project."""

import json
import runpy
import sys
from pathlib import Path

for path in Path(__file__).parents[2].glob("*_fac_bert.py"):
    sys.modules[path.stem] = None
sys.modules["fac_bert"] = None

import transformers  # noqa: E402
from huggingface_hub import ModelCard, snapshot_download  # noqa: E402

repo, revision, token, texts = *sys.argv[1:4], json.loads(sys.argv[4])
options = {"trust_remote_code": True, "revision": revision, "token": token}
inputs = transformers.AutoTokenizer.from_pretrained(repo, **options)(texts[0], return_tensors="pt")
found = {"pipeline": transformers.pipeline(model=repo, **options)(texts)}
for name in ("AutoModel", "AutoModelForSequenceClassification"):
    model = getattr(transformers, name).from_pretrained(repo, **options)
    found[name] = model(**inputs).logits.tolist()
model.push_to_hub(f"{repo}-again", token=token)
folder = snapshot_download(repo, revision=revision, token=token)
handler = runpy.run_path(f"{folder}/handler.py")["EndpointHandler"](folder)
found["handler"] = [handler({"inputs": texts[0]}), handler({"inputs": texts})]
found["pipeline_tag"] = ModelCard.load(f"{folder}/README.md").data.pipeline_tag
print(json.dumps(found))
