"""Finds two tones in an unevenly sampled signal, and filters one of them out."""

import runnel.numpy as np

times = np.cumsum(0.002 + 0.001 * np.sin(np.arange(700) ** 2))
samples = np.sin(2 * np.pi * 17 * times) + 0.4 * np.cos(2 * np.pi * 61 * times) + times
even = np.linspace(times[0], times[-1], 600)
signal = np.interp(even, times, samples)
signal -= np.polyval(np.polyfit(even, signal, 1), even)
power = np.abs(np.fft.rfft(signal * np.hanning(signal.size))) ** 2
frequencies = np.fft.rfftfreq(signal.size, even[1] - even[0])
is_peak = (power[1:-1] > power[:-2]) & (power[1:-1] > power[2:]) & (power[1:-1] > 100)
print("tones", frequencies[1:-1][is_peak])

taps = np.sinc(0.15 * np.arange(-20, 21)) * np.hamming(41)
smooth = np.convolve(signal, taps / taps.sum(), mode="same")
print("deviation", signal.std(), "and filtered", smooth.std())
