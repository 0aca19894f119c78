"""A virtual X screen, and what a user's hands and window manager would do on it."""

import os
import subprocess
import time
from pathlib import Path

from Xlib import XK, X, Xatom, display
from Xlib.ext import xtest
from Xlib.protocol import event


def wait_for(condition, seconds=60):
    """Returns the first true value of `condition()`, or None when the time is up."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        if value := condition():
            return value
        time.sleep(0.01)
    return None


class Desktop:
    def __init__(self, size=(1600, 900), scale=1.0):
        reader, writer = os.pipe()
        screen = f"{size[0]}x{size[1]}x24"
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", screen, "-nolisten", "tcp"],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        os.close(writer)
        with os.fdopen(reader) as announced:
            self.name = ":" + announced.readline().strip()
        self.settings = {"DISPLAY": self.name, "XDG_SESSION_TYPE": "x11"}
        self.x = display.Display(self.name)
        self.root = self.x.screen().root
        dots_per_inch = f"Xft.dpi:\t{96 * scale:g}\n".encode()
        self.root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, dots_per_inch)
        # The other end of clipboard and drag-and-drop exchanges.
        self.peer = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        self.atom = self.x.intern_atom
        self.x.sync()

    def close(self):
        self.x.close()
        self.server.terminate()
        self.server.wait()

    def shown_window(self):
        children = self.root.query_tree().children
        return next((w for w in children if w.get_attributes().map_state == X.IsViewable), None)

    def fake(self, kind, detail=0, **place):
        xtest.fake_input(self.x, kind, detail, **place)
        self.x.sync()

    def keycode(self, name):
        return self.x.keysym_to_keycode(XK.string_to_keysym(name) or ord(name))

    def key(self, name, down):
        self.fake(X.KeyPress if down else X.KeyRelease, self.keycode(name))

    def chord(self, *keys):
        """Holds the keys down together. The events arrive at once."""
        for kind, order in ((X.KeyPress, keys), (X.KeyRelease, keys[::-1])):
            for name in order:
                xtest.fake_input(self.x, kind, self.keycode(name))
        self.x.sync()

    def type(self, text: str) -> None:
        """Types ASCII text, with Shift where it needs that."""
        for character in text:
            code = self.x.keysym_to_keycode(ord(character))
            is_plain = self.x.keycode_to_keysym(code, 0) == ord(character)
            codes = [code] if is_plain else [self.keycode("Shift_L"), code]
            for kind, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
                for each in order:
                    xtest.fake_input(self.x, kind, each)
        self.x.sync()

    def pixels(self, window, box):
        """Rows of (red, green, blue)."""
        left, top, right, bottom = (round(edge) for edge in box)
        width = right - left
        data = window.get_image(left, top, width, bottom - top, X.ZPixmap, 0xFFFFFFFF).data
        colours = list(zip(data[2::4], data[1::4], data[0::4], strict=True))
        return [colours[start : start + width] for start in range(0, len(colours), width)]

    def tell(self, window, kind, *words):
        data = (32, [*words, 0, 0, 0, 0][:5])
        window.send_event(
            event.ClientMessage(window=window, client_type=self.atom(kind), data=data)
        )
        self.x.sync()

    def next_event(self, kind):
        def arrived():
            while self.x.pending_events():
                if (found := self.x.next_event()).type == kind:
                    return found
            return None

        found = wait_for(arrived)
        assert found is not None, "the window did not answer"
        return found

    def ask_to_close(self, window):
        self.tell(window, "WM_PROTOCOLS", self.atom("WM_DELETE_WINDOW"))

    def set_minimised(self, window, minimised):
        state = self.atom("WM_STATE")
        window.change_property(state, state, 32, [3 if minimised else 1, 0])
        self.x.sync()

    def clipboard(self):
        place = self.atom("COPIED")
        self.peer.convert_selection(
            self.atom("CLIPBOARD"), self.atom("UTF8_STRING"), place, X.CurrentTime
        )
        self.next_event(X.SelectionNotify)
        return self.peer.get_full_property(place, X.AnyPropertyType).value.decode()

    def drop(self, window, path):
        """As a file manager does it, by the XDND protocol."""
        uris = self.atom("text/uri-list")
        self.peer.set_selection_owner(self.atom("XdndSelection"), X.CurrentTime)
        self.tell(window, "XdndEnter", self.peer.id, 5 << 24, uris)
        self.tell(window, "XdndDrop", self.peer.id)
        request = self.next_event(X.SelectionRequest)
        listing = (Path(path).as_uri() + "\r\n").encode()
        request.requestor.change_property(request.property, uris, 8, listing)
        same = ("time", "requestor", "selection", "target", "property")
        request.requestor.send_event(
            event.SelectionNotify(**{name: getattr(request, name) for name in same})
        )
        self.next_event(X.ClientMessage)
