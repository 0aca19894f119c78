"""Principal components of a table, and a least-squares fit on them."""

import runnel.numpy as np

t = np.arange(200.0)
hidden = np.stack([np.sin(t / 7), np.cos(t / 3), t / 200], axis=1)
table = hidden @ np.cos(np.arange(18).reshape(3, 6) ** 2) + 0.05 * np.sin(
    np.outer(t**2, range(1, 7))
)
centred = table - table.mean(axis=0, keepdims=True)
u, s, vt = np.linalg.svd(centred, full_matrices=False)
print("explained", np.cumsum(s**2) / np.sum(s**2))
print(np.allclose(np.cov(table, rowvar=False), vt.T * s**2 @ vt / 199))

design = np.c_[np.ones(len(t)), centred @ vt[:3].T]
fit, residual, rank, _ = np.linalg.lstsq(design, hidden[:, 0], rcond=None)
print("rank", rank, "residual", residual, "sizes", abs(fit))
print(np.corrcoef(table.T)[0])
