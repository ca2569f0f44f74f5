"""A model to a pack and back. A pack holds only what the model adds to its pretrained encoder."""

import json
import shutil
from pathlib import Path

import torch
from safetensors.torch import save
from torch import nn
from transformers import AutoModel, AutoTokenizer

from configuration_fac_bert import FacBertConfig
from fac_bert.model.folder import CONFIG_FILE, PACKED_ENCODER_FILE, RECORD_FILE
from fac_bert.model.processing import prepare_tokenizer
from fac_bert.store.builtin.encoder import Encoder, encoder_folder
from fac_bert.store.builtin.weights import ADAPTED, ADAPTER_FILE, HEADS_FILE, PackedWeights
from fac_bert.store.companions import carry_companions
from fac_bert.store.folders import read_record
from modeling_fac_bert import FacBertModel


def write_pack(source: Path, encoder: Encoder, rank: int, pack: Path) -> None:
    """`source` differs from `encoder` only in its linear layers. Each change is cut to `rank`."""
    from peft import LoraConfig

    model, pretrained = FacBertModel.from_pretrained(source), _pretrained(encoder_folder(encoder))
    changes = {
        name: (layer.weight - pretrained.get_parameter(f"{name}.weight")).detach()
        for name, layer in model.encoder.named_modules()
        if isinstance(layer, nn.Linear)
    }
    changes, adapter = {name: each for name, each in changes.items() if each.any()}, {}
    for name, change in changes.items():
        left, values, right = torch.linalg.svd(change, full_matrices=False)
        root = values[:rank].sqrt()
        adapter[ADAPTED.format(layer=name, factor="A")] = root[:, None] * right[:rank]
        adapter[ADAPTED.format(layer=name, factor="B")] = left[:, :rank] * root
    heads = {k: v for k, v in model.state_dict().items() if not k.startswith("encoder.")}

    pack.mkdir(exist_ok=True)
    for name, weights in ((ADAPTER_FILE, adapter), (HEADS_FILE, heads)):
        (pack / name).write_bytes(save({k: v.half().contiguous() for k, v in weights.items()}))
    LoraConfig(
        r=len(root),
        lora_alpha=len(root),
        target_modules=sorted(changes),
        base_model_name_or_path=encoder.name,
    ).save_pretrained(str(pack))
    (pack / PACKED_ENCODER_FILE).write_text(json.dumps(encoder._asdict(), indent=1) + "\n")
    for name in (CONFIG_FILE, RECORD_FILE):
        shutil.copyfile(source / name, pack / name)


def unpack(pack: Path, folder: Path) -> None:
    """Save the pack and its encoder in `folder`, as an ordinary model."""
    weights = PackedWeights(pack)
    with torch.random.fork_rng([]):  # New layers draw weights, and the caller may have set a seed.
        model = FacBertModel(FacBertConfig.from_pretrained(pack))
    for name, own in model.state_dict().items():
        own.copy_(torch.from_numpy(weights(name)[:]))
    model.tokenizer = prepare_tokenizer(AutoTokenizer.from_pretrained(weights.download))
    carry_companions(model.eval(), read_record(pack))
    model.save_pretrained(folder)


def _pretrained(folder: Path) -> nn.Module:
    return AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
