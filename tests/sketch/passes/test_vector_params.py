"""Params that are vectors or colours."""

import json
import subprocess
import unittest

import numpy as np
from numpy.testing import assert_array_equal
from passes import PROGRAM, PassTest

ADDING = """
params.wind = {{ {} }}
fields.u = {{ type = "{}", shape = [2] }}
step = [{{ map = "pass.glsl", writes = ["u"] }}]
"""
ADD = "void update() { next.u = u + wind; }"


class VectorParams(PassTest):
    def added(self, keys, kind, *flags, **options):
        toml = ADDING.format(keys, kind)
        return self.simulate(toml, ADD, outputs=["u"], flags=flags, **options)["u"][0]

    def test_types_and_defaults(self):
        for keys, kind, expected in [
            ("default = [1, 0.1]", "vec2", np.float32([1, 0.1])),
            ("default = [1, 0.1]", "dvec2", [1, 0.1]),
            ("default = [1, 0.1], const = true", "dvec2", [1, 0.1]),
            ("default = [16777217, -2, 3]", "ivec3", [16777217, -2, 3]),
            ('default = [1, 0.1, 3, 4], type = "dvec4"', "dvec4", [1, 0.1, 3, 4]),
            ('default = "#ff8800", type = "color"', "vec3", np.float32([1, 136 / 255, 0])),
            ('default = "#F803"', "vec4", np.float32([1, 136 / 255, 0, 0.2])),
            ('default = [1, 0, 1], type = "color"', "vec3", [1, 0, 1]),
            ('value = ["1 / 4", "wind.x * 8"]', "vec2", [0.25, 2]),
        ]:
            with self.subTest(keys=keys, kind=kind):
                assert_array_equal(self.added(keys, kind), expected)

    def test_settings(self):
        keys = 'default = [1, 2], type = "float"'
        assert_array_equal(self.added(keys, "vec2", "--set", "wind=-1,0.5"), [-1, 0.5])
        assert_array_equal(self.added(keys, "vec2", "--set=wind=[3, 4]", "--set=wind.y=7"), [3, 7])
        assert_array_equal(
            self.added('default = "#0000"', "vec4", "--set=wind=#ff00ff"), [1, 0, 1, 1]
        )

    def test_components_in_formulas_and_fused_stencils(self):
        toml = """
            params.n = { default = [12, 8] }
            params.wind = { default = [0.25, 0.5] }
            fields.u = { type = "float", shape = ["n.y", "n.x"], boundary = "wrap" }
            step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]
            metrics.area = { value = "n.x * n.y" }
            metrics.along = { sum = "wind.y * u" }
        """
        code = "void update() { next.u = u - dot(wind, vec2(u - u(-1, 0), u - u(0, -1))) + n.x; }"
        u = np.arange(6 * 16, dtype=np.float32).reshape(6, 16) % 7
        got = self.simulate(toml, code, {"u": u}, ["u"], steps=4)
        for _ in range(4):
            u = u - 0.25 * (u - np.roll(u, 1, 1)) - 0.5 * (u - np.roll(u, 1, 0)) + 16
        assert_array_equal(got["u"], u)
        self.assertEqual((got["area"], got["along"]), (96, 0.5 * u.sum(dtype=float)))

    def test_checkpoints_keep_them(self):
        keys = "default = [1.0, 2.0]"
        self.added(keys, "dvec2", "--set=wind=0.1,0.7", "--checkpoint=a.ckpt")
        assert_array_equal(self.added(keys, "dvec2", "--resume=a.ckpt"), [0.2, 1.4])
        resumed = self.added(keys, "dvec2", "--resume=a.ckpt", "--set=wind=1,0")
        assert_array_equal(resumed, [1.1, 0.7])

    def test_check_shows_each_once(self):
        self.launch(ADDING.format('default = "#ff0033"', "vec3"), ADD)
        check = [PROGRAM, "check", self.folder]
        self.assertRegex(subprocess.check_output(check, text=True), r"wind +#ff0033 +color")
        params = json.loads(subprocess.check_output([*check, "--json"]))["params"]
        self.assertEqual([(p["name"], p["value"]) for p in params], [("wind", [1, 0, 0.2])])

    def test_mistakes(self):
        for keys, flags, words in [
            ("default = [1.0]", [], "sketch.toml:3: error: a vector is a list of 2 to 4"),
            ("default = [true, false]", [], "must be a number"),
            ('default = [1, 2], type = "vec3"', [], "a vec3 has 3 numbers, not 2"),
            ('default = "#ff88g0", type = "color"', [], "a colour is text such as"),
            ("default = [1, 2], min = [0, 0, 0]", [], "one number, or a list of 2"),
            ("default = [1, 2], tune = [1]", [], "a vector cannot have 'tune'"),
            ('value = ["wind", 1]', [], "such as wind.x"),
            ("default = [1.0, 2.0]", ["--set=wind=1"], "wind takes 2 numbers"),
            ("default = [1.0, 2.0]", ["--set=wind=1,1e300"], "wind.y is 1e+300"),
            ("default = [1, 2]", ["--set=wind=1,0.5"], "wind.y is an int"),
            ("default = [1, 2], max = [5, 3]", ["--set=wind=4,4"], "wind.y is 4"),
            ('default = "#fff"', ["--set=wind=255,0,0"], "wind.r is 255, and must be at most 1"),
        ]:
            with self.subTest(keys=keys, flags=flags):
                self.assertIn(words, self.refusal(ADDING.format(keys, "vec2"), ADD, flags=flags))


if __name__ == "__main__":
    unittest.main()
