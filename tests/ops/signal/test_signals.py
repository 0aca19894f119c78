"""Transforms and filters against NumPy and SciPy."""

import sys
import unittest
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage, signal

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import ArrayTest


class Transforms(ArrayTest):
    def assert_transform(self, name, a, **options):
        wide = a.astype(complex if a.dtype.kind == "c" else float)
        flags = options | (
            {"axes": ",".join(map(str, options["axes"]))} if "axes" in options else {}
        )
        expected = getattr(np.fft, name)(wide, **options)
        dtype, tolerance = expected.dtype, 2e-15
        if a.dtype in (np.float32, np.complex64):
            dtype, tolerance = np.float32 if name.startswith("ir") else np.complex64, None
        self.assert_close(self.op(name, a, **flags), expected, dtype, tolerance)

    def test_any_length(self):
        for index, size in enumerate((1, 2, 13, 17, 60, 512, 1001, 4096, 4099, 30030)):
            self.assert_transform(("fft", "ifft")[index % 2], self.values((3, size), np.complex64))

    def test_a_prime_length_whose_squares_pass_32_bits(self):
        self.assert_transform("fft", self.values(131101, np.complex64))

    def test_lengths_in_doubles(self):
        for name, size in (("fft", 1), ("ifft", 1001), ("ifft", 19), ("fft", 36000)):
            self.assert_transform(name, self.values((2, size), np.complex128))
        self.assert_transform("rfft", self.values((3, 48), np.float64))
        self.assert_transform("irfft", self.values((3, 25), np.complex128))

    def test_axes_lengths_and_real_input(self):
        cube = self.values((6, 19, 10), np.complex64)
        self.assert_transform("fftn", cube)
        self.assert_transform("ifftn", cube, axes=(0, 2))
        self.assert_transform("ifft2", cube)
        self.assert_transform("fft", cube, axis=0, n=9)
        self.assert_transform("fft", self.values((1024, 3), np.int32), axis=0)
        self.assert_transform("fft", self.values(40, np.float64), n=23)

    def test_the_real_forms(self):
        for size in (1, 2, 15, 34, 64):
            self.assert_transform("rfft", self.values((2, size)))
            self.assert_transform("irfft", self.values((2, size // 2 + 1), np.complex64), n=size)
        self.assert_transform("rfft", self.values((8, 3)), axis=0)
        self.assert_transform("irfft", self.values((5, 3), np.complex64), axis=0)
        for suffix in ("2", "n"):
            self.assert_transform("rfft" + suffix, self.values((4, 6, 8)))
            self.assert_transform("irfft" + suffix, self.values((4, 6, 5), np.complex64))

    def test_a_256_by_243_round_trip_returns_its_input(self):
        a = self.values((256, 243), np.complex64)
        self.assert_transform("fft2", a)
        self.assert_close(self.op("ifft2", self.op("fft2", a)), a, np.complex64)

    def test_doubles_beyond_a_floats_range(self):
        for name, scale in (("fft", 1e-50j), ("rfft", 1e50)):
            self.assert_transform(name, scale * np.arange(4))

    def test_refusals(self):
        self.assertIn("not 0", self.refusal("fft", np.zeros(0)))
        self.assertIn("no axis -2", self.refusal("fft2", np.zeros(4)))
        self.assertIn("real numbers", self.refusal("rfft", np.zeros(4, np.complex64)))
        self.assertIn("1 to 67108864 points", self.refusal("fft", np.zeros(4), n=10**9))


class Filters(ArrayTest):
    def assert_convolves(self, a, kernel, dtype, mode, method="auto"):
        expected = signal.convolve(
            a.astype(complex if a.dtype.kind == "c" else float), kernel, mode, "direct"
        )
        tolerance = 3e-6 if dtype in (np.float32, np.complex64) else None
        self.assert_close(
            self.op("convolve", a, kernel, mode=mode, method=method), expected, dtype, tolerance
        )

    def test_every_method_and_mode_of_convolve(self):
        column_times_row = np.outer(self.values(4), self.values(3))
        for mode in ("full", "same", "valid"):
            for method in ("direct", "separable", "fft"):
                self.assert_convolves(
                    self.values((13, 18)), column_times_row, np.float32, mode, method
                )
            self.assert_convolves(
                self.values(6, np.int32), self.values(31, np.int32), np.int32, mode
            )
            self.assert_convolves(self.values(30), self.values(301), np.float32, mode)
        self.assert_convolves(
            self.values(50, np.complex64), self.values(7), np.complex64, "same", "fft"
        )
        self.assert_convolves(
            self.values(70001, np.float64), self.values(70000, np.float64), np.float64, "valid"
        )
        square = self.values((5, 5), np.float64)
        self.assertIn("not separable", self.refusal("convolve", square, square, method="separable"))
        self.assert_convolves(square, square, np.float64, "full", "fft")
        whole = self.values(5, np.int32)
        self.assertIn("round integers", self.refusal("convolve", whole, whole, method="fft"))
        self.assertIn("one axis, or both two", self.refusal("convolve", square, square[0]))

    def assert_each_output_is_right(self, a, kernel, mode):
        """Relative to its own terms, however large the others are."""
        wide = a.astype(complex if a.dtype.kind == "c" else float)
        convolve = signal.convolve2d if a.ndim == 2 else partial(signal.convolve, method="direct")
        exact, terms = convolve(wide, kernel, mode), convolve(abs(wide), abs(kernel), mode)
        made = self.op("convolve", a, kernel, mode=mode)
        finite = np.isfinite(exact)
        np.testing.assert_array_equal(made[~finite], exact[~finite])
        self.assertTrue((abs(made - exact) <= 1e-4 * terms)[finite].all())

    def test_a_large_kernel_keeps_nans_and_infinities_local(self):
        line, taps = self.values(3000), self.values(301)
        line[[0, 900, 1000, 1100, 2500]] = np.inf, np.inf, -np.inf, np.nan, np.inf
        taps[7] = 0
        self.assert_each_output_is_right(line, taps, "full")
        picture, box = self.values((61, 50)), self.values((17, 19))
        picture[30, 30], picture[60, 0] = np.nan, -np.inf
        self.assert_each_output_is_right(picture, box, "same")
        line = self.values(500)
        taps[250] = np.nan
        self.assert_each_output_is_right(line, taps, "full")

    def test_a_large_kernel_keeps_huge_values_local(self):
        def sized(shape, dtype=np.float32):
            return self.values(shape, dtype) + dtype(4)

        spiked, stepped, taps = sized(3000, np.complex64), sized(6000), sized(400)
        spiked[[5, 1500]] = 1e30, -1e12j
        self.assert_each_output_is_right(spiked, taps, "valid")
        stepped *= np.repeat(np.float32([1, 1e20, 0, 1e-20, 1e7, 1]), 1000)
        self.assert_each_output_is_right(stepped, taps, "same")
        taps[300] = 1e15
        self.assert_each_output_is_right(sized(700), taps, "full")

        # A hot pixel under a narrow bell in a wide box, and then a bright patch.
        picture, bell = sized((70, 64)), np.exp(-((np.arange(41, dtype=np.float32) - 20) ** 2) / 8)
        picture[40, 9] = 1e18
        self.assert_each_output_is_right(picture, np.outer(bell, bell), "same")
        picture[:20, 40:] = 1e12
        self.assert_each_output_is_right(picture, sized((18, 17)), "same")
        for scale in (1e-35, 1e35):
            self.assert_each_output_is_right(
                sized(5000) * np.float32(scale), sized(300) / np.float32(scale), "valid"
            )

    def test_gaussian_sobel_and_median_at_every_kind_of_edge(self):
        picture = self.values((9, 23), np.float64)
        for mode in ("reflect", "nearest", "wrap", "mirror", "constant"):
            self.assert_close(
                self.op("gaussian", picture, sigma=3.3, mode=mode),
                ndimage.gaussian_filter(picture, 3.3, mode=mode),
                np.float64,
            )
            self.assert_same(
                self.op("median", picture, size=4, mode=mode),
                ndimage.median_filter(picture, 4, mode=mode),
            )
        for a, axis in (
            (self.values((4, 5, 6)), 0),
            (self.values((7, 1), np.int32), -1),
            (self.values(9), -1),
        ):
            dtype = np.float32 if a.dtype == np.float32 else np.float64
            self.assert_close(
                self.op("sobel", a, axis=axis), ndimage.sobel(a.astype(float), axis), dtype
            )
            self.assert_same(self.op("median", a), ndimage.median_filter(a, 3))
        # No two of these are near each other, which is the hardest case for bisection.
        scattered = self.random.permutation(2.0 ** np.arange(-450, 450)).reshape(30, 30)
        self.assert_same(
            self.op("median", scattered, size=27), ndimage.median_filter(scattered, 27)
        )
        self.assertIn("1 to 729", self.refusal("median", picture, size=28))

    def test_the_colours_of_a_picture_are_kept_apart(self):
        colours = self.random.integers(0, 256, (8, 9, 3)).astype(np.float32) / 255
        self.runnel("eval", "a", f"a={self.file_of('a', colours)}", "-o", "a.png")
        self.assert_close(
            self.op("gaussian", "a.png"), ndimage.gaussian_filter(colours, (1, 1, 0)), np.float32
        )


if __name__ == "__main__":
    unittest.main()
