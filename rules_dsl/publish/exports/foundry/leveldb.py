"""Writes a LevelDB database as just a log. The first program to open it builds the tables.

The libraries for LevelDB are compiled, and neither install everywhere nor run in the playground.
The formats are those of `doc/log_format.md` and `db/version_edit.cc` in LevelDB's source.
"""

import struct
from collections.abc import Iterable, Mapping
from functools import cache

LOG, MANIFEST, CURRENT = "000003.log", "MANIFEST-000002", "CURRENT"

_BLOCK, _HEADER = 32768, 7
_FULL, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4
_PUT = b"\x01"


def database(entries: Mapping[str, str]) -> dict[str, bytes]:
    """The files by name. `CURRENT` comes last, since the others count only once it is there."""
    batches = (
        struct.pack("<QI", sequence, 1) + _PUT + _prefixed(key) + _prefixed(value)
        for sequence, (key, value) in enumerate(entries.items(), 1)
    )
    # By tag: the order of keys, the number of the log, the next free number, the last sequence.
    version = b"\x01" + _prefixed("leveldb.BytewiseComparator") + bytes([2, 3, 3, 4, 4, 0])
    return {LOG: _log(batches), MANIFEST: _log([version]), CURRENT: f"{MANIFEST}\n".encode()}


def _prefixed(text: str) -> bytes:
    """The text in UTF-8, after its length as a varint."""
    data, groups = text.encode(), bytearray()
    size = len(data)
    while size >= 128:
        groups.append(size % 128 + 128)
        size //= 128
    return bytes([*groups, size]) + data


def _log(records: Iterable[bytes]) -> bytes:
    """The log file, in which a record is fragmented where it would cross a block's edge."""
    log = bytearray()
    for record in records:
        done, is_first = 0, True
        while done < len(record):
            if (room := -len(log) % _BLOCK) < _HEADER:
                log += bytes(room)
                room = _BLOCK
            piece = record[done : done + room - _HEADER]
            done += len(piece)
            ends = (_FULL, _LAST) if done == len(record) else (_FIRST, _MIDDLE)
            kind, is_first = ends[0] if is_first else ends[1], False
            log += struct.pack("<IHB", _checksum(bytes([kind]) + piece), len(piece), kind) + piece
    return bytes(log)


def _checksum(data: bytes) -> int:
    """CRC-32C, masked as LevelDB stores it."""
    table, crc = _crc_table(), 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    crc ^= 0xFFFFFFFF
    return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF


@cache
def _crc_table() -> list[int]:
    table = list(range(256))
    for _ in range(8):
        table = [(crc >> 1) ^ (0x82F63B78 if crc & 1 else 0) for crc in table]
    return table
