import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import ctranslate2
import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models
from transformers import WhisperConfig, WhisperFeatureExtractor, WhisperForConditionalGeneration

from benchmarks.sounds import RATE, recording, wordless
from benchmarks.speech import word_errors, words_of
from fac_bert.formats.media import speech, speech_cache
from fac_bert.formats.media.errors import NotInstalledError
from fac_bert.formats.media.speech_sound import decoded
from fac_bert.formats.media.speech_stretches import halves, spoken_stretches
from fac_bert.formats.media.speech_whisper import Whisper, without_loops

VOICE = Path(__file__).parents[1] / "shipped" / "media" / "voice.opus"  # 8.6 s, synthesised.
TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * RATE) / RATE)
SPECIAL = "endoftext startoftranscript en es translate transcribe startoflm startofprev nospeech"
TOKENS = [*(f"w{n}" for n in range(40)), "", *(f"<|{name}|>" for name in SPECIAL.split())]
TOKENS += ["<|notimestamps|>"]


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(speech_cache, "cached_assets_path", lambda *parts: assets(tmp_path, parts))
    monkeypatch.setattr(speech_cache, "_failures", {})
    monkeypatch.delenv(speech.MODEL_VARIABLE, raising=False)
    speech._whisper.cache_clear()


def assets(root, parts):
    (folder := root.joinpath("assets", *parts)).mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A Whisper with random weights, saved as its makers save theirs."""
    ids, folder = {token: at for at, token in enumerate(TOKENS)}, tmp_path_factory.mktemp("whisper")
    end = ids["<|endoftext|>"]
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 48}
    config = WhisperConfig(
        vocab_size=len(TOKENS) + 4,  # The rest are timestamps, which the tokenizer lacks.
        d_model=32,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
        **dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), end),
        decoder_start_token_id=end + 1,
        begin_suppress_tokens=None,
    )
    torch.manual_seed(0)
    model = WhisperForConditionalGeneration(config).eval()
    with torch.no_grad():  # Biases and norms start alike, which would hide a mix-up.
        for weights in model.parameters():
            weights += 0.1 * torch.randn_like(weights)
    model.save_pretrained(folder)
    generation = {
        "lang_to_id": {name: ids[name] for name in ("<|en|>", "<|es|>")},
        "suppress_tokens": list(range(end + 1, config.vocab_size)),
    }
    (folder / "generation_config.json").write_text(json.dumps(generation))
    Tokenizer(models.WordLevel(ids, "w0")).save(str(folder / "tokenizer.json"))
    return SimpleNamespace(model=model, folder=folder)


@pytest.fixture
def hub(tiny, monkeypatch):
    """Stands in for the Hub, and lists what is asked of it."""
    asked = []

    def download(name, file, revision, force_download):
        asked.append((name, file, revision))
        return tiny.folder / file

    monkeypatch.setattr(speech_cache, "hf_hub_download", download)
    checksum = speech_cache.checksum(tiny.folder / "model.safetensors")
    monkeypatch.setattr(speech_cache, "WEIGHTS_SHA256", checksum)
    return asked


def test_silence_and_noise_give_no_words_and_need_no_model():
    heard = {name: speech.read(recording(one)) for name, one in wordless(7, seconds=2).items()}
    assert heard == dict.fromkeys(heard, "")


def test_long_silences_around_speech_never_reach_the_model():
    voice, silence = decoded(VOICE.read_bytes()), np.zeros(35 * RATE, np.float32)
    (stretch,) = spoken_stretches(np.concatenate([silence, voice, silence, voice, silence]))
    assert len(stretch) / RATE == pytest.approx(2 * 8.6, abs=1.5)


def test_long_speech_is_kept_whole_in_stretches_of_at_most_30_seconds():
    sound = np.tile(decoded(VOICE.read_bytes()), 8)
    lengths = [len(stretch) / RATE for stretch in spoken_stretches(sound)]
    assert max(lengths) <= 30
    assert sum(lengths) == pytest.approx(8 * 8.6, abs=1)


def test_a_stretch_is_halved_in_a_pause():
    first, second = halves(np.concatenate([TONE, TONE, np.zeros(RATE // 2), TONE, TONE, TONE]))
    assert 4 < len(first) / RATE < 4.5
    assert len(first) + len(second) == 10.5 * RATE


def test_a_loop_is_cut_short():
    assert without_loops("Come." + " We are here." * 20) == "Come. We are here. We are here."


@pytest.mark.parametrize(
    "text", ["Help! " * 6, "Call 0800 000 0000 00", "five " * 3 + "zero " * 7, "救命" * 5]
)
def test_what_people_do_repeat_is_kept(text):
    assert without_loops(text) == text


def scripted(*answers):
    """A Whisper that gives these in turn: words, P(silent), log P(words), and P(English)."""
    waiting, languages = list(answers), []

    def detect_language(_):
        english = waiting[0][3]
        return [sorted([("en", english), ("es", 1 - english)], key=lambda one: -one[1])]

    def generate(_, prompts, **options):
        text, silent, score, _ = waiting.pop(0)
        languages.append(prompts[0][1])
        return [
            SimpleNamespace(sequences_ids=[text.split()], no_speech_prob=silent, scores=[score])
        ]

    whisper = Whisper.__new__(Whisper)
    whisper.encoded, whisper.tokenizer = len, SimpleNamespace(decode=" ".join)
    whisper.model = SimpleNamespace(
        is_multilingual=True, detect_language=detect_language, generate=generate
    )
    return whisper, languages


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (("you", 0.95, -1.5, 1), ""),
        (("A" * 200, 0.7, -0.1, 1), ""),
        (("...", 0.1, -0.1, 1), ""),
        (("help", 0.3, -1.5, 1), "help"),
        (("help", 0.7, -0.3, 1), "help"),
    ],
)
def test_noise_that_passed_for_speech_gives_no_words_but_faint_speech_does(answer, expected):
    assert scripted(answer)[0].words([TONE]) == expected


@pytest.mark.parametrize("stuck", ["on the roof " * 30, " ".join(map(str, range(224)))])
def test_the_words_after_a_loop_or_the_last_token_are_not_lost(stuck):
    whisper, _ = scripted(*((text, 0, 0, 1) for text in (stuck, "on the roof", "at 9 Elm Road")))
    assert whisper.words([np.tile(TONE, 10)]) == "on the roof at 9 Elm Road"


def test_the_language_changes_only_where_that_is_clear():
    whisper, languages = scripted(*(("word", 0, 0, english) for english in (0.05, 0.6, 0.99)))
    whisper.words([TONE] * 3)
    assert languages == ["es", "es", "en"]


def test_the_converted_model_computes_what_transformers_does(tiny, hub):
    whisper, sound = Whisper(speech.model_folder()), decoded(VOICE.read_bytes())
    # Sums of 8-bit products saturate on some processors, most of all with random weights.
    whisper.model = ctranslate2.models.Whisper(str(speech.model_folder()), compute_type="float32")
    prompt = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    encoded = whisper.encoded(sound)
    (result,) = whisper.model.generate(
        encoded, [prompt], beam_size=1, max_length=16, return_logits_vocab=True
    )
    features = WhisperFeatureExtractor()(sound, sampling_rate=RATE, return_tensors="pt")
    ids = torch.tensor([[*map(TOKENS.index, prompt), *result.sequences_ids[0]]])
    with torch.no_grad():
        expected = tiny.model(features.input_features, decoder_input_ids=ids)
    # The tolerances are for the weights' rounding to 8 bits.
    assert abs(np.array(encoded) - expected.encoder_last_hidden_state.numpy()).mean() < 0.01
    logits = np.array([np.array(step).ravel()[:40] for step in result.logits[0]])
    assert len(logits) > 3
    assert logits == pytest.approx(expected.logits[0, 3 : 3 + len(logits), :40].numpy(), abs=0.05)


def test_the_model_is_fetched_at_its_pinned_revision_and_only_once(hub, caplog):
    with caplog.at_level("INFO", "fac_bert"):
        assert speech.model_folder() == speech.model_folder()
    assert len(hub) == len(set(hub))
    assert {(name, len(revision)) for name, _, revision in hub} == {("openai/whisper-small", 40)}
    assert caplog.text.count("970 MB") == 1


def test_a_damaged_model_is_made_again(hub):
    whole = (path := speech.model_folder() / "model.bin").read_bytes()
    path.write_bytes(whole[:-9])
    assert (speech.model_folder() / "model.bin").read_bytes() == whole


def test_weights_that_fail_their_checksum_are_not_used(hub, monkeypatch):
    monkeypatch.setattr(speech_cache, "WEIGHTS_SHA256", "0" * 64)
    with pytest.raises(NotInstalledError, match="checksum"):
        speech.model_folder()


def test_a_copy_of_the_converted_model_needs_no_download(hub, tmp_path, monkeypatch):
    copy = shutil.copytree(speech.model_folder(), tmp_path / "stick")
    hub.clear()
    monkeypatch.setenv(speech.MODEL_VARIABLE, str(copy))
    assert speech.model_folder() == copy
    assert not hub


def test_a_folder_without_a_whisper_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(speech.MODEL_VARIABLE, str(tmp_path))
    with pytest.raises(NotInstalledError, match="holds no Whisper"):
        speech.read(VOICE.read_bytes())


def test_a_failed_download_is_not_tried_for_each_recording(monkeypatch):
    tries = []

    def unreachable(*arguments, **options):
        tries.append(arguments)
        raise ConnectionError

    monkeypatch.setattr(speech_cache, "hf_hub_download", unreachable)
    for _ in range(3):
        with pytest.raises(NotInstalledError, match="can't be downloaded"):
            speech.read(VOICE.read_bytes())
    assert len(tries) == 1


def test_a_missing_extra_is_answered_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(NotInstalledError, match="`fac-bert install voice`"):
        speech.read(b"")


def test_it_converts_and_hears_in_a_thread_without_torch(tiny, tmp_path, monkeypatch):
    code = f"""
import sys
from concurrent.futures import ThreadPoolExecutor
sys.modules["torch"] = sys.modules["transformers"] = None
from fac_bert.formats.media import speech
speech.check()
assert not {{"av", "ctranslate2", "numpy"}} & set(sys.modules)
with open({str(VOICE)!r}, "rb") as file:
    print(ThreadPoolExecutor().submit(speech.read, file.read()).result())
"""
    monkeypatch.setenv(speech.MODEL_VARIABLE, str(tiny.folder))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    assert subprocess.check_output([sys.executable, "-c", code], text=True).startswith("w")


def test_a_program_that_ends_waits_for_the_step_in_hand_and_starts_no_other():
    code = """
import threading, time
from fac_bert.formats.media.speech_leaving import finished_before_exit
def work():
    for _ in range(9):
        with finished_before_exit():
            started.set()
            time.sleep(0.5)
            print("step", flush=True)
started = threading.Event()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert (ended.stdout, ended.stderr) == ("step\n", "")


def test_the_benchmark_counts_changed_added_and_missing_words():
    said, heard = "We're at 9 Elm Road, come!", "we re at nine Elm road and... now"
    assert word_errors(words_of(said), words_of(heard)) == 3
    assert word_errors(words_of(said), []) == 7
