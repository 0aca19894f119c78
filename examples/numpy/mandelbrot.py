"""Escape times of the Mandelbrot set, updating only the points that are left."""

import runnel.numpy as np

y, x = np.mgrid[-1.2:1.2:60j, -2:0.6:80j]
c = x + 1j * y
z = np.zeros_like(c)
steps = np.zeros(c.shape, dtype=np.uint8)
for _ in range(25):
    left = abs(z) <= 2
    z[left] = z[left] ** 2 + c[left]
    steps += left
print(np.bincount(steps.ravel()))
for row in steps[::6, ::2] == 25:
    print("".join("#" if inside else "." for inside in row.tolist()))
