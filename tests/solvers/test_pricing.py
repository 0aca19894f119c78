import csv
import io
import sys
import unittest
from pathlib import Path

import numpy as np
from scipy.special import ndtr

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ArrayTest

HEADER = "spot,strike,years,rate,volatility"
# Strikes and volatilities, for a spot of 100 and ten years.
RARE_OUTCOMES = ((100, 2), (100, 3.2), (100, 9), (1000, 0.1), (2, 0.25))


def closed_form(spot, strike, years, rate, volatility, dividend=0):
    """Call and put. Complex terms give derivatives, by a step along the imaginary axis."""
    spot = spot * np.exp(-dividend * years)
    owed, spread = strike * np.exp(-rate * years), volatility * np.sqrt(years)
    d1 = np.log(spot / owed) / spread + spread / 2
    d2 = d1 - spread
    return np.array([spot * ndtr(d1) - owed * ndtr(d2), owed * ndtr(-d2) - spot * ndtr(-d1)])


def with_greeks(terms):
    def slope(column, at=terms):
        return closed_form(*(at + 1e-30j * np.eye(terms.shape[1])[column]).T).imag / 1e-30

    nudge = 1e-5 * terms * np.eye(terms.shape[1])[0]
    gamma = (slope(0, terms + nudge)[0] - slope(0, terms - nudge)[0]) / (2 * nudge[:, 0])
    return np.array(
        [*closed_form(*terms.T), *slope(0), gamma, slope(4)[0], *-slope(2), *slope(3)]
    ).T


def geometric_asian(spot, strike, years, rate, volatility, dates):
    middle = years * (dates + 1) / (2 * dates)
    variance = volatility**2 * middle * (2 * dates + 1) / (3 * dates)
    like = spot * np.exp((rate - volatility**2 / 2) * middle + variance / 2 - rate * years)
    return closed_form(like, strike, years, rate, np.sqrt(variance / years)).T


def knocked_out(spot, strike, years, rate, volatility, barrier):
    """By the reflection principle: the density of the paths that never met the barrier."""
    level = np.log(barrier / spot)
    drift, spread = (rate - volatility**2 / 2) * years, volatility * np.sqrt(years)
    x = np.linspace(level, -np.sign(level) * 12 * spread, 400_001)
    free = np.exp(-((x - drift) ** 2) / (2 * spread**2)) / np.sqrt(2 * np.pi) / spread
    density = free * (1 - np.exp(-2 * level * (level - x) / spread**2)) * abs(x[1] - x[0])
    gain = spot * np.exp(x) - strike
    return np.exp(-rate * years) * np.maximum([gain, -gain], 0) @ density


class BlackScholes(ArrayTest):
    def test_prices_and_greeks(self):
        for count in (1, 255, 3001):
            terms = self.random.uniform(
                [20, 20, 0.05, -0.02, 0.05], [200, 200, 5, 0.1, 0.9], (count, 5)
            )
            for dtype, tolerance in ((np.float64, 1e-12), (np.float32, 2e-5)):
                given = terms.astype(dtype)
                made, exact = self.op("black-scholes", given), with_greeks(given.astype(float))
                for column in range(10):
                    # The reference's gamma is a difference.
                    limit = max(tolerance, 1e-6 * (column == 4))
                    self.assert_close(made[:, column], exact[:, column], dtype, limit)
            made = self.op("black-scholes", terms, **{"no-greeks": True})
            forward = terms[:, 0] - terms[:, 1] * np.exp(-terms[:, 2] * terms[:, 3])
            np.testing.assert_allclose(made[:, 0] - made[:, 1], forward, atol=1e-12)

    def test_dividends(self):
        low, high = [20, 20, 0.05, -0.02, 0.05, -0.05], [200, 200, 5, 0.1, 0.9, 0.2]
        terms = self.random.uniform(low, high, (300, 6))
        made, exact = self.op("black-scholes", terms), with_greeks(terms)
        for column in range(10):
            limit = 1e-6 if column == 4 else 1e-12
            self.assert_close(made[:, column], exact[:, column], np.float64, limit)

    def test_a_far_tail_keeps_its_digits(self):
        terms = np.array([[100, 400, 0.5, 0, 0.2]])
        np.testing.assert_allclose(
            self.op("black-scholes", terms)[0, :2], closed_form(*terms[0]), 1e-11
        )

    def test_nothing_left_to_chance(self):
        terms = np.array(
            [
                [110, 100, 0, 0.05, 0.2],
                [90, 100, 0, 0.05, 0.2],
                [100, 100, 0, 0.05, 0.2],
                [100, 100, 2, 0.05, 0],
                [100, 100, 1, 0, 0],
                [0, 100, 1, 0.05, 0.2],
            ]
        )
        gain = terms[:, 0] - terms[:, 1] * np.exp(-terms[:, 2] * terms[:, 3])
        exact = np.maximum([gain, -gain], 0).T
        made = self.op("black-scholes", terms)
        self.assert_close(made[:, :2], exact, np.float64)
        self.assert_close(made[:, 2], [1, 0, 0.5, 1, 0.5, 0], np.float64)
        self.assertTrue(np.isfinite(made).all())
        for payoff, barrier in (("european", None), ("up-and-out", 200)):
            simulated = self.op("monte-carlo", terms, paths=300, payoff=payoff, barrier=barrier)
            self.assert_close(simulated[:, ::2], exact, np.float64)
            self.assertLess(simulated[:, 1::2].max(), 1e-6)


class Tables(ArrayTest):
    def price(self, text, status=0):
        (self.folder / "in.csv").write_bytes(text.encode())
        done = self.runnel("op", "black-scholes", "in.csv", status=status)
        self.notes = done.stderr
        return list(csv.reader(io.StringIO(done.stdout)))

    def test_tables_as_people_save_them(self):
        clean = self.price(f"id,{HEADER},fee\nA 1,42,40,0.5,0.1,0.2,1.5\n007,50,50,1,0,0.3,\n")
        self.assertEqual([row[:7:6] for row in clean], [["id", "fee"], ["A 1", "1.5"], ["007", ""]])
        # Hull's textbook example.
        self.assertEqual([round(float(cell), 2) for cell in clean[1][7:9]], [4.76, 0.81])
        saved = (
            "\ufeffBook of 3 May\r\n\r\nid;Spot;STRIKE;Years;Rate;Volatility;fee\r\n"
            "A 1;42;40;0,5;0,1;0,2;1,5\r\n;;;;;;\r\n007;50;50;1;0;0,3;\r\n"
        )
        self.assertEqual(self.price(saved), clean)
        self.assertEqual(self.price("\n".join(map(",".join, clean))), clean)
        self.assertIn("'call' is replaced", self.notes)

    def test_columns_go_by_name(self):
        rows = self.price("volatility,rate,years,strike,spot\n0.2,0.1,0.5,40,42\n")
        self.assertEqual(round(float(rows[1][5]), 2), 4.76)

    def test_a_dividend_column_counts(self):
        # Hull's example of an option on an index.
        for name in ("dividend", "Dividend Yield"):
            rows = self.price(f"{name},{HEADER}\n0.03,930,900,{2 / 12},0.08,0.2\n")
            self.assertEqual(round(float(rows[1][6]), 2), 51.83)
        for cell, cause in (("2.5", "not cash"), ("", "0 for none")):
            self.price(f"{HEADER},dividend\n1,1,1,0,1,{cell}\n", status=2)
            self.assertIn(cause, self.notes)
        self.price("7,1,1,1,0,0.2\n", status=2)
        self.assertIn("needs a header", self.notes)

    def test_text_stays_text(self):
        long = "x" * 5000
        cells = ["=1+1", "@a", "-b", "-5", '"a,""b"""', long]
        rows = self.price(f"=h,{HEADER}\n" + "".join(f"{cell},1,1,1,0,1\n" for cell in cells))
        self.assertEqual(
            [row[0] for row in rows], ["'=h", "'=1+1", "'@a", "'-b", "-5", 'a,"b"', long]
        )

    def test_a_mistake_names_its_line(self):
        for text, cause in (
            (f"{HEADER}\n1,1,1,0,1\n\n1,1,-1,0,1\n", "line 4: years is -1"),
            (f"{HEADER}\n1,1,1,0,nan\n", "line 2: volatility is nan"),
            (f"{HEADER}\n1,1,1,5%,1\n", "line 2, column 4"),
            ("spot,strike,years,rate,vol\n1,1,1,0,1\n", "no column 'volatility'"),
        ):
            self.price(text, status=2)
            self.assertIn(cause, self.notes)
        self.price(f"{HEADER}\n1,1,1,0,20\n")
        self.assertIn("2000% a year", self.notes)


class MonteCarlo(ArrayTest):
    TERMS = np.array([[100, 105, 1.5, 0.04, 0.3], [50, 45, 0.25, -0.01, 0.5]])

    def assert_within_errors(self, made, exact, own_error=0):
        self.assertLess(
            np.abs((made[:, ::2] - exact) / np.hypot(made[:, 1::2], own_error)).max(), 4
        )
        self.assertLess(made[:, 1::2].max(), 0.1)

    def test_european(self):
        made = self.op("monte-carlo", self.TERMS, paths=3_000_001)
        self.assert_within_errors(made, closed_form(*self.TERMS.T).T)

    def test_a_dividend_lowers_the_drift(self):
        paying = np.c_[self.TERMS, [0.06, -0.02]]
        made = self.op("monte-carlo", paying, paths=4e5)
        self.assert_within_errors(made, closed_form(*paying.T).T)
        # Without it, the same paths come from a lower rate, and are discounted less.
        terms = np.c_[self.TERMS, 1.3 * self.TERMS[:, 0], paying[:, 5]]
        terms[:, 3] -= paying[:, 5]
        exact = [knocked_out(*row[:6]) * np.exp(-row[6] * row[2]) for row in terms]
        terms[:, 3] += paying[:, 5]
        made = self.op("monte-carlo", terms, payoff="up-and-out", dates=3, paths=4e5)
        self.assert_within_errors(made, exact)

    def test_the_error_holds_where_rare_paths_carry_the_value(self):
        terms = np.array(
            [[100, strike, 10, 0.05, volatility] for strike, volatility in RARE_OUTCOMES]
        )
        plain, dates = closed_form(*terms.T).T, 6
        self.assert_within_errors(self.op("monte-carlo", terms, paths=2e5), plain)
        options = {"dates": dates, "paths": 2e5}
        made = self.op("monte-carlo", terms, payoff="up-and-in", barrier=100, **options)
        self.assert_within_errors(made, plain)
        made = self.op("monte-carlo", terms, payoff="geometric-asian", **options)
        self.assert_within_errors(made, geometric_asian(*terms.T, dates))

        # An Asian call less its put is the discounted mean of the forwards, less the strike.
        forward = 100 * np.exp(0.05 * 10 * np.arange(1, dates + 1) / dates).mean()
        call, call_error, put, put_error = self.op(
            "monte-carlo", terms, payoff="asian", **options
        ).T
        gap = call - put - (forward - terms[:, 1]) * np.exp(-0.05 * 10)
        self.assertLess(np.abs(gap / (call_error + put_error)).max(), 4)
        self.assertLess(call_error.max(), 0.1)

    def test_the_standard_error_is_the_spread_over_seeds(self):
        runs = np.array([self.op("monte-carlo", self.TERMS, paths=999, seed=s) for s in range(24)])
        np.testing.assert_allclose(runs[..., ::2].std(0, ddof=1), runs[..., 1::2].mean(0), 0.4)
        self.assert_same(self.op("monte-carlo", self.TERMS[1:], paths=999, seed=3), runs[3, 1:])

    def test_asian(self):
        spot, strike, years, rate, volatility = self.TERMS.T
        dates = 7
        exact = geometric_asian(*self.TERMS.T, dates)
        made = self.op("monte-carlo", self.TERMS, payoff="geometric-asian", dates=dates, paths=4e5)
        self.assert_within_errors(made, exact)

        steps = self.values((400_000, dates, 1), float) * volatility * np.sqrt(years / dates)
        paths = spot * np.exp((steps + (rate - volatility**2 / 2) * years / dates).cumsum(1))
        gain = (paths.mean(1) - strike) * np.exp(-rate * years)
        made = self.op("monte-carlo", self.TERMS, payoff="asian", dates=dates, paths=4e5)
        self.assert_within_errors(made, np.maximum([gain, -gain], 0).mean(1).T, made[:, 1::2])

    def test_barriers(self):
        plain = closed_form(*self.TERMS.T).T
        for side, factor in (("up", 1.3), ("down", 0.8)):
            terms = np.c_[self.TERMS, factor * self.TERMS[:, 0]]
            out = np.array([knocked_out(*row) for row in terms])
            for kind, exact in (("out", out), ("in", plain - out)):
                made = self.op(
                    "monte-carlo", terms, payoff=f"{side}-and-{kind}", dates=5, paths=4e5
                )
                self.assert_within_errors(made, exact)

    def test_a_discrete_barrier_on_one_date_only_cuts_the_payoff(self):
        options = {"payoff": "up-and-out", "barrier": 130, "dates": 1, "discrete": True}
        made = self.op("monte-carlo", self.TERMS[:1], paths=4e5, **options)
        _, _, *rest = self.TERMS[0]
        call, put = closed_form(100, 105, *rest)
        beyond = closed_form(100, 130 + 1e-30j, *rest)[0]
        self.assert_within_errors(made, [call - beyond.real + 25 * beyond.imag / 1e-30, put])

    def test_bad_options(self):
        self.assertIn("barrier", self.refusal("monte-carlo", self.TERMS, payoff="up-and-in"))
        self.assertIn("needs a payoff", self.refusal("monte-carlo", self.TERMS, barrier=3))
        self.assertIn("from 2", self.refusal("monte-carlo", self.TERMS, paths=1))


if __name__ == "__main__":
    unittest.main()
