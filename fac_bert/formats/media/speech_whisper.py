"""Running a converted Whisper over stretches of speech."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ctranslate2  # type: ignore[import-untyped]
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor  # type: ignore[import-untyped]
from tokenizers import Tokenizer

from fac_bert.errors import cause
from fac_bert.formats.media.errors import NotInstalledError
from fac_bert.formats.media.speech_leaving import finished_before_exit
from fac_bert.formats.media.speech_sound import RATE, Sound
from fac_bert.formats.media.speech_stretches import STRETCH_SECONDS, halves

MAX_TOKENS = 220  # Whisper stops at 224 for one stretch, and its prompt may count.
SHORTEST_HALVED_SECONDS = 8  # Each half costs as much time as the whole.
SURE_OF_LANGUAGE = 0.9  # Below this, a stretch takes the language of the recording so far.
# Whisper's own rule: a stretch is silent if it says so and is also unsure of its words.
SILENT_PROBABILITY, UNSURE_LOG_PROBABILITY = 0.6, -1.0
REPEATS = re.compile(r"(.{1,200}?)\1{3,}")
LOOP_CHARACTERS = 80  # Longer than a phone number in words, or a few cries of "help".


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            self.model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The tokenizer's errors have no class of their own.
            raise NotInstalledError(
                f"the speech model in {folder} can't be loaded ({cause(error)})."
            ) from error
        self.spectrogram = FeatureExtractor(self.model.n_mels)

    def words(self, stretches: Iterable[Sound]) -> str:
        votes: dict[str, float] = defaultdict(float)
        return " ".join(" ".join(self._heard(sound, votes) for sound in stretches).split())

    def encoded(self, sound: Sound) -> ctranslate2.StorageView:
        padded = np.pad(sound, (0, STRETCH_SECONDS * RATE - len(sound)))
        features = self.spectrogram(padded, padding=0)[None]  # (1, mel bands, frames)
        return self.model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(features)))

    def _heard(self, sound: Sound, votes: dict[str, float]) -> str:
        with finished_before_exit():
            result = self._generated(sound, votes)
        seems_silent = result.no_speech_prob > SILENT_PROBABILITY
        if seems_silent and result.scores[0] < UNSURE_LOG_PROBABILITY:
            return ""
        tokens = result.sequences_ids[0]
        text = without_loops(whole := self.tokenizer.decode(tokens))
        # A loop, or a script that takes many tokens, leaves the end of the stretch unheard.
        is_unfinished = text != whole or len(tokens) >= MAX_TOKENS
        if is_unfinished and len(sound) >= SHORTEST_HALVED_SECONDS * RATE:
            return " ".join(self._heard(half, votes) for half in halves(sound))
        is_noise = seems_silent and is_unfinished  # Whisper is sure of the loops that noise starts.
        return "" if is_noise or not any(map(str.isalnum, text)) else text

    def _generated(self, sound: Sound, votes: dict[str, float]) -> Any:
        encoded = self.encoded(sound)  # Most of the work, so the language and the words share it.
        prompt = ["<|startoftranscript|>", "<|notimestamps|>"]
        if self.model.is_multilingual:
            prompt[1:1] = [self._language(encoded, len(sound), votes), "<|transcribe|>"]
        # One beam: in noise, several prefer to leave a doubtful sentence out, such as the address.
        (result,) = self.model.generate(
            encoded, [prompt], beam_size=1, return_scores=True, return_no_speech_prob=True
        )
        return result

    def _language(
        self, encoded: ctranslate2.StorageView, samples: int, votes: dict[str, float]
    ) -> str:
        (likeliest_first,) = self.model.detect_language(encoded)
        for language, probability in likeliest_first:
            votes[language] += probability * samples
        language, probability = likeliest_first[0]
        return language if probability >= SURE_OF_LANGUAGE else max(votes, key=votes.__getitem__)


def without_loops(text: str) -> str:
    """Whisper can stick on a phrase. Two copies stay, since the speaker may have repeated it."""
    return REPEATS.sub(lambda run: run[1] * 2 if len(run[0]) >= LOOP_CHARACTERS else run[0], text)
