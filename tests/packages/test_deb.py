"""The .deb, unpacked away from the build: its program, and the examples built against it."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "viewer"))
from desktop import Desktop

BUILD = Path(os.environ["RUNNEL_PROGRAM"]).parent


class Deb(unittest.TestCase):
    def output_of(self, *command, **settings):
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, env=os.environ | settings
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_serves_a_user_and_a_programmer(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output_of("cpack", "--config", BUILD / "CPackConfig.cmake")
        (package,) = self.folder.glob("runnel_*.deb")
        depends = self.output_of("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libglfw3", depends)
        self.assertNotRegex(depends, "mpi|hdf5")
        self.assertIn("openmpi-bin", self.output_of("dpkg-deb", "--field", package, "Recommends"))
        self.output_of("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root" / "usr"
        self.assertTrue((prefix / "bin" / "runnel-viewer").exists())
        for header in (prefix / "include").rglob("*.hpp"):
            self.assertNotRegex(header.read_text(), "#include <(glad|E?GL|toml|nlohmann|fmt)|gl::")

        examples = prefix / "share" / "doc" / "runnel" / "examples"
        self.output_of("cmake", "-S", examples, "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.output_of("cmake", "--build", "built")
        expected = Path(__file__).with_name("tour.txt").read_text()
        self.assertEqual(self.output_of("built/tour"), expected)

        run = ("run", "heat", "--steps", "30", "--backend", "fragment", "--json")
        peak = json.loads(self.output_of(prefix / "bin" / "runnel", *run))["metrics"]["hottest"]
        launch = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2")
        split = json.loads(self.output_of(*launch, prefix / "bin" / "runnel", *run))
        self.assertEqual((len(split["ranks"]), split["metrics"]["hottest"]), (2, peak))
        desktop = Desktop()
        self.addCleanup(desktop.close)
        self.assertEqual(
            self.output_of("built/embedded", "3", DISPLAY=desktop.name),
            f"step 30, peak {peak:g}, blending on, row length 7\n",
        )


if __name__ == "__main__":
    unittest.main()
