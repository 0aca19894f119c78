"""Conway's Life on a torus, from the R-pentomino."""

import runnel.numpy as np

board = np.zeros((37, 45), dtype=bool)
board[17:20, 20:23] = [[0, 1, 1], [1, 1, 0], [0, 1, 0]]
populations = []
for _ in range(60):
    around = sum(
        np.roll(board, (dy, dx), (0, 1)).astype(np.uint8)
        for dy in (-1, 0, 1)
        for dx in (-1, 0, 1)
        if dy or dx
    )
    board = (around == 3) | (board & (around == 2))
    populations.append(np.count_nonzero(board))
print(np.array(populations))
print(np.argwhere(board)[:3])
