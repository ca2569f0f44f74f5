"""Many posts through a model, each with the outputs that it was decoded from."""

from collections.abc import Iterator, Sequence

from tqdm.auto import tqdm

from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.pipeline import predict
from fac_bert.model.results import Prediction
from modeling_fac_bert import FacBertModel

CHUNK_CHARACTERS = 100_000  # Posts enough to batch by length, and words few enough to hold.


def predict_texts(model: FacBertModel, texts: Sequence[str]) -> Iterator[Prediction]:
    """A prediction for each text, in order."""
    encode = BlockEncoder(model.tokenizer, model.config)
    model.eval()
    start = characters = 0
    with tqdm(total=len(texts), unit="post", leave=False, delay=2, disable=None) as progress:
        for end, text in enumerate(texts, 1):
            characters += len(text)
            if characters >= CHUNK_CHARACTERS or end == len(texts):
                yield from predict(model, encode(texts[start:end]))
                progress.update(end - start)
                start, characters = end, 0
