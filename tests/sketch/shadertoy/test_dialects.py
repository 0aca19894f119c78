"""Fragment shaders with their own main(), as other programs and sites run them."""

import datetime
import unittest

import numpy as np
from PIL import Image

from shaders import HEIGHT, WIDTH, ShaderTest, U, V, X, Y

WEBGL = """#ifdef GL_ES
precision mediump float;
#endif
#extension GL_OES_standard_derivatives : require
"""


class Versions(ShaderTest):
    def test_each_way_to_set_the_color(self) -> None:
        value = "vec4(gl_FragCoord.xy / u_resolution, 0.25, 0.5)"
        for name, head, body in [
            ("a.frag", WEBGL, f"gl_FragColor = {value};"),
            ("b.FS", "\ufeff#version 100\r\n", f"gl_FragData[0] = {value};"),
            ("c.fsh", "#version 300 es\nout highp vec4 o;\n", f"o = {value}; return;"),
            (
                "d.GLSL",
                "#version 330 core\nlayout(location = 1) out vec4 n;"
                "layout(location = 0) out vec3 o;\n",
                f"o = {value}.rgb; n = vec4(1);",
            ),
        ]:
            with self.subTest(name):
                code = f"{head}uniform vec2 u_resolution;\r\nvoid main(void) {{ {body} }}"
                self.launch(code, name=name)
                self.assert_drawn(U, V, 0.25, 1)

    def test_the_preprocessor_knows_the_version(self) -> None:
        code = """
            #ifdef GL_ES
            #define ES 1.0
            #else
            #define ES 0.0
            #endif
            void main() { gl_FragColor = vec4(float(__VERSION__) / 1000.0, ES, 0, 1); }
        """
        for line, number, is_es in [
            ("/*\n#version 330\n*/", 100, 1),
            ("# version 120 // old", 120, 0),
            ("#version 300 es", 300, 1),
        ]:
            with self.subTest(line):
                self.launch(line + code)
                self.assert_drawn(number / 1000, is_es)

    def test_names_that_later_versions_took_stay_free(self) -> None:
        self.launch("""
            uniform float time;
            struct patch { float sample; float round; };
            float iTime, smooth = 0.5;
            #define iResolution vec2(3.0)
            float round(float x) { return x / 4.0; }
            mat2 inverse(mat2 m) { return m * 0.125; }
            float layout(int uint) { return float(uint) / 16.0; }
            float noise1(float buffer) { return buffer; }
            void main() {
                iTime = time + 0.125;
                patch filter = patch(round(iResolution.x), smooth);
                float texture = inverse(mat2(1.0))[0][0] + layout(2);
                gl_FragColor = vec4(filter.sample * filter.round, texture, noise1(iTime), 1);
            }
        """)
        self.assert_drawn(0.375, 0.25, 0.125)

    def test_a_newer_shader_overloads_what_an_older_one_replaces(self) -> None:
        self.launch("""#version 400
            out vec4 color;
            float inverse(float x) { return 1.0 / x; }
            void main() {
                precise uint n = uint(round(1.9));
                color = vec4(inverse(8.0), inverse(mat2(4.0))[0][0], 1.0 / float(n), 1);
            }
        """)
        self.assert_drawn(0.125, 0.25, 0.5)

    def test_a_built_in_function_may_be_overloaded_or_replaced(self) -> None:
        self.launch("""
            const float HALF = max(0.25, 0.5);
            float cross(in vec2 a, const vec2 b) { return cross(vec3(a, 0), vec3(b, 0)).z; }
            float max(vec3 v) { return max(v.x, max(v.yz, 0.0).y); }
            float fract(float x) { return 0.125; }
            void main() {
                gl_FragColor.r = cross(vec2(HALF, 0), vec2(0, HALF));
                gl_FragColor.g = max(vec3(0.25, 1, 0.75));
                gl_FragColor.b = fract(1.5) + fract(vec2(1.5)).x;
            }
        """)
        self.assert_drawn(0.25, 0.75, 0.625)

    def test_main_wins_over_a_main_image_that_it_calls(self) -> None:
        code = """
            void mainImage(out vec4 c, vec2 p) { c = vec4(p.x / 8.0); }
            #if %d
            void main() { mainImage(gl_FragColor, gl_FragCoord.yx); }
            #endif
        """
        self.launch(code % 1)
        self.assert_drawn(Y / 8)
        self.launch(code % 0)
        self.assert_drawn(X / 8)

    def test_a_discarded_pixel_is_black_whatever_it_was(self) -> None:
        code = """
            uniform int u_frame;
            void cut() { if (u_frame == 2 && gl_FragCoord.x > 3.0) discard; }
            void main() { gl_FragColor = vec4(0.5); cut(); }
        """
        self.launch(code, steps=3)
        self.assert_drawn(0.5 * (X < 3), 0.5 * (X < 3), 0.5 * (X < 3), 1)


class Sites(ShaderTest):
    def test_the_uniforms_of_glslviewer(self) -> None:
        code = """
            uniform float u_time, u_delta;
            uniform int u_frame;
            uniform vec4 u_date;
            uniform vec2 u_mouse;
            void main() {
                gl_FragColor = gl_FragCoord.x < 4.0
                    ? vec4(u_time, u_delta, float(u_frame) / 8.0, 1)
                    : vec4(u_mouse / 8.0, u_date.x / 4096.0, 1);
            }
        """
        self.launch(code, "--set=u_mouse=3,1", "--set=start_time=0.5", steps=4)
        left, year = X < 4, datetime.datetime.now().year
        self.assert_drawn(
            np.where(left, 0.55, 3 / 8),
            np.where(left, 1 / 60, 1 / 8),
            np.where(left, 3 / 8, year / 4096),
        )

    def test_the_uniforms_of_glslsandbox(self) -> None:
        code = """
            uniform float time;
            uniform vec2 mouse, resolution, surfaceSize;
            varying vec2 surfacePosition;
            void main() {
                gl_FragColor.rg = surfacePosition / 4.0 + 0.5;
                gl_FragColor.b = time + mouse.x / resolution.y + surfaceSize.x / 8.0;
            }
        """
        self.launch(code, steps=7)
        aspect = WIDTH / HEIGHT
        self.assert_drawn(
            (U - 0.5) * aspect / 4 + 0.5, (V - 0.5) / 4 + 0.5, 0.1 + 0.5 / HEIGHT + aspect / 8
        )

    def test_varyings(self) -> None:
        notes = self.launch("""
            varying vec2 v_texcoord;
            varying vec4 v_position, v_color;
            varying float fog;
            void main() {
                gl_FragColor = vec4(v_texcoord.x, gl_TexCoord[0].t, abs(v_position.x), 1) * v_color;
                gl_FragColor += fog;
            }
        """)
        self.assert_drawn(U, V, abs(2 * U - 1))
        self.assertIn("toy.frag:4: 'fog' stays zero", notes)

    def test_shadertoys_uniforms_may_be_declared_again_as_other_types(self) -> None:
        code = """
            uniform vec2 iResolution;
            uniform float iTime, iFrame, iChannelTime[4];
            uniform sampler2D iChannel0;
            void mainImage(out vec4 c, vec2 p) {
                c = vec4(p.x / iResolution.x, iTime + iGlobalTime, iFrame / 8.0, 1);
            }
        """
        self.launch(code, steps=4)
        self.assert_drawn(U, 0.1, 3 / 8)

    def test_any_sampler_takes_a_picture(self) -> None:
        first, second = self.random.random((2, HEIGHT, WIDTH, 4), np.float32)
        code = """
            uniform sampler2D unused, texture, u_tex0, image;
            uniform vec2 u_resolution, u_tex0Resolution, u_mouse;
            varying vec2 uv;
            void main() {
                vec4 u_tex0 = texture2DLodEXT(u_tex0, uv, 0.0);
                gl_FragColor = vec4(u_tex0.r, texture2D(texture, uv).g * texture2D(image, uv).b,
                                    u_tex0Resolution.y / u_tex0Resolution.x, 1);
            }
        """
        inputs = {"u_tex0": first, "texture": second, "own_image": first}
        self.launch(code, *(f"--in={k}={self.file_of('in_' + k, v)}" for k, v in inputs.items()))
        self.assert_drawn(first[..., 0], second[..., 1] * first[..., 2], HEIGHT / WIDTH)
        self.assertIn("--in u_tex0=FILE", self.launch(code))
        self.assertGreater(np.load(self.folder / "image.npy").min(), 0)

    def test_a_comment_names_a_picture_until_another_is_given(self) -> None:
        photo = self.random.integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)
        Image.fromarray(photo).save(self.folder / "Photo.PNG", "PNG")
        code = """
            uniform sampler2D u_photo; // Photo.PNG
            uniform samplerCube u_sky;
            uniform vec2 u_photoResolution;
            void main() {
                gl_FragColor = texture2D(u_photo, gl_FragCoord.xy / u_photoResolution);
                gl_FragColor.b *= textureCube(u_sky, vec3(0, 1, 0)).a;
            }
        """
        notes = self.launch(code)
        self.assert_drawn(*np.moveaxis(photo / 255, 2, 0))
        self.assertNotIn("u_photo", notes)
        self.assertIn("toy.frag:3: only a shader folder can give 'u_sky' media", notes)
        other = self.file_of("other", np.full((2, 2, 4), 0.25, np.float32))
        self.launch(code, f"--in=u_photo={other}")
        self.assert_drawn(0.25, 0.25, 0.25)

    def test_the_backbuffer_holds_bytes_and_alpha(self) -> None:
        code = """
            uniform sampler2D backbuffer;
            uniform vec2 resolution;
            void main() {
                vec2 at = gl_FragCoord.xy / resolution;
                vec4 last = texture2D(backbuffer, at);
                gl_FragColor = last.rgaa + vec4(0.001, 0.6 - at.y, 0, 0.11 * at.x);
            }
        """
        self.launch(code, steps=3)
        last = np.zeros((4, HEIGHT, WIDTH))
        for _ in range(3):
            drawn = [last[0] + 0.001, last[1] + 0.6 - V, last[3], last[3] + 0.11 * U]
            last = np.round(np.clip(drawn, 0, 1) * 255) / 255
        self.assert_drawn(*last[:3], 1)

    def test_buffers_that_macros_choose(self) -> None:
        code = """
            uniform sampler2D u_buffer0;
            uniform sampler2D u_buffer1; // 0.5
            uniform sampler2D u_doubleBuffer0; // 3x2
            uniform vec2 u_resolution;
            uniform float gain = 1.0;
            void main() {
                vec2 at = gl_FragCoord.xy / u_resolution;
            #if defined(DOUBLE_BUFFER_0)
                gl_FragColor = texture2D(u_doubleBuffer0, at) + texture2D(u_buffer1, at);
            #elif defined( BUFFER_1 )
                gl_FragColor = vec4(u_resolution.x * gain);
            #elif defined(BUFFER_0)
                gl_FragColor = texture2D(u_buffer0, at) - at.y;
            #else
                gl_FragColor.r = -texture2D(u_buffer0, at).r / 4.0;
                gl_FragColor.g = texture2D(u_doubleBuffer0, at).a / 64.0 * gain;
            #endif
            }
        """
        self.launch(code, "--set=gain=2", "--out=u_doubleBuffer0=sum.npy", steps=3)
        self.assert_drawn(3 * V / 4, 3 * (WIDTH / 2 * 2) / 64 * 2)
        self.assertEqual(np.load(self.folder / "sum.npy").shape, (2, 3, 4))


class Mistakes(ShaderTest):
    def test_errors_have_the_files_lines(self) -> None:
        head = "#version 120\nuniform float u_time,\n    gain = 2.0;\nvarying vec2 uv;\n"
        for tail, line, words in [
            ("void main() {\n gl_FragColor = tpyo;\n}", 6, "tpyo"),
            ("uniform flaot a;\nvoid main() { gl_FragColor.r = a; }", 5, ""),
            ("void main() {\n gl_FragData[1] = vec4(1);\n}", 6, "gl_FragData[0]"),
            ("\nvoid main() { gl_Position = vec4(1); }", 6, "main() draws nothing"),
            ("uniform B { float b; };\nvoid main() { gl_FragColor.r = b; }", 5, "block"),
            (
                "uniform sampler2D a, b, c, d, e;\nvec4 f(sampler2D s) { return texture2D(s, uv); }"
                "void main() { gl_FragColor = f(a) + f(b) + f(c) + f(d) + f(e); }",
                5,
                "at most 4 samplers",
            ),
        ]:
            with self.subTest(tail):
                message = self.launch(head + tail, status=2)
                self.assertIn(f"toy.frag:{line}: error: ", message)
                self.assertIn(words, message)

    def test_debugging(self) -> None:
        code = """uniform float gain = 3.0;
            uniform sampler2D bb;
            void main() {
                if (gl_FragCoord.xy == vec2(0.5)) printf("gain is %g", gain);
                assert(gain > 1.0);
                gl_FragColor = texture2D(bb, vec2(0)) + 1.0 / (gain - 2.0);
            }
        """
        self.assertRegex(self.launch(code, "--debug"), r"toy.frag:4: .*gain is 3")
        self.assertIn("toy.frag:5: error", self.launch(code, "--debug", "--set=gain=0", status=1))
        self.assertIn("inf", self.launch(code, "--debug", "--set=gain=2", status=1))


if __name__ == "__main__":
    unittest.main()
