"""LU with pivoting and Gram-Schmidt, written out in slices as a textbook does."""

import runnel.numpy as np

n = 14
a = np.fromfunction(lambda i, j: np.cos(i * j + i / 3) + (i == j), (n, n))
lu, order = a.copy(), np.arange(n)
for k in range(n - 1):
    pivot = k + np.argmax(np.abs(lu[k:, k]))
    lu[[k, pivot]] = lu[[pivot, k]]
    order[k], order[pivot] = order[pivot], order[k]
    lu[k + 1 :, k] /= lu[k, k]
    lu[k + 1 :, k + 1 :] -= np.outer(lu[k + 1 :, k], lu[k, k + 1 :])
print(order, np.allclose((np.tril(lu, -1) + np.identity(n)) @ np.triu(lu), a[order]))

q = a.copy()
for k in range(n):
    q[:, k] -= q[:, :k] @ (q[:, :k].T @ q[:, k])
    q[:, k] /= np.linalg.norm(q[:, k])
print(np.allclose(abs(q), abs(np.linalg.qr(a)[0])), np.linalg.slogdet(a)[1])
