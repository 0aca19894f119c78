"""What shaders on the site do, and WebGL's preprocessor allows."""

import unittest

from numpy.testing import assert_array_equal
from toys import ShaderTest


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


if __name__ == "__main__":
    unittest.main()
