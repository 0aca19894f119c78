import unittest

import numpy as np
from physics import PhysicsTest, peak_of, sized


class Fdtd(PhysicsTest):
    def test_cavity_resonances(self):
        scale, permittivity = sized(1, 6), 2.25
        width, height, every = 30 * scale, 17 * scale, 8 * scale
        run = self.simulate(
            "fdtd",
            1000 * every,
            {"dielectric": np.ones((height, width))},
            every=every,
            pml=0,
            source="pulse",
            wavelength=25 * scale,
            permittivity=permittivity,
            source_x=4 * scale,
            source_y=5 * scale,
            probe_x=23 * scale,
            probe_y=13 * scale,
        )
        padded = 2**17
        spectrum = np.abs(np.fft.rfft(run["probe"] * np.blackman(len(run["probe"])), padded))
        errors = []
        for across, down in ((1, 1), (2, 1), (1, 2), (3, 1), (2, 2)):
            frequency = np.hypot(across / width, down / height) / 2 / np.sqrt(permittivity)
            expected = frequency * 0.5 * every * padded
            low, high = round(0.985 * expected), round(1.015 * expected)
            self.assertGreater(spectrum[low:high].max(), 0.05 * spectrum.max())
            errors.append(abs((low + peak_of(spectrum[low:high])) / expected - 1))
        self.check("fdtd: error of the five lowest resonances", max(errors), sized(0.005, 0.0002))

    def test_reflection_from_the_pml(self):
        """Against a grid so large that no echo returns in time."""
        size, steps = sized((64, 240), (200, 800))
        pml, margin = 12, steps // 4 + 12

        def interior(extra):
            run = self.simulate(
                "fdtd",
                steps,
                fields=["ez"],
                every=4,
                source="pulse",
                lens=False,
                width=size + 2 * extra,
                height=size + 2 * extra,
                source_x=extra + size // 3,
                source_y=extra + size // 2,
            )
            inside = slice(extra + pml, extra + size - pml)
            return run["ez"][:, inside, inside]

        free = interior(margin)
        echo = np.abs(interior(0) - free).max(0) / np.abs(free).max(0)
        self.check("fdtd: the loudest echo of the PML, in dB", 20 * np.log10(echo.max()), -40)


def ricker(times, frequency):
    phase = (np.pi * (frequency * times - 1.5)) ** 2
    return (1 - 2 * phase) * np.exp(-phase)


def exact_trace(times, frequency, across, spectrum):
    """The pressure from a line source, as a sum of plane waves. `spectrum(vertical)` gives each
    one's factor, from a function for the vertical wavenumber in a medium. A complex frequency
    damps the copies of the source that the discrete sums imply."""
    count, damping, period = 4 * len(times), 4.0, 40000.0
    padded = np.arange(count) * times[1]
    wavelet = np.fft.rfft(ricker(padded, frequency) * np.exp(-damping * padded))
    omega = 2 * np.pi * np.fft.rfftfreq(count, times[1])
    omega = omega[omega < 10 * np.pi * frequency, None] - 1j * damping
    along = 2 * np.pi / period * np.arange(-4000, 4001)
    waves = spectrum(lambda speed: np.sqrt(along**2 - (omega / speed) ** 2)) * np.cos(
        along * across
    )
    trace = np.fft.irfft(wavelet[: len(omega)] * waves.sum(1) / (2 * period), count)
    return (trace * np.exp(damping * padded))[: len(times)]


class Seismic(PhysicsTest):
    FREQUENCY, UPPER, LOWER = 12, 2000, 3000

    def shoot(self, model, source, receiver_depth, **params):
        """Traces at every 100 m, with places in metres."""
        cells = round(100 / self.spacing)
        return self.simulate(
            "seismic",
            len(self.times),
            {"velocity": model},
            ["traces"],
            spacing=self.spacing,
            dt=self.times[1],
            frequency=self.FREQUENCY,
            source_x=round(source[0] / self.spacing),
            source_y=round(source[1] / self.spacing),
            receiver_y=round(receiver_depth / self.spacing),
            receivers=model.shape[1] // cells,
            samples=len(self.times),
            steps_per_sample=1,
            pml=2 * cells,
            **params,
        )["traces"]

    def setUp(self):
        super().setUp()
        self.spacing = sized(100 / 12, 2.5)
        self.times = np.arange(0, 0.65, self.spacing / 10000)
        self.uniform = np.full((round(1400 / self.spacing),) * 2, float(self.UPPER))

    def compare(self, what, cases):
        """Each case is a trace, its distance across, and its spectrum."""
        lags, misfits = [], []
        for trace, across, spectrum in cases:
            exact = exact_trace(self.times, self.FREQUENCY, across, spectrum)
            lag = peak_of(np.correlate(trace, exact, "full")) - (len(exact) - 1)
            lags.append(abs(lag) * self.times[1] * 1000)
            misfits.append(np.abs(trace - exact).max() / np.abs(exact).max())
        self.check(
            f"seismic: error in the times of the {what}, in ms", max(lags), sized(0.15, 0.05)
        )
        self.check(
            "seismic: error in their shapes, of their peaks", max(misfits), sized(0.03, 0.01)
        )

    def test_arrivals_in_two_layers(self):
        layered = self.uniform.copy()
        layered[round(800 / self.spacing) :] = self.LOWER
        down = 300 - self.spacing / 2
        direct = self.shoot(self.uniform, (500, 500), 600, free_surface=False)
        echoes = self.shoot(layered, (500, 500), 600, free_surface=False) - direct
        passed = self.shoot(layered, (500, 500), 1000, free_surface=False)

        def straight(vertical):
            return np.exp(-100 * vertical(self.UPPER)) / vertical(self.UPPER)

        def reflected(vertical):
            upper, lower = vertical(self.UPPER), vertical(self.LOWER)
            return (upper - lower) / (upper + lower) * np.exp((100 - 2 * down) * upper) / upper

        def transmitted(vertical):
            upper, lower = vertical(self.UPPER), vertical(self.LOWER)
            return 2 / (upper + lower) * np.exp(-down * upper - (500 - down) * lower)

        kinds = ((direct, straight), (echoes, reflected), (passed, transmitted))
        self.compare(
            "arrivals in two layers",
            [
                (traces[:, 5 + at], 100 * at, spectrum)
                for traces, spectrum in kinds
                for at in (0, 2, 5)
            ],
        )

    def test_a_free_surface_gives_the_exact_ghost(self):
        def spectrum(vertical):
            upper = vertical(self.UPPER)
            return (np.exp(-100 * upper) - np.exp(-(300 + self.spacing) * upper)) / upper

        trace = self.shoot(self.uniform, (500, 100), 200)[:, 9]
        self.compare("arrivals under a free surface", [(trace, 400, spectrum)])


if __name__ == "__main__":
    unittest.main()
