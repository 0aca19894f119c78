"""Runs sketches that are written on the spot. NumPy and Python's own numbers are the references."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import PROGRAM, SeededTest


class PassTest(SeededTest):
    def launch(self, toml, code, inputs=None, outputs=(), flags=(), steps=1, status=0):
        """Runs a sketch whose pass is in pass.glsl."""
        (self.folder / "sketch.toml").write_text("format = 1\n" + toml)
        (self.folder / "pass.glsl").write_text(code)
        arguments = [PROGRAM, "run", ".", f"--steps={steps}", "--json", *flags]
        for name, values in (inputs or {}).items():
            np.save(self.folder / f"in_{name}.npy", values)
            arguments.append(f"--in={name}=in_{name}.npy")
        arguments += [f"--out={name}={name}.npy" for name in outputs]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def simulate(self, toml, code, inputs=None, outputs=(), **options):
        """The metrics and the fields in `outputs`, by name."""
        self.report = json.loads(self.launch(toml, code, inputs, outputs, **options).stdout)
        fields = {name: np.load(self.folder / f"{name}.npy") for name in outputs}
        return self.report["metrics"] | fields

    def refusal(self, toml, code, status=2, **options):
        return self.launch(toml, code, status=status, **options).stderr

    def evaluate(self, expressions, result="float", before="", toml="", flags=()):
        """The value of each expression in a pass that writes a field of the type `result`."""
        toml += f'\nfields.result = {{ type = "{result}", shape = [{len(expressions)}] }}'
        toml += '\nstep = [{ map = "pass.glsl", writes = ["result"] }]'
        cases = "".join(
            f"    if (cell == {at}) next.result = {text};\n" for at, text in enumerate(expressions)
        )
        code = f"{before}\nvoid update() {{\n{cases}}}\n"
        return self.simulate(toml, code, outputs=["result"], flags=flags)["result"]

    def assert_values(self, cases, result="float", tolerance=0.0, **options):
        """`cases` gives the expected value of each expression."""
        for text, actual in zip(cases, self.evaluate(list(cases), result, **options), strict=True):
            with self.subTest(text):
                self.assertLessEqual(abs(float(actual) - cases[text]), tolerance * abs(cases[text]))
