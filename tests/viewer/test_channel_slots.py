"""Writing a shader in the window: its passes, its channel slots, and dropped media."""

import json
import subprocess
import unittest
from pathlib import Path
from typing import Any

import tomllib
from PIL import Image

from viewer import Viewer, ViewerTest

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SMALL = ("--set", "width=160", "--set", "height=90")
MANIFEST = """format = 1  # version
description = '''
[image]
iChannel1 = "not a channel"
'''

# The picture.
[image]
iChannel0 = "keyboard"   # for later

[buffer_a.iChannel0]  # feedback
source = "buffer_a"  # itself
"""


def shader(value: str) -> str:
    return f"void mainImage(out vec4 c, in vec2 p) {{ c = {value}; }}\n"


def shows(channel: int) -> str:
    return shader(f"texture(iChannel{channel}, p / iResolution.xy)")


class ShaderTest(ViewerTest):
    def photo(self, name: str, color: tuple[int, int, int]) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        Image.new("RGB", (8, 8), color).save(path)
        return path

    def write_shader(self, manifest: str, **passes: str) -> Path:
        (self.folder / "toy").mkdir()
        for name, code in passes.items():
            (self.folder / "toy" / f"{name}.glsl").write_text(code)
        (self.folder / "toy" / "shader.toml").write_bytes(manifest.encode())
        return self.folder / "toy" / "shader.toml"

    def paused(self, sketch: str) -> Viewer:
        viewer = self.view(sketch, *SMALL, "--steps", "1")
        viewer.until(lambda status: status.get("step") == 1 or status["errors"])
        return viewer

    def await_color(self, viewer: Viewer, color: tuple[int, int, int]) -> None:
        viewer.until(lambda _: tuple(viewer.colour_at(viewer.point("panel:canvas"))) == color)

    def await_slot(self, viewer: Viewer, index: int, title: str) -> Any:
        return viewer.until(
            lambda status: (
                status.get("channels", {}).get(f"iChannel{index}") == title and not status["busy"]
            )
        )

    def await_tabs(self, viewer: Viewer, *tabs: str) -> Any:
        return viewer.until(
            lambda status: status.get("editor", {}).get("tabs") == list(tabs) and not status["busy"]
        )

    def await_notice(self, viewer: Viewer, notice: str) -> None:
        viewer.until(lambda status: status["notice"] == notice and not status["busy"])


class Slots(ShaderTest):
    def test_a_slot_rewrites_only_its_own_entry(self) -> None:
        def on_windows(text: str) -> str:
            return "\ufeff" + text.replace("\n", "\r\n")

        def await_manifest(text: str) -> None:
            viewer.until(lambda _: manifest.read_bytes().decode() == on_windows(text))

        manifest = self.write_shader(
            on_windows(MANIFEST), image=shows(1), buffer_a=shader("vec4(0, 1, 0, 1)")
        )
        viewer = self.paused("toy")
        viewer.click("Edit")
        viewer.click("slot:iChannel1")
        viewer.click("menu:Buffer A")
        text = MANIFEST.replace("later\n", 'later\niChannel1 = "buffer_a"\n')
        await_manifest(text)
        self.await_color(viewer, GREEN)

        viewer.click("slot:iChannel0")
        viewer.click("repeat")
        await_manifest(text.replace('"keyboard"', '{ source = "keyboard", wrap = "repeat" }'))
        viewer.click("menu:None")
        text = text.replace('iChannel0 = "keyboard"   ', "")
        await_manifest(text)

        viewer.click("tab:Buffer A")
        self.await_slot(viewer, 0, "Buffer A")
        viewer.click("slot:iChannel0")
        viewer.click("nearest")
        text += 'filter = "nearest"\n'
        await_manifest(text)
        viewer.click("menu:Buffer C")
        text = text.replace('source = "buffer_a"', 'source = "buffer_c"')
        await_manifest(text)
        self.await_tabs(viewer, "Image", "Buffer A", "Buffer C", "shader.toml")

        viewer.click("slot:iChannel3")
        viewer.click("menu:Keyboard")
        text += '\n[buffer_a]\niChannel3 = "keyboard"\n'
        await_manifest(text)
        self.assertEqual(self.await_slot(viewer, 3, "Keyboard")["errors"], [])

        viewer.click("tab:shader.toml")
        viewer.click("code")
        viewer.press("x")
        viewer.click("tab:Image")
        viewer.click("slot:iChannel2")
        viewer.click("menu:Keyboard")
        status = viewer.until(lambda status: status["errors"])
        self.assertIn("toy/shader.toml has edits that are not saved", status["errors"][0])
        self.assertIn("shader.toml*", status["editor"]["tabs"])
        await_manifest(text)

    def test_a_chosen_file_is_copied_in_and_then_followed(self) -> None:
        manifest = self.write_shader(
            'format = 1\nimage = { iChannel3 = "keyboard" }', image=shows(0)
        )
        theirs = self.photo("toy/photo.png", BLUE).read_bytes()
        photo = self.photo("photo.png", RED)
        viewer = self.paused("toy")
        viewer.click("Edit")
        viewer.click("slot:iChannel0")
        viewer.click("menu:Picture, video or sound...")
        viewer.click("entry:photo.png")
        viewer.click("Choose")
        self.await_color(viewer, RED)
        viewer.until(lambda _: tuple(viewer.colour_at(viewer.point("thumbnail:iChannel0"))) == RED)
        self.assertEqual(
            tomllib.loads(manifest.read_text())["image"],
            {"iChannel0": "photo-2.png", "iChannel3": "keyboard"},
        )
        self.assertEqual((self.folder / "toy/photo.png").read_bytes(), theirs)
        self.assertEqual((self.folder / "toy/photo-2.png").read_bytes(), photo.read_bytes())
        self.photo("toy/photo-2.png", GREEN)
        self.await_color(viewer, GREEN)

    def test_a_cube_map_takes_six_faces_and_cube_a_takes_its_place(self) -> None:
        self.write_shader("format = 1", image=shader("texture(iChannel0, vec3(0, 0, -1))"))
        for name in ("sky", "sky_1", "sky_2", "sky_3", "sky_4"):
            self.photo(f"{name}.png", BLUE)
        self.photo("sky_5.png", RED)
        # Until the channel is a cube map, the code does not compile.
        viewer = self.paused("toy")
        viewer.press("e")
        viewer.click("slot:iChannel0")
        viewer.click("menu:Cube map...")
        viewer.click("entry:sky.png")
        viewer.click("Choose")
        self.await_color(viewer, RED)
        self.assertEqual(len(list(self.folder.glob("toy/sky*.png"))), 6)
        viewer.click("slot:iChannel0")
        viewer.click("menu:Cube A")
        self.assertEqual(self.await_tabs(viewer, "Image", "Cube A", "shader.toml")["errors"], [])


class Passes(ShaderTest):
    def test_new_shader_starts_a_folder_that_takes_more_passes(self) -> None:
        (self.folder / "my-shader").write_text("mine")
        (self.folder / "lone.glsl").write_text(shader("vec4(1)"))
        viewer = self.paused("lone.glsl")
        viewer.click("New shader")
        viewer.until(lambda status: status["sketch"] == "my-shader-2")
        viewer.click("Pause")
        self.await_tabs(viewer, "Image", "shader.toml")
        viewer.click("+")
        viewer.click("menu:Common")
        self.await_tabs(viewer, "Image", "Common", "shader.toml")
        viewer.click("+")
        viewer.click("menu:Buffer B")
        status = self.await_tabs(viewer, "Image", "Buffer B", "Common", "shader.toml")
        self.assertEqual(status["editor"]["path"], "my-shader-2/buffer_b.glsl")
        self.assertEqual(status["errors"], [])
        self.assertEqual((self.folder / "my-shader").read_text(), "mine")

    def test_an_export_is_edited_as_a_copy_even_if_it_does_not_compile(self) -> None:
        passes = [
            {"name": "Image", "type": "image", "code": shader("vec4(0, 0, 1, 1)")},
            {"name": "Buffer A", "type": "buffer", "code": shader("vec4(1)")},
        ]
        (self.folder / "good.json").write_text(json.dumps({"renderpass": passes}))
        passes[1]["code"] = shader("nothing")
        (self.folder / "bad.json").write_text(json.dumps({"renderpass": passes}))
        viewer = self.paused("good.json")
        viewer.click("Edit a copy")
        status = self.await_tabs(viewer, "Image", "Buffer A", "shader.toml")
        self.assertEqual((status["sketch"], status["step"]), ("my-good", 1))
        viewer.drop(self.folder / "bad.json")
        viewer.until(lambda status: status["errors"] and "editor" not in status)
        viewer.press("e")
        status = self.await_tabs(viewer, "Image", "Buffer A!", "shader.toml")
        self.assertIn("my-bad/buffer_a.glsl:1: error:", status["errors"][0])


class Drops(ShaderTest):
    def test_a_lone_shader_takes_a_photo_and_keeps_it_with_a_second_pass(self) -> None:
        lone = self.folder / "lone.glsl"
        lone.write_text(shows(2))
        viewer = self.paused("lone.glsl")
        viewer.drop(self.photo("red.png", RED))
        self.await_notice(viewer, "red.png is in iChannel2")
        self.await_color(viewer, RED)
        viewer.click("Edit")
        viewer.click("+")
        viewer.click("menu:Buffer A")
        self.await_notice(viewer, "Added Buffer A, in the copy my-lone")
        self.await_tabs(viewer, "Image", "Buffer A", "shader.toml")
        manifest = tomllib.loads((self.folder / "my-lone/shader.toml").read_text())
        self.assertEqual(manifest["image"], {"iChannel2": "red.png"})
        self.await_color(viewer, RED)
        self.assertEqual(lone.read_text(), shows(2))

    def test_a_drop_finds_the_channel_that_is_read_or_the_slot_under_it(self) -> None:
        manifest = self.write_shader(
            'format = 1\nimage.iChannel0 = "buffer_a"', image=shows(0), buffer_a=shows(1)
        )
        viewer = self.paused("toy")
        for name, color in (("red.png", RED), ("green.png", GREEN)):
            viewer.drop(self.photo(name, color))
            self.await_notice(viewer, f"{name} is in iChannel1 of Buffer A")
            self.await_color(viewer, color)
        viewer.click("Edit")
        viewer.move(viewer.point("slot:iChannel3"))
        viewer.drop(self.photo("blue.png", BLUE))
        self.await_slot(viewer, 3, "blue.png")
        (self.folder / "damaged.png").write_text("not a picture")
        viewer.drop(self.folder / "damaged.png")
        self.assertIn("damaged.png", viewer.until(lambda status: status["errors"])["errors"][0])
        self.assertEqual(
            manifest.read_text(),
            'format = 1\nimage.iChannel0 = "buffer_a"\nimage.iChannel3 = "blue.png"\n'
            '\n[buffer_a]\niChannel1 = "green.png"\n',
        )
        self.assertFalse((self.folder / "toy/damaged.png").exists())

    def test_a_video_takes_the_place_of_an_export_s_absent_picture(self) -> None:
        absent = {"channel": 1, "type": "texture", "filepath": "/media/a/absent.jpg"}
        code = shader("step(0.5, texture(iChannel1, vec2(0.5))) + texture(iChannel0, p)")
        export = json.dumps({"renderpass": [{"type": "image", "code": code, "inputs": [absent]}]})
        (self.folder / "toy.json").write_text(export)
        source = ("-f", "lavfi", "-i", "color=blue:16x16:duration=0.2")
        subprocess.run(["ffmpeg", "-v", "error", *source, "sky.mp4"], cwd=self.folder, check=True)
        viewer = self.paused("toy.json")
        viewer.drop(self.folder / "sky.mp4")
        self.await_notice(viewer, "sky.mp4 is in iChannel1 of Image, in the copy my-toy")
        self.await_color(viewer, BLUE)
        self.assertEqual(viewer.status["sketch"], "my-toy")
        self.assertEqual((self.folder / "toy.json").read_text(), export)


if __name__ == "__main__":
    unittest.main()
