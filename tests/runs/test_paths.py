"""Which files a run may write, and which a sketch may read."""

import os
import shutil
import stat
import unittest

from runs import FOR_EVER, RunTest


class Outputs(RunTest):
    def setUp(self):
        super().setUp()
        self.write_counter()

    def assert_refused(self, cause, *arguments):
        before = self.contents()
        self.assertIn(cause, self.runnel("run", "counter", "--steps", 20, *arguments, status=2))
        self.assertEqual(self.contents(), before)

    def test_patterns_and_names(self):
        names = ("a%010d.npy", "50%done.npy", "b%01dms.npy", "c%d-%3d.npy", "d%20data.npy")
        self.runnel("run", "counter", "--steps", 1, *(f"--out=n={name}" for name in names))
        frames = [name % step for name in (names[0], names[2]) for step in (0, 1)]
        others = ["c0-000.npy", "c1-001.npy", "50%done.npy", "d%20data.npy", "counter"]
        self.assertEqual(self.files(), sorted(frames + others))
        self.assert_refused("%01d", "--every", 5, "--out", "n=t%dms.npy")

    def test_no_output_replaces_another(self):
        (self.folder / "link.npy").symlink_to("x.npy")
        (self.folder / "g5.npy").symlink_to("x.npy")
        (self.folder / "h5.npy").symlink_to("h10.npy")
        (self.folder / "here").symlink_to(".")
        for first, second in (
            ("f%d.npy", "f10.npy"),
            ("f10.npy", "here/f%d.npy"),
            ("f%d.npy", "f%02d.npy"),
            ("f%d.npy", "f1%d.npy"),
            ("x.npy", "link.npy"),
            ("x.npy", "g%d.npy"),
            ("y.npy", "h%d.npy"),
        ):
            with self.subTest(first=first, second=second):
                self.assert_refused("two outputs", f"--out=n={first}", f"--out=n={second}")
        self.assert_refused("two outputs", "--out=n=%d.csv", "--metrics=7.csv")
        self.assert_refused("two outputs", "--out=n=x.npy", "--checkpoint=link.npy")
        self.runnel("run", "counter", "--steps", 1, "--out=n=f%d.npy", "--out=n=f10.npy")

    def test_no_output_replaces_a_file_of_the_sketch(self):
        (self.folder / "counter" / "k5.txt").write_text("// Constants\n")
        with open(self.folder / "counter" / "code.glsl", "a") as code:
            code.write('\n#include "k5.txt"\n')
        (self.folder / "f5.npy").symlink_to("counter/code.glsl")
        os.link(self.folder / "counter" / "code.glsl", self.folder / "hard.csv")
        for output in (
            "--checkpoint=counter/sketch.toml",
            "--out=n=counter/k%d.txt",
            "--out=n=f%d.npy",
            "--out=n=f5.npy",
            "--metrics=hard.csv",
        ):
            with self.subTest(output):
                self.assert_refused("a file of the running sketch", output)

    def test_no_other_output_replaces_a_checkpoint_and_the_metrics_no_input(self):
        self.runnel("run", "counter", "--checkpoint", "s3.npy", "--out", "n=n.csv")
        self.assert_refused("it is a checkpoint", "--out=n=s3.npy")
        self.assert_refused("it is a checkpoint", "--out=n=s%d.npy")
        self.assert_refused("the input for 'n'", "--in=n=n.csv", "--metrics=./n.csv")

    @unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
    def test_a_temporary_file_is_as_private_as_the_one_it_replaces(self):
        (self.folder / "a.mp4").touch(0o600)
        run = ("run", "counter", *FOR_EVER, "--image-size", "16x16", "--metrics", "m.csv")
        process = self.start(*run, "--video", "a.mp4", umask=0o022)
        self.wait_for(process, lambda: self.rows("m.csv"))
        modes = [stat.S_IMODE(path.stat().st_mode) for path in self.folder.glob(".runnel-*")]
        process.terminate()
        self.ended(process, 1)
        self.assertEqual(modes, [0o600])
        for name, mode in (("a.mp4", 0o600), ("m.csv", 0o644)):
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), mode)


class Includes(RunTest):
    def setUp(self):
        super().setUp()
        self.write_counter()
        self.code = self.folder / "counter" / "code.glsl"
        (self.folder / "private.txt").write_text("made_up_secret\n")

    def assert_never_shown(self, sketch="counter"):
        for command in (("run",), ("check", "--glsl"), ("new", "copy", "--from")):
            messages = self.runnel(*command, sketch, status=2)
            self.assertIn("outside the sketch's folder", messages)
            self.assertNotIn("made_up_secret", messages + self.output)
            self.assertNotIn("copy", self.files())

    def test_a_file_outside_the_folder_that_is_no_shader(self):
        (self.folder / "counter" / "link.glsl").symlink_to("../private.txt")
        (self.folder / "counter" / "up").symlink_to("..")
        for name in ("../private.txt", self.folder / "private.txt", "link.glsl", "up/private.txt"):
            self.code.write_text(f'#include "{name}"\nvoid update() {{}}')
            self.assert_never_shown()
        self.code.write_text('#include "link.glsl"\nvoid mainImage(out vec4 c, vec2 p) {}')
        self.assert_never_shown(self.code)
        self.code.unlink()
        self.code.symlink_to("../private.txt")
        self.assert_never_shown()

    def test_a_shader_outside_runs_and_is_not_copied(self):
        (self.folder / "shared.glsl").write_text("const float two = 2.0;")
        (self.folder / "counter" / "link.glsl").symlink_to("../shared.glsl")
        (self.folder / "counter" / "three.txt").write_text("const float three = 3.0;")
        (self.folder / "linked").symlink_to("counter")
        for name in ("../shared.glsl", "link.glsl"):
            self.code.write_text(
                f'#include "{name}"\n#include "three.txt"\n'
                "void update() { next.n = two * three; }"
            )
            self.runnel("run", "linked", "--steps", 1)
            self.assertIn("top = 6", self.output)
            self.assertIn("outside", self.runnel("new", "copy", "--from", "counter", status=2))


if __name__ == "__main__":
    unittest.main()
