"""Where somebody speaks. Whisper makes words up for the rest, so it never hears that."""

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps  # type: ignore[import-untyped]

from fac_bert.formats.media.speech_sound import RATE, Sound

STRETCH_SECONDS = 30  # What Whisper hears at once.
DETECTOR = VadOptions(max_speech_duration_s=STRETCH_SECONDS, min_silence_duration_ms=1000)


def spoken_stretches(sound: Sound) -> list[Sound]:
    """The speech without its long pauses, in as few stretches as Whisper can take."""
    stretches: list[Sound] = []
    for span in get_speech_timestamps(sound, DETECTOR):
        spoken = sound[span["start"] : span["end"]]
        if stretches and len(stretches[-1]) + len(spoken) <= STRETCH_SECONDS * RATE:
            stretches[-1] = np.concatenate([stretches[-1], spoken])
        else:
            stretches.append(spoken)
    return stretches


def halves(sound: Sound) -> tuple[Sound, Sound]:
    """Cut at the quietest fifth of a second in its middle third, so as to cut no word."""
    third, width = len(sound) // 3, RATE // 5
    energy = np.cumsum(np.square(sound[third : 2 * third], dtype=np.float64))
    cut = third + int(np.argmin(energy[width:] - energy[:-width])) + width // 2
    return sound[:cut], sound[cut:]
