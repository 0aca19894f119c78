"""A headless Wayland desktop, run by Sway, with a mouse and two workspaces."""

import json
import os
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

from desktop import wait_for

CONFIG = "output * resolution 1280x720\ndefault_border none\nswaybg_command -\nxwayland disable\n"
NOBODY = 65534
LEFT_BUTTON = 0x110


class Mouse:
    """A client that adds a pointer to the seat, by wlroots' virtual pointer protocol."""

    DISPLAY, REGISTRY, LISTED, MANAGER, POINTER = range(1, 6)

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.request(self.DISPLAY, 1, self.REGISTRY)  # get_registry
        self.request(self.DISPLAY, 0, self.LISTED)  # sync
        with self.socket.makefile("rb") as events:
            while (header := struct.unpack("IHH", events.read(8)))[0] != self.LISTED:
                body = events.read(header[2] - 8)
                if b"zwlr_virtual_pointer_manager_v1" in body:
                    name_and_interface = struct.unpack(f"{len(body) // 4}I", body)[:-1]
        self.request(self.REGISTRY, 0, *name_and_interface, 1, self.MANAGER)  # bind
        self.request(self.MANAGER, 0, 0, self.POINTER)  # create_virtual_pointer

    def request(self, target, opcode, *words):
        size = 8 + 4 * len(words)
        self.socket.sendall(struct.pack(f"IHH{len(words)}I", target, opcode, size, *words))

    def move(self, x, y):
        self.request(self.POINTER, 1, 0, int(x), int(y), 1280, 720)  # motion_absolute
        self.request(self.POINTER, 4)  # frame

    def button(self, down):
        self.request(self.POINTER, 2, 0, LEFT_BUTTON, int(down))  # button
        self.request(self.POINTER, 4)  # frame


class Compositor:
    name = "wayland"

    def __init__(self):
        self.home = tempfile.TemporaryDirectory()
        home = Path(self.home.name)
        (home / "config").write_text(CONFIG)
        # Sway does not run as root.
        account = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        if account:
            for path in (home, home / "config"):
                os.chown(path, NOBODY, NOBODY)
        settings = {
            "PATH": os.environ["PATH"],
            "XDG_RUNTIME_DIR": str(home),
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
        }
        self.server = subprocess.Popen(
            ["sway", "--unsupported-gpu", "--config", home / "config"],
            env=settings,
            stderr=subprocess.DEVNULL,
            **account,
        )
        self.control = wait_for(lambda: next(home.glob("sway-ipc.*"), None))
        assert self.control, "Sway did not start"
        display = next(home.glob("wayland-?"))
        self.mouse = Mouse(display)
        self.settings = {"XDG_RUNTIME_DIR": str(home), "WAYLAND_DISPLAY": display.name}

    def close(self):
        self.mouse.socket.close()
        self.server.terminate()
        self.server.wait()
        self.home.cleanup()

    def command(self, *words):
        return json.loads(subprocess.check_output(["swaymsg", "-r", "-s", self.control, *words]))

    def windows(self):
        nodes, windows = [self.command("-t", "get_tree")], []
        while nodes:
            node = nodes.pop()
            nodes += node["nodes"] + node["floating_nodes"]
            if "pid" in node:
                windows.append(node)
        return windows

    def set_hidden(self, hidden):
        self.command("workspace", "2" if hidden else "1")
        assert [window["visible"] for window in self.windows()] == [not hidden]
