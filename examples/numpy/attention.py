"""A convolution layer with pooling, and then causal self-attention over its output."""

import runnel.numpy as np

images = np.sin(np.arange(2 * 10 * 10 * 3) ** 1.5).reshape(2, 10, 10, 3)
filters = np.cos(np.arange(3 * 3 * 3 * 8) ** 2).reshape(3, 3, 3, 8) / 5
padded = np.pad(images, ((0, 0), (1, 1), (1, 1), (0, 0)))
windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
features = np.maximum(np.einsum("nhwcij,ijcf->nhwf", windows, filters), 0)
tokens = features.reshape(2, 5, 2, 5, 2, 8).max(axis=(2, 4)).reshape(2, 25, 8)
tokens = (tokens - tokens.mean(-1, keepdims=True)) / (tokens.std(-1, keepdims=True) + 1e-5)

heads = tokens.reshape(2, 25, 2, 4).swapaxes(1, 2)
scores = heads @ heads.transpose(0, 1, 3, 2) / 2
scores = np.where(np.tril(np.ones((25, 25), bool)), scores, -np.inf)
shares = np.exp(scores - scores.max(-1, keepdims=True))
output = np.concatenate(np.unstack(shares / shares.sum(-1)[..., None] @ heads, axis=1), axis=-1)
print(output.shape, output[1, -1])
