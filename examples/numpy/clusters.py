"""K-means on three blobs, and the nearest neighbours of a few points."""

import runnel.numpy as np

i = np.arange(240)
points = np.array([[0, 0], [4, 1], [1, 5]])[i % 3] + np.c_[np.sin(i * i), np.cos(i**3 % 97)]
centres = points[[0, 3, 7]]
for _ in range(20):
    distances = ((points[:, None] - centres) ** 2).sum(-1)
    labels = distances.argmin(axis=1)
    moved = np.array([points[labels == k].mean(axis=0) for k in range(3)])
    if np.array_equal(moved, centres):
        break
    centres = moved
print(centres, np.unique(labels, return_counts=True)[1])
print(np.argsort(np.hypot(*(points[:3, None] - points).transpose(2, 0, 1)))[:, 1:4])
