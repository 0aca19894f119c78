"""The values and dtypes of the ufuncs."""

import itertools

import numpy as np
from reference import COMPLEXES, DTYPES, REALS, NumPyTest, main, on_device, rn

UFUNCS = sorted({one.__name__ for one in vars(rn).values() if isinstance(one, rn.ufunc)})

# These give NumPy's very bits for reals.
EXACT = """add subtract multiply divide sqrt reciprocal negative absolute sign floor ceil trunc rint
    fmod remainder copysign heaviside nextafter modf frexp deg2rad rad2deg signbit isnan isinf
    isfinite equal less less_equal logical_xor spacing"""
CHOICES = "minimum maximum fmin fmax"
ANALYTIC = "log2 log10 sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh"
SPECIAL = np.array([0.0, 0.3, 0.5, 1.0, 2.0, 2.5, 3.0, 1e-15, 1e15, np.inf])
SPECIAL = np.concatenate([SPECIAL, -SPECIAL, [np.nan]])


def outcome(function, *arguments):
    """The dtypes of the results, or the kind of error."""
    try:
        results = function(*arguments)
    except (TypeError, OverflowError) as error:
        return TypeError if isinstance(error, TypeError) else OverflowError
    dtypes = [one.dtype for one in (results if isinstance(results, tuple) else [results])]
    return [np.dtype(np.float32) if dtype == np.float16 else dtype for dtype in dtypes]


def joined(real, imag, dtype):
    values = np.empty(np.broadcast(real, imag).shape, dtype)
    values.real, values.imag = real, imag
    return values.ravel()


class Functions(NumPyTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(np.seterr, **np.seterr(all="ignore"))

    def reals(self, dtype):
        limits = np.finfo(dtype)
        decades = np.log10(limits.max)
        parts = [
            self.random.uniform(-1, 1, 200),
            self.random.uniform(-2.4 * decades, 2.4 * decades, 200),
            1 + self.random.uniform(-1e-4, 1e-4, 50),
            self.random.choice([-1, 1], 200) * 10 ** self.random.uniform(1 - decades, decades, 200),
            self.random.integers(-20, 20, 200) / 2,
            [limits.max, limits.max / 3, 1 / limits.eps + 1, 0.5 - limits.eps / 4],
        ]
        return np.concatenate(parts).astype(dtype)

    def inputs(self, name, special, ordinary):
        """The special values in every pairing, and the ordinary ones in a few."""
        if getattr(np, name).nin == 1:
            return [np.concatenate([special, ordinary])]
        first, second = (grid.ravel() for grid in np.meshgrid(special, special))
        others = [np.roll(ordinary, -1), self.random.permutation(ordinary)]
        return [np.concatenate([first, ordinary, ordinary]), np.concatenate([second, *others])]

    def assert_within(self, name, inputs, ulps, signs=True, scale=None):
        """Each part is within `ulps` of its own size, or of `scale`, and special values match."""
        actual, expected = getattr(rn, name)(*on_device(inputs)), getattr(np, name)(*inputs)
        pairs = (
            zip(actual, expected, strict=True) if type(actual) is tuple else [(actual, expected)]
        )
        for result, wanted in pairs:
            message = f"{name} of {inputs[0].dtype}"
            self.assertEqual(result.dtype, wanted.dtype, message)
            values = result.numpy()
            if wanted.dtype.kind not in "fc":
                np.testing.assert_array_equal(values, wanted, message)
                continue
            limits = np.finfo(wanted.dtype)
            for got, right in [(values.real, wanted.real), (values.imag, wanted.imag)]:
                finite = np.isfinite(right)
                np.testing.assert_array_equal(got[~finite], right[~finite], message)
                size = np.abs(right) if scale is None else np.fmax(scale(wanted), np.abs(right))
                # A device may flush what is smaller than the least normal number.
                allowed = ulps * np.spacing(np.minimum(size, limits.max / 2)) + limits.tiny
                wrong = finite & ~(np.abs(got - right) <= allowed)
                if signs:
                    wrong |= (
                        (right == 0) & ~np.isnan(wanted) & (np.signbit(got) != np.signbit(right))
                    )
                self.assertFalse(wrong.any(), (message, [one[wrong][:3] for one in (*inputs, got)]))

    def test_result_dtypes_and_refusals(self):
        arrays = [(np.ones(1, dtype), rn.ones(1, dtype)) for dtype in DTYPES]
        numbers = [(number, number) for number in (True, 3, 300, 0.25, 1j)]
        for name in UFUNCS:
            cases = [[array] for array in arrays]
            if getattr(np, name).nin == 2:
                cases = [*itertools.product(arrays, arrays + numbers)]
                # NumPy takes a Python integer for a float16 there.
                cases += itertools.product(numbers[3:] if name == "ldexp" else numbers, arrays)
            for case in cases:
                host, device = zip(*case, strict=True)
                self.assertEqual(
                    outcome(getattr(rn, name), *device),
                    outcome(getattr(np, name), *host),
                    (name, host),
                )

    def test_exact_functions_of_reals(self):
        for dtype in REALS:
            special, ordinary = SPECIAL.astype(dtype), self.reals(dtype)
            for name in f"{EXACT} {CHOICES}".split():
                inputs = self.inputs(name, special, ordinary)
                self.assert_within(name, inputs, 0, signs=name not in CHOICES.split())
            powers = (
                self.random.integers(-2200, 2200, ordinary.size) >> np.arange(ordinary.size) % 8
            )
            self.assert_within("ldexp", [ordinary, powers], 0)
            # NumPy rounds a float32 quotient on the way, where Runnel rounds once.
            ulps = 2 if dtype == np.float32 else 0
            self.assert_within(
                "floor_divide", self.inputs("fmod", special, ordinary), ulps, scale=np.abs
            )

    def test_rounded_functions_of_reals(self):
        for dtype in REALS:
            special, ordinary = SPECIAL.astype(dtype), self.reals(dtype)
            for name in f"{ANALYTIC} exp exp2 expm1 log log1p cbrt hypot arctan2 power".split():
                self.assert_within(name, self.inputs(name, special, ordinary), 8)
            for name in ("logaddexp", "logaddexp2"):
                self.assert_within(
                    name, self.inputs(name, special, ordinary), 4, scale=np.ones_like
                )

    def test_whole_results_are_exact(self):
        for dtype in REALS:
            whole = np.arange(1, 11, dtype=dtype)
            self.assert_matches(rn.cbrt(rn.asarray(whole**3)), whole)
            self.assert_matches(rn.log10(rn.asarray(10**whole)), whole)
            self.assert_matches(rn.log2(rn.exp2(rn.asarray(whole))), whole)
            self.assert_matches(rn.hypot(rn.asarray(3 * whole), 4 * whole), 5 * whole)
            self.assert_matches(rn.asarray(whole) ** 3, whole * whole * whole)

    def test_complex_functions_with_their_cuts_and_infinities(self):
        for dtype in COMPLEXES:
            real = np.finfo(dtype).dtype
            special = joined(SPECIAL[:, None], SPECIAL, dtype)
            parts = self.reals(real)
            others = np.concatenate([self.reals(real), self.random.permutation(parts)])
            ordinary = joined(np.tile(parts, 2), others, dtype)
            for name in f"exp absolute rint sqrt log {ANALYTIC}".split():
                values = np.concatenate([special, ordinary])
                # Where C leaves the sign of an infinity open, and for the zero in tanh(inf).
                if name in ("sin", "sinh", "tan", "tanh", "arcsin", "arcsinh", "arccos", "arccosh"):
                    values = values[np.isfinite(values)]
                self.assert_within(name, [values], 8)

    def test_complex_functions_that_numpy_rounds_in_steps(self):
        names = ["expm1", "log1p", "exp2", "sign", "reciprocal", "multiply", "divide", "power"]
        for dtype in COMPLEXES:
            z, w = self.values((2, 300), dtype)
            w[:100] = self.random.integers(-6, 7, 100)
            z[:5] = 0
            for name in names:
                inputs = [z, w][: getattr(np, name).nin]
                self.assert_within(name, inputs, 32, False, lambda result: np.abs(result) + 0.25)
        tiny = rn.asarray([1e-20 + 3e-20j, -2e-30 - 1e-25j])
        for function in (rn.expm1, rn.log1p):
            np.testing.assert_allclose(function(tiny).numpy(), tiny.numpy(), 1e-15)

    def test_complex64_quotients_over_the_whole_range(self):
        sizes = np.repeat([2e-37, 1e-30, 1e-19, 1e-10, 1, 1e19, 1e37, 1.5e38], 10)
        values = (
            sizes * (1 + self.random.random(80)) * np.exp(1j * self.random.uniform(0.1, 1.47, 80))
        )
        z, w = (grid.ravel().astype(np.complex64) for grid in np.meshgrid(values, -values))
        wide = w.astype(np.complex128)
        for found, wanted in [
            (rn.divide(*on_device([z, w])), z / wide),
            (rn.reciprocal(rn.asarray(w)), 1 / wide),
        ]:
            fits = np.abs(wanted) < 3e38
            np.testing.assert_allclose(found.numpy()[fits], wanted[fits], 1e-6, 2e-38)

    def test_a_subnormal_part_of_a_complex_number_is_at_worst_0(self):
        for dtype in COMPLEXES:
            tiny = np.finfo(dtype).tiny / 8
            z = np.array([tiny, tiny * 1j, 1 + tiny * 1j, tiny + 1j, -1 - tiny * 1j], dtype)
            for name in ["sqrt", "arcsin", "arccos", "arcsinh", "arccosh", "tanh"]:
                found = getattr(rn, name)(rn.asarray(z)).numpy()
                np.testing.assert_allclose(found, getattr(np, name)(z), 1e-6, 1e-18, err_msg=name)
            self.assertTrue(np.isfinite(rn.sign(rn.asarray(z)).numpy()).all())

    def test_complex_division_and_order_at_special_values(self):
        parts = np.array([0.0, -1.0, 2.0, np.inf, np.nan])
        for dtype in COMPLEXES:
            special = joined(parts[:, None], parts, dtype)
            for name in ["divide", "less", "greater_equal", "maximum", "isinf", "sign"]:
                self.assert_within(name, self.inputs(name, special, special), 4, signs=False)

    def test_a_real_operand_has_an_imaginary_part_of_plus_zero(self):
        def signs(np, x, z):
            parts = [(x - z).imag, (x + z).imag, (z - x).imag, (x * z).imag, np.imag(x) - z.imag]
            return [np.signbit(part) for part in parts]

        for dtype in COMPLEXES:
            z = joined(np.ones(2), np.array([0.0, -0.0]), dtype)
            self.check(signs, -4 * z.real, z)

    def test_integers(self):
        names = "floor_divide remainder fmod gcd lcm left_shift right_shift bitwise_count"
        wide = "add subtract multiply less absolute sign fmax"
        for dtype in map(np.dtype, ["int8", "uint16", "int32", "int64", "uint64"]):
            limits = np.iinfo(dtype)
            ends = [limits.min, limits.min + 1, limits.max, 0, 1, 2, 7, 31, 32, 33, 63, 64]
            special = np.concatenate([np.array(ends, dtype), np.array([-1, -7]).astype(dtype)])
            shifts = self.random.integers(0, limits.bits, 2000).astype(dtype)
            ordinary = self.values(2000, dtype) >> shifts
            for name in (f"{names} {wide}" if limits.bits == 64 else names).split():
                self.assert_within(name, self.inputs(name, special, ordinary), 0)
            self.assert_within("power", [ordinary, ordinary[::-1] & limits.max], 0)

    def test_casts_of_wide_integers_round_once(self):
        for dtype in (np.int64, np.uint64):
            values = self.values(2000, dtype) >> self.random.integers(0, 64, 2000).astype(dtype)
            # Just past halfway between two floats, by less than a double can hold.
            values[:2] = 2**62 + 2**38 + 1, 2**53 + 2**29 + 1
            for real in REALS:
                self.check(lambda np, a, real=real: a.astype(real), values)
                self.check(lambda np, a, dtype=dtype: a.astype(dtype), values.astype(real) * 0.75)

    def test_integers_of_mixed_signs(self):
        unsigned, signed = np.uint32([5, 5, 4000000001]), np.int32([0, -4, 2000000001])
        self.check(lambda np, u, i: (u // i, u & i, u * i % 10), unsigned, signed)
        unsigned, signed = np.uint64([2**63, 2**63 - 1, 0]), np.int64([2**63 - 1, 2**63 - 1, -1])
        self.check(lambda np, u, i: (u > i, i == u, u > -1, i < 2**63), unsigned, signed)


if __name__ == "__main__":
    main()
