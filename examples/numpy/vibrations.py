"""The modes of a chain of unequal masses, and the levels of an anharmonic well."""

import runnel.numpy as np

n = 30
masses = 1 + 0.5 * (np.arange(n) % 3)
stiffness = np.diag(np.full(n, 2.0)) - np.diag(np.ones(n - 1), 1) - np.diag(np.ones(n - 1), -1)
squares, modes = np.linalg.eigh(stiffness / np.sqrt(np.outer(masses, masses)))
print("frequencies", np.sqrt(squares[:4]))
print("nodes", (np.diff(np.sign(modes[:, :4]), axis=0) != 0).sum(axis=0))

x = np.linspace(-4, 4, n)
hamiltonian = stiffness / (2 * (x[1] - x[0]) ** 2)
hamiltonian[np.diag_indices(n)] += x**2 / 2 + 0.1 * x**4
print("levels", np.linalg.eigvalsh(hamiltonian)[:3])
