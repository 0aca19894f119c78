"""Poisson's equation by conjugate gradients, checked against a dense solve."""

import runnel.numpy as np

n = 12
line = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
matrix = np.kron(line, np.eye(n)) + np.kron(np.eye(n), line)
b = np.sin(np.arange(n * n) ** 2)
x, r = np.zeros_like(b), b.copy()
p, size = r.copy(), r @ r
iterations = 0
while np.sqrt(size) > 1e-6:
    product = matrix @ p
    alpha = size / p.dot(product)
    x += alpha * p
    r -= alpha * product
    size, before = r @ r, size
    p = r + size / before * p
    iterations += 1
print(iterations, "iterations;", np.allclose(x, np.linalg.solve(matrix, b), atol=1e-5))
print(x[:4])
