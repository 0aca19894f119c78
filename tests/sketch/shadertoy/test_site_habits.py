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
