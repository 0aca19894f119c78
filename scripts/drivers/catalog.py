"""The drivers, and the environment that selects each."""

import os
from dataclasses import dataclass

from drivers.folders import INTEL_SHIM, LIBRARIES, MESA, WORK


@dataclass(frozen=True, eq=False)
class Driver:
    name: str
    variables: dict[str, str]
    emulates_doubles: bool = False
    # The size of its subgroups, if it executes them.
    lanes: int = 0

    def environment(self, **more: str) -> dict[str, str]:
        common = {
            "LD_LIBRARY_PATH": str(LIBRARIES),
            "GBM_BACKENDS_PATH": str(LIBRARIES / "gbm"),
            "__EGL_VENDOR_LIBRARY_DIRS": str(MESA / "usr/share/glvnd/egl_vendor.d"),
            "XDG_CACHE_HOME": str(WORK / self.name / "cache"),
            "MESA_SHADER_CACHE_DIR": str(WORK / self.name / "cache"),
            # Without these, Mesa remarks on standard error that it has been given another name.
            "MESA_DEBUG": "silent",
            "EGL_LOG_LEVEL": "fatal",
            "RUNNEL_STRICT": "0",
        }
        return os.environ | common | self.variables | more


def _intel(name: str, platform: str, *, emulates_doubles: bool) -> Driver:
    variables = {"LD_PRELOAD": str(INTEL_SHIM), "INTEL_STUB_GPU_PLATFORM": platform}
    return Driver(name, variables, emulates_doubles)


def _amd(name: str, chip: str) -> Driver:
    shim = LIBRARIES / "libamdgpu_noop_drm_shim.so"
    return Driver(name, {"LD_PRELOAD": str(shim), "AMDGPU_GPU_ID": chip})


def _software(name: str, lanes: int = 0, **variables: str) -> Driver:
    """Under a GPU's name, Runnel takes a GPU's forms. The name also keys its cache of programs."""
    disguise = {
        "force_gl_renderer": f"Some GPU ({name.replace('llvmpipe', 'no subgroups')})",
        "MESA_EXTENSION_OVERRIDE": "-GL_NVX_gpu_memory_info -GL_ATI_meminfo",
    }
    return Driver(name, disguise | variables, lanes=lanes)


def _zink(name: str, lanes: int, family: str) -> Driver:
    return _software(
        name,
        lanes,
        RUNNEL_FAMILY=family,
        GALLIUM_DRIVER="zink",
        MESA_LOADER_DRIVER_OVERRIDE="zink",
        LIBGL_ALWAYS_SOFTWARE="1",
        VK_DRIVER_FILES=str(MESA / "usr/share/vulkan/icd.d/lvp_icd.json"),
        LP_NATIVE_VECTOR_WIDTH=str(32 * lanes),
    )


def _by_name(*drivers: Driver) -> dict[str, Driver]:
    return {driver.name: driver for driver in drivers}


# A shim takes the place of these cards' kernel drivers, so they compile but compute nothing.
COMPILING = _by_name(
    _amd("rdna", "navi31"),
    _amd("apu", "renoir"),
    _intel("skylake", "skl", emulates_doubles=False),
    _intel("xe", "tgl", emulates_doubles=True),
    _intel("arc", "dg2", emulates_doubles=True),
)
# llvmpipe has no subgroups. As on a real Xe, zink-xe's are wider than Runnel may count on.
EXECUTING = _by_name(
    _software("llvmpipe"),
    _software("llvmpipe-xe", RUNNEL_FAMILY="intel-xe"),
    _zink("zink8", 8, "radeon"),
    _zink("zink16", 16, "radeon"),
    _zink("zink-xe", 16, "intel-xe"),
)
