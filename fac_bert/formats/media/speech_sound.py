"""From a recording's bytes to the samples that Whisper takes."""

import io
from collections.abc import Iterator
from itertools import chain, groupby

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from fac_bert.errors import cause
from fac_bert.formats.media.errors import UnreadableError

Sound = NDArray[np.float32]  # One channel, from -1 to 1.

RATE = 16_000  # Samples a second.
MAX_MINUTES = 10  # Far longer than a plea, and other recordings wait while one is heard.
MAX_RATE = 192_000  # The resampler's memory and time grow with the rate and the channels.
MAX_CHANNELS = 8
MAX_DAMAGED_SHARE = 0.05  # Of the packets. A stray tag or a torn end shouldn't cost a plea.

TIMED_CONTAINERS = ("flac", "matroska", "mov", "ogg", "wav")
BARE_STREAMS = ("aac", "amr", "mp3")  # Their length is only a guess from the first packets.
CODECS = (
    *("aac", "alac", "amrnb", "amrwb", "flac", "mp3", "mp3float", "opus", "libopus", "vorbis"),
    *("libopencore_amrnb", "libopencore_amrwb", "adpcm_ima_wav", "adpcm_ms", "gsm_ms"),
    *("pcm_alaw", "pcm_mulaw", "pcm_u8", "pcm_s16be", "pcm_s16le", "pcm_s24le", "pcm_s32le"),
    *("pcm_f32le", "pcm_f64le"),
)
# FFmpeg would otherwise follow a playlist to other files and addresses, and unpack cover pictures.
ALLOWED = {
    "format_whitelist": ",".join(TIMED_CONTAINERS + BARE_STREAMS),
    "codec_whitelist": ",".join(CODECS),
    "protocol_whitelist": "none",
}

DAMAGED = "the recording is damaged"
TOO_LONG = f"the recording is longer than {MAX_MINUTES} minutes. Cut it into parts."


def decoded(content: bytes) -> Sound:
    with _opened(content) as container:
        _check_header(container)
        try:
            pieces = list(_resampled(_frames(container)))
        except (av.FFmpegError, OSError) as error:
            raise UnreadableError(f"{DAMAGED} ({cause(error)}).") from error
    if not pieces:
        raise UnreadableError(f"{DAMAGED} (it holds no sound).")
    sound = np.concatenate(pieces, dtype=np.float32)
    sound /= 2**15
    return sound


def _opened(content: bytes) -> InputContainer:
    try:
        return av.open(
            io.BytesIO(content), "r", container_options=dict(ALLOWED), metadata_errors="ignore"
        )
    except (av.FFmpegError, OSError, OverflowError, ValueError) as error:
        raise UnreadableError(
            f"{DAMAGED}, or isn't Ogg, M4A, AAC, MP3, WAV, AMR, FLAC or WebM."
        ) from error


def _check_header(container: InputContainer) -> None:
    if not container.streams.audio:
        raise UnreadableError("the file has no sound track.")
    codec = container.streams.audio[0].codec_context
    if codec is None or codec.name not in CODECS:
        raise UnreadableError("the recording's codec isn't read. Save it as Opus, MP3 or WAV.")
    seconds = (container.duration or 0) / av.time_base
    if container.format.name not in BARE_STREAMS and seconds > MAX_MINUTES * 60:
        raise UnreadableError(TOO_LONG)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    seconds, packets, damaged = 0.0, 0, 0
    for packet in container.demux(container.streams.audio[0]):
        packets += 1
        try:
            frames = packet.decode()
        except av.FFmpegError:
            damaged += 1
            continue
        for frame in frames:
            if not 0 < frame.sample_rate <= MAX_RATE or frame.layout.nb_channels > MAX_CHANNELS:
                raise UnreadableError(
                    f"the recording has over {MAX_RATE // 1000} kHz or {MAX_CHANNELS} channels."
                )
            if (seconds := seconds + frame.samples / frame.sample_rate) > MAX_MINUTES * 60:
                raise UnreadableError(TOO_LONG)
            yield frame
    if damaged > max(1, MAX_DAMAGED_SHARE * packets):
        raise UnreadableError(f"{DAMAGED} ({damaged / packets:.0%} of it can't be decoded).")


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[NDArray[np.generic]]:
    # Recordings that were joined may differ in these, and a resampler takes only one kind.
    for _, alike in groupby(frames, lambda it: (it.format.name, it.layout.name, it.sample_rate)):
        resampler = av.AudioResampler("s16", "mono", RATE)
        for frame in chain(alike, [None]):
            yield from (piece.to_ndarray()[0] for piece in resampler.resample(frame))
