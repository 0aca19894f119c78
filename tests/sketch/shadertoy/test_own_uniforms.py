"""The uniforms that a shader declares itself, as params."""

import json
import unittest

from shaders import ShaderTest, U


def toy(declarations: str, color: str) -> str:
    return f"{declarations}\nvoid mainImage(out vec4 c, vec2 p) {{ c = vec4({color}, 1); }}"


class OwnUniforms(ShaderTest):
    def test_types_defaults_and_settings(self) -> None:
        code = toy(
            """const float TAU = 2.0 * 3.125;
            uniform highp float gain = TAU / 25., bias;
            uniform int count = 7 / 2;
            uniform uint mask = 0x3u;
            uniform bool on = true;
            uniform vec2 shift = vec2(.5f, -1e-1), same = vec2(0.5);
            uniform ivec2 tile = ivec2(1, 2);
            uniform bvec2 flip;""",
            "gain + bias, float(on ? count + tile.y : int(mask)) / 16.0,"
            "flip.y ? same.y : shift.x + shift.y",
        )
        self.launch(code)
        self.assert_drawn(0.25, 5 / 16, 0.4)
        self.launch(code, "--set=bias=0.5", "--set=tile=0,9", "--set=shift.x=0.75")
        self.assert_drawn(0.75, 12 / 16, 0.65)
        self.launch(code, "--set=on=false", "--set=mask=6", "--set=flip=0,1")
        self.assert_drawn(0.25, 6 / 16, 0.5)
        self.assertIn("at least 0", self.launch(code, "--set=mask=-1", status=2))
        self.assertIn("as a float", self.launch(code, "--set=gain=1e50", status=2))

    def test_comments_give_ranges_defaults_and_colors(self) -> None:
        code = toy(
            """uniform float a; // 0.25..0.5
            uniform float b; /* How far, in [-1, 1]. Default: 0.75. */
            uniform float d = 0.5; // min 0 max 0.25, unlike 3 to 4 others
            uniform vec3 dim; uniform vec3 tint; // #ff8000
            uniform vec3 skyColor = vec3(0.2, 0.4, 1.0);
            uniform vec4 fog; // color, default 0.5
            uniform vec2 wind; // default (0.125, 1), 0..2""",
            "p.x < 4.0 ? vec3(a, b, d) : vec3(tint.g + dim.g, skyColor.r * fog.a, wind.x * wind.y)",
        )
        left = U < 0.5
        self.launch(code)
        self.assert_drawn(
            left * 0.25 + ~left * 128 / 255, left * 0.75 + ~left * 0.1, left * 0.5 + ~left * 0.125
        )
        self.launch(code, "--set=tint=#030", "--set=skyColor=#f00", "--set=fog=#0003")
        self.assert_drawn(left * 0.25 + ~left * 0.2, left * 0.75 + ~left * 0.2)
        for setting, words in [
            ("a=0.6", "at most 0.5"),
            ("b=-2", "at least -1"),
            ("d=0.6", "at most 0.5"),
            ("wind=0,3", "at most 2"),
        ]:
            with self.subTest(setting):
                self.assertIn(words, self.launch(code, f"--set={setting}", status=2))

    def test_names_that_are_taken(self) -> None:
        code = toy(
            "uniform float width = 0.5, length = 0.25, sample, _pi; uniform vec2 pi;",
            "width, length + sample, pi.y + _pi",
        )
        self.assertIn("this uniform is the param 'own_width'", self.launch(code))
        self.assert_drawn(0.5, 0.25, 0)
        self.launch(code, "--set=own_width=0.125", "--set=sample=0.5", "--set=pi=0,1")
        self.assert_drawn(0.125, 0.75, 1)

    def test_what_cannot_be_a_param_still_runs(self) -> None:
        code = toy(
            """uniform mat2 turn = mat2(0.5);
            uniform float gain = 0.25, taps[3];
            uniform vec2 light = normalize(vec2(3, 4));""",
            "turn[0][0], gain + taps[1], light.x",
        )
        notes = self.launch(code, "--set=gain=0.75")
        self.assert_drawn(0.5, 0.75, 0.6)
        self.assertIn("toy.frag:1: 'turn' keeps its initializer", notes)
        self.assertIn("toy.frag:2: 'taps' stays zero", notes)

    def test_the_passes_of_an_export_share_them(self) -> None:
        channel = [{"channel": 0, "type": "buffer", "id": 257, "sampler": {"filter": "nearest"}}]
        image = toy(
            "uniform float gain, bias = 0.125; uniform int mode = 1;",
            "texelFetch(iChannel0, ivec2(p), 0).rg, gain + bias * float(mode)",
        )
        buffer = toy("uniform float bias; uniform vec2 mode = vec2(0.5);", "gain, bias * mode.x, 0")
        passes = [
            {"type": "image", "code": image, "inputs": channel},
            {"type": "buffer", "name": "Buffer A", "code": buffer},
            {"type": "common", "code": "uniform float gain; // default 0.25"},
        ]
        export = json.dumps({"renderpass": passes})
        self.launch(export, name="toy.json")
        self.assert_drawn(0.25, 0.0625, 0.375)
        self.launch(export, "--set=gain=0.5", "--set=bias=0.25", name="toy.json")
        self.assert_drawn(0.5, 0.125, 0.75)


if __name__ == "__main__":
    unittest.main()
