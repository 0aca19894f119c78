"""A wave packet tunnelling through a barrier, by the split-step Fourier method."""

import runnel.numpy as np

n, dt = 300, 0.02
x, dx = np.linspace(-30, 30, n, endpoint=False, retstep=True)
k = 2 * np.pi * np.fft.fftfreq(n, d=dx)
potential = np.where(np.abs(x) < 0.5, 2.5, 0)
psi = np.exp(-((x + 6) ** 2) / 4 + 2j * x)
psi /= np.sqrt(np.trapezoid(np.abs(psi) ** 2, x))
half_kick, drift = np.exp(-0.5j * dt * potential), np.exp(-0.5j * dt * k**2)
for _ in range(200):
    psi = half_kick * np.fft.ifft(drift * np.fft.fft(half_kick * psi))
density = (psi * psi.conj()).real
print(psi.dtype, "norm", density.sum() * dx, "transmitted", density[x > 0].sum() * dx)
