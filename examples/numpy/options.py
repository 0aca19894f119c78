"""An American put on a binomial tree, and a European one by Monte Carlo."""

import runnel.numpy as np

spot, strike, rate, volatility, steps = 100.0, 105.0, 0.05, 0.2, 80
up = np.exp(volatility * np.sqrt(1 / steps))
chance = (np.exp(rate / steps) - 1 / up) / (up - 1 / up)
prices = spot * up ** np.arange(-steps, steps + 1, 2)
american = european = np.clip(strike - prices, 0, None)
for _ in range(steps):
    prices = prices[1:] / up
    european, held = (
        np.exp(-rate / steps) * (chance * value[1:] + (1 - chance) * value[:-1])
        for value in (european, american)
    )
    american = np.maximum(held, strike - prices)
print("American", american.item(), "European", european[0])

moves = np.random.default_rng(1).normal(
    (rate - volatility**2 / 2) / 8, volatility / 8**0.5, (50000, 8)
)
payoffs = np.exp(-rate) * np.maximum(strike - spot * np.exp(moves.sum(axis=1)), 0)
print("Monte Carlo agrees:", abs(payoffs.mean() - european[0]) < 5 * payoffs.std() / 50000**0.5)
