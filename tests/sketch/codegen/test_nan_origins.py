"""The NaN trap names the line that made the value that was stored, and no other."""

import unittest

import numpy as np
from debugged import DebugTest, marked, places

FIELDS = """fields.u = { type = "float", shape = [4] }
    fields.v = { type = "float", shape = [4] }
"""
MAP = FIELDS + 'step = [{ map = "pass.glsl", writes = ["u"] }]'
SHOWS = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }"


class Origins(DebugTest):
    def assert_blames(self, toml: str, code: str, cause: str, *flags: str) -> str:
        message = self.sketch(toml, code, "--debug", *flags)
        self.assertEqual(places(message), marked(code), message)
        self.assertIn(f"That comes from {cause} in this line", message)
        return message

    def test_the_value_is_followed_wherever_it_goes(self) -> None:
        # u is 0 in every cell.
        cases = {
            "sqrt()": """struct Hit { float depth; vec3 normal; };
                void turn(inout vec2 p) { p = p.yx * mat2(1, 2, 3, 4); }
                void update() {
                    vec3 n = vec3(sqrt(u - 1.0), 1, 1); // HERE
                    turn(n.xz);
                    Hit hits[2] = Hit[](Hit(1.0, vec3(1)), Hit(2.0, n));
                    next.u = hits[1].normal.z + 1.0;
                }""",
            "a division": """float blend(float a, float b) { return 0.5 * (a + b); }
                float[2] both(float x) { return float[](x, x); }
                void update() {
                    float x = 1.0;
                    x /= u; // HERE
                    float items[2] = both(blend(x, blend(1.0, 2.0)));
                    next.u += items[cell % 2] * u;
                }""",
            "normalize()": """void update() {
                    vec2 n = normalize(vec2(u)); // HERE
                    next.u = cell > 1 ? n.x : 0.0;
                }""",
            "pow()": "void update() {\nfloat x = pow(u - 2.0, 0.5); // HERE\nnext.u = -x; }",
            "an overflow": """void update() {
                    float x = 1e30 + u;
                    x = x * x + 1.0; // HERE
                    next.u = x;
                }""",
        }
        for cause, code in cases.items():
            with self.subTest(cause):
                self.assertIn(": note: it is stored here", self.assert_blames(MAP, code, cause))

    def test_an_include_doubles_and_both_back_ends(self) -> None:
        helper = "float root(float x) {\nreturn sqrt(x); }"
        code = '#include "helper.glsl"\nvoid update() { next.u = root(1.5 - float(cell)); }'
        for kind, backend in [("float", "fragment"), ("double", "compute")]:
            toml = MAP.replace("float", kind)
            message = self.sketch(toml, code, "--debug", f"--backend={backend}", helper=helper)
            self.assertEqual(places(message), ["helper.glsl:2"], message)
            self.assertIn(
                "cell (2), 'pass' sets 'u' to NaN; it was 0. That comes from sqrt()", message
            )

    def test_a_value_that_is_dropped_is_not_blamed(self) -> None:
        code = """float inverse_of(float x) { return 1.0 / x; }
            void update() {
                float before = inverse_of(u);
                vec2 pair = vec2(sqrt(u - 1.0), 2.0 + u);
                pair.y += log(u + OFFSET); // HERE
                if (before > 1e9) before = 0.0;
                float after = inversesqrt(u);
                next.u = before + pair.y + min(after, 1.0) + (u < 0.0 ? pair.x : 0.0);
            }"""
        self.sketch(MAP, code.replace("OFFSET", "1.0"), "--debug", status=0)
        self.assert_blames(MAP, code.replace("OFFSET", "0.0"), "log()")

    def test_a_value_from_a_field_is_said_to_be(self) -> None:
        np.save(self.folder / "nan.npy", np.array([0, 0, np.nan, 0], np.float32))
        for field, read in [("v", "x = v"), ("v", "x = v.at(2)"), ("u", "x = (next.u += 1.0)")]:
            code = f"void update() {{ float x;\n{read}; // HERE\nnext.u = sqrt(x) / 2.0; }}"
            self.assert_blames(MAP, code, f"the field '{field}'", f"--in={field}=nan.npy")

    def test_pairs_scatters_and_shared_memory(self) -> None:
        pairs = FIELDS + 'step = [{ pairs = "pass.glsl", writes = ["u"] }]'
        made = "float x = 1.0 / (v - other.v); // HERE\n"
        code = f"float pair() {{\n{made}return x; }}\nvoid update(float sum) {{ next.u = sum; }}"
        self.assert_blames(pairs, code, "a division")
        code = f"struct S {{ int n; float x; }};\nS pair() {{\n{made}return S(1, x); }}\n"
        self.assert_blames(pairs, code + "void update(S sum) { next.u = sum.x; }", "a division")

        scatter = MAP.replace("] }]", '], scatters = ["v"] }]')
        code = "void update() { next.u = u;\nfloat x = sqrt(2 - cell); // HERE\nv.add(0, x); }"
        self.assertIn("cell (3)", self.assert_blames(scatter, code, "sqrt()"))

        code = """layout(local_size_x = 4) in;
            shared float tile[4];
            void main() {
                tile[cell] = 1.0 / float(cell - 3); // HERE
                barrier();
                next.u = tile[3 - cell];
            }"""
        self.assertIn(
            "cell (0)", self.assert_blames(MAP.replace("map", "compute"), code, "a division")
        )


class Shadertoy(DebugTest):
    def test_the_image_pass_hides_no_nan(self) -> None:
        code = """void mainImage(out vec4 c, in vec2 p) {
            c = vec4(0, 0, 0, 1.0 / (p.x - p.x));
            c.g = sqrt(3.0 - p.y); // HERE
            float max = 2.0 + p.x;
            c.rgb *= max;
        }"""
        message = self.shader(code, "--debug")
        self.assertEqual(places(message), marked(code), message)
        self.assertIn("cell (0, 3), 'image' sets 'image' to (0, NaN, 0, 1)", message)

    def test_a_buffer_may_hold_any_bits_but_no_mistake(self) -> None:
        buffer = """void mainImage(out vec4 c, vec2 p) {
            c = texelFetch(iChannel0, ivec2(p), 0);
            if (iFrame == 0) c.y = uintBitsToFloat(0x7f800000u);
            c.xz = vec2(uintBitsToFloat(0x7fc00000u + uint(p.x)), c.z + 1.0);
            c.w = sqrt(LIMIT - p.x);
        }"""
        flags = ["--debug", "--steps=2", "--out=buffer_a=a.npy"]
        self.export(buffer.replace("LIMIT", "9.0"), SHOWS, *flags, status=0)
        found = np.load(self.folder / "a.npy")
        np.testing.assert_array_equal(found[0, :, 0].view(np.uint32), 0x7FC00000 + np.arange(8))
        np.testing.assert_array_equal(found[..., 2], 2)

        message = self.export(buffer.replace("LIMIT", "5.0"), SHOWS, "--debug")
        self.assertEqual(places(message), ["toy.json (Buffer A):5"], message)
        self.assertIn("cell (5, 0)", message)

        image = "void mainImage(out vec4 c, vec2 p) {\nc = texelFetch(iChannel0, ivec2(p), 0); }"
        message = self.export(buffer.replace("LIMIT", "9.0"), image, "--debug")
        self.assertEqual(places(message), ["toy.json (Image):2"], message)
        self.assertIn("That comes from the texture 'iChannel0'", message)


if __name__ == "__main__":
    unittest.main()
