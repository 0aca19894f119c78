"""Functions that make, reshape, join and index arrays give NumPy's results."""

import numpy as np
from reference import NumPyTest, main, on_device, rn

MAKERS = [
    "arange(7)",
    "arange(2, 30, 7, dtype=np.uint8)",
    "arange(5, -4, -3)",
    "arange(0.1, 1, 0.07)",
    "arange(3, 3)",
    "arange(0, 1, 0.1, dtype=np.float32)",
    "arange(2**62, 2**62 + 3)",
    "linspace(0.1, 7, 23)",
    "linspace(0, 1, 5, endpoint=False, retstep=True)",
    "linspace(1, 2, 1)",
    "linspace([0, 1], 5, 4, axis=1)",
    "linspace(-3, 9, 6, dtype=int)",
    "linspace(0, 1j, 3)",
    "eye(3, 5, 1, dtype=bool)",
    "identity(2)",
    "tri(3, k=-1)",
    "full((2, 2), [1, 2])",
    "zeros_like([1, 2], shape=(2, 0))",
    "ones(3, complex)",
    "full_like([1, 2], 2.7)",
    "mgrid[0:3, 0:1:4j]",
    "ogrid[1:4, 0:6:2]",
    "indices((2, 3))",
    "r_[1:4, 0, [5.0]]",
    "c_[[1, 2], [3, 4]]",
    "fromfunction(lambda i, j: i * j, (3, 2))",
    "tril_indices(4, -1)",
    "triu_indices(3, 1, 5)",
    "diag_indices(2)",
    "meshgrid([1, 2], [3.0, 4, 5], [6])",
    "unravel_index([5, 22], (2, 3, 4))",
    "ravel_multi_index(([1, 4], [2, -1]), (3, 4), 'wrap')",
    "vander([1, 2, 3], 4)",
    "array(3, ndmin=2)",
]

# `a` is 3x4x5, `m` is 4x5 and `v` has 5 elements.
USES = [
    "array([v[0], 2, v[1]])",
    "array([[v[0], 1], v[:2]], float)",
    "tril(a, 1)",
    "triu(m)",
    "triu(v)",
    "diag(v, -2)",
    "diag(m, 1)",
    "diagonal(a, -1, 2, 0)",
    "moveaxis(a, (0, 1), (-1, 0))",
    "swapaxes(a, 0, -1)",
    "rollaxis(a, 2, 1)",
    "expand_dims(m, (0, -1))",
    "squeeze(a[:1, :, :1])",
    "reshape(a, (5, -1), order='F')",
    "ravel(m.T, 'K')",
    "ravel(a.T)",
    "atleast_3d(v, m)",
    "broadcast_arrays(v, m[:, :1])",
    "flip(a, (0, 2))",
    "rot90(a, 3, (2, 0))",
    "unstack(m, axis=1)",
    "array_split(v, 3)",
    "split(a, [1, 4], axis=2)",
    "hsplit(a, 2)",
    "concatenate([m, a[0] / 2], 1)",
    "concatenate([m, v], None)",
    "stack([m, m], -1)",
    "vstack([v, m])",
    "hstack([v, 1])",
    "dstack([m, m])",
    "column_stack([v, m.T])",
    "block([[m, m], [v, v]])",
    "append(m, 1.5)",
    "delete(a, [0, -1], 1)",
    "delete(v, np.s_[::2])",
    "insert(v, [3, 1, 1], [7, 8, 9])",
    "insert(m, 2, v[:4], 1)",
    "tile(m, (2, 1, 3))",
    "repeat(m, 2, 0)",
    "repeat(v, [0, 2, 1, 0, 3])",
    "resize(v, (3, 4))",
    "roll(a, 7)",
    "roll(a[:, ::-1], (1, -2, 4), (0, 1, 1))",
    "roll(m, 0, 1)",
    "pad(m, 1)",
    "pad(m, ((1, 2), (0, 3)), constant_values=((1, 2), (3, 4)))",
    *(
        f"pad(m.T, ((9, 1), (2, 12)), '{mode}')"
        for mode in ("edge", "wrap", "reflect", "symmetric")
    ),
    "pad(m, (1, 2), 'maximum')",
    "pad(m, 2, 'mean')",
    "pad(m, 2, 'linear_ramp', end_values=(4, -4))",
    "take(a, [[1, -1]], 1)",
    "take(m, 7)",
    "take(v, [9, -9], mode='clip')",
    "take_along_axis(a, a.argsort(1), 1)",
    "choose(abs(v) % 2, [m, 0])",
    "compress([0, 1, 1], a, 1)",
    "extract(m > 0, m)",
    "nonzero(a > 0)",
    "argwhere(m > 0)",
    "flatnonzero(v)",
    "take(m[np.ix_([0, 2], v > 0)], [0], 0)",
    "apply_along_axis(np.diag, 1, a)",
    "lib.stride_tricks.sliding_window_view(m, (2, 3))",
    "lib.stride_tricks.as_strided(v, (2, 2), (4, 2))",
]

WRITES = [
    "put(m, [0, -1, 7], [1, 2])",
    "put_along_axis(m, m.argmax(1, keepdims=True), 0, 1)",
    "putmask(m, m > 0, v[:3])",
    "place(m, m > 0, v[:3])",
    "fill_diagonal(m, [1, 2])",
    "copyto(m, v, where=m < 0)",
]


class Arrangement(NumPyTest):
    def arrays(self):
        return [self.random.integers(-99, 99, (3, 4, 5)[n:], np.int16) for n in range(3)]

    def test_new_arrays(self):
        for call in MAKERS:
            with self.subTest(call):
                self.check(eval(f"lambda np: np.{call}"))

    def test_rearranged_arrays(self):
        for call in USES:
            with self.subTest(call):
                self.check(eval(f"lambda np, a, m, v: np.{call}"), *self.arrays())

    def test_writes_in_place(self):
        for call in WRITES:
            with self.subTest(call):
                self.check(eval(f"lambda np, a, m, v: (np.{call}, m)[1]"), *self.arrays())

    def test_ranges_on_a_logarithmic_scale(self):
        self.check(lambda np: (np.logspace(-1, 3, 7), np.geomspace(-2, -900, 5)), ulps=8)

    def test_shared_memory(self):
        host = np.zeros((4, 6))
        device = on_device(host)
        views = [np.s_[::2], np.s_[1::2], np.s_[:, :2], np.s_[:, 2:], np.s_[::-1, 1]]
        for first in views:
            for second in views:
                expected = np.shares_memory(host[first], host[second])
                self.assertEqual(rn.shares_memory(device[first], device[second]), expected)
        self.assertFalse(rn.shares_memory(device, device.copy()))

    def test_files_keep_values_and_dtypes(self):
        values = self.values((3, 2), np.uint64)
        rn.save(self.folder / "a.npy", on_device(values))
        np.savez(self.folder / "b.npz", b=on_device(values))
        self.assert_matches(rn.load(self.folder / "a.npy"), values)
        with rn.load(self.folder / "b.npz") as archive:
            self.assert_matches(archive["b"], values)

    def test_a_view_stays_inside_its_array_and_one_that_repeats_is_read_only(self):
        v = rn.arange(4)
        self.assertRaisesRegex(ValueError, "outside", rn.lib.stride_tricks.as_strided, v, (5,))
        self.assertRaisesRegex(ValueError, "read-only", rn.broadcast_to(v, (2, 4)).fill, 0)
        self.assertRaisesRegex(ValueError, "read-only", rn.broadcast_to(v, (2, 4))[0].fill, 0)


if __name__ == "__main__":
    main()
