"""A pulse of light meeting glass, on Yee's staggered grid in single precision."""

import runnel.numpy as np

n = 48
ez = np.zeros((n, n), np.float32)
hx, hy = np.zeros((n, n - 1), np.float32), np.zeros((n - 1, n), np.float32)
permittivity = np.ones_like(ez)
x, y = np.ogrid[:n, :n]
permittivity[(x - 30) ** 2 + (y - 24) ** 2 < 64] = 4
probe = []
for step in range(60):
    hx -= 0.5 * np.diff(ez, axis=1)
    hy += 0.5 * np.diff(ez, axis=0)
    curl = np.diff(hy, axis=0)[:, 1:-1] - np.diff(hx, axis=1)[1:-1, :]
    ez[1:-1, 1:-1] += 0.5 * curl / permittivity[1:-1, 1:-1]
    ez[12, 24] += np.exp(-(((step - 15) / 5) ** 2))
    probe.append(ez[24, 24])
probe = np.array(probe)
print(probe.dtype, "peak at step", probe.argmax(), "of", float(probe.max()))
