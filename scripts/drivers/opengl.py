"""The little of EGL and OpenGL that it takes to compile a kernel and hear what the driver says."""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    byref,
    c_char_p,
    c_int,
    c_uint,
    c_void_p,
    create_string_buffer,
    string_at,
)
from typing import Any

_EGL_PLATFORM_DEVICE, _EGL_OPENGL_API, _EGL_NONE = 0x313F, 0x30A2, 0x3038
_EGL_MAJOR_VERSION, _EGL_MINOR_VERSION, _EGL_DEBUG, _EGL_PROFILE = 0x3098, 0x30FB, 0x31B0, 0x30FD
_VENDOR, _RENDERER, _LINK_STATUS = 0x1F00, 0x1F01, 0x8B82
_DEBUG_OUTPUT, _DEBUG_OUTPUT_SYNCHRONOUS, _DONT_CARE = 0x92E0, 0x8242, 0x1100
_STAGES = {"comp": 0x91B9, "frag": 0x8B30, "vert": 0x8B31}

_DebugCallback = CFUNCTYPE(None, c_uint, c_uint, c_uint, c_uint, c_int, c_char_p, c_void_p)


class CompileError(Exception):
    pass


class Context:
    """A current debug context on EGL's first device."""

    def __init__(self) -> None:
        self._address_of = CDLL("libEGL.so.1").eglGetProcAddress
        self._address_of.restype = c_void_p
        device = c_void_p()
        self.call("eglQueryDevicesEXT", 1, byref(device), byref(c_int()))
        display = c_void_p(
            self.call("eglGetPlatformDisplayEXT", _EGL_PLATFORM_DEVICE, device, None)
        )
        self.call("eglInitialize", display, None, None)
        self.call("eglBindAPI", _EGL_OPENGL_API)
        wishes = [_EGL_MAJOR_VERSION, 4, _EGL_MINOR_VERSION, 3, _EGL_PROFILE, 1, _EGL_DEBUG, 1]
        attributes = (c_int * (len(wishes) + 1))(*wishes, _EGL_NONE)
        context = self.call("eglCreateContext", display, None, None, attributes)
        if not context:
            raise RuntimeError("the driver gives no OpenGL 4.3 context")
        self.call("eglMakeCurrent", display, None, None, c_void_p(context))
        self.renderer = string_at(self.call("glGetString", _RENDERER)).decode()
        self.vendor = string_at(self.call("glGetString", _VENDOR)).decode()

        self._messages: list[str] = []
        self._callback = _DebugCallback(lambda *args: self._messages.append(args[5].decode()))
        # This also makes Mesa finish compiling before glLinkProgram returns.
        self.call("glEnable", _DEBUG_OUTPUT_SYNCHRONOUS)
        self.call("glDebugMessageControl", _DONT_CARE, _DONT_CARE, _DONT_CARE, 0, None, 1)
        self.call("glDebugMessageCallback", self._callback, None)
        self.call("glEnable", _DEBUG_OUTPUT)

    def call(self, name: str, *arguments: object) -> Any:
        """Calls a function, and returns its result as if it were a pointer."""
        return CFUNCTYPE(c_void_p)(self._address_of(name.encode()))(*arguments)

    def compile(self, sources: dict[str, str]) -> list[str]:
        """Links a source for each stage, such as "comp", and returns the driver's messages."""
        self._messages.clear()
        program = c_uint(self.call("glCreateProgram"))
        for stage, source in sources.items():
            shader = c_uint(self.call("glCreateShader", _STAGES[stage]))
            self.call("glShaderSource", shader, 1, byref(c_char_p(source.encode())), None)
            self.call("glCompileShader", shader)
            self.call("glAttachShader", program, shader)
            self.call("glDeleteShader", shader)
        self.call("glLinkProgram", program)
        linked, log = c_int(), create_string_buffer(4096)
        self.call("glGetProgramiv", program, _LINK_STATUS, byref(linked))
        self.call("glGetProgramInfoLog", program, len(log), None, log)
        self.call("glDeleteProgram", program)
        if not linked:
            raise CompileError("\n".join([*self._messages, log.value.decode()]))
        return list(self._messages)
