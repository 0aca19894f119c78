"""A plate with one hot edge, relaxed by Jacobi's method until it settles."""

import runnel.numpy as np

n = 40
u = np.zeros((n, n))
u[0, :] = 100.0
new = u.copy()
for sweep in range(1, 400):
    new[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
    change = np.max(np.abs(new - u))
    u, new = new, u
    if change < 0.2:
        print("settled after", sweep, "sweeps")
        break
print(f"centre {u[n // 2, n // 2]:.10g}, mean {u.mean():.10g}")
print(u[1:5, n // 2])
