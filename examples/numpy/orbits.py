"""A ring of stars under gravity, by leapfrog steps, and its energy."""

import runnel.numpy as np

n, dt = 40, 0.01
angle = np.arange(n) * 2.399963
radius = np.sqrt(1 + np.arange(n)) / 3
position = np.column_stack(
    [radius * np.cos(angle), radius * np.sin(angle), 0.1 * np.sin(5 * angle)]
)
velocity = 0.3 * np.cross([0, 0, 1], position)
mass = np.full(n, 1 / n)


def acceleration():
    apart = position[None, :, :] - position[:, None, :]
    pull = (np.sum(apart**2, axis=-1) + 0.01) ** -1.5
    np.fill_diagonal(pull, 0)
    return np.einsum("ij,j,ijk->ik", pull, mass, apart)


for _ in range(30):
    velocity += dt / 2 * acceleration()
    position += dt * velocity
    velocity += dt / 2 * acceleration()
i, j = np.triu_indices(n, 1)
distance = np.linalg.norm(position[i] - position[j], axis=1)
print("kinetic", 0.5 * mass @ (velocity**2).sum(axis=1))
print("potential", -np.sum(mass[i] * mass[j] / distance))
