"""Primes by a sieve, the longest Collatz path, and a 64-bit hash."""

import runnel.numpy as np

is_prime = np.ones(20000, bool)
is_prime[:2] = False
for p in range(2, 142):
    if is_prime[p]:
        is_prime[p * p :: p] = False
primes = np.flatnonzero(is_prime)
print(primes.size, "primes; widest gap", np.diff(primes).max(), "cubes", (primes**3).sum())

values = np.arange(1, 300) + 2**33
lengths = np.zeros_like(values)
while (going := values != 1).any():
    values = np.where(going, np.where(values & 1, 3 * values + 1, values // 2), 1)
    lengths += going
print("longest path", lengths.max(), "from", 2**33 + 1 + lengths.argmax())

state = primes.astype(np.uint64)
for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
    state = (state ^ state >> shift) * factor
print(state[-2:], np.bincount((state % 7).astype(int)))
