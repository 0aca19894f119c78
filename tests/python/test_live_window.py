"""Simulation.view, on a virtual X screen. The script runs in a process of its own."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import runnel

sys.path.append(str(Path(__file__).resolve().parents[1] / "viewer"))
from desktop import Desktop, wait_for

from viewer import Viewer

# Runs each line of its input, and answers with the value of `answer`.
SCRIPT = """
import sys, numpy as np, runnel
for line in sys.stdin:
    answer = None
    exec(line)
    print(repr(answer), flush=True)
"""


class ScriptedViewer(Viewer):
    def __init__(self, desktop, folder):
        command = [sys.executable, "-c", SCRIPT]
        self.start(desktop, folder, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def answer(self):
        return self.process.stdout.readline().decode().strip()

    def do(self, line):
        self.send(line)
        return self.answer()


@unittest.skipUnless(Path(runnel._core.__file__).with_name("runnel-viewer").exists(), "no viewer")
class LiveWindow(unittest.TestCase):
    def open(self, simulation):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.desktop = Desktop()
        self.addCleanup(self.desktop.close)
        script = ScriptedViewer(self.desktop, folder)
        self.enterContext(script.process)
        self.addCleanup(script.process.kill)
        script.do(f"make = lambda: runnel.Simulation({simulation}); sim = make()")
        self.assertEqual(script.do("window = sim.view(); answer = window.is_open"), "True")
        script.connect()
        return script

    def assert_window_goes(self):
        root, peer = self.desktop.root, self.desktop.peer
        self.assertTrue(wait_for(lambda: root.query_tree().children == [peer], 10))

    def test_it_follows_the_script_and_changes_nothing(self):
        script = self.open("'gray-scott', width=33, height=33")
        script.do("for _ in range(20): sim.step(7)")
        script.until(lambda status: status["step"] == 140)
        script.do("sim.set(feed=0.03)")
        script.until(lambda status: status["params"]["feed"] == "0.03")

        # The window answers, and gets another field, while the script waits for it.
        script.send("answer = window.wait()")
        other = "u" if script.status["field"] == "v" else "v"
        script.choose("field", other)
        script.until(lambda status: status["field"] == other)
        script.move(script.point("picture"))
        probe = script.until(lambda status: status["probe"])["probe"]
        self.desktop.chord("Control_L", "q")
        self.assertEqual(script.answer(), "True")
        middle = float(script.do(f"answer = float(sim[{other!r}][16, 16])"))
        self.assertAlmostEqual(float(probe.split()[-1]), middle, 6)

        script.do("sim.step(9); twin = make(); twin.step(140); twin.set(feed=0.03); twin.step(9)")
        same = "all((sim[name] == twin[name]).all() for name in sim.fields)"
        self.assertEqual(script.do(f"answer = {same}, window.is_open"), "(True, False)")

    def test_frames_come_during_one_long_call_and_the_window_dies_with_the_script(self):
        script = self.open("'heat', inputs={'u': np.eye(32)}")
        script.send("sim.step(2**30)")
        first = script.until(lambda status: status["step"] > 0)["step"]
        script.until(lambda status: status["step"] > first)
        script.process.kill()
        self.assert_window_goes()

    def test_particles_a_restart_and_closing(self):
        script = self.open("'lennard-jones', n=500")
        self.assertGreater(len({tuple(p) for row in script.pixels("canvas") for p in row}), 20)
        script.do("sim.step(2)")
        script.until(lambda status: status["step"] == 2)
        script.do("sim.restart(n=256)")
        status = script.until(lambda status: status["params"]["n"] == "256")
        self.assertEqual((status["step"], status["errors"]), (0, []))
        self.assertEqual(script.do("answer = window.wait(0.01); window.close()"), "False")
        self.assert_window_goes()

    def test_each_member_of_an_ensemble(self):
        script = self.open("'heat', inputs={'u': np.eye(8)}, sweep={'rate': [0.1, 0.2]}")
        script.do("sim['u'] = np.stack([np.eye(8), 3 * np.eye(8)])")
        script.click("member", across=0.95)
        script.until(lambda status: status["metrics"]["total"] == 24)
        self.assertEqual(script.status["params"]["rate"], "0.2")

    def test_a_set_of_particles_that_grows(self):
        script = self.open("'colony'")
        count = int(script.do("sim.step(20); answer = len(sim['position'])"))
        status = script.until(lambda status: status["step"] == 20)
        self.assertEqual((status["metrics"]["microbes"], status["errors"]), (count, []))

    def test_a_colour_function_follows_the_time_and_the_params(self):
        code = "vec3 color(vec2 at) { return vec3(t, tint, u.at(-1, 0) + x * 0.0); }"
        sketch = {
            "params": {"tint": {"default": 0.2}},
            "grid": {"shape": [4, 4], "spacing": 1.0, "boundary": {"value": 0.5}},
            "time": {"dt": 0.2},
            "equations": {"u": {"rate": "0", "start": "0"}},
            "view": {"color": {"code": code}},
        }
        script = self.open(repr(sketch))
        script.do("sim.set(tint=0.4); sim.step(3)")
        script.until(lambda status: status["step"] == 3)
        script.until(lambda _: script.colour_at(script.point("picture")) == (153, 102, 255))
        self.assertEqual(script.status["errors"], [])

    def test_without_a_display(self):
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
        done = subprocess.run(
            [sys.executable, "-c", "import runnel; runnel.Simulation('life', width=8).view()"],
            env={name: value for name, value in os.environ.items() if name not in hidden},
            capture_output=True,
            text=True,
        )
        self.assertRegex(done.stderr, "(?s)RunError: .*cannot open a window.*render()")


if __name__ == "__main__":
    unittest.main()
