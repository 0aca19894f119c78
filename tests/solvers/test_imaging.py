import sys
import unittest
from pathlib import Path

import numpy as np
from scipy.special import j1

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ArrayTest

# Shepp and Logan's head, with Toft's contrasts: value, half-axes, centre, degrees. Here y is up.
ELLIPSES = (
    (1.0, 0.69, 0.92, 0, 0, 0),
    (-0.8, 0.6624, 0.874, 0, -0.0184, 0),
    (-0.2, 0.11, 0.31, 0.22, 0, -18),
    (-0.2, 0.16, 0.41, -0.22, 0, 18),
    (0.1, 0.21, 0.25, 0, 0.35, 0),
    (0.1, 0.046, 0.046, 0, 0.1, 0),
    (0.1, 0.046, 0.046, 0, -0.1, 0),
    (0.1, 0.046, 0.023, -0.08, -0.605, 0),
    (0.1, 0.023, 0.023, 0, -0.606, 0),
    (0.1, 0.023, 0.046, 0.06, -0.605, 0),
)


def phantom(size):
    """Each pixel is the mean of 4x4 points."""
    line = ((np.arange(4 * size) - 1.5) / 4 - size // 2) / (size / 2)
    z = line[None, :] - 1j * line[:, None]
    image = np.zeros(z.shape)
    for value, a, b, x, y, degrees in ELLIPSES:
        own = (z - x - 1j * y) * np.exp(-1j * np.radians(degrees))
        image += value * ((own.real / a) ** 2 + (own.imag / b) ** 2 < 1)
    return image.reshape(size, 4, size, 4).mean((1, 3)).astype(np.float32)


def analytic_sinogram(size, degrees):
    """Each detector is the mean of 4 rays."""
    place = (((np.arange(4 * size) - 1.5) / 4 - size // 2) / (size / 2))[:, None]
    angle = np.radians(degrees)
    total = 0
    for value, a, b, x, y, turn in ELLIPSES:
        own = angle - np.radians(turn)
        reach = (a * np.cos(own)) ** 2 + (b * np.sin(own)) ** 2
        aside = place - x * np.cos(angle) - y * np.sin(angle)
        total += 2 * value * a * b * np.sqrt(np.maximum(reach - aside**2, 0)) / reach
    return (total * size / 2).reshape(size, 4, -1).mean(1).astype(np.float32)


def analytic_samples(size, k):
    """The phantom's transform, in units of a voxel's area."""
    z = (k[:, 0] - 1j * k[:, 1]) / 2
    total = 0
    for value, a, b, x, y, turn in ELLIPSES:
        own = z * np.exp(-1j * np.radians(turn))
        radius = np.maximum(np.hypot(a * own.real, b * own.imag), 1e-12)
        shift = np.exp(-2j * np.pi * (z.real * x + z.imag * y))
        total += value * a * b * j1(2 * np.pi * radius) / radius * shift
    return (total * (size / 2) ** 2).astype(np.complex64)


def spiral(size, arms=16):
    along = np.linspace(0, 1, 2 * size * size // arms, endpoint=False) ** 0.75
    turns = 1.25 * size / 2 / arms * along + np.arange(arms)[:, None] / arms
    z = (size / 2 * along * np.exp(2j * np.pi * turns)).ravel()
    return np.stack([z.real, z.imag], 1)


def psnr(image, truth):
    return -10 * np.log10(np.mean(np.abs(image - truth) ** 2))


def fourier_matrix(k, shape, fov=1):
    places = (np.indices(shape).reshape(len(shape), -1).T - np.array(shape) // 2) / shape * fov
    return np.exp(-2j * np.pi * k @ places[:, ::-1].T)


def sides(shape):
    return ",".join(map(str, shape))


class Mri(ArrayTest):
    def scan(self, count, shape):
        k = self.random.uniform(-0.5, 0.5, (count, len(shape))) * shape[::-1]
        return k, self.values(count, np.complex64)

    def test_the_direct_and_the_gridded_sum_match_float64(self):
        for count, shape in (
            (1, (1, 1)),
            (257, (65, 63)),
            (17000, (5, 7)),
            (300, (3, 130)),
            (1001, (9, 8, 11)),
        ):
            with self.subTest(shape=shape):
                k, data = self.scan(count, shape)
                exact = (fourier_matrix(k, shape).conj().T @ data).reshape(shape)
                direct = self.op("mri", k, data, shape=sides(shape), method="direct")
                self.assert_close(direct, exact, np.complex64, 2e-6)
                ones = np.ones(count)
                gridded = self.op("mri", k, data, ones, shape=sides(shape), method="gridding")
                self.assert_close(gridded, exact, np.complex64, 5e-5)

    def test_other_units_and_layouts_give_the_same_sum(self):
        k, data = self.scan(60, (6, 10))
        exact = (fourier_matrix(k, (6, 10)).conj().T @ data).reshape(6, 10)
        pairs = np.stack([data.real, data.imag], 1)
        np.savetxt(self.folder / "k.csv", k / [0.2, 0.5], delimiter=";", header="kx;ky")
        for given, samples, fov in (
            ("k.csv", pairs, "0.5,0.2"),
            (np.complex64(k @ [1, 1j]).reshape(5, 12), data.reshape(5, 12), 1),
            (np.add(k, [1000, -6000]).reshape(5, 12, 2), data, 1),
        ):
            image = self.op("mri", given, samples, shape="6,10", fov=fov, method="direct")
            self.assert_close(image, exact, np.complex64, 5e-6)

    def test_cg_solves_the_normal_equations(self):
        for shape, penalty in (
            ((9, 12), "gradient"),
            ((5, 4, 6), "gradient"),
            ((7, 7), "identity"),
        ):
            with self.subTest(shape=shape, penalty=penalty):
                k, data = self.scan(400, shape)
                data *= 1e20
                weights = self.random.uniform(0.5, 2, 400)
                forward = fourier_matrix(k, shape)
                rough = np.eye(forward.shape[1])
                if penalty == "gradient":
                    cells = rough.reshape(*shape, -1)
                    steps = [np.diff(cells, axis=axis) for axis in range(len(shape))]
                    rough = np.concatenate([step.reshape(-1, len(rough)) for step in steps])
                weighted = forward.conj().T * weights
                exact = np.linalg.solve(weighted @ forward + 30 * rough.T @ rough, weighted @ data)
                options = {"shape": sides(shape), "penalty": penalty, "lambda": 30, "tol": 1e-6}
                image = self.op("mri", k, data, weights, **options)
                self.assert_close(image, exact.reshape(shape), np.complex64, 2e-5)
                self.assertLess(self.report["residual"], 1e-5)

    def test_the_phantom_from_a_spiral(self):
        k, truth = spiral(128), phantom(128)
        data = analytic_samples(128, k)
        for method, least in (("cg", 33), ("gridding", 32)):
            quality = psnr(self.op("mri", k, data, method=method), truth)
            print(f"mri by {method}: {quality:.1f} dB (limit {least})")
            self.assertGreater(quality, least)

    def test_gridding_without_weights_has_the_right_scale(self):
        line, truth = np.arange(48.0) - 24, phantom(48)
        lattice = np.stack(np.meshgrid(line, line), -1).reshape(-1, 2)
        spokes = np.outer(np.exp(1j * np.pi * np.arange(76) / 76), np.arange(96) / 2 - 24).ravel()
        for name, k in {
            "spiral": spiral(48),
            "radial": np.c_[spokes.real, spokes.imag],
            "lattice": lattice,
            "random": self.random.uniform(-24, 24, (9000, 2)),
        }.items():
            image = self.op("mri", k, analytic_samples(48, k), shape=48, method="gridding")
            print(f"mri by gridding, {name}: the mean is {image.real.mean() / truth.mean():.4f}")
            self.assertAlmostEqual(image.real.mean() / truth.mean(), 1, delta=0.005)
        k = self.random.uniform(-0.5, 0.5, (3000, 3)) * (7, 6, 5)
        volume = self.values((5, 6, 7), np.complex64)
        data = np.complex64(fourier_matrix(k, volume.shape) @ volume.ravel())
        made = self.op("mri", k, data, shape="5,6,7", method="gridding")
        self.assert_close(made, volume, np.complex64, 5e-3)

    def test_k_that_does_not_suit_the_image_is_refused(self):
        k, data = self.scan(200, (32, 32))
        for method in ("cg", "gridding"):
            self.assertIn("fov", self.refusal("mri", k / 32, data, shape=32, method=method))
            self.assertIn("alias", self.refusal("mri", k, data, shape=16, method=method))
        tiny = 1e-60 * np.ones(200)
        self.assertIn("single precision", self.refusal("mri", k, tiny, shape=32, status=1))

    def test_bad_input(self):
        k, data = self.scan(20, (8, 8))
        self.assertIn("20 samples", self.refusal("mri", k, data[1:], shape=8))
        self.assertIn("2 axes", self.refusal("mri", k, data, shape="8,8,8"))
        self.assertIn("give the image's shape", self.refusal("mri", k / 8, data))
        self.assertIn("negative", self.refusal("mri", k, data, -np.ones(20), shape=8))
        self.assertFalse(self.op("mri", k, 0 * data, shape=8).any())
        data[6] = np.nan
        self.assertIn("row 7 of the data", self.refusal("mri", k, data, shape=8))


class Tomography(ArrayTest):
    def test_projections_match_the_analytic_sinogram(self):
        for size, degrees in ((256, np.arange(180.0)), (191, self.random.uniform(-400, 400, 37))):
            exact = analytic_sinogram(size, degrees)
            made = {}
            for way in ("exact", "texture"):
                made[way] = self.op("radon", phantom(size), degrees, interpolation=way)
                error = np.sqrt(np.mean((made[way] - exact) ** 2)) / exact.max()
                print(f"radon at {size}, {way}: rms error {error:.2e} (limit {1.1 / size:.2e})")
                # The pixels blur the ellipses' edges. scikit-image errs by 1.04 / size.
                self.assertLess(error, 1.1 / size)
            apart = np.abs(made["texture"] - made["exact"]).max() / exact.max()
            print(f"radon: texture and exact differ by {apart:.1e} (limit 0.001)")
            self.assertLess(apart, 1e-3)

    def test_the_axes_give_plain_sums(self):
        image = self.values((7, 11))
        sinogram = self.op("radon", image, angles=2, detectors=11)
        self.assert_close(sinogram[:, 0], image.sum(0), np.float32, 1e-5)
        self.assert_close(sinogram[:, 1], np.pad(image.sum(1)[::-1], 2), np.float32, 1e-5)

    def test_filtered_back_projection(self):
        sinogram, truth = analytic_sinogram(256, np.arange(360) / 2), phantom(256)
        for window, least in (("ramp", 33), ("shepp-logan", 32), ("hann", 27)):
            image = self.op("iradon", sinogram, filter=window)
            print(f"iradon, {window}: {psnr(image, truth):.1f} dB (limit {least})")
            self.assertGreater(psnr(image, truth), least)
            self.assertAlmostEqual(image.mean() / truth.mean(), 1, 2)
        self.assert_same(
            self.op("iradon", sinogram, filter="hann", size=100), image[78:178, 78:178]
        )

    def test_uneven_angles_are_weighted(self):
        def quality(degrees):
            return psnr(self.op("iradon", analytic_sinogram(96, degrees), degrees), phantom(96))

        # More angles than every third degree, however they lie, must not make it worse.
        sparse = np.arange(0.0, 180, 3)
        least = quality(sparse)
        for more in (np.arange(0.5, 90), np.arange(180.0, 270, 3), np.full(40, -135.0)):
            degrees = self.random.permutation(np.r_[sparse, more])
            self.assertGreater(quality(degrees), least - 0.01)

    def test_radians_are_refused(self):
        sinogram = np.ones((8, 30), np.float32)
        for first, last in ((0, np.pi), (0, 2 * np.pi), (-1, 1)):
            for method in ("fbp", "sirt"):
                angles = np.linspace(first, last, 30, dtype=np.float32)
                self.assertIn("radians", self.refusal("iradon", sinogram, angles, method=method))

    def test_sirt_wins_with_few_angles(self):
        degrees = np.arange(24) * 7.5
        sinogram, truth = analytic_sinogram(96, degrees), phantom(96)
        quick = psnr(self.op("iradon", sinogram, degrees), truth)
        slow = psnr(
            self.op("iradon", sinogram, method="sirt", iterations=200, nonnegative=True), truth
        )
        print(f"iradon from 24 angles: fbp {quick:.1f} dB, sirt {slow:.1f} dB (limit 28)")
        self.assertGreater(slow, max(28, quick + 5))

    def test_bad_input(self):
        ones = np.ones((8, 8), np.float32)
        self.assertIn("3 angles", self.refusal("iradon", ones, np.arange(3.0)))
        self.assertIn("two axes", self.refusal("radon", np.ones((2, 3, 4))))
        self.assertIn("not 0", self.refusal("radon", ones, angles=0))
        self.assertIn("set detectors to 14", self.refusal("radon", ones))
        np.testing.assert_allclose(self.op("radon", ones, detectors=14).sum(0), 64, 0.02)


if __name__ == "__main__":
    unittest.main()
