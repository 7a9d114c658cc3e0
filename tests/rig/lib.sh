# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Where the rig keeps things, for the scripts that run on the host.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$TOP/build
CACHE=${TCU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tcunlock}
export TOP BUILD CACHE

die() {
	echo "${0##*/}: $*" >&2
	exit 2
}

# pack FOLDER: print it as an archive that the kernel can unpack.
pack() {
	(cd "$1" && find . -mindepth 1 | cpio --quiet -o -H newc -R 0:0)
}
