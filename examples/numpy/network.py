"""A small neural network that learns two spirals, by backpropagation and Adam."""

import runnel.numpy as np

t = np.linspace(0.3, 3, 60)
arm = np.stack([t * np.cos(2 * t), t * np.sin(2 * t)], 1)
inputs, labels = np.vstack([arm, -arm]), np.repeat([0, 1], 60)
shapes = [(2, 16), (16,), (16, 2), (2,)]
weights = [0.5 * np.sin(np.arange(np.prod(shape)) ** 2).reshape(shape) for shape in shapes]
means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
rows = np.arange(len(labels))
for step in range(1, 61):
    hidden = np.tanh(inputs @ weights[0] + weights[1])
    scores = hidden.dot(weights[2]) + weights[3]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    if step % 20 == 0:
        loss = -np.log(chances[rows, labels]).mean()
        print(f"step {step}: loss {loss:.8f}, right {(scores.argmax(1) == labels).mean():.1%}")
    chances[rows, labels] -= 1
    back = (chances @ weights[2].T) * (1 - hidden**2)
    slopes = [inputs.T @ back, back.sum(0), hidden.T @ chances, chances.sum(0)]
    for w, m, v, slope in zip(weights, means, squares, slopes, strict=True):
        m[:] = 0.9 * m + 0.1 * slope
        v[:] = 0.999 * v + 0.001 * slope**2
        w -= 0.05 * (m / (1 - 0.9**step)) / (np.sqrt(v / (1 - 0.999**step)) + 1e-3)
