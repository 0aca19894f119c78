"""The shader caches: Runnel's own, and the driver's."""

import os
import subprocess
import unittest

from runs import PROGRAM, RunTest

ON_A_FULL_DISK = (
    'mount -t tmpfs -o size=64k tmpfs cache && head -c 64k /dev/zero > cache/fill && "$@"'
)


class Cache(RunTest):
    def setUp(self):
        super().setUp()
        self.write_counter()
        self.programs = self.folder / "cache" / "runnel" / "programs"
        self.programs.mkdir(parents=True)
        self.environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")}

    def test_past_256_mib_the_entries_used_longest_ago_go(self):
        names = [f"{age:016x}" for age in range(4)] + ["not an entry"]
        for age, name in enumerate(names):
            (self.programs / name).touch()
            os.truncate(self.programs / name, 100 << 20)
            os.utime(self.programs / name, (1e9 - age, 1e9 - age))
        self.runnel("run", "counter", env=self.environment)
        if set(os.listdir(self.programs)) == set(names):
            self.skipTest("this driver gives no binaries")
        kept = [(self.programs / name).exists() for name in names]
        self.assertEqual(kept, [True, True, False, False, True])

    def test_a_run_goes_on_when_the_caches_disk_is_full(self):
        def on_a_full_disk(*command):
            return subprocess.run(
                [
                    "unshare",
                    "--map-root-user",
                    "--mount",
                    "sh",
                    "-c",
                    ON_A_FULL_DISK,
                    "sh",
                    *command,
                ],
                cwd=self.folder,
                env=self.environment,
                capture_output=True,
                text=True,
            )

        if on_a_full_disk("true").returncode != 0:
            self.skipTest("this system does not let a user mount a disk")
        done = on_a_full_disk(PROGRAM, "run", "counter", "--steps", "7")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("top = 7", done.stdout)


if __name__ == "__main__":
    unittest.main()
