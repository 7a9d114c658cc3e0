#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Memory sizes, both GSP images and the VGA workspace: the model checks each layout.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --gsp-610 --memory 6144 --card 1e04 --card 2204 --card 2684 \
	--card 1e07,vram=11264,vga=20e09 --card 2504,vram=12288,vga=2fff809

# unlocks CARD IMAGE IMAGE_SIZE [VRAM_MIB]
unlocks() {
	unload_all
	if [ $# -gt 3 ]; then
		tell "$1" set_vram "$4"
	fi
	if [ "$2" = gsp-570.144.bin ]; then
		rm -f "$FILES"/*/gsp-610.43.03.bin
	fi

	load "targets=$1"
	expect_unlocked "$1"
	expect_attribute "$1" gsp_image "$2"
	expect_counter "$1" image_size "$3"
	if [ "$2" = gsp-570.144.bin ]; then
		expect_log 1 "tcunlock: $1: .* with gsp-570.144.bin"
	else
		expect_log 0 "tcunlock: $1: .* with gsp-"
	fi
}

# add_sizes NAME CARD IMAGE IMAGE_SIZE VRAM_MIB...
add_sizes() {
	local name="$1" card="$2" image="$3" size="$4" vram

	shift 4
	for vram; do
		add_case "$name, $vram MiB, $image" unlocks "$card" "$image" "$size" "$vram"
	done
}

# The preferred image first: asking for the other removes it.
add_sizes Turing "$card1" gsp-610.43.03.bin 29339080 6144 11264 24576
add_sizes Ampere "$card2" gsp-610.43.03.bin 84226048 4096 10240 24564
add_sizes Ada "$card3" gsp-610.43.03.bin 84226048 8188 24564
add_sizes Turing "$card1" gsp-570.144.bin 28528288 4096 8192 12288 22528
add_sizes Ampere "$card2" gsp-570.144.bin 63541248 4096 6144 24576
add_sizes Ada "$card3" gsp-570.144.bin 63541248 6140 12282 16376
add_case "Turing, with a valid VGA workspace far below the top" \
	unlocks "$card4" gsp-570.144.bin 28528288
add_case "Ampere, with a valid VGA workspace near the top" \
	unlocks "$card5" gsp-570.144.bin 63541248
run_cases
