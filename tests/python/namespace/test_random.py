"""runnel.numpy.random, against SciPy's distributions."""

import itertools
import pickle
import subprocess
import sys

import numpy as np
import runnel.numpy as rn
from reference import INTEGERS, NumPyTest, main
from scipy import stats

import runnel

COUNT = 40_000
# The seeds are fixed, so a test that passes once always does.
MIN_P_VALUE = 1e-4

CONTINUOUS = [
    ("random", (), stats.uniform()),
    ("uniform", (-2, 5), stats.uniform(-2, 7)),
    ("normal", (1, 3), stats.norm(1, 3)),
    ("lognormal", (1, 0.5), stats.lognorm(0.5, scale=np.e)),
    ("exponential", (3,), stats.expon(scale=3)),
    *[("gamma", (a, 2), stats.gamma(a, scale=2)) for a in (0.05, 0.9, 1, 4.5, 1e9)],
    *[("beta", pair, stats.beta(*pair)) for pair in ((2, 5), (0.02, 0.7))],
    ("chisquare", (3,), stats.chi2(3)),
    ("noncentral_chisquare", (0.7, 4), stats.ncx2(0.7, 4)),
    ("f", (4, 9), stats.f(4, 9)),
    ("noncentral_f", (4, 9, 2), stats.ncf(4, 9, 2)),
    ("standard_t", (2.5,), stats.t(2.5)),
    ("standard_cauchy", (), stats.cauchy()),
    ("laplace", (1, 2), stats.laplace(1, 2)),
    ("logistic", (1, 2), stats.logistic(1, 2)),
    ("gumbel", (1, 2), stats.gumbel_r(1, 2)),
    ("weibull", (1.7,), stats.weibull_min(1.7)),
    ("rayleigh", (2,), stats.rayleigh(scale=2)),
    ("pareto", (3,), stats.lomax(3)),
    ("power", (3,), stats.powerlaw(3)),
    ("triangular", (-1, 0, 3), stats.triang(0.25, -1, 4)),
    ("wald", (2, 3), stats.invgauss(2 / 3, scale=3)),
]
BINOMIALS = [
    (1, 0.3),
    (19, 0.5),
    (20, 0.5),
    (60, 0.8),
    (1000, 0.995),
    (10**12, 0.3),
    (10**12, 3e-12),
]
DISCRETE = [
    ("integers", (-3, 14), stats.randint(-3, 14)),
    # A remainder or a single product would favour a third of this range.
    ("integers", (3 << 61,), stats.uniform(0, 3 << 61)),
    *[("poisson", (mean,), stats.poisson(mean)) for mean in (0.1, 9.9, 10, 47.5, 1e6)],
    ("poisson", (1e17,), stats.norm(1e17, 1e17**0.5)),
    *[("binomial", pair, stats.binom(*pair)) for pair in BINOMIALS],
    ("negative_binomial", (2.5, 0.3), stats.nbinom(2.5, 0.3)),
    ("geometric", (0.2,), stats.geom(0.2)),
]


class RandomTest(NumPyTest):
    def setUp(self):
        super().setUp()
        self.rng = rn.random.default_rng(1)

    def assert_follows(self, sample, distribution):
        self.assertGreater(stats.kstest(np.asarray(sample), distribution.cdf).pvalue, MIN_P_VALUE)

    def assert_frequencies(self, counts, chances):
        test = stats.chisquare(counts, np.sum(counts) * np.asarray(chances))
        self.assertGreater(test.pvalue, MIN_P_VALUE)

    def assert_counts_follow(self, sample, distribution):
        tops = np.unique(distribution.ppf([0.001, *np.linspace(0.025, 0.975, 39), 0.999]))
        tops = tops[distribution.cdf(tops) < 1]
        counts = np.bincount(np.searchsorted(tops, np.asarray(sample)), minlength=len(tops) + 1)
        self.assert_frequencies(counts, np.diff([0, *distribution.cdf(tops), 1]))


class DistributionsTest(RandomTest):
    def test_continuous(self):
        for name, parameters, distribution in CONTINUOUS:
            with self.subTest(name, parameters=parameters):
                sample = getattr(self.rng, name)(*parameters, size=COUNT)
                self.assertEqual(sample.dtype, np.float64)
                self.assert_follows(sample, distribution)

    def test_discrete(self):
        for name, parameters, distribution in DISCRETE:
            with self.subTest(name, parameters=parameters):
                sample = getattr(self.rng, name)(*parameters, size=COUNT)
                self.assertEqual(sample.dtype, np.int64)
                self.assert_counts_follow(sample, distribution)

    def test_float32_and_out(self):
        out = rn.empty(COUNT, np.float32)
        self.assertIs(self.rng.standard_normal(dtype=np.float32, out=out), out)
        self.assert_follows(out, stats.norm())
        self.assertRaises(TypeError, self.rng.random, out=out)
        self.assert_follows(self.rng.standard_exponential(dtype=np.float32, out=out), stats.expon())
        for alpha in (0.3, 1, 4.5, 1000, 1e7):
            self.rng.standard_gamma(alpha, dtype=np.float32, out=out)
            self.assert_follows(out, stats.gamma(alpha))

    def test_parameters_broadcast(self):
        size = (COUNT // 4, 2)
        gammas = self.rng.gamma(rn.asarray([0.5, 7]), [2, 3], size).numpy()
        self.assert_follows(gammas[:, 1], stats.gamma(7, scale=3))
        counts = self.rng.binomial([5, 500], rn.asarray([0.9, 0.2]), size).numpy()
        self.assert_counts_follow(counts[:, 0], stats.binom(5, 0.9))
        self.assert_counts_follow(counts[:, 1], stats.binom(500, 0.2))
        integers = self.rng.integers([-5, 100], np.int8([0, 127]), size, np.int8).numpy()
        self.assertEqual([*integers.min(0), *integers.max(0)], [-5, 100, -1, 126])
        ends = [2**63 + 5, 3]
        self.assertEqual(self.rng.integers(ends, ends, None, np.uint64, True).tolist(), ends)
        self.assertEqual(self.rng.normal([[0], [1]], [1, 2, 3]).shape, (2, 3))
        self.assertIs(type(self.rng.poisson()), int)

    def test_integers_fill_each_dtype(self):
        for dtype in INTEGERS:
            limits = np.iinfo(dtype)
            sample = self.rng.integers(limits.min, limits.max + 1, 4096, dtype).numpy()
            self.assertEqual(sample.dtype, dtype)
            bits = np.unpackbits(sample.view(np.uint8)).reshape(4096, -1)
            np.testing.assert_allclose(bits.mean(0), 0.5, atol=0.04)
            top = self.rng.integers(limits.max - 1, limits.max, 50, dtype, endpoint=True)
            self.assertEqual(set(top.tolist()), {limits.max - 1, limits.max})
        self.assertEqual(set(self.rng.integers(2, size=50, dtype=bool).tolist()), {False, True})

    def test_certain_outcomes(self):
        rng = self.rng
        for sample, value in [
            (rng.binomial(2**62 + 1, 1, 3), 2**62 + 1),
            (rng.binomial(9, 0, 3), 0),
            (rng.poisson(0, 3), 0),
            (rng.gamma(0, size=3), 0),
            (rng.geometric(1, 3), 1),
            (rng.weibull(0, 3), 0),
        ]:
            self.assertEqual(sample.tolist(), [value] * 3)

    def test_bad_parameters(self):
        for name, *arguments in [
            ("normal", 0, -1),
            ("normal", [0, 1], 1, 3),
            ("exponential", rn.asarray([1, -1])),
            ("gamma", -1),
            ("gamma", rn.asarray([1, -1.0])),
            ("poisson", np.nan),
            ("binomial", -1, 0.5),
            ("binomial", [3, 3], [0.5, 1.5]),
            ("integers", 3, 3),
            ("integers", 0, 257, 1, np.uint8),
            ("integers", [0, 5], 5),
            ("random", -1),
            ("choice", 3, 4, False),
            ("choice", 2, 1, True, [0.5, 0.6]),
            ("multinomial", 5, [0.7, 0.7, 0]),
        ]:
            with self.subTest(name), self.assertRaises(ValueError):
                getattr(self.rng, name)(*arguments)

    def test_changing_parameters_compile_nothing(self):
        def draw(counts):
            for n in counts:
                self.rng.binomial(n, 1 / n, n)
                self.rng.normal(n + 0.5, n + 0.25, n).compute()

        draw([3])
        self.assertEqual(self.counted("kernels", lambda: draw(range(4, 30))), 0)


class SamplingTest(RandomTest):
    def test_every_order_is_as_likely(self):
        rows = self.rng.permuted(rn.tile(rn.arange(4), (6000, 1)), axis=1).tolist()
        orders = map(list, itertools.permutations(range(4)))
        self.assert_frequencies([rows.count(order) for order in orders], [1 / 24] * 24)

    def test_shuffle(self):
        rows = np.arange(60).reshape(30, 2)
        for items in (rn.asarray(rows), rows.copy(), rows.tolist()):
            self.rng.shuffle(items)
            shuffled = np.asarray(items).tolist()
            self.assertNotEqual(shuffled, rows.tolist())
            self.assertEqual(sorted(shuffled), rows.tolist())
        self.assertEqual(sorted(self.rng.permutation(30).tolist()), list(range(30)))

    def test_choice(self):
        picked = self.rng.choice([10, 11, 12, 13, 14], COUNT, p=[0, 0.2, 0.7, 0.1, 0]).numpy()
        self.assertEqual(set(picked), {11, 12, 13})
        self.assert_frequencies(np.bincount(picked - 11), [0.2, 0.7, 0.1])
        self.assertEqual(self.rng.choice(np.ones((2, 5)), (3, 4), axis=1).shape, (2, 3, 4))
        self.assertIn(self.rng.choice(["heads", "tails"]), {"heads", "tails"})

    def test_choice_without_replacement(self):
        for population in (3000, 70_000, 10**15):
            picked = self.rng.choice(population, 2000, replace=False).numpy()
            self.assertEqual(len(set(picked)), 2000)
            self.assert_follows(picked[:500], stats.uniform(0, population))
        p = [0.6, 0.3, 0.1, 0]
        pairs = [tuple(self.rng.choice(4, 2, False, p).tolist()) for _ in range(200)]
        orders = list(itertools.permutations(range(3), 2))
        chances = [p[i] * p[j] / (1 - p[i]) for i, j in orders]
        self.assertEqual(set(pairs), set(orders))
        self.assert_frequencies([pairs.count(order) for order in orders], chances)

    def test_multinomial(self):
        chances = [0.1, 0, 0.5, 0.15, 0.25]
        counts = self.rng.multinomial(70, chances, COUNT // 4).numpy()
        self.assertEqual((set(counts.sum(1)), set(counts[:, 1])), ({70}, {0}))
        for outcome in (0, 2, 3, 4):
            self.assert_counts_follow(counts[:, outcome], stats.binom(70, chances[outcome]))
        self.assertEqual(self.rng.multinomial([3, 9], [1.0]).tolist(), [[3], [9]])

    def test_dirichlet(self):
        shares = self.rng.dirichlet([0.5, 2, 4], COUNT // 4).numpy()
        self.assert_follows(shares[:, 1], stats.beta(2, 4.5))
        np.testing.assert_allclose(self.rng.dirichlet([1e-5] * 3, 50).numpy().sum(1), 1)

    def test_multivariate_normal(self):
        mean, cov = np.array([1, -2]), np.array([[2, -1.2], [-1.2, 1]])
        for method in ("svd", "cholesky"):
            points = self.rng.multivariate_normal(mean, cov, COUNT, method=method).numpy()
            for along in ([1, 0], [0, 1], [1, 1]):
                spread = np.sqrt(along @ cov @ along)
                self.assert_follows(points @ along, stats.norm(mean @ along, spread))
        with self.assertRaisesRegex(ValueError, "semidefinite"):
            self.rng.multivariate_normal(mean, [[1, 2], [2, 1]], check_valid="raise")


FORKING = """
import os
import runnel.numpy as np
rng = np.random.default_rng()
if os.fork():
    os.wait()
print(np.random.rand(), rng.random(), np.random.default_rng(1).random(), flush=True)
"""


class StreamTest(RandomTest):
    def test_a_seed_repeats_its_numbers(self):
        def draws(rng):
            return rng.random(2).tolist() + rng.random(2).tolist()

        first = draws(rn.random.default_rng(7))
        self.assertEqual(draws(rn.random.default_rng(7)), first)
        rn.random.seed(7)
        self.assertEqual(draws(rn.random), first)
        others = [rn.random.default_rng(seed) for seed in (8, [7, 1], None, None)]
        others += rn.random.default_rng(7).spawn(2)
        self.assertEqual(len(set(first).union(*map(draws, others))), 28)

    def test_the_state_can_be_saved(self):
        state, copy = self.rng.bit_generator.state, pickle.loads(pickle.dumps(self.rng))
        value = float(self.rng.normal())
        self.rng.bit_generator.state = state
        self.assertEqual([float(self.rng.normal()), float(copy.normal())], [value, value])

    def test_a_forked_process_has_its_own_numbers(self):
        output = subprocess.check_output([sys.executable, "-c", FORKING], text=True)
        child, parent = (line.split() for line in output.splitlines())
        self.assertEqual([a == b for a, b in zip(child, parent, strict=True)], [False, False, True])

    def test_a_random_walk_spreads_as_it_should(self):
        rn.random.seed(3)
        for step in (lambda: rn.random.randn(10_000), lambda: runnel.normal(shape=10_000)):
            position = rn.zeros(10_000)
            for _ in range(100):
                position += step()
            # This is seven standard errors, since the op has no seed here.
            self.assertAlmostEqual(position.numpy().var(), 100, delta=10)

    def test_an_op_repeats_only_with_a_seed(self):
        draws = [runnel.uniform(shape=4, seed=seed).tolist() for seed in (0, 0, None, None)]
        self.assertEqual([draws.count(one) for one in draws], [2, 2, 1, 1])


if __name__ == "__main__":
    main()
