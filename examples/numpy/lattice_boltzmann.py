"""Flow past a cylinder on a D2Q9 lattice."""

import runnel.numpy as np

nx, ny, tau = 48, 20, 0.7
cx = np.array([0, 0, 1, 1, 1, 0, -1, -1, -1])
cy = np.array([0, 1, 1, 0, -1, -1, -1, 0, 1])
weights = np.array([16, 4, 1, 4, 1, 4, 1, 4, 1]) / 36
X, Y = np.meshgrid(range(nx), range(ny))
cylinder = (X - 12) ** 2 + (Y - 9) ** 2 < 16
f = np.ones((ny, nx, 9)) * weights
f[:, :, 3] *= 1.5
for _ in range(15):
    for i in range(9):
        f[:, :, i] = np.roll(f[:, :, i], (cy[i], cx[i]), axis=(0, 1))
    bounced = f[cylinder, :][:, [0, 5, 6, 7, 8, 1, 2, 3, 4]]
    rho = f.sum(2)
    ux, uy = np.sum(f * cx, 2) / rho, np.sum(f * cy, 2) / rho
    cu = 3 * (ux[..., None] * cx + uy[..., None] * cy)
    speed = (ux**2 + uy**2)[..., np.newaxis]
    f += (rho[..., None] * weights * (1 + cu + cu**2 / 2 - 1.5 * speed) - f) / tau
    f[cylinder, :] = bounced
print("mass", f.sum(), "mean speed", ux[~cylinder].mean())
