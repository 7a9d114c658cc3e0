#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Where firmware import looks, and what it makes of what lies there.

# shellcheck source=tests/selftests/tool/firmware.sh
. "$(dirname "$0")/firmware.sh"

PAYLOAD=$FIXTURES/payload-turing.bin

in_two_parts() {
	head -c 1000 "$PAYLOAD" >first
	tail -c +1001 "$PAYLOAD" >second
	"$@" first second
}

from_pipe() {
	"$@" <"$PAYLOAD"
}

any_form() {
	turing_without payload.bin
	mkdir -p from/a/.b/c
	"$@" >"from/a/.b/c/holiday photo.jpg"
	expect 0 firmware import from
	cmp "$PAYLOAD" "$STORE/turing/payload.bin"
}
add "plain, under any name" any_form cat "$PAYLOAD"
add "xz" any_form xz -c --check=crc32 "$PAYLOAD"
add "gzip" any_form gzip -c "$PAYLOAD"
add "xz in two streams" any_form in_two_parts xz -c
add "zstd" any_form zstd -c "$PAYLOAD"
add "zstd without a checksum" any_form zstd -c --no-check "$PAYLOAD"
add "zstd that does not state its size" any_form from_pipe zstd --no-content-size
add "zstd in two frames" any_form in_two_parts zstd -c

distribution() {
	local firmware=$ROOT/usr/lib/firmware

	device 0000:01:00.0 1e04
	mkdir -p "$firmware"/{nvidia,turing-unlock/610.43.03}
	ln -s /usr/lib "$ROOT/lib"
	cp -r "$NVIDIA/tu102" "$firmware/nvidia"
	"$@" "$firmware"/nvidia/tu102/gsp/*
	ln -s tu102 "$firmware/nvidia/tu104"
	cp "$PAYLOAD" "$firmware/turing-unlock/610.43.03/v67-tu102-610.43.03.bin"
	expect 0 firmware import --json
	cmp "$TURING/gsp-570.144.bin" "$firmware/tcunlock/turing/gsp-570.144.bin"
	json '[.notes[].kind] == ["old-booter"]'
}

# xz takes seconds over a GSP image, so what it makes is kept from one run to the next.
xz_once() {
	local file kept=$TCU_BUILD/test/turing-xz

	mkdir -p "$kept"
	for file; do
		if [ ! -e "$kept/${file##*/}.xz" ]; then
			xz -0 -T2 <"$file" >"$kept/partial.$$"
			mv "$kept/partial.$$" "$kept/${file##*/}.xz"
		fi
		cp "$kept/${file##*/}.xz" "$file.xz"
		rm "$file"
	done
}
add "a distribution's .zst files, with no PATH" distribution zstd -q -1 --rm
add "a distribution's .xz files, with no PATH" distribution xz_once

usual_place() {
	turing_without payload.bin
	mkdir -p "$ROOT/$1" "$ROOT/etc"
	cp "$PAYLOAD" "$ROOT/$1/file"
	echo "owner:x:1000:1000::/srv/owner:/bin/sh" >"$ROOT/etc/passwd"
	HOME=/home/admin SUDO_USER=owner expect 0 firmware import --json
	json ".installed[0].source == \"$ROOT/$1/file\""
}
for place in lib/firmware/nvidia/610.43.03 usr/lib/firmware/gpu-unlock/610.43.03 \
	lib/firmware/tcunlock/ada {home/admin,srv/owner}/.cache/{gpu,turing}-unlock/assets; do
	add "with no PATH, /$place" usual_place "$place"
done

sudo_user_of_this_machine() {
	local home

	home=$(getent passwd root | cut -d : -f 6)
	turing_without payload.bin
	mkdir -p "$ROOT/$home/.cache/turing-unlock/assets"
	cp "$PAYLOAD" "$ROOT/$home/.cache/turing-unlock/assets"
	HOME=/nowhere SUDO_USER=no-such-user expect 1 firmware import
	HOME=/nowhere SUDO_USER=root expect 0 firmware import
}
add "a sudo user whom the tree does not know" sudo_user_of_this_machine

only_where_told() {
	turing_without payload.bin
	mkdir -p empty "$ROOT/lib/firmware/nvidia" home/.cache/turing-unlock/assets
	cp "$PAYLOAD" home/.cache/turing-unlock/assets
	ln -s "$PAYLOAD" "$ROOT/lib/firmware/nvidia/outside"
	HOME=$PWD/home expect 1 firmware import

	cp "$PAYLOAD" "$ROOT/lib/firmware/nvidia"
	expect 1 firmware import --json empty
	json '.searched == ["empty"]'
}
add "no usual place outside --root, and none beside a PATH" only_where_told

wrong_files() {
	turing_without payload.bin booter_load-570.144.bin
	mkdir from
	for chip in tu102 ga102 ad102; do
		xz <"$NVIDIA/$chip/gsp/booter_load-535.113.01.bin" >"from/$chip"
	done
	cp "$FIXTURES/payload-ampere.bin" from/v67-tu102-610.43.03.bin
	cp "$PAYLOAD" from/flipped
	damage from/flipped 63999
	echo other >from/v67_payload.bin
	cp "$TURING/booter_load-570.144.bin" from/booter
	damage from/booter 5000
	echo hello >named
	truncate -s 59272 from/only-the-size-of-a-booter

	expect 1 firmware import --json from named "$NVIDIA/ad102/gsp/bootloader-570.144.bin"
	json '.installed == [] and (.notes | length == 9) and .error == null'
	noted old-booter tu102 "turing Booter of release 535.113.01"
	noted old-booter ga102 "ampere Booter of release 535.113.01"
	noted old-booter ad102 "ada Booter of release 535.113.01"
	noted other-profile v67-tu102-610.43.03.bin "the ampere payload"
	noted other-profile bootloader-570.144.bin "--profile ada"
	noted unknown-payload flipped "size, but an unknown digest, $(digest from/flipped)"
	noted unknown-payload v67_payload.bin "payload's name"
	noted unknown-booter booter "Booter's size"
	noted unrecognised named "$(digest named)"
}
add "wrong files are named" wrong_files

# That file cannot be had here, so a copy of the tool learns a stand-in's digest in its place.
unsupported_payload() {
	local real=de7288bcfb80c2d4b259a59e823c926ba0a9adcab594219cc6802c94257ce271

	truncate -s 64000 standin
	sed "s/$real/$(digest standin)/" "$TOOL" >tool
	chmod +x tool
	TOOL=./tool expect 1 firmware import --json --profile turing standin
	noted unsupported-payload standin "payload of xrip/cmp50hx-unlock"
	noted unsupported-payload standin "needs v67-tu102-610.43.03.bin of nlzy/turing-unlock"
	json '.installed == []'
}
add "the payload of xrip/cmp50hx-unlock is named and refused" unsupported_payload

make_obstacles() {
	mkdir -p from/deep
	mkfifo from/fifo
	ln -s /dev/zero from/zero
	ln -s /proc/self from/proc
	ln -s loop from/loop
	ln -s .. from/deep/up
	ln -s gone from/dangling
	: >from/empty
	printf '\3757zXZ\0' >from/stub.xz
	printf '\50\265\57\375' >from/stub.zst
	xz -c "$PAYLOAD" >from/bad.xz
	zstd -c "$PAYLOAD" | tee from/cut.zst >from/bad.zst
	damage from/bad.xz 500
	damage from/bad.zst 500
	truncate -s 500 from/cut.zst
	truncate -s 1T from/huge
	head -c 129M /dev/zero | zstd >from/bomb.zst
	head -c 1M /dev/zero | xz >part.xz
	printf 'part.xz %.0s' {1..129} | xargs cat >from/bomb.xz
}

obstacles_in_folder() {
	turing_without payload.bin
	make_obstacles
	ln -s "$PAYLOAD" from/zz-last
	expect 0 firmware import --json from
	json '[.notes[].path | ltrimstr("from/")] ==
		["loop", "bad.xz", "bad.zst", "cut.zst", "stub.xz", "stub.zst"]'
	noted unreadable bad.xz damaged
	noted unreadable bad.zst damaged
	noted unreadable cut.zst "cut short"
}
add "FIFOs, devices, loops, damage and bombs in a folder" obstacles_in_folder

obstacles_named() {
	local pair

	turing_without payload.bin
	make_obstacles
	expect 1 firmware import from/{nothing,fifo,zero,proc,loop,bad.xz,bomb.zst,huge} "$PAYLOAD"
	for pair in "nothing: No such file" "fifo: not a regular" "zero: not a regular" \
		"proc: not a regular" "loop: Too many levels" "bad.xz: it is damaged" \
		"bomb.zst: it holds more than the limit" "huge: it holds more than the limit"; do
		complains "from/$pair"
	done
	says "turing: complete"
}
add "each is an error when named, and the rest is still imported" obstacles_named

unreadable() {
	turing_without payload.bin
	mkdir -p from/shut
	cp "$PAYLOAD" from/secret
	cp "$PAYLOAD" from/visible
	chmod 0 from/shut from/secret
	obey_modes
	expect 0 firmware import --json from
	noted unreadable shut "Permission denied"
	noted unreadable secret "Permission denied"
	expect 1 firmware import from/secret
	complains "from/secret: Permission denied"
}
add "files and folders without permission" unreadable

# Damage shows only if a file is read that far, so silence proves that it was not.
passed_over() {
	turing_without payload.bin
	cp "$(gsp_610 turing)" "$STORE/turing/gsp-610.43.03.bin"
	mkdir from
	head -c 1M "$TURING/gsp-570.144.bin" | zstd >from/large.zst
	truncate -s -1 from/large.zst
	expect 1 firmware import --json from
	json '.notes == []'
	expect 1 firmware import from/large.zst
	complains "cut short"

	echo PK$'\3\4' >from/a.zip
	expect 1 firmware import --json from
	noted unreadable a.zip "cut short"
	cp "$PAYLOAD" from/z
	expect 0 firmware import --json from
	json '.notes == []'
}
add "nothing is unpacked further than the need goes, and plain files come first" passed_over

left_unopened() {
	turing_without payload.bin
	cp "$(gsp_610 turing)" "$STORE/turing/gsp-610.43.03.bin"
	mkdir from
	echo private >from/letter
	cp "$PAYLOAD" from/z
	launcher=(strace -o trace -e 'trace=open,openat')
	expect 0 firmware import from
	grep from/z trace
	! grep from/letter trace || fail "it opened that"
}
add "a folder's other files stay shut if those of a known size are enough" left_unopened

ugly_names() {
	turing_without payload.bin
	mkdir "$UGLY_NAME"
	cp "$FIXTURES/payload-ada.bin" "$PAYLOAD" "$UGLY_NAME"
	expect 0 firmware import --json "$UGLY_NAME"
	json '[.searched[0], .notes[0].path, .installed[0].source] |
		all(startswith(env.UGLY_ESCAPED))'
	expect 0 firmware import "$UGLY_NAME"
	says "Not used: $UGLY_ESCAPED/payload-ada.bin"
	never_says $'\e'
}
add "names stay text" ugly_names

link_out() {
	turing_without payload.bin
	mkdir -p from/prefix elsewhere
	cp "$PAYLOAD" elsewhere
	ln -s ../../elsewhere from/prefix/z:
	expect 1 firmware import from
	expect 0 firmware import from/prefix/z:
}
add "a link to a folder is followed only if it is named" link_out

run_cases
