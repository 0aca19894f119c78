"""Fields of dvec2, and Fourier transforms of doubles."""

import unittest

import numpy as np
from passes import PassTest

DERIVATIVE = """
fields.u = { type = "double", shape = [6, 34] }
fields.spectrum = { type = "SPECTRUM", shape = [6, 18] }
step = [
    { op = "rfft2", inputs = ["u"], writes = ["spectrum"] },
    { map = "pass.glsl", writes = ["spectrum"] },
    { op = "irfft2", inputs = ["spectrum"], writes = ["u"] },
]
"""
TURN = "void update() { next.spectrum = 0.1 * cell.x * vec2(-spectrum.y, spectrum.x); }"

WAVE = """
fields.z = { type = "dvec2", shape = [24, 32], boundary = { x = "wrap", y = 0.3 } }
step = [{ stencil = "pass.glsl", radius = 1, writes = ["z"] }]
metrics.power = { sum = "dot(z, z)" }
"""
SPREAD = "void update() { next.z = z + 0.1 * (z(1, 0) - z(0, -1)).yx; }"


def spread(z, steps):
    for _ in range(steps):
        above = np.concatenate([np.full_like(z[:1], 0.3), z[:-1]])
        z = z + 0.1 * (np.roll(z, -1, 1) - above)[..., ::-1]
    return z


class DoubleSpectra(PassTest):
    def test_a_spectral_derivative_has_the_precision_of_its_spectrum(self):
        u = self.random.standard_normal((6, 34))
        expected = np.fft.irfft2(0.1j * np.arange(18) * np.fft.rfft2(u))
        for kind, tolerance in (("dvec2", 5e-15), ("vec2", 3e-6)):
            toml = DERIVATIVE.replace("SPECTRUM", kind)
            made = self.simulate(toml, TURN, {"u": u}, ["u"], flags=["--debug"])
            np.testing.assert_allclose(made["u"], expected, rtol=0, atol=tolerance)

    def test_a_spectrum_that_floats_cannot_hold_is_refused(self):
        toml, u = DERIVATIVE.replace("SPECTRUM", "vec2"), np.full((6, 34), 1e-60)
        self.assertIn("'spectrum' a dvec2", self.refusal(toml, TURN, status=1, inputs={"u": u}))

    def test_a_stencil_in_every_form(self):
        z = self.random.standard_normal((24, 32, 2))
        expected = spread(z, 6)
        for flags in (
            ["--backend=compute"],
            ["--backend=fragment"],
            ["--backend=auto"],
            ["--debug"],
        ):
            made = self.simulate(WAVE, SPREAD, {"z": z}, ["z"], steps=6, flags=flags)
            np.testing.assert_allclose(made["z"], expected, rtol=0, atol=1e-14, err_msg=flags[0])
            self.assertAlmostEqual(made["power"], (expected**2).sum(), 9)

    def test_a_checkpoint_keeps_every_bit(self):
        z = self.random.standard_normal((24, 32, 2))
        whole = self.simulate(WAVE, SPREAD, {"z": z}, ["z"], steps=4)
        self.launch(WAVE, SPREAD, {"z": z}, steps=2, flags=["--checkpoint=saved"])
        resumed = self.simulate(WAVE, SPREAD, {}, ["z"], steps=2, flags=["--resume=saved"])
        np.testing.assert_array_equal(resumed["z"], whole["z"])

    def test_pairs_samples_and_scatters(self):
        toml = """
            fields.z = { type = "dvec2", shape = [9], boundary = "wrap" }
            fields.turned = { type = "dvec2", shape = [9] }
            fields.blended = { type = "dvec2", shape = [9] }
            step = [PASS]"""
        z = self.random.standard_normal((9, 2))
        code = "dvec2 pair() { return other.z; }\nvoid update(dvec2 total) { next.z = total; }"
        pairs = toml.replace("PASS", '{ pairs = "pass.glsl", writes = ["z"] }')
        made = self.simulate(pairs, code, {"z": z}, ["z"])
        np.testing.assert_allclose(made["z"], z.sum(0) - z, rtol=0, atol=1e-14)
        code = "void update() { turned.set(8 - cell, next.blended = z.sample(cell + 0.1)); }"
        scatter = toml.replace(
            "PASS", '{ map = "pass.glsl", writes = ["blended"], scatters = ["turned"] }'
        )
        made = self.simulate(scatter, code, {"z": z}, ["turned"])
        blended = 0.9 * z + 0.1 * np.roll(z, -1, 0)
        np.testing.assert_allclose(made["turned"], blended[::-1], rtol=0, atol=1e-14)

    def test_the_view_shows_the_length(self):
        z = np.float64([3, -4]) * self.random.integers(0, 50, (24, 32, 1))
        pictures = []
        for kind, scale in (("vec2", 1), ("dvec2", 2.0**600)):
            toml = WAVE.replace("dvec2", kind).replace("dot(z, z)", "z.x")
            self.launch(toml, SPREAD, {"z": scale * z}, steps=0, flags=["--image=z.png"])
            pictures.append((self.folder / "z.png").read_bytes())
        self.assertEqual(*pictures)


if __name__ == "__main__":
    unittest.main()
