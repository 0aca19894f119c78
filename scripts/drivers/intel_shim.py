"""Builds Mesa's stand-in for Intel's kernel driver, which Debian does not ship."""

import os
import subprocess
import sys
from pathlib import Path

from drivers.folders import INTEL_SHIM, LIBRARIES, MESA

_FOLDERS = ["include", "src/c11", "src/compiler", "src/drm-shim", "src/intel", "src/util"]
_SOURCES = {
    "c11/impl": "threads_posix",
    "drm-shim": "device drm_shim",
    "intel/dev": "intel_debug intel_device_info i915/intel_device_info",
    "intel/tools": "intel_noop_drm_shim",
    "util": "anon_file futex hash_table os_misc ralloc set simple_mtx u_call_once u_debug vma",
}
# What Mesa's own build would find out about Linux and GCC.
_FEATURES = (
    "ENDIAN_H FUNC_ATTRIBUTE_VISIBILITY LINUX_FUTEX_H MEMFD_CREATE PTHREAD SECURE_GETENV "
    "STRUCT_TIMESPEC SYSCONF"
)
# The shim can do without these, which would bring in much more of Mesa.
_STUBS = """
int intel_device_info_from_json(const char *path, void *info) { return 0; }
void mesa_log(int level, const char *tag, const char *format, ...) {}
"""


def _generate_device_tables(folder: Path) -> None:
    environment = os.environ | {"PYTHONPATH": str(MESA / "usr/lib/python3/dist-packages")}
    for arguments in (
        ["gen_wa_helpers.py", "mesa_defs.json", "intel_wa.h", "intel_wa.c"],
        ["intel_device_info_gen_h.py", "intel_device_info_gen.h"],
    ):
        subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True)


def build(source_archive: Path, scratch: Path) -> None:
    scratch.mkdir()
    members = ["--wildcards", "--no-wildcards-match-slash", *(f"*/{name}" for name in _FOLDERS)]
    unpack = ["tar", "--extract", f"--file={source_archive}", "--strip-components=1", *members]
    subprocess.run(unpack, cwd=scratch, check=True)
    _generate_device_tables(scratch / "src/intel/dev")
    (scratch / "stubs.c").write_text(_STUBS)

    includes = ["include", "src", "src/intel", "src/intel/dev"]
    includes += [f"{MESA}/usr/include", f"{MESA}/usr/include/libdrm"]
    command = ["gcc", "-shared", "-fPIC", "-O1", "-w", "-fvisibility=hidden", f"-o{INTEL_SHIM}"]
    # Unused functions are dropped, along with their calls into the rest of Mesa.
    command += ["-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections,-z,defs"]
    command += ["-D_GNU_SOURCE", "-DNDEBUG", *(f"-DHAVE_{name}" for name in _FEATURES.split())]
    command += [f"-I{folder}" for folder in includes]
    for folder, names in _SOURCES.items():
        command += [f"src/{folder}/{name}.c" for name in names.split()]
    command += ["src/intel/dev/intel_wa.c", "stubs.c", str(LIBRARIES / "libdrm.so.2")]
    subprocess.run(command, cwd=scratch, check=True)
