"""--debug finds races on shared memory and barriers that threads skip, and passes sound code."""

import unittest

import numpy as np
from debugged import DebugTest, marked, places

START = """layout(local_size_x = 64) in;
    struct Pair { float low; vec2 high[2]; };
    shared float tile[64], single;
    shared Pair pairs[16];
    shared vec4 quads[16];
    shared uint count;
    #define ME gl_LocalInvocationIndex
"""


def compute_pass(shape: str = "128") -> str:
    return f"""fields.u = {{ type = "float", shape = [{shape}] }}
        step = [{{ compute = "pass.glsl", writes = ["u"] }}]"""


class Races(DebugTest):
    def test_a_race_names_both_lines(self) -> None:
        cases = [
            (
                "tile[ME] = u;",
                "next.u = tile[63u - ME];",
                "writes a word of 'tile' that cell (63) reads",
            ),
            ("next.u = tile[(ME + 1u) % 64u];", "tile[ME] = u;", "that cell (63) reads"),
            ("if (ME == 3u) single = 1.0;", "if (ME == 40u) single = 2.0;", "cell (40) writes"),
            ("atomicAdd(count, 1u);", "next.u = float(count);", "atomically changes a word of"),
            ("if (ME == 9u) count = 0u;", "atomicMax(count, ME);", "cell (0) atomically changes"),
            ("if (ME == 1u) pairs[2].high[1].y = u;", "Pair p = pairs[ME / 4u];", "cell (8) reads"),
            ("if (ME == 1u) modf(u, quads[3].z);", "next.u = quads[3].wz[ME / 60u];", "(60) reads"),
            ("if (cell == 70) tile[0] = u;", "next.u = tile[0];", "cell (70), 'pass' has a race"),
        ]
        for first, second, expected in cases:
            with self.subTest(first):
                code = f"{START}void main() {{ next.u = u;\n{first} // HERE\n{second} // HERE\n}}"
                message = self.sketch(compute_pass(), code, "--debug")
                self.assertEqual(sorted(places(message)), sorted(marked(code)), message)
                self.assertIn(expected, message)

    def test_a_loop_that_lacks_its_second_barrier(self) -> None:
        code = f"""{START}void main() {{
            for (int round = 0; round < 3; ++round) {{
                tile[ME] = next.u; // HERE
                barrier();
                next.u += tile[(ME + 1u) % 64u]; // HERE
            }}
        }}"""
        self.assertEqual(places(self.sketch(compute_pass(), code, "--debug")), marked(code))

    def test_a_stray_index_shows_beside_a_race_and_causes_none(self) -> None:
        for barrier, errors in [("", 3), ("barrier();", 1)]:
            code = f"{START}void main() {{ next.u = tile[ME] = u; {barrier}\ntile[ME + 1u]++; }}"
            message = self.sketch(compute_pass(), code, "--debug")
            self.assertEqual(len(places(message)), errors, message)
            self.assertIn("cell (63), 'pass' indexes 'tile' at 64, outside its size of 64", message)

    def test_a_barrier_that_some_threads_skip(self) -> None:
        code = f"{START}void main() {{ if (cell >= 100) return;\nbarrier(); // HERE\nnext.u = u; }}"
        message = self.sketch(compute_pass("100"), code, "--debug")
        self.assertEqual(places(message), marked(code))
        self.assertIn("cell (64), 'pass' has threads", message)


class SoundCode(DebugTest):
    def run_on(self, values: np.ndarray, code: str) -> np.ndarray:
        np.save(self.folder / "in.npy", values.astype(np.float32))
        toml = compute_pass(", ".join(map(str, values.shape)))
        self.sketch(toml, code, "--debug", "--in=u=in.npy", "--out=u=u.npy", status=0)
        return np.load(self.folder / "u.npy")

    def test_a_reduction_whose_result_goes_into_shared_memory(self) -> None:
        code = f"""{START}
            float sum_of(float value) {{
                tile[ME] = value;
                for (uint width = 32u; width > 0u; width /= 2u) {{
                    barrier();
                    if (ME < width) tile[ME] += tile[ME + width];
                }}
                barrier();
                float sum = tile[0];
                barrier();
                return sum;
            }}
            void main() {{
                tile[63u - ME] = sum_of(u);
                barrier();
                next.u = tile[ME];
            }}"""
        values = self.random.integers(0, 99, 192)
        expected = np.repeat(values.reshape(3, 64).sum(axis=1), 64)
        np.testing.assert_array_equal(self.run_on(values, code), expected)

    def test_a_scan_and_atomics(self) -> None:
        code = f"""{START}void main() {{
            if (ME == 0u) count = 0u;
            tile[ME] = u;
            barrier();
            atomicAdd(count, 2u);
            for (uint reach = 1u; reach < 64u; reach *= 2u) {{
                float before = ME >= reach ? tile[ME - reach] : 0.0;
                memoryBarrierShared();
                barrier();
                tile[ME] += before;
                barrier();
            }}
            next.u = tile[ME] + float(count);
        }}"""
        values = self.random.integers(0, 99, 128)
        expected = values.reshape(2, 64).cumsum(axis=1).ravel() + 128
        np.testing.assert_array_equal(self.run_on(values, code), expected)

    def test_threads_may_share_an_element_by_its_members_and_components(self) -> None:
        code = f"""{START}void main() {{
            uint at = ME / 4u, part = ME % 4u;
            quads[at][part] = u;
            if (part == 0u) pairs[at].low = u;
            if (part == 1u) pairs[at].high[0] = vec2(u);
            if (part == 2u) pairs[at].high[1].x = u;
            if (part == 3u) pairs[at].high[1].g = u;
            barrier();
            Pair p = pairs[at];
            next.u = dot(quads[at], vec4(1)) + p.low + p.high[0].y + p.high[1].x + p.high[1].y;
        }}"""
        values = self.random.integers(0, 99, 64)
        expected = np.repeat(2 * values.reshape(16, 4).sum(axis=1), 4)
        np.testing.assert_array_equal(self.run_on(values, code), expected)

    def test_a_pass_with_all_of_shared_memory_and_many_groups(self) -> None:
        code = """layout(local_size_x = 4, local_size_y = 4) in;
            shared float tiles[512][4][4];
            void main() {
                uvec2 me = gl_LocalInvocationID.xy;
                tiles[511][me.y][me.x] = u; // HERE
                if (gl_WorkGroupID.xy != uvec2(LAST)) barrier();
                next.u = tiles[511][me.x][me.y]; // HERE
            }"""
        values = self.random.integers(0, 99, (48, 64))
        expected = values.reshape(12, 4, 16, 4).transpose(0, 3, 2, 1).reshape(48, 64)
        np.testing.assert_array_equal(self.run_on(values, code.replace("LAST", "99")), expected)
        message = self.sketch(compute_pass("48, 64"), code.replace("LAST", "15, 11"), "--debug")
        self.assertEqual(places(message), marked(code))
        self.assertIn("cell (61, 44), 'pass' has a race", message)
        self.assertIn("cell (60, 45) reads", message)


if __name__ == "__main__":
    unittest.main()
