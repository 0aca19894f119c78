"""What shaders on the site do, and WebGL allows."""

import unittest

from numpy.testing import assert_array_equal
from toys import ShaderTest, channel


class Preprocessing(ShaderTest):
    def test_an_include_counts_only_where_it_is_reached(self):
        for include, problem in [
            ("<common.glsl>", "write an include as"),
            ('"gone.glsl"', "cannot find the included file gone.glsl"),
        ]:
            body = f"\n#ifdef ELSEWHERE\n#include {include}\n#endif\no = vec4(2);"
            self.export(body)
            assert_array_equal(self.draw(), 2)
            self.export(body.replace("ifdef", "ifndef"))
            self.assertIn(f"(Buffer A):3: error: #error {problem}", self.refused())

    def test_names_with_two_underscores_in_a_row(self):
        self.export("float a__b = 2., a_b = 3., __c___ = 4.; o = vec4(a__b * a_b + __c___);")
        assert_array_equal(self.draw(), 10)
        self.export("o = vec4(no__such);")
        self.assertIn("no__such", self.refused().splitlines()[0])

    def test_names_that_a_driver_takes_from_c(self):
        self.export("float char = 2., signed = 3., int8_t = 4.; o = vec4(char * signed + int8_t);")
        assert_array_equal(self.draw(), 10)

    def test_a_variable_named_like_the_function_that_sets_it(self):
        function = "float half_of(float x) { return x / 2.; }\n"
        self.export("float half_of = half_of(8.); o = vec4(half_of);", before=function)
        assert_array_equal(self.draw(), 4)
        self.export("float length = length(vec2(3, 4)), dFdx = dFdx(1.); o = vec4(length + dFdx);")
        assert_array_equal(self.draw(), 5)

    def test_a_missing_brace_is_named(self):
        self.export("\nfor (int i = 0; i < 3; i++) {\no += 1.;\n")
        self.assertIn("(Buffer A):1: error: this { is never closed", self.refused())

    def test_conditions_among_a_macros_arguments(self):
        self.export("""
            #define TWICE(x) (2. * (x))
            o = vec4(TWICE(1.
            #if 0
                + 10.
            #else
                + 2.
            #endif
            ));""")
        assert_array_equal(self.draw(), 6)


class Declarations(ShaderTest):
    def test_an_overload_leaves_the_built_in_function(self):
        own = "float min(vec3 v) { return min(v.x, min(v.y, v.z)); }\n"
        self.export("o = vec4(min(vec3(5, 2, 3)), min(vec2(7, 1), 4.), min(8, 9));", before=own)
        assert_array_equal(self.draw()[0, 0], (2, 4, 1, 8))

    def test_a_sampler_that_nothing_sets_is_the_first_channel(self):
        self.export(
            "o = texelFetch(sheet, i, 0) + 1.;",
            channel("buffer", identity="4dXGR8"),
            before="uniform sampler2D sheet;\n",
        )
        assert_array_equal(self.draw(steps=3), 3)
        self.assertIn("nothing sets 'sheet'", self.notes)


if __name__ == "__main__":
    unittest.main()
