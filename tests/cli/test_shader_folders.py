"""Shader folders, and `runnel new` for shaders, through the program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import tomllib
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
PHOTO = np.random.default_rng(3).integers(0, 256, (6, 8, 3), dtype=np.uint8)


def shader(value: str) -> str:
    return f"void mainImage(out vec4 c, in vec2 p) {{\n    c = {value};\n}}\n"


def fetched(index: int) -> str:
    return f"texelFetch(iChannel{index}, ivec2(p), 0)"


def exported_pass(name: str, code: str, *inputs: dict[str, Any]) -> dict[str, Any]:
    kind = {"Buffer": "buffer", "Cube": "cubemap"}.get(name.split()[0], name.lower())
    listed = [{"channel": index} | each for index, each in enumerate(inputs)]
    return {"name": name, "type": kind, "code": code, "inputs": listed, "outputs": [{"id": name}]}


class FolderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def write_shader(self, manifest: str, **passes: str) -> None:
        self.write("toy/shader.toml", manifest)
        for name, code in passes.items():
            self.write(f"toy/{name}.glsl", code)

    def runnel(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def rendered(self, *arguments: str, steps: int = 1, field: str = "image") -> Any:
        size = ("--set", "width=8", "--set", "height=6")
        self.runnel("run", *arguments, *size, "--steps", str(steps), "--out", f"{field}=out.npy")
        return np.load(self.folder / "out.npy")

    def snapshot(self) -> dict[Path, bytes | None]:
        return {at: at.read_bytes() if at.is_file() else None for at in self.folder.rglob("*")}


class Folders(FolderTest):
    def write_counter(self, settings: str = "") -> None:
        """Buffer A counts frames, and Buffer B copies it."""
        self.write_shader(
            f'format = 1\n{settings}\n[image]\niChannel2 = "buffer_b"\n'
            '[buffer_a]\niChannel0 = "buffer_a"\n[buffer_b]\niChannel1 = "Buffer A"\n',
            common="const float STEP = 0.125;",
            buffer_a='#include "common.glsl"\n' + shader(f"{fetched(0)} + STEP"),
            buffer_b=shader(fetched(1)),
            image=shader(f"{fetched(2)} + STEP / 2.0"),
        )

    def test_it_opens_by_its_folder_its_manifest_or_any_pass(self) -> None:
        self.write_counter()
        for name in ("toy", "toy/shader.toml", "toy/image.glsl", "toy/buffer_a.glsl"):
            np.testing.assert_array_equal(self.rendered(name, steps=3)[..., 0], 3.5 / 8)

    def test_order_makes_a_buffer_see_the_last_frame(self) -> None:
        self.write_counter('order = ["buffer_b", "buffer_a"]')
        np.testing.assert_array_equal(self.rendered("toy", steps=3)[..., 0], 2.5 / 8)

    def test_a_checkpoint_goes_on_and_the_manifest_gives_the_size(self) -> None:
        self.write_counter("width = 5\nheight = 3")
        self.runnel("run", "toy", "--steps", "2", "--checkpoint", "half.ckpt")
        self.runnel("run", "toy", "--resume", "half.ckpt", "--steps", "3", "--out", "image=a.npy")
        np.testing.assert_array_equal(
            np.load(self.folder / "a.npy")[..., 0], np.full((3, 5), 5.5 / 8)
        )

    def test_samplers_are_heeded_in_a_file_saved_on_windows(self) -> None:
        self.write_shader(
            "", image=shader("texture(iChannel0, p / iResolution.xy + vec2(0.25, 0))")
        )
        Image.fromarray(PHOTO).save(self.folder / "toy" / "Photo.PNG")
        for settings, expected in (
            ("", np.roll(PHOTO, -2, axis=1)),
            (', wrap = "Clamp"', PHOTO[:, [2, 3, 4, 5, 6, 7, 7, 7]]),
            (", vflip = false", np.roll(PHOTO, -2, axis=1)[::-1]),
        ):
            channel = f'iChannel0 = {{ source = "Photo.PNG", filter = "nearest"{settings} }}'
            self.write_shader(f"\ufeffformat = 1\r\n[image]\r\n{channel}\r\n")
            np.testing.assert_allclose(self.rendered("toy")[..., :3], expected / 255, atol=1e-6)

    def test_an_error_in_the_code_names_its_file_and_line(self) -> None:
        self.write_counter()
        self.write("toy/buffer_b.glsl", "\n" + shader("nothing"))
        self.assertIn("toy/buffer_b.glsl:3: error:", self.runnel("check", "toy", status=2).stderr)
        self.write_counter()
        self.write("toy/common.glsl", "\nconst float STEP = nothing;")
        self.assertIn("toy/common.glsl:2: error:", self.runnel("check", "toy", status=2).stderr)

    def test_mistakes_in_the_manifest_are_explained_at_their_line(self) -> None:
        self.write_shader("", image=shader("vec4(1)"), common="")
        for text, line, cause in (
            ('title = "a"', 1, "format = 1"),
            ("format = 2", 1, "reads shader format 1, not 2"),
            ("format = 1\n[imgae]", 2, "did you mean 'image'"),
            ("format = 1\nwidth = 0.5", 2, "whole number"),
            ('format = 1\niChannel0 = "keyboard"', 2, "under its pass"),
            ("format = 1\n[buffer_c]", 2, "there is no toy/buffer_c.glsl"),
            ("format = 1\n[common]", 2, "Common has no channels"),
            ('format = 1\norder = ["buffer_a", "buffer_a"]', 2, "twice"),
            ('format = 1\n[image]\niChannel4 = "keyboard"', 3, "unknown key 'iChannel4'"),
            ("format = 1\n[image]\niChannel0 = 3", 3, "a source in quotes"),
            ('format = 1\n[image]\niChannel0 = "keybord"', 3, "did you mean 'keyboard'"),
            ('format = 1\n[image]\niChannel0 = "notes.txt"', 3, "no extension of a picture"),
            ('format = 1\n[image]\niChannel0 = "../a.png"', 3, "outside the shader's folder"),
            ('format = 1\n[image]\niChannel0 = { wrap = "clamp" }', 3, "needs the key 'source'"),
            ('format = 1\n[image.iChannel0]\nsource = "a.png"\nfilter = "liner"', 4, "'linear'"),
        ):
            with self.subTest(text):
                self.write_shader(text)
                message = self.runnel("check", "toy", status=2).stderr
                self.assertIn(f"toy/shader.toml:{line}: error:", message)
                self.assertIn(cause, message)
        self.write_shader("format = 1")
        (self.folder / "toy" / "image.glsl").unlink()
        self.assertIn("needs the file image.glsl", self.runnel("check", "toy", status=2).stderr)

    def test_a_link_to_a_picture_outside_the_folder_is_not_read(self) -> None:
        self.write_shader('format = 1\nimage.iChannel0 = "a.png"', image=shader(fetched(0)))
        Image.fromarray(PHOTO).save(self.folder / "private.png")
        (self.folder / "toy" / "a.png").symlink_to("../private.png")
        self.assertIn("outside", self.runnel("check", "toy", status=2).stderr)

    def test_an_ordinary_sketch_may_be_called_shader_toml(self) -> None:
        self.write_shader(
            'format = 1\nfields.u = { type = "float", shape = [2] }\n'
            'step = [{ map = "image.glsl", writes = ["u"] }]',
            image="void update() { next.u = u + 2.0; }",
        )
        self.runnel("run", "toy/shader.toml", "--steps", "3", "--out", "u=u.npy")
        np.testing.assert_array_equal(np.load(self.folder / "u.npy"), [6, 6])

    def test_the_built_in_shaders_have_detail_and_move(self) -> None:
        for name in ("blobs", "ripples"):
            pictures = []
            for steps in ("1", "30"):
                size = ("--set", "width=64", "--set", "height=36")
                self.runnel("run", name, *size, "--steps", steps, "--out", "image=out.npy")
                pictures.append(np.load(self.folder / "out.npy")[..., :3])
                self.assertGreater(pictures[-1].std(axis=(0, 1)).min(), 0.05, name)
            self.assertGreater(np.abs(pictures[0] - pictures[1]).mean(), 0.005, name)


class New(FolderTest):
    INFO: dict[str, Any] = {  # noqa: RUF012
        "id": "abcDEF",
        "name": 'A "quoted" \\ name, 名前',
        "username": "Zoë",
        "description": '\nTwo lines\r\n\twith """ and \\\n[image]\niChannel0 = "x" # \x01"',
        "tags": ["waves", "2d"],
    }
    SAMPLER: dict[str, str] = {  # noqa: RUF012
        "filter": "linear",
        "wrap": "clamp",
        "vflip": "false",
        "srgb": "true",
    }

    def write_export(self) -> list[dict[str, Any]]:
        """Buffer C runs before Buffer A, so the order shows in the picture."""
        photo = {"type": "texture", "filepath": "/media/a/wood.png", "sampler": self.SAMPLER}
        absent = {"type": "texture", "filepath": "/media/a/absent.jpg"}
        music = {"type": "musicstream", "filepath": "https://example.invalid/a/song"}
        a, c = ({"type": "buffer", "id": f"Buffer {letter}"} for letter in "AC")
        sampled = "texture(iChannel1, 1.7 * p / iResolution.xy)"
        cube = "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = d.xyzz; }"
        passes = [
            exported_pass(
                "Image",
                shader(f"{fetched(0)} * {fetched(1)} + 0.1 * texture(iChannel2, vec3(p, 3))"),
                c,
                absent,
                {"type": "cubemap", "id": "Cube A", "filepath": "/media/previz/cubemap00.png"},
                music,
            ),
            exported_pass("Buffer C", shader(fetched(0)).replace("\n", "\r\n"), a),
            exported_pass("Buffer A", shader(f"{fetched(0)} + GAIN * {sampled}"), a, photo),
            exported_pass("Cube A", cube),
            exported_pass("Common", '// 水 \t\n#include "lib/gain.glsl"'),
            exported_pass("Sound", "vec2 mainSound(int s, float t) { return vec2(0); }"),
        ]
        self.write("saved/pond.json", json.dumps({"info": self.INFO, "renderpass": passes}))
        self.write("saved/lib/gain.glsl", "#define GAIN 0.3")
        Image.fromarray(PHOTO).save(self.folder / "saved" / "wood.png")
        return passes

    def test_an_export_becomes_a_folder_that_loses_nothing(self) -> None:
        passes = self.write_export()
        report = json.loads(self.runnel("new", "--from", "saved/pond.json", "--json").stdout)
        self.assertEqual(report["sketch"], "my-pond")
        copy = self.folder / "my-pond"
        written = {str(at.relative_to(self.folder)) for at in copy.rglob("*") if at.is_file()}
        self.assertEqual(set(report["files"]), written)
        for each in passes:
            file = copy / f"{each['name'].lower().replace(' ', '_')}.glsl"
            self.assertEqual(file.read_bytes(), each["code"].encode())
        manifest = tomllib.loads((copy / "shader.toml").read_bytes().decode())
        self.assertEqual(
            [manifest[key] for key in ("title", "author", "description", "tags")],
            [self.INFO[key] for key in ("name", "username", "description", "tags")],
        )
        self.assertEqual(manifest["url"], "https://www.shadertoy.com/view/abcDEF")
        self.assertEqual(
            manifest["buffer_a"]["iChannel1"],
            {"source": "wood.png"} | self.SAMPLER | {"vflip": False, "srgb": True},
        )
        self.assertEqual(manifest["image"]["iChannel1"]["source"], "/media/a/absent.jpg")
        self.assertEqual(manifest["image"]["iChannel3"]["type"], "audio")

        expected = self.rendered("saved/pond.json", steps=3)
        self.assertGreater(expected[..., 0].std(), 0.01)
        (self.folder / "saved").rename(self.folder / "gone")
        self.assertEqual(self.rendered("my-pond", steps=3).tobytes(), expected.tobytes())
        self.runnel("new", "again", "--from", "my-pond")
        self.assertEqual(self.rendered("again", steps=3).tobytes(), expected.tobytes())

    def test_all_six_faces_and_large_media_are_copied(self) -> None:
        sky = {"type": "cubemap", "id": "x", "filepath": "/media/a/sky.png"}
        music = {"type": "music", "filepath": "/media/a/song.mp3"}
        code = shader("texture(iChannel0, vec3(p - 3.0, 1))")
        export = {"renderpass": [exported_pass("Image", code, sky, music)]}
        self.write("sky.json", json.dumps(export))
        self.write("media/a/song.mp3", "The code does not read it.")
        for face, name in enumerate(["sky", *(f"sky_{number}" for number in range(1, 6))]):
            Image.fromarray(PHOTO[:, :6] // (face + 1)).save(self.folder / f"{name}.png")
        self.runnel("new", "--from", "sky.json", "copy")
        self.assertEqual(len(list((self.folder / "copy").glob("sky*.png"))), 6)
        self.assertEqual(
            (self.folder / "copy/media/a/song.mp3").read_text(), "The code does not read it."
        )
        self.assertEqual(self.rendered("copy").tobytes(), self.rendered("sky.json").tobytes())

    def test_nothing_is_overwritten_or_left_behind(self) -> None:
        self.write_export()
        self.write("my-pond/notes.txt", "mine")
        self.write("bad.json", "{}")
        before = self.snapshot()
        for arguments, cause in (
            (("--from", "saved/pond.json"), "not an empty folder"),
            (("--shader", "saved"), "not an empty folder"),
            (("--from", "bad.json"), "bad.json"),
            (("--shader", "--from", "heat"), "excludes"),
            ((), "DIR is required"),
        ):
            self.assertIn(cause, self.runnel("new", *arguments, status=2).stderr)
        self.assertEqual(self.snapshot(), before)

    def test_a_lone_shader_becomes_the_image_pass_and_still_takes_inputs(self) -> None:
        lone = self.write("dim.frag", '#include "half.glsl"\n' + shader(f"HALF * {fetched(0)}"))
        self.write("half.glsl", "#define HALF 0.5")
        Image.fromarray(PHOTO).save(self.folder / "photo.png")
        self.runnel("new", "--from", "dim.frag")
        self.assertEqual((self.folder / "my-dim/image.glsl").read_bytes(), lone.read_bytes())
        picture = self.rendered("my-dim", "--in", "iChannel0=photo.png")
        np.testing.assert_allclose(picture[..., :3], PHOTO / 510, atol=1e-6)

    def test_a_lone_shader_that_includes_a_pass_s_name_stays_lone(self) -> None:
        self.write("a.glsl", '#define X 0.25\n#include "common.glsl"\n' + shader("vec4(x)"))
        self.write("common.glsl", "const float x = X;")
        name = json.loads(self.runnel("new", "--from", "a.glsl", "--json").stdout)["sketch"]
        self.assertEqual(name, "my-a/a.glsl")
        np.testing.assert_array_equal(self.rendered(name)[..., 0], 0.25)

    def test_a_lone_shader_keeps_its_uniforms_and_its_dialect(self) -> None:
        Image.fromarray(PHOTO).save(self.folder / "photo.png")
        own = "uniform sampler2D iChannel0;\nuniform float gain;\n" + shader(f"gain * {fetched(0)}")
        other = (
            "uniform sampler2D u_tex0;\nuniform float gain;\nuniform vec2 u_resolution;\n"
            "void main() { vec2 uv = gl_FragCoord.xy / u_resolution;\n"
            "gl_FragColor = gain * texture2D(u_tex0, uv); }"
        )
        for stem, code, field, expected in (
            ("own", own, "iChannel0", "my-own"),
            ("other", other, "u_tex0", "my-other/other.frag"),
        ):
            self.write(f"{stem}.frag", code)
            report = json.loads(self.runnel("new", "--from", f"{stem}.frag", "--json").stdout)
            self.assertEqual(report["sketch"], expected)
            settings = ("--set", "gain=0.5", "--in", f"{field}=photo.png")
            picture = self.rendered(expected, *settings)
            self.assertEqual(picture.tobytes(), self.rendered(f"{stem}.frag", *settings).tobytes())
            self.assertGreater(picture[..., 0].std(), 0.05)

    def test_a_new_shader_and_a_copy_of_a_built_in_run(self) -> None:
        self.runnel("new", "--shader")
        self.assertGreater(self.rendered("my-shader")[..., :3].std(), 0.05)
        self.runnel("new", "--from", "ripples")
        self.assertEqual(self.rendered("my-ripples").tobytes(), self.rendered("ripples").tobytes())


if __name__ == "__main__":
    unittest.main()
