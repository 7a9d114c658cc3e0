#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""What the guest has drawn on the simulated card, which itself keeps no picture.

TRACE is QEMU's log of the events vfio_region_write and vfio_pci_write_config.

screen.py TRACE shoot FILE    save the picture, as a PPM file
screen.py TRACE gained FILE   print the width, in pixels, of what has appeared since that one
screen.py TRACE during-unlock print how many writes drew on it between the unlock and the driver
"""
import itertools
import re
import sys
from pathlib import Path
from typing import Iterator

# As in screen.c.
WIDTH, HEIGHT, BYTES_PER_PIXEL = 384, 200, 4
HEADER = f"P6 {WIDTH} {HEIGHT} 255\n".encode()

REGISTERS, FRAMEBUFFER = 0, 1
WRITE = re.compile(r"region(\d)\+0x(\w+), 0x(\w+), (\d)\)")
# The stand-in driver begins its probe with a command to the card's back door.
PROBE = re.compile(r"vfio_pci_write_config .* @0xb8,")


def writes(trace: str) -> Iterator[tuple[int, int, bytes]]:
    """Each one's BAR, offset and data."""
    for bar, offset, value, size in WRITE.findall(trace):
        yield int(bar), int(offset, 16), int(value, 16).to_bytes(int(size), "little")


def picture(trace: str) -> bytes:
    memory = bytearray(WIDTH * HEIGHT * BYTES_PER_PIXEL)
    for bar, offset, data in writes(trace):
        if bar == FRAMEBUFFER:
            memory[offset:offset + len(data)] = data
    blue, green, red = (memory[first::BYTES_PER_PIXEL] for first in range(3))
    return bytes(itertools.chain.from_iterable(zip(red, green, blue)))


def gained(before: bytes, after: bytes) -> int:
    """Count the columns with a pixel that has become much brighter."""
    return len({index // 3 % WIDTH for index, (old, new) in enumerate(zip(before, after))
                if new - old > 128})


def drawn_during_unlock(trace: str) -> int:
    bars = [bar for bar, _, _ in writes(PROBE.split(trace)[0])]
    return bars[bars.index(REGISTERS):].count(FRAMEBUFFER)


def main() -> None:
    match sys.argv[1:]:
        case [trace, "shoot", file]:
            Path(file).write_bytes(HEADER + picture(Path(trace).read_text()))
        case [trace, "gained", file]:
            before = Path(file).read_bytes().removeprefix(HEADER)
            print(gained(before, picture(Path(trace).read_text())))
        case [trace, "during-unlock"]:
            print(drawn_during_unlock(Path(trace).read_text()))
        case _:
            sys.exit(__doc__)


main()
