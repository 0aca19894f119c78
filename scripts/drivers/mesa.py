"""Unpacks a current Mesa from Debian's backports. apt gets state of its own, so the system's
packages and lists stay as they are."""

import fcntl
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from drivers import intel_shim, old_glibc
from drivers.folders import LIBRARIES, MESA, WORK

_RELEASE = "trixie"
_BACKPORTS = f"{_RELEASE}-backports"
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_DRIVERS = ["libegl-mesa0", "mesa-drm-shim", "mesa-vulkan-drivers", "libvulkan1"]
_FOR_INTEL_SHIM = ["libdrm-dev", "python3-mako", "python3-markupsafe"]
_VERSION_FILE = MESA / "version"


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def _mirror() -> str:
    if chosen := os.environ.get("RUNNEL_DEBIAN_MIRROR"):
        return chosen
    sources = _output("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
    for address in sources.split():
        if address.endswith("/debian/"):
            return address.rstrip("/")
    sys.exit("apt has no Debian mirror among its sources. Name one in RUNNEL_DEBIAN_MIRROR.")


def _private_apt(folder: Path) -> list[str]:
    """The start of an apt-get command that sees Debian's backports, and nothing as installed."""
    for name in ("lists/partial", "archives/partial", "empty"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    mirror = f"[signed-by={_KEYRING}] {_mirror()}"
    (folder / "sources.list").write_text(
        f"deb {mirror} {_RELEASE} main\n"
        f"deb {mirror} {_BACKPORTS} main\n"
        f"deb-src {mirror} {_BACKPORTS} main\n"
    )
    (folder / "apt.conf").write_text(
        f'Dir::State "{folder}";\nDir::State::status "{folder}/status";\nDir::Cache "{folder}";\n'
        f'Dir::Etc::SourceList "{folder}/sources.list";\nDir::Etc::SourceParts "{folder}/empty";\n'
        'APT::Sandbox::User "root";\n'
        # The system's hooks would work on the system's state.
        "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n"
        "#clear APT::Update::Post-Invoke-Success;\n"
    )
    return ["apt-get", "-qq", "--yes", "--config-file", str(folder / "apt.conf")]


def _install(scratch: Path) -> str:
    """Returns Mesa's version."""
    apt, archives = _private_apt(scratch), scratch / "archives"
    _output(*apt, "update", "--error-on=any")
    options = ["--download-only", "--no-install-recommends", "--target-release", _BACKPORTS]
    _output(*apt, "install", *options, *_DRIVERS)
    _output(*apt, "download", *_FOR_INTEL_SHIM, cwd=archives)
    for package in archives.glob("*.deb"):
        # A libc works only with its own loader.
        if not package.name.startswith("libc6_"):
            _output("dpkg", "--extract", package, MESA)
    for library in LIBRARIES.rglob("*.so*"):
        if not library.is_symlink():
            old_glibc.adapt(library)

    (shim_package,) = archives.glob("mesa-drm-shim_*.deb")
    version = _output("dpkg", "--field", shim_package, "Version").strip()
    _output(*apt, "source", "--download-only", f"mesa={version}", cwd=scratch)
    (source_archive,) = scratch.glob("mesa_*.orig.tar.?z")
    intel_shim.build(source_archive, scratch / "shim")
    return version


def set_up() -> str:
    """Downloads and unpacks the drivers, unless that has been done. Returns Mesa's version."""
    WORK.mkdir(parents=True, exist_ok=True)
    with (WORK / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _VERSION_FILE.exists():
            if platform.machine() != "x86_64" or not _KEYRING.exists():
                sys.exit("The drivers need an x86-64 system with apt and debian-archive-keyring.")
            print(f"Unpacking Mesa into {MESA}", file=sys.stderr)
            shutil.rmtree(MESA, ignore_errors=True)
            with tempfile.TemporaryDirectory(dir=WORK) as scratch:
                _VERSION_FILE.write_text(_install(Path(scratch)))
    return _VERSION_FILE.read_text()
