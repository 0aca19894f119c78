"""Python's Simulation under a launcher."""

import importlib.util
import sys
import textwrap
import time
import unittest
from typing import Any

import numpy as np
from ranks import PROGRAM, Done, RanksTest

PACKAGE = PROGRAM.parent / "python"
PRELUDE = """
import os, signal, sys, threading, time, warnings
import numpy as np
import runnel

def small(**keywords):
    return runnel.Simulation("heat", width=12, height=11, **keywords)

def refused(kind, words, call):
    try:
        call()
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no error with {words!r}")

rank = runnel.rank()
"""

needs_mpi4py = unittest.skipUnless(importlib.util.find_spec("mpi4py"), "there is no mpi4py")


@unittest.skipUnless((PACKAGE / "runnel").exists(), "the Python module is not built")
class Scripts(RanksTest):
    def script(self, ranks: int | None, text: str, status: int | None = 0, **env: Any) -> Done:
        path = self.folder / "script.py"
        path.write_text(PRELUDE + textwrap.dedent(text))
        return self.mpirun(
            ranks, sys.executable, "-B", path, status=status, env={"PYTHONPATH": PACKAGE, **env}
        )

    def test_an_unchanged_script_gives_one_processs_results(self) -> None:
        text = """
            name = f"on{runnel.ranks()}"
            start = np.random.default_rng(1).random((11, 12))
            heat = runnel.Simulation("heat", inputs={"u": start}, rate=0.1)
            assert heat.is_split == (runnel.ranks() > 1)
            heat.step(7)
            heat["u"] = 2 * heat["u"]
            heat["u"] = heat.field("u") + 1
            heat.set(rate=0.2)
            heat.checkpoint(name + ".ckpt")
            heat = runnel.Simulation(resume=name + ".ckpt")
            heat.step(30)
            heat.save("u", name + ".npy")
            picture = heat.render((24, 22))
            picture.save(name + ".png")
            np.savez(f"{name}-{rank}.npz", u=heat["u"], pixels=picture.pixels, **heat.metrics)
            if runnel.ranks() == 1:
                assert "libmpi" not in open("/proc/self/maps").read()
        """
        self.script(None, text)
        self.script(3, text)
        for extension in ("ckpt", "npy", "png"):
            files = [(self.folder / f"on{ranks}.{extension}").read_bytes() for ranks in (1, 3)]
            self.assertTrue(files[0] == files[1], extension)
        for rank in range(3):
            np.testing.assert_equal(
                dict(np.load(self.folder / f"on3-{rank}.npz")),
                dict(np.load(self.folder / "on1-0.npz")),
            )

    def test_slabs_and_errors_that_a_script_goes_on_from(self) -> None:
        text = """
            heat = small()
            whole = np.arange(132, dtype=np.float32).reshape(11, 12)
            rows = heat.rows("u")
            assert rows == [range(0, 8), range(8, 8), range(8, 11)][rank]
            heat.set_slab("u", whole[rows.start : rows.stop])
            assert (heat["u"] == whole).all()
            assert (heat.slab("u") == whole[rows.start : rows.stop]).all()

            Bad = runnel.InputError
            refused(Bad, "slab", lambda: heat.set_slab("u", np.zeros((8, 12))))
            refused(Bad, "nothing", lambda: heat["nothing"])
            refused(Bad, "rat", lambda: small(rat=1))
            refused(Bad, "render()", heat.view)
            refused(Bad, "split=False", lambda: heat.step(rank + 1))
            refused(Bad, "split=False", lambda: heat.__setitem__("u", whole + rank))
            refused(Bad, "split=False", lambda: heat.step() if rank else heat.metrics)
            refused(Bad, "different arguments", lambda: small(split=True, seed=rank))
            assert heat.step_index == 0 and (heat["u"] == whole).all()

            whole[10, 0] = np.nan
            heat["u"] = whole
            refused(runnel.RunError, "NaN", heat.step)
            heat.restart()
            heat.step(5)
            own = small(split=False)
            own.step(5)
            assert not own.is_split and own.metrics == heat.metrics
        """
        self.script(3, text, RUNNEL_SHARES="8,0,3")

    def test_an_ensemble_is_dealt(self) -> None:
        text = """
            code = "void update() { next.u = u + dt * k; }"
            sketch = {
                "params": {"k": {"default": 1.0}, "limit": {"default": 100.0}},
                "time": {"dt": 0.1},
                "fields": {"u": {"type": "float", "shape": [4]}},
                "step": [{"map": {"code": code}, "writes": ["u"]}],
                "metrics": {"peak": {"max": "u"}},
                "require": [{"condition": "peak < limit", "message": "too high"}],
            }
            start = np.arange(12.0).reshape(3, 4)
            runs, own = (
                runnel.Simulation(sketch, inputs={"u": start}, sweep={"k": [1, 2, 3]}, split=split)
                for split in (True, False)
            )
            assert runs.rows("u") == [range(0, 0), range(0, 2), range(2, 3)][rank]
            for each in (runs, own):
                each.step(3)
                # Only the last member is past this limit.
                refused(runnel.InputError, "member 2", lambda: each.set(limit=10, dt=0.3))
                each.set(dt=0.2)
                each["u"] = each["u"][::-1]
                each.step(2)
            k = np.array([[1], [2], [3]])
            np.testing.assert_allclose(runs["u"], (start + 0.3 * k)[::-1] + 0.4 * k, 1e-6)
            np.testing.assert_equal(runs.metrics, own.metrics)
            np.testing.assert_equal(dict(runs.params), dict(own.params))
            assert runs.members == own.members and runs.step_index == 5
            runs.checkpoint("runs.ckpt")
            resumed = runnel.Simulation(resume="runs.ckpt", split=False)
            np.testing.assert_equal(resumed.metrics, own.metrics)
            runs.restart(dt=0.5)
            runs.step(2)
            np.testing.assert_equal(runs.metrics["peak"], [1, 2, 3])
        """
        self.script(3, text, RUNNEL_SHARES="0,2,1")

    def test_copies_with_their_own_params_stay_independent(self) -> None:
        text = """
            for turn in range(rank + 1):
                heat = small(rate=0.1 + rank / 10)
                heat.step(rank + 2)
                assert not heat.is_split and heat.params["rate"] == 0.1 + rank / 10
        """
        self.assertEqual(self.script(2, text).stderr.count("each rank runs its own"), 1)

    def test_arrays_need_no_mpi(self) -> None:
        text = """
            assert runnel.ranks() == 2
            if os.fork() == 0:
                os._exit(runnel.ranks() != 1 or small().is_split)
            assert os.wait()[1] == 0
            assert float((runnel.asarray([1.0, 2.0]) * rank).sum()) == 3 * rank
            if rank == 1:
                small(split=False).step()
            assert "libmpi" not in open("/proc/self/maps").read()
        """
        self.script(2, text)

    def test_a_param_named_split_keeps_its_keyword(self) -> None:
        text = """
            fields = {"u": {"type": "float", "shape": [4]}}
            sketch = {"params": {"split": {"default": True}}, "fields": fields}
            assert runnel.Simulation(sketch, split=False).params["split"] is False
            assert runnel.Simulation(sketch, split=False, split_=True).params["split"] is True
            refused(runnel.InputError, "True or False", lambda: small(split=2))
        """
        self.script(None, text)

    def test_one_ranks_end_ends_all(self) -> None:
        for action, words in (
            ("raise KeyError('my own')", "KeyError: 'my own'"),
            ("sys.exit(3)", "exited with status 3"),
            ("sys.exit()", "has ended"),
            ("threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()", "Interrupt"),
        ):
            with self.subTest(action):
                text = f"""
                    heat = small()
                    heat.step(100)
                    if rank == 1:
                        log = open("log", "w")
                        log.write(str(time.time()))
                        {action}
                    heat.step(10**9)
                """
                messages = self.script(2, text, status=None).stderr
                self.assertLess(time.time() - float((self.folder / "log").read_text()), 15)
                self.assertEqual(messages.count("runnel: "), 1, messages)
                self.assertIn("rank 1", messages)
                self.assertIn(words, messages)

    def test_a_fault_in_one_ranks_cells_is_raised_on_all(self) -> None:
        text = """
            code = "void update() { next.u = u(0, cell.y == 7 ? step_index + 2 : 0); }"
            sketch = {
                "fields": {"u": {"type": "float", "shape": [8, 4], "boundary": "wrap"}},
                "step": [{"stencil": {"code": code}, "radius": 1, "writes": ["u"]}],
            }
            refused(runnel.RunError, "beyond the radius", runnel.Simulation(sketch).step)
            small().step()
        """
        self.script(2, text)

    def test_a_rank_that_is_left_alone_refuses(self) -> None:
        done = self.script(2, "small() if rank else time.sleep(100)", status=2, RUNNEL_MPI_WAIT=1)
        self.assertIn("split=False", done.stderr)

    @needs_mpi4py
    def test_mpi4py_may_come_first_or_last(self) -> None:
        for first in ("from mpi4py import MPI", "small()"):
            with self.subTest(first):
                text = f"""
                    {first}
                    from mpi4py import MPI
                    world = MPI.COMM_WORLD
                    heat = small()
                    heat.step(3)
                    assert heat.is_split and world.rank == runnel.rank()
                    assert world.allgather(heat.metrics) == 2 * [heat.metrics]
                    if rank == 1:
                        world.send(small(split=False, rate=0.125).params["rate"], 0)
                    else:
                        assert world.recv(source=1) == 0.125
                """
                self.script(2, text)

    @needs_mpi4py
    def test_a_task_farm_that_would_hang_is_refused(self) -> None:
        for before in ("", "small()"):
            with self.subTest(before):
                text = f"""
                    from mpi4py import MPI
                    {before}
                    os.environ["RUNNEL_MPI_WAIT"] = "1"
                    if rank == 1:
                        small()
                    MPI.COMM_WORLD.barrier()
                """
                self.assertIn("split=False", self.script(2, text, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
