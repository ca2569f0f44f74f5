"""Serves the model in its folder on Inference Endpoints. Written by fac-bert."""

from typing import Any

import torch
from transformers import pipeline


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        self.classify: Any = pipeline(
            "text-classification",
            model=path or ".",
            trust_remote_code=True,
            device="cuda" if torch.cuda.is_available() else "cpu",
        )

    def __call__(self, data: dict[str, Any]) -> list[Any]:
        """A result for each post of `{"inputs": post or posts, "parameters": {"top_k": n}}`."""
        inputs = data.get("inputs")
        posts = [inputs] if isinstance(inputs, str) else inputs
        if not isinstance(posts, list) or not all(isinstance(post, str) for post in posts):
            raise ValueError('send {"inputs": "a post"} or {"inputs": ["a post", "another"]}.')
        return self.classify(posts, **{"batch_size": 32, **(data.get("parameters") or {})})
