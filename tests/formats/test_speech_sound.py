"""A recording's bytes to sound, and what is refused."""

import io
import struct
import wave
from pathlib import Path

import av
import numpy as np
import pytest

from benchmarks.sounds import RATE, recording
from fac_bert.formats.media import speech, speech_sound
from fac_bert.formats.media.errors import UnreadableError
from fac_bert.formats.media.speech_sound import decoded

VOICE = Path(__file__).parents[1] / "shipped" / "media" / "voice.opus"  # 8.6 s, synthesised.
TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * RATE) / RATE)


def wav(frames, rate=RATE, channels=1):
    with wave.open(saved := io.BytesIO(), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(frames)
    return saved.getvalue()


def pitch(sound):
    return np.argmax(abs(np.fft.rfft(sound))) * RATE / len(sound)


@pytest.mark.parametrize(
    ("container", "codec", "rate"),
    [
        ("ogg", "libopus", 48_000),
        ("webm", "libopus", 48_000),
        ("ipod", "aac", 44_100),
        ("adts", "aac", 22_050),
        ("mp3", "libmp3lame", 44_100),
        ("wav", "pcm_s16le", 8_000),
        ("wav", "pcm_f32le", 96_000),
        ("wav", "pcm_mulaw", 8_000),
        ("flac", "flac", 32_000),
    ],
)
def test_each_format_keeps_its_length_and_pitch(container, codec, rate):
    sound = decoded(recording(TONE, container, codec, rate))
    assert len(sound) / RATE == pytest.approx(2, abs=0.1)
    assert pitch(sound) == pytest.approx(440, abs=2)
    assert sound.std() == pytest.approx(TONE.std(), rel=0.15)


@pytest.mark.parametrize(
    ("magic", "frame"), [(b"#!AMR\n", b"\x3c" + bytes(31)), (b"#!AMR-WB\n", b"\x14" + bytes(32))]
)
def test_amr_is_decoded(magic, frame):
    assert len(decoded(magic + frame * 100)) == 2 * RATE  # RFC 4867: a frame is 20 ms.


def test_a_voice_on_one_of_two_channels_is_kept():
    channels = np.stack([0 * TONE, TONE], axis=1)
    sound = decoded(wav((channels * 2**15).astype("<i2").tobytes(), channels=2))
    assert pitch(sound) == pytest.approx(440, abs=2)


def test_joined_recordings_of_two_rates_are_read_whole():
    joined = b"".join(recording(TONE, "adts", "aac", rate) for rate in (22_050, 44_100))
    assert len(decoded(joined)) / RATE == pytest.approx(4, abs=0.2)


def test_a_recording_that_was_cut_off_gives_what_is_there():
    content = VOICE.read_bytes()
    assert 3 < len(decoded(content[: len(content) // 2])) / RATE < 5


@pytest.mark.parametrize(
    "content",
    [b"", b"not a recording\n" * 50, VOICE.read_bytes()[:60], wav(b""), b"\x89PNG\r\n\x1a\n" * 9],
    ids=["empty", "text", "half a header", "no samples", "picture"],
)
def test_a_damaged_file_is_refused_in_one_line(content, capfd):
    with pytest.raises(UnreadableError, match=r"\Athe recording is damaged.*\.\Z"):
        speech.read(content)
    assert not capfd.readouterr().err


def test_a_recording_with_much_of_it_damaged_is_refused():
    content = bytearray(recording(TONE, "ipod", "aac"))
    content[1000:3000] = b"\x21" * 2000
    with pytest.raises(UnreadableError, match="can't be decoded"):
        speech.read(bytes(content))


def test_changed_bytes_give_sound_or_a_refusal():
    draw = np.random.default_rng(0)
    kinds = [("ogg", "libopus"), ("ipod", "aac"), ("wav", "pcm_s16le"), ("webm", "libopus")]
    for kind in [*kinds, ("flac", "flac"), ("mp3", "libmp3lame")]:
        whole = np.frombuffer(recording(TONE[:4000], *kind), np.uint8)
        for _ in range(25):
            changed = whole.copy()
            changed[draw.integers(min(len(whole), 1500), size=12)] = draw.integers(256, size=12)
            try:
                assert np.isfinite(decoded(changed.tobytes())).all()
            except UnreadableError:
                continue


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile tone.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{folder}/tone.mp3\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_is_not_followed(playlist, tmp_path, monkeypatch):
    (tmp_path / "tone.mp3").write_bytes(recording(TONE, "mp3", "libmp3lame"))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UnreadableError, match="isn't Ogg"):
        speech.read(playlist.format(folder=tmp_path).encode())


def test_only_the_listed_containers_and_codecs_are_opened():
    with pytest.raises(UnreadableError, match="isn't Ogg"):
        speech.read(recording(TONE, "aiff", "pcm_s16be"))
    with pytest.raises(UnreadableError, match="codec isn't read"):
        speech.read(recording(TONE, "matroska", "wavpack"))


def test_a_film_without_sound_is_refused():
    with av.open(saved := io.BytesIO(), "w", format="mp4") as file:
        stream = file.add_stream("mpeg4", width=16, height=16)
        file.mux([*stream.encode(av.VideoFrame(16, 16, "yuv420p")), *stream.encode(None)])
    with pytest.raises(UnreadableError, match="no sound track"):
        speech.read(saved.getvalue())


def test_a_long_recording_is_refused_from_its_header(monkeypatch):
    monkeypatch.setattr(speech_sound, "_frames", lambda _: pytest.fail("decoded"))
    with pytest.raises(UnreadableError, match="longer than 10 minutes"):
        speech.read(wav(bytes(2 * 100 * 601), rate=100))


def test_a_header_that_understates_the_length_does_not_pass_the_limit(monkeypatch):
    monkeypatch.setattr(speech_sound, "MAX_MINUTES", 1)
    content = bytearray(recording(np.zeros(61 * RATE), "flac", "flac"))
    content[22:26] = struct.pack(">I", RATE)  # STREAMINFO's count of samples.
    with av.open(io.BytesIO(content)) as file:
        assert file.duration == av.time_base
    with pytest.raises(UnreadableError, match="longer than"):
        speech.read(bytes(content))


@pytest.mark.parametrize(("rate", "channels"), [(50_000_000, 1), (RATE, 60)])
def test_an_absurd_rate_or_number_of_channels_is_refused(rate, channels):
    with pytest.raises(UnreadableError, match="192 kHz or 8 channels"):
        speech.read(wav(bytes(12_000), rate, channels))
