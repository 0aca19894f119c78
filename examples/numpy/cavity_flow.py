"""Flow in a box under a moving lid, by finite differences and a pressure projection."""

import runnel.numpy as np

n, nu, dt = 24, 0.1, 0.002
h = 2 / (n - 1)
u, v, p = (np.zeros((n, n)) for _ in range(3))


def ddx(f):
    return (f[1:-1, 2:] - f[1:-1, :-2]) / (2 * h)


def ddy(f):
    return (f[2:, 1:-1] - f[:-2, 1:-1]) / (2 * h)


def neighbours(f):
    return f[1:-1, 2:] + f[1:-1, :-2] + f[2:, 1:-1] + f[:-2, 1:-1]


inside = np.s_[1:-1, 1:-1]
for _ in range(20):
    source = (ddx(u) + ddy(v)) / dt - ddx(u) ** 2 - 2 * ddy(u) * ddx(v) - ddy(v) ** 2
    for _ in range(10):
        p[inside] = (neighbours(p) - h**2 * source) / 4
        p[:, -1], p[:, 0], p[0], p[-1] = p[:, -2], p[:, 1], p[1], 0
    un, vn = u.copy(), v.copy()
    for f, old, push in ((u, un, ddx(p)), (v, vn, ddy(p))):
        viscous = nu * (neighbours(old) - 4 * old[inside]) / h**2
        f[inside] += dt * (viscous - un[inside] * ddx(old) - vn[inside] * ddy(old) - push)
    u[-1, :] = 1
print("energy", np.sum(u**2 + v**2) * h * h / 2)
print("pressure from", p.min(), "to", p.max())
