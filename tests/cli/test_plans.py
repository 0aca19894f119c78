"""Tests `runnel check --plan`, and validates with glslang the kernels of GPUs that are not here."""

import itertools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
PROFILES = ("h100", "radeon", "intel-xe", "minimum")
SKETCHES = sorted(path.name for path in (ROOT / "assets" / "sketches").iterdir())
# With no driver to load, any attempt to open a device fails.
NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}


def run(*arguments, **variables):
    command = [PROGRAM, *map(str, arguments)]
    environment = {**os.environ, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def report(*arguments, **variables):
    done = run(*arguments, "--json", **variables)
    assert done.returncode == 0, f"{arguments}: {done.stderr}"
    return json.loads(done.stdout)


def planned(sketch, profile, *arguments):
    return report("check", sketch, "--profile", profile, *arguments, **NO_DRIVER)


class PlanTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def stencil(self, shape, cell, boundary, radius, update):
        (self.folder / "pass.glsl").write_text(f"void update() {{ {update} }}")
        (self.folder / "sketch.toml").write_text(
            "format = 1\n"
            f'fields.u = {{ type = "{cell}", shape = {shape}, boundary = {boundary} }}\n'
            f'[[step]]\nstencil = "pass.glsl"\nradius = {radius}\nwrites = ["u"]\n'
        )
        return self.folder

    def glslang_errors(self, sources):
        paths = []
        for index, source in enumerate(sorted(sources)):
            paths.append(self.folder / f"{index}.{'comp' if 'local_size_x' in source else 'frag'}")
            paths[-1].write_text(source)
        done = subprocess.run(
            ["glslangValidator", *paths], capture_output=True, text=True, check=False
        )
        lines = done.stdout.splitlines()
        return [line for line in lines if "ERROR" in line] or (lines if done.returncode else [])

    def test_the_kernels_of_every_sketch_are_valid_for_every_profile(self):
        for sketch in SKETCHES:
            with self.subTest(sketch):
                reports = [planned(sketch, profile, "--glsl") for profile in PROFILES]
                sources = {shader["glsl"] for each in reports for shader in each["shaders"]}
                self.assertEqual(self.glslang_errors(sources), [])

    def test_every_form_of_the_fused_kernel_is_valid(self):
        flat = ([4096, 4096], [2051, 4099], [40000, 20000])
        loop = "for (int i = -1; i <= 1; ++i) next.u += u(i, i);"
        cases = [
            *itertools.product(flat, [(1, "next.u = u(1, 0);"), (2, "next.u = u(2, -1);")]),
            (flat[0], (1, loop)),
            *itertools.product(
                ([256, 256, 256], [99, 101, 103]),
                [(1, "next.u = u(0, 1, 0);"), (1, "next.u = u(1, 1, -1);")],
            ),
        ]
        cells = itertools.cycle(["float", "vec2", "double", "int", "float"])
        sources, forms = set(), set()
        for (shape, (radius, update)), boundary in itertools.product(
            cases, ['"wrap"', '"mirror"', 1]
        ):
            cell = next(cells) if len(shape) == 2 and shape[0] < 10000 else "float"
            sketch = self.stencil(shape, cell, boundary, radius, update)
            for profile in PROFILES:
                found = planned(sketch, profile, "--glsl", "--plan")
                sources |= {shader["glsl"] for shader in found["shaders"]}
                for kernel in found["plan"]["passes"][0]["fused"]:
                    forms.add((len(shape), kernel["shuffles"], kernel["unroll"] > 1))
        # The profiles that go without shuffles have too few registers to unroll.
        self.assertEqual(
            forms, {(2, True, True), (2, True, False), (2, False, False), (3, True, False)}
        )
        self.assertEqual(self.glslang_errors(sources), [])

    def test_a_broken_shuffle_would_be_found(self):
        shaders = planned("heat", "h100", "--glsl")["shaders"]
        source = next(each["glsl"] for each in shaders if "subgroupShuffleUp(" in each["glsl"])
        broken = source.replace("subgroupShuffleUp(", "subgroupShuffleUp(1u, ")
        self.assertIn("subgroupShuffleUp", "".join(self.glslang_errors([broken])))

    def test_a_profile_needs_no_device(self):
        self.assertEqual(run("check", "heat", **NO_DRIVER).returncode, 1)
        size = ("--set", "width=16384", "--set", "height=16384")
        plan = planned("heat", "h100", "--plan", *size)["plan"]
        self.assertEqual(plan["fields"], [{"name": "u", "bytes": 2**30, "storage": "buffer"}])
        [heat] = plan["passes"]
        self.assertEqual((heat["reads"], heat["writes"], heat["radius"]), (["u"], ["u"], 1))
        kernel = heat["fused"][0]
        self.assertEqual(kernel["exchanges"], [{"field": "u", "rows": 12, "copied": False}])
        self.assertEqual([launch["rows"] for launch in kernel["launches"]], [[0, 16384]])
        self.assertEqual([each["metric"] for each in plan["reductions"]], ["hottest", "total"])
        small = planned("heat", "minimum", "--plan", *size)["plan"]
        self.assertEqual(small["fields"][0]["storage"], "windows")

    def test_the_plan_for_this_device_is_what_runs(self):
        for sketch, strict in itertools.product(("heat3d", "nbody"), "01"):
            plan = report("check", sketch, "--plan", RUNNEL_STRICT=strict)["plan"]
            ran = report("run", sketch, "--steps", 2, RUNNEL_STRICT=strict)
            keys = ("name", "form", "backend", "steps_per_pass")
            self.assertEqual(
                [[each[key] for key in keys] for each in plan["passes"]],
                [[each[key] for key in keys] for each in ran["passes"]],
            )

    def test_the_text_says_why_a_stencil_is_not_fused(self):
        sketch = self.stencil([64, 64], "float", '"wrap"', 5, "next.u = u(5, 0);")
        done = run("check", sketch, "--plan", "--profile", "H100", **NO_DRIVER)
        self.assertIn("not fused: its radius is above 4", done.stdout)

    def test_the_text_shows_shallower_kernels_as_alternatives(self):
        done = run("check", "heat", "--plan", "--profile", "h100", **NO_DRIVER)
        self.assertRegex(done.stdout, r"\n +kernel fused: depth 4;.*\n +or kernel cells: 1 launch")

    def test_an_init_pass_whose_field_is_given_does_not_run(self):
        given = self.folder / "u.csv"
        given.write_text("0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5\n" * 16)
        arguments = ("check", "heat", "--plan", "--profile", "h100")
        self.assertNotIn("does not run", run(*arguments).stdout)
        self.assertRegex(run(*arguments, "--in", f"u={given}").stdout, r"Init\n.*\n +does not run")

    def test_an_unknown_profile_is_refused(self):
        done = run("check", "heat", "--plan", "--profile", "radoen")
        self.assertEqual(done.returncode, 2)
        self.assertIn("radeon", done.stderr)


if __name__ == "__main__":
    unittest.main()
