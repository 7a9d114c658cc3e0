# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Where the rig keeps things, for the scripts that run on the host.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$TOP/build
CACHE=${TCU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tcunlock}
export TOP BUILD CACHE

# What `make demo` and `make test` take from the cache.
# shellcheck disable=SC2034 # for those who source this
RIG_ITEMS=(qemu-vfio busybox firmware dkms linux linux-6.1 linux-6.12 linux-latest in-tree prometheus
	filesystems)

die() {
	echo "${0##*/}: $*" >&2
	exit 2
}

# pack FOLDER: print it as an archive that the kernel can unpack.
pack() {
	(cd "$1" && find . -mindepth 1 | cpio --quiet -o -H newc -R 0:0)
}

# number_at FILE OFFSET BYTES
number_at() {
	od -An -tu"$3" -j"$(($2))" -N"$3" "$1" | tr -d ' '
}

# extract_vmlinux FOLDER: booting the ELF inside its vmlinuz saves seconds of
# emulated decompression.
extract_vmlinux() {
	local image=$1/vmlinuz start length

	start=$((512 * (1 + $(number_at "$image" 0x1f1 1)) + $(number_at "$image" 0x248 4)))
	length=$(($(number_at "$image" 0x24c 4) - 4))
	dd if="$image" of="$1/packed" iflag=skip_bytes,count_bytes bs=1M \
		skip="$start" count="$length" status=none
	xz -dc "$1/packed" >"$1/vmlinux" 2>/dev/null || zstd -dc <"$1/packed" >"$1/vmlinux"
	rm "$1/packed"
}
