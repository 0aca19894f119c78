"""Each program of examples/numpy prints what it does with NumPy itself imported."""

import contextlib
import io
import re
from pathlib import Path

import numpy as np
from reference import NumPyTest, main

PROGRAMS = sorted((Path(__file__).resolve().parents[3] / "examples" / "numpy").glob("*.py"))
IMPORT = "import runnel.numpy as np\n"
FLOAT = re.compile(r"-?\d+\.\d*(?:e[-+]\d+)?")


def output_of(source, path):
    """The floats that the program prints, and the words and integers around them."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, np.printoptions(precision=12):
        exec(compile(source, path, "exec"), {})
    text = printed.getvalue()
    return list(map(float, FLOAT.findall(text))), "".join(FLOAT.sub("<float>", text).split())


class Programs(NumPyTest):
    def test_each_program(self):
        self.assertGreaterEqual(len(PROGRAMS), 20)
        for path in PROGRAMS:
            with self.subTest(path.name):
                source = path.read_text()
                self.assertEqual(source.count("import "), 1)
                self.assertIn(IMPORT, source)
                floats, words = output_of(source, path)
                expected = output_of(source.replace(IMPORT, "import numpy as np\n"), path)
                self.assertEqual(words, expected[1])
                tolerance = 1e-5 if "float32" in source else 1e-9
                np.testing.assert_allclose(floats, expected[0], rtol=tolerance)


if __name__ == "__main__":
    main()
