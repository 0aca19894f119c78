"""The members of a sweep on several ranks give what one process gives."""

import os
import signal
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from ranks import PROGRAM, RanksTest

SMALL = ("--set", "width=12", "--set", "height=10")
RATES = [0.02, 0.05, 0.08, 0.11, 0.14, 0.17, 0.2]
HEAT = ("run", "heat", "--sweep", "rate=" + ",".join(map(str, RATES)))

# Each member has its own adaptive step and random numbers.
NOISY = """
params.k = { default = 1.0 }
time.dt = "0.05 / (k + peak)"
fields.u = { type = "float", shape = [6, 9] }
init = [{ map.code = "void update() { next.u = 1.0 + random(); }", writes = ["u"] }]
step = [{ map.code = "void update() { next.u = u - dt * k * u * random(); }", writes = ["u"] }]
metrics.peak = { max = "u" }
"""

# A step counts up to `turns`, and waits for the device at each.
COSTLY = """
params.turns = { default = 1.0 }
fields.n = { type = "float", shape = [4] }
fields.total = { type = "float", shape = [4] }
metrics.count = { max = "n" }
[[step]]
map.code = "void update() { next.n = 0.0; }"
writes = ["n"]
[[step]]
map.code = "void update() { next.n = n + 1.0; next.total = total + 1.0; }"
writes = ["n", "total"]
until = "count >= turns"
repeat = 1000000
"""

GROWING = """
params.gain = { default = 1.0 }
fields.u = { type = "float", shape = [4] }
init = [{ map.code = "void update() { next.u = 1.0; }", writes = ["u"] }]
step = [{ map.code = "void update() { next.u = gain * u; }", writes = ["u"] }]
metrics.peak = { max = "u" }
"""


def members_of(report: Any) -> list[list[int]]:
    return [rank["members"] for rank in report["ranks"]]


class Sweeps(RanksTest):
    def assert_each_ran_once(self, report: Any) -> None:
        ran = sorted(member for members in members_of(report) for member in members)
        self.assertEqual(ran, list(range(len(report["members"]))))

    def saved(self, name: str, values: Any) -> Path:
        np.save(self.folder / name, values)
        return self.folder / name

    def test_batches_take_their_own_inputs(self) -> None:
        start = self.random.random((len(RATES), 10, 12))
        reports = self.assert_as_one_process(
            *(*HEAT, "--steps", 9, "--in", f"u={self.saved('in.npy', start)}"),
            *("--out", "u=u.npy", "--image", "sheet.png", "--image-size", "90x70"),
            ranks=[3],
        )
        self.assert_each_ran_once(reports[3])
        self.assertEqual(reports[3]["members"], [{"rate": rate} for rate in RATES])
        # Diffusion keeps each member's total.
        np.testing.assert_allclose(reports[3]["metrics"]["total"], start.sum((1, 2)), rtol=1e-5)

    def test_one_input_serves_fewer_members_than_ranks(self) -> None:
        start = self.saved("in.npy", self.random.random((10, 12), np.float32))
        for rates, more in (("0.1", ()), ("0.1,0.2", ("--metrics", "m.csv"))):
            reports = self.assert_as_one_process(
                *("run", "heat", "--sweep", f"rate={rates}", "--steps", 3, "--in", f"u={start}"),
                *("--out", "u=u.npy", "--image", "u.png", "--image-size", "40x30", *more),
                ranks=[3],
            )
            self.assert_each_ran_once(reports[3])

    def test_members_keep_their_seeds_and_times(self) -> None:
        run = (
            "run",
            self.write_sketch("noisy", NOISY),
            "--sweep",
            "k=1,3",
            "--sweep",
            "seed=4,5,6",
        )
        self.assert_as_one_process(*run, "--steps", 7, "--out", "u=u.npy", ranks=[2])
        reports = self.assert_as_one_process(
            *(*run, "--until", "t > 0.1", "--every", 2, "--metrics", "m.csv"),
            *("--out", "u=u%02d.npy", "--checkpoint", "run.ckpt"),
            ranks=[3],
            env={"RUNNEL_SHARES": "0,2,1"},
        )
        self.assertEqual(members_of(reports[3]), [[], [0, 1, 2, 3], [4, 5]])
        self.assertGreater(min(reports[3]["metrics"]["t"]), 0.1)

    def test_a_checkpoint_resumes_on_any_ranks(self) -> None:
        run = ("run", self.write_sketch("noisy", NOISY), "--sweep", "k=1,2,3,4,5")
        whole = self.report(*run, "--steps", 9, "--out", "u=whole.npy")
        self.runnel(*run, "--steps", 3, "--checkpoint", "a.ckpt", ranks=2)
        self.runnel("run", "a.ckpt", "--steps", 3, "--checkpoint", "a.ckpt", ranks=3)
        for ranks in (None, 2):
            parts = self.report("run", "a.ckpt", "--steps", 3, "--out", "u=parts.npy", ranks=ranks)
            self.assertEqual(parts["metrics"], whole["metrics"])
            np.testing.assert_array_equal(
                *(np.load(self.folder / f"{name}.npy") for name in ("parts", "whole"))
            )

    def test_a_plain_checkpoint_starts_every_member(self) -> None:
        self.runnel(
            "run", self.write_sketch("noisy", NOISY), "--steps", 3, "--checkpoint", "a.ckpt"
        )
        self.assert_as_one_process(
            *(
                "run",
                self.folder / "a.ckpt",
                "--sweep",
                "k=1,2,3",
                "--steps",
                4,
                "--out",
                "u=u.npy",
            ),
            ranks=[2],
        )

    def costly(self, turns: list[int], steps: int, *more: str, ranks: int | None = 2) -> Any:
        """On the CPU, since a GPU would take all its share of such small members at once."""
        report = self.report(
            *("run", self.write_sketch("costly", COSTLY), "--device", "llvmpipe", "--steps", steps),
            *("--sweep", "turns=" + ",".join(map(str, turns)), "--out", "total=total.npy", *more),
            ranks=ranks,
        )
        totals = np.load(self.folder / "total.npy")[:, 0]
        np.testing.assert_array_equal(totals, steps * np.array(turns))
        self.assert_each_ran_once(report)
        return report

    def steps_of_100_turns(self, seconds: float) -> int:
        """A first run would mostly time the driver's compiler."""
        taken = min(self.costly([100], 50, ranks=None)["seconds"] for _ in range(2))
        return int(seconds * 50 / taken) + 1

    def test_a_busy_rank_leaves_the_members_to_the_other(self) -> None:
        report = self.costly([100 * self.steps_of_100_turns(4), *[1] * 11], 1)
        self.assertLess(len(next(own for own in members_of(report) if 0 in own)), 4)

    def test_tied_members_move_to_the_rank_that_waits(self) -> None:
        turns = [100, 100, 100, 100, 1, 1, 1, 1]
        report = self.costly(turns, self.steps_of_100_turns(4), "--checkpoint", "a.ckpt")
        self.assertLess(len(members_of(report)[0]), 4)

    def test_an_error_names_the_member_of_the_whole_sweep(self) -> None:
        run = ("run", self.write_sketch("growing", GROWING), "--sweep", "gain=1,1,1,1e30,1")
        for more in ((), ("--checkpoint", "a.ckpt")):
            done = self.runnel(*run, "--out", "u=u.npy", *more, ranks=2, status=1)
            self.assertEqual(done.stderr.count("NaN or infinite for member 3 (gain=1e30)"), 1)
            self.assertEqual(self.files(), ["growing"])

    def test_bad_input_is_refused_before_the_run(self) -> None:
        wrong = self.saved("in.npy", np.zeros((3, 10, 12), np.float32))
        for arguments, message in (
            (("--in", f"u={wrong}"), "it has 3 members, and the sweep has 7"),
            ((*SMALL, "--debug"), "a sweep cannot be debugged"),
        ):
            done = self.runnel(*HEAT, *arguments, ranks=2, status=2)
            self.assertEqual(done.stderr.count(message), 1, done.stderr)

    def test_sigterm_saves_all_members_at_one_step(self) -> None:
        run = ("run", self.write_sketch("noisy", NOISY), "--sweep", "k=1,2,3")
        launcher = self.start(
            2, PROGRAM, *run, "--steps", 10**9, "--checkpoint", "a.ckpt", "--metrics", "m.csv"
        )
        table = self.folder / "m.csv"
        self.wait_for(launcher, lambda: table.exists() and table.read_text().count("\n") > 3)
        os.kill(self.rank_processes(launcher)[1], signal.SIGTERM)
        self.assertIn("interrupted at step", self.ended(launcher, 1).stderr)
        resumed = self.report("run", "a.ckpt", "--steps", 0)
        self.assertEqual(
            resumed["metrics"], self.report(*run, "--steps", resumed["step"])["metrics"]
        )


if __name__ == "__main__":
    unittest.main()
