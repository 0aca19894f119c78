"""Makes libraries that were built for glibc 2.38 load with an older one, such as Debian 12's.

All that Mesa and LLVM use of 2.38 is new versions of old functions: `__isoc23_strtol` and its kin,
which also read binary literals, and an `fmod` with other error handling. So each such reference
is pointed at the old function. That spares every process a second libc and loader.
"""

import struct
from pathlib import Path

_SYMBOLS, _NEEDED_VERSIONS, _SYMBOL_VERSIONS = 11, 0x6FFFFFFE, 0x6FFFFFFF
_NEW_VERSION = b"GLIBC_2.38\0"
_NEW_PREFIX = b"__isoc23_"
_ANY_VERSION = 1


def _sections(elf: bytearray) -> list[tuple[int, int, int, int]]:
    """The type, offset, size and linked section of each section."""
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    stride, count = struct.unpack_from("<HH", elf, 0x3A)
    return [struct.unpack_from("<4xI16xQQI", elf, table + i * stride) for i in range(count)]


def _drop_new_versions(elf: bytearray, need: int, strings: int) -> set[int]:
    """Replaces each need of the new version by another of that library. Returns their indices."""
    dropped = set()
    while True:
        count, first, to_next = struct.unpack_from("<2xH4xII", elf, need)
        entries = [need + first + 16 * i for i in range(count)]
        fields = {at: struct.unpack_from("<I2xHI", elf, at) for at in entries}
        new = [at for at in entries if elf.startswith(_NEW_VERSION, strings + fields[at][2])]
        for at in new:
            old_hash, _, old_name = next(fields[old] for old in entries if old not in new)
            struct.pack_into("<I2xHI", elf, at, old_hash, fields[at][1], old_name)
            dropped.add(fields[at][1])
        if to_next == 0:
            return dropped
        need += to_next


def adapt(library: Path) -> None:
    """Rewrites a 64-bit ELF file in place. Other files are left alone."""
    elf = bytearray(library.read_bytes())
    if not elf.startswith(b"\x7fELF\x02") or _NEW_VERSION not in elf:
        return
    sections = _sections(elf)
    by_type = {section[0]: section for section in sections}
    _, symbols, symbol_bytes, string_section = by_type[_SYMBOLS]
    strings = sections[string_section][1]
    dropped = _drop_new_versions(elf, by_type[_NEEDED_VERSIONS][1], strings)
    for i in range(symbol_bytes // 24):
        version_at, name_at = by_type[_SYMBOL_VERSIONS][1] + 2 * i, symbols + 24 * i
        if struct.unpack_from("<H", elf, version_at)[0] in dropped:
            struct.pack_into("<H", elf, version_at, _ANY_VERSION)
            (name,) = struct.unpack_from("<I", elf, name_at)
            if elf.startswith(_NEW_PREFIX, strings + name):
                struct.pack_into("<I", elf, name_at, name + len(_NEW_PREFIX))
    library.write_bytes(elf)
