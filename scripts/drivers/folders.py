"""Where the sources, the build and the downloaded drivers are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RUNNEL_BUILD_DIR", ROOT / "build"))
WORK = Path(os.environ.get("RUNNEL_DRIVERS_DIR", BUILD / "drivers")).resolve()

MESA = WORK / "mesa"
LIBRARIES = MESA / "usr/lib/x86_64-linux-gnu"
INTEL_SHIM = LIBRARIES / "libintel_noop_drm_shim.so"
