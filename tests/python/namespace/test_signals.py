"""Fourier transforms, convolution, windows and filters."""

import itertools

import numpy as np
import runnel.numpy as rn
from reference import DTYPES, INTEGERS, REALS, NumPyTest, main, on_device
from scipy import fft, ndimage, signal

import runnel

NORMS = (None, "ortho", "forward")


class Transforms(NumPyTest):
    def check_transform(self, name, a, *arguments, **options):
        actual = getattr(rn.fft, name)(on_device(a), *arguments, **options)
        peer = getattr(np.fft, name, None) or getattr(fft, name)
        self.assert_matches(actual, peer(a, *arguments, **options), 8, (name, a.shape, options))

    def test_doubles_are_about_as_accurate_as_numpys_at_any_length(self):
        for size in (1, 2, 101, 210, 1080, 4096, 4099, 20449):
            a = self.values((2, size), complex)
            exact = fft.fft(a.astype(np.clongdouble))
            errors = [np.linalg.norm(np.asarray(m.fft.fft(a)) - exact) for m in (rn, np)]
            self.assertLessEqual(errors[0], 2 * errors[1], size)

    def test_each_dtype_has_numpys_precision(self):
        for dtype in DTYPES:
            a = self.values((3, 6), dtype)
            for name in ("ifft", "irfft") + (() if dtype.kind == "c" else ("rfft",)):
                self.check_transform(name, a)

    def test_doubles_beyond_a_floats_range(self):
        for scale in (1e-200, 1e200):
            self.check_transform("fft", scale * self.values(6, complex))

    def test_lengths_axes_and_norms(self):
        real, mixed = self.values((4, 6, 6)), self.values((4, 6, 6), complex)
        for stem, norm in itertools.product(("fft", "rfft", "hfft"), NORMS):
            for name in (stem, "i" + stem):
                a = real if name in ("rfft", "ihfft") else mixed
                self.check_transform(name, a, 12, norm=norm)
                self.check_transform(name, a, n=3, axis=1, norm=norm)
                self.check_transform(name + "2", a, norm=norm)
                self.check_transform(name + "n", a, s=(6, 3), axes=(0, 2), norm=norm)
        self.check_transform("irfftn", mixed, s=(-1, -1), axes=(1, 2))
        self.check_transform("fftn", mixed, axes=())

    def test_real_lines_that_one_pass_cannot_take(self):
        for size in (34, 9000):
            self.check_transform("rfft", self.values((2, size)))
            self.check_transform("irfft", self.values((2, size // 2 + 1), complex))

    def test_long_columns(self):
        for dtype in (np.complex64, np.complex128):
            self.check_transform("fft2", self.values((1080, 6), dtype))

    def test_views_empty_arrays_and_out(self):
        a = self.values((6, 6), complex)
        self.check(lambda m, a: (m.fft.fft2(a.T[::-1]), m.fft.fft2(a), a), a, ulps=8)
        self.check(lambda m, a: (m.fft.fft(a, out=a), a), a, ulps=8)
        self.check(lambda m, a: (m.fft.rfft(a.real[:0]), m.fft.fft(a[:, :0], 6)), a)
        self.assertIsInstance(np.fft.fft(on_device(a)), runnel.Array)

    def test_a_batch_of_another_size_needs_no_new_kernel(self):
        def transform(count):
            rn.fft.fft(on_device(self.values((6, count), complex)), axis=0)

        transform(3)
        self.assertEqual(self.counted("kernels", lambda: transform(5)), 0)

    def test_refusals(self):
        a = rn.zeros((2, 3))
        self.assertRaises(TypeError, rn.fft.rfft, a * 1j)
        self.assertRaises(IndexError, rn.fft.fft, a, axis=2)
        self.assertRaisesRegex(ValueError, "not -1", rn.fft.fft, a, -1)
        self.assertRaisesRegex(ValueError, "'unit'", rn.fft.fft, a, norm="unit")
        self.assertRaisesRegex(ValueError, "1 lengths for 2 axes", rn.fft.fft2, a, [4])
        self.assertRaisesRegex(ValueError, "2.5", rn.fft.fftfreq, 2.5)

    def test_frequencies_and_shifts(self):
        for n in (1, 6, 7):
            self.check(lambda m, n: (m.fft.fftfreq(n, 0.3), m.fft.rfftfreq(n, d=0.3)), n)
        self.assertEqual(rn.fft.fftfreq(4, dtype=rn.float32).dtype, np.float32)
        a = self.values((5, 4), np.int16)
        for axes in (None, 0, (-1,)):
            self.check(lambda m, a, k: (m.fft.fftshift(a, k), m.fft.ifftshift(a, k)), a, axes)


class Signals(NumPyTest):
    def test_convolve_wraps_as_numpy_does_in_every_dtype(self):
        pairs = [(dtype, dtype) for dtype in DTYPES]
        for first, second in [*pairs, (np.int32, np.uint32), (np.int64, np.complex64)]:
            a, v = self.values(21, first), self.values(4, second)
            self.check(lambda m, a, v: m.convolve(a, v), a, v, ulps=4)

    def test_more_taps_than_one_launch_takes(self):
        for dtype, taps in ((np.int8, 16384), (np.int64, 17000)):
            a, v = self.values(taps + 4, dtype), self.values(taps, dtype)
            self.check(lambda m, a, v: m.convolve(a, v, "valid"), a, v)

    def test_modes_whichever_is_longer(self):
        for sizes in itertools.product((1, 4, 7), repeat=2):
            a, v = (self.values(size, complex) for size in sizes)
            for mode in ("full", "same", "valid"):
                self.check(lambda m, *given: m.convolve(*given), a, v, mode, ulps=4)
                self.check(lambda m, *given: m.correlate(*given), a, v, mode, ulps=4)
        self.assertRaisesRegex(ValueError, "not empty", rn.convolve, [], [1])

    def test_windows(self):
        for name in ("hanning", "hamming", "blackman", "bartlett"):
            for points in (0, 1, 12, 51):
                self.assert_matches(getattr(rn, name)(points), getattr(np, name)(points), 4)


class Filters(NumPyTest):
    def test_median_keeps_every_real_dtype(self):
        for dtype in (bool, *INTEGERS, *REALS):
            a = self.values((7, 9), dtype)
            boxes = np.lib.stride_tricks.sliding_window_view(np.pad(a, 1, "symmetric"), (3, 3))
            self.assert_matches(runnel.median(a), np.sort(boxes.reshape(7, 9, 9))[..., 4])
        self.assertRaises(TypeError, runnel.median, self.values(4, complex))

    def test_median_in_registers_and_by_bisection(self):
        for dtype, size in ((np.float32, 1), (np.float32, 5), (np.int16, 7), (np.float32, 12)):
            a = self.values((20, 13), dtype)
            self.assert_matches(runnel.median(a, size=size), ndimage.median_filter(a, size))

    def test_median_counts_a_nan_of_either_sign_as_the_largest(self):
        for dtype in REALS:
            a = np.array([1, -np.nan, -np.inf, 2, np.nan, np.nan, 3], dtype)
            self.assert_matches(runnel.median(a), np.array([1, 1, 2, 2, np.nan, np.nan, 3], dtype))

    def test_smoothing_gives_integers_and_bools_float64(self):
        for dtype in (bool, np.int8, np.uint16, np.int64, np.uint64):
            a = self.values((5, 6), dtype)
            self.assert_matches(runnel.gaussian(a), ndimage.gaussian_filter(a.astype(float), 1), 8)
            self.assert_matches(runnel.sobel(a), ndimage.sobel(a.astype(float)), 8)
        self.assertRaises(TypeError, runnel.gaussian, self.values(4, complex))

    def test_the_convolve_op_refuses_to_wrap_a_narrow_integer(self):
        self.assert_matches(runnel.convolve(np.int8([63, -64]), np.int8([2])), np.int8([126, -128]))
        with self.assertRaisesRegex(runnel.RunError, "does not fit int8"):
            runnel.convolve(np.int8([64]), np.int8([2])).numpy()

    def test_the_convolve_op_promotes_before_it_transforms(self):
        for first, second in ((np.int8, np.float32), (np.int64, np.complex128)):
            a, kernel = self.values(40, first), self.values(9, second)
            expected = signal.convolve(a, kernel, method="direct")
            self.assert_matches(runnel.convolve(a, kernel, method="fft"), expected, 8)


if __name__ == "__main__":
    main()
