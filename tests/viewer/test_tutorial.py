"""Follows docs/tutorial.md: writes its files, applies its edits, and runs its commands."""

import os
import re
import shlex
import subprocess
import unittest

from viewer import PROGRAM, ROOT, ViewerTest


class Tutorial(ViewerTest):
    def apply_diff(self, lines):
        file = self.folder / lines[0].removeprefix("--- ")
        old = "".join(line[1:] + "\n" for line in lines[1:] if line[0] != "+")
        new = "".join(line[1:] + "\n" for line in lines[1:] if line[0] != "-")
        self.assertEqual(file.read_text().count(old), 1, old)
        file.write_text(file.read_text().replace(old, new))

    def run_command(self, line):
        command, _, remark = line.partition("# exit status")
        program, *arguments = shlex.split(command)
        self.assertEqual(program, "runnel")
        if arguments[0] == "view":
            self.viewer = self.view(*arguments[1:], "--fps", "5")
            return ""
        # What `tune` remembers must not outlive the test.
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")}
        result = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, int(remark or 0), result.stderr)
        return result.stdout + result.stderr

    def test_every_command_does_what_the_page_says(self):
        page = (ROOT / "docs" / "tutorial.md").read_text()
        output = ""
        for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
            lines = block.splitlines()
            if kind == "sh":
                output = "".join(self.run_command(line) for line in lines)
            elif kind == "text":
                for line in lines:
                    pattern = ".*".join(re.escape(part) for part in line.split("..."))
                    self.assertRegex(output, f"(?m)^{pattern}$")
            elif kind == "diff":
                self.apply_diff(lines)
            else:
                (self.folder / lines[0].split()[1]).write_text(block)
        status = self.viewer.until(lambda status: "energy" in status.get("metrics", {}))
        self.assertEqual(status["errors"], [])


if __name__ == "__main__":
    unittest.main()
