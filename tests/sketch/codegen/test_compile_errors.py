"""One message has all of a sketch's compile errors, and none that only follows from another."""

import unittest

from debugged import DebugTest, marked, places

MAP = """fields.u = { type = "float", shape = [4, 4] }
    step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]"""


class CompileErrors(DebugTest):
    def test_each_mistake_is_listed_once_with_its_source_line(self) -> None:
        code = """float start = early_typo; // HERE
            void update() {
                float a = 2.0 * sin(first_typo) + u; // HERE
                vec2 b = vec2(a) * 3.0 +
                         vec2(second_typo, 1.0); // HERE
                int whole = b; // HERE
                next.u = a + start + no_such_function(u); // HERE
            }"""
        for flags in [[], ["--debug"]]:
            message = self.sketch(MAP, code, *flags, status=2)
            self.assertEqual(places(message), marked(code), message)
            self.assertIn("\n    int whole = b; // HERE\n", message)
            self.assertNotIn("rn_", message)

    def test_two_unknown_names_on_a_line_are_both_named(self) -> None:
        message = self.shader(
            "void mainImage(out vec4 c, vec2 p) {\nc = vec4(one + two + one); }", status=2
        )
        self.assertEqual(places(message), ["pass.glsl:2"] * 2, message)

    def test_a_flood_is_cut_short(self) -> None:
        lines = "".join(f"next.u = typo{index};\n" for index in range(30))
        message = self.sketch(MAP, f"void update() {{\n{lines}}}", status=2)
        self.assertEqual(places(message), [f"pass.glsl:{line}" for line in range(2, 22)])
        self.assertIn("There are more errors.", message)

    def test_runnels_own_refusals_are_listed_together(self) -> None:
        code = """void update() {
            u = 1.0; // HERE
            next.u = u(2, 0); // HERE
            next.w = 0.0; // HERE
        }"""
        self.assertEqual(places(self.sketch(MAP, code, status=2)), marked(code))

    def test_all_broken_passes_show_and_shared_code_only_once(self) -> None:
        code = "void mainImage(out vec4 c, vec2 p) {\nc = vec4(typo); }"
        message = self.export(code, code, status=2, common="float f() { return lost; }")
        expected = ["(Common):1", "(Buffer A):2", "(Image):2"]
        self.assertEqual(places(message), [f"toy.json {place}" for place in expected], message)


if __name__ == "__main__":
    unittest.main()
