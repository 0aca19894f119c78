"""Equalizes an 8-bit picture's histogram, and finds its edges."""

import runnel.numpy as np

y, x = np.indices((50, 70))
rgb = np.dstack([x * 2, y * 3, 90 + 60 * np.sin(x * y / 99)]).astype(np.uint8)
rgb[10:30, 20:45] += 200
grey = (rgb @ [77, 150, 29] >> 8).astype(np.uint8)
counts, _ = np.histogram(grey, bins=256, range=(0, 256))
table = np.round(255 * counts.cumsum() / grey.size).astype(np.uint8)
equalized = table[grey]
print(equalized.dtype, np.percentile(equalized, [5, 50, 95]), (~equalized).max())

dy, dx = np.gradient(np.pad(equalized, 1, mode="edge").astype(float))
strength = np.hypot(dx, dy)[1:-1, 1:-1]
rows, columns = np.nonzero(strength > 40)
print(len(rows), "edge pixels, around", np.median(rows), np.median(columns))
