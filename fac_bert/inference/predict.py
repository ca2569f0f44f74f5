"""Many posts through a model, by the same code as the pipeline."""

from collections.abc import Iterator, Sequence

from tqdm.auto import tqdm

from modeling_fac_bert import FacBertModel
from pipeline_fac_bert import Prediction, predict
from processing_fac_bert import EncodedPost, PostEncoder

CHUNK_CHARACTERS = 100_000  # Posts enough to batch by length, and words few enough to hold.


def predict_texts(model: FacBertModel, texts: Sequence[str]) -> Iterator[Prediction]:
    """A prediction for each text, in order."""
    encode = PostEncoder(model.tokenizer, model.config)
    model.eval()
    chunk: list[EncodedPost] = []
    characters = 0
    with tqdm(total=len(texts), unit="post", leave=False, delay=2, disable=None) as progress:
        for number, text in enumerate(texts, 1):
            chunk.append(encode(text))
            characters += len(text)
            if characters >= CHUNK_CHARACTERS or number == len(texts):
                yield from predict(model, chunk, model.tokenizer.pad_token_id)
                progress.update(len(chunk))
                chunk, characters = [], 0
