#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Other projects' forms of NVIDIA's files, made here from linux-firmware's.

# shellcheck source=tests/selftests/tool/firmware.sh
. "$(dirname "$0")/firmware.sh"

# As those projects publish them.
declare -A PUBLISHED=(
	[booter_load_tu102]=51507de61777cf46f3703a084cdfa896c21f6bc0c8af8f245bd09b2e9c49bf54
	[gsp_boot_tu102]=8765694cd38beaa4e2b8b1b83a31fb7aee6cb9d8b7c6bc7a86e6d931a3a056c2
	[gsp_boot_desc_tu102]=9e7cca2cfdc5ce601b0adba39967850046108df6c2d23fff95578ca3f0ccbe01
	[sec2_bl_tu102]=f21f1cfbb8fffa8067685314367fc4c50f3f84dd99eda7c19db4292d9269b9d9
	[booter_load_ga102]=056cbc064a888f80717726c54d7f64fcd68044d123870c95a74f37f4975dcaa4
	[gsp_boot_ga102]=3df651acb174fd5f5561a1996965b192f50c5d763168446ed0d4ead19d895768
	[gsp_boot_desc_ga102]=cc5a3fc1f4c47f2fe107b1b68f0176d8a448e6dec84b575e5560ccef5262bf15
	[booter_load_ad102]=6ee05b20e1dc244c08c052f36ef28469b8d09f4955d1fe33e48a179e11a7fd49
	[gsp_boot_ad102]=45d6335a8185d6ff13e8d1484cea73f68d3d13aa1c19dc080ed1c3482dd5bac0
	[gsp_boot_desc_ad102]=83f8f3f1f5f9496e0ea8fc7103c2beb64d0b6de2f5ffe725f13514de5a95fa42
)

# bytes FILE OFFSET LENGTH
bytes() {
	dd if="$1" iflag=skip_bytes,count_bytes skip="$2" count="$3" status=none
}

word() {
	echo $(($(od -An -tu4 --endian=little -j "$2" -N 4 "$1")))
}

image_of() {
	bytes "$1" "$(word "$1" 16)" "$(word "$1" 20)"
}

btl1() {
	local size tail

	size=$(word "$1" 28)
	tail=$((60 + size))
	printf 'BTL1\1\0\0\0'
	bytes "$1" $((tail + 24)) 36	# load header
	bytes "$1" $tail 4		# patch location
	bytes "$1" $((tail + 16)) 4	# ucode id
	bytes "$1" $((tail + 12)) 4	# engine id
	bytes "$1" $((tail + 20)) 4	# signature count
	bytes "$1" 28 4			# size of the signatures
	bytes "$1" 20 4			# size of the image
	bytes "$1" 28 4
	image_of "$1"
	bytes "$1" 60 "$size"
}

# Write one chip's files into the folder "peer".
derive() {
	local from=$NVIDIA/$1/gsp file
	local bootloader=$from/bootloader-570.144.bin

	mkdir -p peer
	btl1 "$from/booter_load-570.144.bin" >"peer/booter_load_$1.bin"
	image_of "$bootloader" >"peer/gsp_boot_$1.bin"
	bytes "$bootloader" 24 $(($(word "$bootloader" 16) - 24)) >"peer/gsp_boot_desc_$1.bin"
	[ "$1" != tu102 ] || image_of "$from/gen_bootloader-570.144.bin" >peer/sec2_bl_tu102.bin

	for file in peer/*; do
		[ "$(digest "$file")" = "${PUBLISHED[$(basename "$file" .bin)]}" ] ||
			fail "$file is not the published file"
	done
}

same_as_linux_firmware() {
	local file

	for file in "$NVIDIA/$(chip_of "$1")"/gsp/{booter_load,*bootloader}-570.144.bin; do
		cmp "$file" "$STORE/$1/${file##*/}"
	done
}

whole_set() {
	derive "$(chip_of "$1")"
	ln -s "$FIXTURES/payload-$1.bin" "$(gsp_610 "$1")" peer
	expect 0 firmware import --json --profile "$1" peer
	json '.notes == []'
	same_as_linux_firmware "$1"
}
for profile in turing ampere ada; do
	add "the $profile files convert to linux-firmware's bytes" whole_set $profile
done

# Ampere's and Ada's descriptors have one size, so only the digest can pair them.
scattered() {
	local profile

	for profile in turing ampere ada; do
		derive "$(chip_of $profile)"
	done
	mkdir descriptors
	mv peer/gsp_boot_desc_ga102.bin descriptors/gsp_boot_desc_ad102.bin
	mv peer/gsp_boot_desc_ad102.bin descriptors/gsp_boot_desc_ga102.bin
	mv peer/gsp_boot_desc_tu102.bin descriptors/x
	zstd -q --rm descriptors/*
	xz peer/*

	expect 1 firmware import --profile all "$@"
	for profile in turing ampere ada; do
		same_as_linux_firmware $profile
	done
}
add "packed, misnamed and apart: images first" scattered peer descriptors
add "packed, misnamed and apart: descriptors first" scattered descriptors peer

half_a_pair() {
	derive ga102
	derive ad102
	rm peer/gsp_boot_desc_ga102.bin peer/gsp_boot_ad102.bin
	expect 1 firmware import --json --profile all peer
	noted half-pair gsp_boot_ga102.bin "its descriptor"
	noted half-pair gsp_boot_desc_ad102.bin "its image"
	holds ampere booter_load-570.144.bin
	holds ada booter_load-570.144.bin

	expect 1 firmware import --json --profile all peer "$NVIDIA"/*/gsp/bootloader-570.144.bin
	json '.notes == []'
}
add "half a pair is pointed out, unless the whole is there too" half_a_pair

damaged_wrapper() {
	derive ad102
	damage peer/booter_load_ad102.bin 67
	expect 1 firmware import --json --profile ada peer/booter_load_ad102.bin
	json '.installed == []'
	noted unrecognised booter_load_ad102.bin "knows no file"
}
add "a damaged wrapper is never parsed" damaged_wrapper

run_cases
