"""PageRank and all shortest paths of a directed graph."""

import runnel.numpy as np

n = 40
sources = np.repeat(np.arange(n), 3)
targets = (sources**2 + np.tile([1, 7, 18], n)) % n
degree = np.bincount(sources, minlength=n)
rank = np.full(n, 1 / n)
for _ in range(25):
    spread = np.zeros(n)
    np.add.at(spread, targets, rank[sources] / degree[sources])
    rank = 0.15 / n + 0.85 * spread
print(np.sort(rank)[::-1][:4])

distance = np.full((n, n), np.inf)
distance[sources, targets] = 1 + (sources + targets) % 5
np.fill_diagonal(distance, 0)
for k in range(n):
    np.minimum(distance, distance[:, k, None] + distance[k], out=distance)
print("unreachable", np.isinf(distance).sum(), "longest", distance[np.isfinite(distance)].max())
