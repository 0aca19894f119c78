"""The options and methods of ufuncs, and the elementwise functions that are not ufuncs."""

import pickle

import numpy as np
from reference import NumPyTest, main, rn

ODD = np.array([0.0, -2.5, 1.5, np.inf, -np.inf, np.nan])


class Ufuncs(NumPyTest):
    def test_out_and_where(self):
        def program(np, a, b):
            wide, narrow = np.zeros((2, 6)), np.zeros(6, np.int8)
            assert np.add(a, b, wide) is wide
            np.multiply(a, 2, out=(wide[1, ::-1],))
            np.divide(a, b, out=wide, where=b > 0)
            np.multiply(a, 9, out=narrow, casting="unsafe")
            whole = np.zeros(6)
            fraction, _ = np.modf(b, None, whole)
            shifted = a.copy()
            np.add(shifted[:-1], shifted[1:], out=shifted[1:])
            return wide, narrow, whole, fraction, shifted

        self.check(program, self.values(6), self.values(6))

    def test_dtype_is_the_one_to_work_in(self):
        def program(np, a, z):
            return (
                np.add(a, a, dtype=np.int32),
                np.divide(a, 3, dtype=np.float32),
                np.add(a, 2.5, dtype=np.int32, casting="unsafe"),
                np.less(a, 0.5, dtype=bool),
                np.abs(z, dtype=np.float64),
            )

        self.check(program, self.values(9, np.int8), np.complex64([3 + 4j]))

    def test_bad_options_raise(self):
        a, whole = rn.ones(3), rn.ones(3, int)
        for error, mistake in [
            (TypeError, lambda: rn.add(a)),
            (TypeError, lambda: rn.add(a, a, out=whole)),
            (TypeError, lambda: rn.add(a, a, dtype=int)),
            (TypeError, lambda: rn.add(a, whole, casting="no")),
            (TypeError, lambda: rn.sqrt(whole, dtype=int)),
            (TypeError, lambda: rn.sqrt(a, where=whole)),
            (TypeError, lambda: rn.sqrt(a, signature="d->d")),
            (TypeError, lambda: rn.sqrt(a, out=np.ones(3))),
            (ValueError, lambda: rn.sqrt(a, out=rn.ones(2))),
            (ValueError, lambda: rn.sqrt(a[None], out=a)),
            (ValueError, lambda: rn.sqrt.reduce(a)),
            (ValueError, lambda: rn.fmax.reduce(a[:0])),
            (ValueError, lambda: rn.subtract.reduce(rn.ones((2, 2)), None)),
        ]:
            self.assertRaises(error, mistake)

    def test_reduce(self):
        def program(np, a):
            return (
                np.add.reduce(a),
                np.maximum.reduce(a, (0, 2), keepdims=True),
                np.minimum.reduce(a, 1, initial=-5, where=a > -90),
                np.add.reduce(a, None, where=a > 0, initial=7),
                np.logical_or.reduce([a > 99, a < -99]),
                np.logical_xor.reduce(a > 0, -1),
                np.bitwise_and.reduce(a[:, :0].astype(np.uint8), 1),
                np.gcd.reduce(a, 2),
                np.subtract.reduce(a, 1),
            )

        self.check(program, self.values((3, 7, 5), np.int8))

    def test_accumulate_reduceat_and_outer(self):
        def program(np, a):
            return (
                np.add.accumulate(a),
                np.maximum.accumulate(a, 1),
                np.subtract.accumulate(a),
                np.add.reduceat(a, [0, 4, 4, 2, 13, 1], 1),
                np.minimum.reduceat(a[0], [0, 17]),
                np.subtract.outer(a[:2, :3], a[0]),
            )

        self.check(program, self.values((3, 19), np.int32))

    def test_numpy_dispatches_to_them(self):
        a = self.values(5)
        self.assert_matches(np.maximum.accumulate(np.conj(rn.asarray(a))), np.maximum.accumulate(a))
        self.assertIs(pickle.loads(pickle.dumps(rn.abs)), rn.absolute)


class Elementwise(NumPyTest):
    def test_choosing(self):
        def program(np, a, i):
            return (
                np.where(a > 0, a, 0),
                np.where(i),
                np.select([a > 1, a < 0], [i, 0.5], -1),
                np.piecewise(a, [a < 0, a > 2], [lambda x: -x, 7, 9]),
                np.clip(a, -1, i),
                np.clip(a, a_min=0, a_max=None),
                np.clip(i, -1000, 2),
                i.clip(max=0.5),
            )

        self.check(program, ODD, np.arange(6, dtype=np.int8))

    def test_rounding(self):
        def program(np, a):
            return np.round(a), np.round(a, 2), a.round(-1)

        for dtype in (np.float32, np.complex128):
            self.check(program, self.values(20, dtype) * 100)
        self.check(program, self.values(20, np.int32) // 2)
        self.check(lambda np, a: np.fix(a), ODD)

    def test_special_values(self):
        def program(np, a, z):
            changed = a.copy()
            np.nan_to_num(changed, copy=False, nan=1, posinf=2, neginf=3)
            return np.nan_to_num(a), np.nan_to_num(z), changed, np.isposinf(a), np.isneginf(a)

        self.check(program, ODD, ODD.astype(np.float32).view(np.complex64))

    def test_complex_parts(self):
        def program(np, a, z):
            parts = np.real(z), np.imag(z), np.imag(a), np.angle(z, deg=True), np.angle(a)
            return *parts, np.isreal(z), np.iscomplex(a), np.real_if_close(a + 1e-15j), np.sinc(a)

        self.check(program, ODD[:3], np.array([1, -2j, -3 + 4j]), ulps=4)
        self.assertTrue(rn.iscomplexobj(rn.ones(1, complex)) and rn.isrealobj([1, 2.0]))

    def test_closeness(self):
        def program(np, a, i):
            return (
                np.isclose(a[:, None], a * (1 + 1e-6), equal_nan=True),
                np.isclose(a, 1.4, 0, 0.2),
                np.isclose(i, i[::-1], atol=1),
            )

        self.check(program, ODD, np.uint8([0, 1, 2, 9]))
        a = rn.asarray(ODD)
        self.assertIs(rn.allclose(a[:5], ODD[:5] + 1e-9), True)
        self.assertIs(rn.allclose(a, a), False)
        self.assertTrue(rn.array_equal(a, ODD, equal_nan=True))
        self.assertFalse(rn.array_equal(a, ODD) or rn.array_equal(a[:1], 0))
        self.assertTrue(rn.array_equiv(a[:1], 0) and not rn.array_equiv(a[:2], a[:3]))


if __name__ == "__main__":
    main()
