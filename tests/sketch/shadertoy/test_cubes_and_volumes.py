"""Cube maps, the Cube pass, volumes and stand-ins. Faces follow table 8.19 of OpenGL 4.6."""

import struct
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from toys import ShaderTest, channel, render_pass

# For each face in OpenGL's order: the major axis and its sign, then sc and tc as (axis, sign).
FACES = [
    ((0, +1), (2, -1), (1, -1)),
    ((0, -1), (2, +1), (1, -1)),
    ((1, +1), (0, +1), (2, +1)),
    ((1, -1), (0, +1), (2, -1)),
    ((2, +1), (0, +1), (1, -1)),
    ((2, -1), (0, -1), (1, -1)),
]
SIDE = 4
CUBE_A = channel("cubemap", "/media/previz/cubemap00.png", identity="4dX3Rr")


def texel_directions():
    """The direction of each texel's centre, by face, t and s."""
    centers = (2 * np.arange(SIDE) + 1) / SIDE - 1
    directions = np.zeros((6, SIDE, SIDE, 3))
    for face, (major, sc, tc) in enumerate(FACES):
        directions[face, ..., major[0]] = major[1]
        directions[face, ..., sc[0]] = sc[1] * centers
        directions[face, ..., tc[0]] = tc[1] * centers[:, None]
    return directions


def sampling(directions):
    """Code whose pixel x samples iChannel0 in the direction of that index."""
    listed = ", ".join("vec3({}, {}, {})".format(*each) for each in directions.reshape(-1, 3))
    return f"vec3 all[] = vec3[]({listed}); o = textureLod(iChannel0, all[i.x], 0.);"


class Cubes(ShaderTest):
    def save_faces(self):
        faces = self.random.integers(0, 256, (6, SIDE, SIDE, 4), np.uint8)
        for index, face in enumerate(faces):
            Image.fromarray(face).save(self.folder / (f"sky_{index}.png" if index else "sky.png"))
        return faces / 255

    def test_six_files_are_the_faces_and_vflip_mirrors_y(self):
        faces = self.save_faces()
        for vflip, mirror in (("false", 1), ("true", -1)):
            directions = texel_directions() * (1, mirror, 1)
            self.export(sampling(directions), channel("cubemap", "/media/a/sky.png", vflip=vflip))
            assert_allclose(self.draw(6 * SIDE**2).reshape(faces.shape), faces, atol=1e-6)
            self.assertNotIn("stands in", self.notes)

    def test_filters_cross_edges_and_have_mipmaps(self):
        faces = self.save_faces()
        self.export(
            "o = i.x == 0 ? textureLod(iChannel0, vec3(1, .25, 1), 0.)"
            " : i.x == 1 ? textureLod(iChannel0, vec3(0, -1, 0), 2.)"
            " : vec4(iChannelResolution[0], 0);",
            channel("cubemap", "sky.png", filter="mipmap"),
        )
        edge, coarsest, size = self.draw(3)[0]
        assert_allclose(edge, (faces[0, 1, 0] + faces[4, 1, -1]) / 2, atol=1 / 256)
        assert_allclose(coarsest, faces[3].mean(axis=(0, 1)), atol=1 / 256)
        assert_array_equal(size, (SIDE, SIDE, 1, 0))

    def test_faces_must_be_equal_squares_and_all_there(self):
        self.save_faces()
        self.export(sampling(np.ones(3)), channel("cubemap", "sky.png"))
        Image.new("RGB", (SIDE, 3)).save(self.folder / "sky_4.png")
        self.assertIn("one is 4x3, not 4x4", self.refused())
        (self.folder / "sky_4.png").unlink()
        self.draw()
        self.assertIn("a plain sky stands in; save the file as sky_4.png", self.notes)

    def cube_pass(self, body, *inputs):
        code = f"void mainCubemap(out vec4 o, in vec2 p, in vec3 from, in vec3 ray) {{ {body} }}"
        return render_pass("cubemap", code, inputs, "4dX3Rr")

    def test_cube_pass_gets_the_ray_that_finds_its_texel(self):
        directions = texel_directions()
        cube = self.cube_pass("o = vec4(ray + from, p.x + 10. * gl_FragCoord.y + iResolution.y);")
        self.export(sampling(directions), CUBE_A, passes=[cube])
        drawn = self.draw(6 * SIDE**2, steps=2, cube_size=SIDE).reshape(6, SIDE, SIDE, 4)
        rays = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
        assert_allclose(drawn[..., :3], rays, atol=1e-6)
        centers = np.arange(SIDE) + 0.5
        assert_array_equal(drawn[..., 3], [centers + 10 * centers[:, None] + SIDE] * 6)

    def test_cube_pass_follows_the_buffers_reads_itself_and_resumes(self):
        cube = self.cube_pass(
            "o = texture(iChannel0, ray) + texelFetch(iChannel1, ivec2(0), 0) + 1.;",
            CUBE_A,
            channel("buffer", index=1, identity="4dXGR8"),
        )
        self.export(sampling(np.array([0, 0, -1])), CUBE_A, passes=[cube])
        # The cube goes 1, 3, 7, 15, and the buffer is a frame behind.
        assert_array_equal(self.draw(1, 1, "--checkpoint=c.ckpt", steps=3, cube_size=2), 3)
        assert_array_equal(self.draw(1, 1, "--resume=c.ckpt", steps=2), 15)

    def test_buffers_with_no_pass_are_zero(self):
        self.export(
            "o = texture(iChannel0, vec3(1)) + texture(iChannel1, p) + iChannelResolution[1].x;",
            CUBE_A,
            channel("buffer", index=1, identity="XdfGR8"),
        )
        assert_array_equal(self.draw(3, cube_size=2), 3)
        self.assertIn("no pass draws buffer_d", self.notes)


class Volumes(ShaderTest):
    def fetched(self, name):
        """A volume of 2 by 3 by 5 as the shader sees it, whose size it also checks."""
        self.export(
            "o = texelFetch(iChannel0, ivec3(i.x, i.y % 3, i.y / 3), 0);"
            "if (iChannelResolution[0] != vec3(5, 3, 2)) o = vec4(-1);",
            channel("volume", name, vflip="true"),
        )
        return self.draw(5, 6).reshape(2, 3, 5, 4)

    def save_bin(self, values, cut=0):
        code = 0 if values.dtype == np.uint8 else 10
        header = struct.pack("<4s3IBBH", b"BIN", *values.shape[2::-1], values.shape[3], 0, code)
        data = header + values.tobytes()
        (self.folder / "v.bin").write_bytes(data[: len(data) - cut])

    def test_formats(self):
        levels = self.random.integers(0, 256, (2, 3, 5, 4), np.uint8)
        reals = self.values((2, 3, 5, 4))
        for values, scale in ((levels, 255), (reals, 1)):
            for components in (1, 3, 4):
                expected = np.zeros((2, 3, 5, 4)) + np.array([0, 0, 0, 1])
                expected[..., :components] = values[..., :components] / scale
                self.save_bin(values[..., :components])
                assert_allclose(self.fetched("/media/a/v.bin"), expected, atol=1e-6)
        np.save(self.folder / "v.npy", np.asfortranarray(reals[..., 0].astype(np.float64)))
        assert_array_equal(self.fetched("v.npy")[..., 0], reals[..., 0])

    def test_linear_filter_repeats_along_z(self):
        values = self.random.random((2, 3, 5)).astype(np.float32)
        np.save(self.folder / "v.npy", values)
        self.export(
            "o = texture(iChannel0, vec3(.1, .5, 1.125));",
            channel("volume", "v.npy", filter="linear", wrap="repeat"),
        )
        assert_allclose(self.draw()[0, 0, 0], values[:, 1, 0] @ (0.75, 0.25), atol=1e-6)

    def test_damaged_files(self):
        self.export("o = texture(iChannel0, vec3(0));", channel("volume", "v.bin"))
        self.save_bin(np.zeros((2, 3, 5, 1), np.uint8), cut=1)
        self.assertIn("iChannel0: v.bin: it is too short", self.refused())
        self.save_bin(np.zeros((2, 3, 5, 5), np.uint8))
        self.assertIn("up to 4 components", self.refused())
        self.export("o = vec4(1);", channel("volume", "v.bin"))
        self.draw()
        self.assertIn("the code does not read it", self.notes)


class StandIns(ShaderTest):
    def test_each_kind_is_something_to_look_at_with_a_note(self):
        for kind, place, size, words in [
            ("texture", "uv", (512, 512, 1), "a grey pattern stands in; save the file as gone.x"),
            ("cubemap", "vec3(2. * uv - 1., 1)", (256, 256, 1), "a plain sky"),
            ("volume", "vec3(uv, .5)", (32, 32, 32), "noise"),
            ("video", "uv", (640, 360, 1), "a grey pattern"),
            ("webcam", "uv", (640, 360, 1), "webcams are unsupported"),
            ("musicstream", "uv", (512, 2, 1), "a plain beat"),
            ("mic", "uv", (512, 2, 1), "microphones are unsupported"),
        ]:
            with self.subTest(kind):
                self.export(
                    "vec2 uv = p / iResolution.xy;"
                    f"o = vec4(iChannelResolution[0], texture(iChannel0, {place}).r);",
                    channel(kind, "/media/a/gone.x"),
                )
                drawn = self.draw(16, 16, start_time=1)
                assert_array_equal(drawn[0, 0, :3], size)
                self.assertGreater(drawn[..., 3].std(), 0.03)
                self.assertTrue(0.2 < drawn[..., 3].mean() < 0.8)
                self.assertIn(words, self.notes)

    def test_the_sites_noise_has_its_shifted_components(self):
        path = "/media/a/f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png"
        self.export("o = texelFetch(iChannel0, i, 0);", channel("texture", path))
        noise = self.draw(256, 256)
        assert_array_equal(np.roll(noise[..., ::2], (17, 37), (0, 1)), noise[..., 1::2])
        assert_allclose(noise.std(axis=(0, 1)), 12**-0.5, atol=0.005)
        self.assertLess(abs(np.corrcoef(noise[1:, :, 0].flat, noise[:-1, :, 0].flat)[0, 1]), 0.02)


if __name__ == "__main__":
    unittest.main()
