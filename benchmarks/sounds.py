"""Made sounds in which nobody speaks, and recordings of them."""

import io

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Wave = NDArray[np.floating]


def recording(
    wave: Wave, container: str = "ogg", codec: str = "libopus", rate: int = RATE
) -> bytes:
    """By default, as WhatsApp saves a voice note."""
    frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "flt", "mono")
    frame.sample_rate = RATE
    with av.open(saved := io.BytesIO(), "w", format=container) as file:
        stream = file.add_stream(codec, rate=rate, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = 24_000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return saved.getvalue()


def wordless(seed: int, seconds: int = 12) -> dict[str, Wave]:
    draw = np.random.default_rng(seed)
    time = np.arange(seconds * RATE) / RATE

    def noise(slope: float) -> Wave:
        spectrum = np.fft.rfft(draw.normal(size=len(time)))
        wave = np.fft.irfft(spectrum / np.maximum(np.arange(len(spectrum)), 20 * seconds) ** slope)
        return wave / wave.std()

    def tone(hertz: float | Wave, overtones: int = 1) -> Wave:
        phase = 2 * np.pi * np.cumsum(np.broadcast_to(hertz, time.shape)) / RATE
        return np.sum([np.sin(n * phase) / n for n in range(1, overtones + 1)], axis=0)

    def swell(hertz: float) -> Wave:
        return np.sin(2 * np.pi * hertz * time)

    def beats(a_second: float, decay: float) -> Wave:
        return np.exp(-decay * (time * a_second % 1))

    def tune(lowest: float, a_second: int) -> Wave:
        notes = lowest * 2 ** (draw.choice([0, 2, 4, 7, 9, 12], seconds * a_second) / 12)
        return notes[(time * a_second).astype(int)]

    pitch, pace = draw.uniform(0.8, 1.25, 2)
    melody = tone(tune(262 * pitch, 4), 6) * beats(4, 3)
    waves = {
        "white noise": noise(0),
        "rain": noise(0.5) + 8 * (draw.random(len(time)) < 0.002),
        "wind": noise(1) * (1.2 + swell(0.3 * pace)),
        "rustling": noise(0.3) * np.repeat(draw.random(seconds * 10) ** 4, RATE // 10),
        "knocking": noise(1) * beats(2 * pace, 25),
        "helicopter": noise(0.8) * beats(14 * pace, 4),
        "engine": tone(90 * pitch + 10 * swell(0.5), 25) + 0.3 * noise(0.5),
        "mains hum": tone(50, 8),
        "ringing": (tone(440) + tone(480)) * (time % 3 < 1),
        "siren": tone(900 * pitch + 300 * swell(0.4 * pace), 3),
        "melody": melody,
        "violin": tone(tune(196 * pitch, 2) * (1 + 0.01 * swell(6)), 15),
        "band": melody + tone(tune(65 * pitch, 1), 8) + noise(0.2) * beats(2, 15),
    }
    loud = {name: wave * draw.uniform(0.2, 0.9) / abs(wave).max() for name, wave in waves.items()}
    return {"silence": 0 * time, "quiet room": 0.002 * noise(0.5), **loud}
