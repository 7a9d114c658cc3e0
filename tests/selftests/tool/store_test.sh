#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What firmware import installs, and what firmware list says of it.

# shellcheck source=tests/selftests/tool/firmware.sh
. "$(dirname "$0")/firmware.sh"

LOADERS=(booter_load-570.144.bin bootloader-570.144.bin)

states() {
	[ "$(jq -r '[.profiles[].files[].state] | join(", ")' out)" = "$*" ] || fail "not: $*"
}

all_profiles() {
	local profile file

	umask 077
	expect 0 firmware import --json --profile all "$NVIDIA" "$FIXTURES"
	json '.ok and (.installed | length == 13) and all(.profiles[]; .complete)'
	holds turing "${LOADERS[@]}" gen_bootloader-570.144.bin gsp-610.43.03.bin payload.bin
	holds ampere "${LOADERS[@]}" gsp-610.43.03.bin payload.bin
	holds ada "${LOADERS[@]}" gsp-610.43.03.bin payload.bin
	for profile in turing ampere ada; do
		cmp "$FIXTURES/payload-$profile.bin" "$STORE/$profile/payload.bin"
		cmp "$(gsp_610 $profile)" "$STORE/$profile/gsp-610.43.03.bin"
		for file in "$STORE/$profile"/*570*; do
			cmp "$file" "$NVIDIA/$(chip_of $profile)/gsp/${file##*/}"
		done
	done
	[ "$(find "$ROOT/lib" -printf '%y%m\n' | sort -u | xargs)" = "d755 f644" ]
	expect 0 firmware list --profile all
	[ "$(grep -c ': complete' out)" = 3 ]
}
add "every profile, with the best GSP image and fixed modes" all_profiles

which_profiles() {
	local verb

	for verb in import list; do
		expect 1 firmware $verb --json
		json '.error | contains("no supported card") and contains("--profile")'
	done
	[ ! -e "$ROOT/lib" ]

	device 0000:01:00.0 2684
	device 0000:02:00.0 1f36
	expect 1 firmware import "$FIXTURES"/payload-*
	[ "$(ls "$STORE")" = ada ]
	expect 1 firmware import --profile turing "$FIXTURES"/payload-*
	[ "$(cd "$STORE" && echo *)" = "ada turing" ]
	expect 1 firmware list --json --profile ampere --profile turing
	json '[.profiles[].profile] == ["turing", "ampere", "ada"]'

	rm -r "${ROOT:?}/sys"
	expect 1 firmware list --json --profile ampere
	json '[.profiles[].profile] == ["ampere"] and .error == null'
}
add "the generations present, and more on request" which_profiles

missing_payload() {
	expect 1 firmware import --profile "$1" "$NVIDIA"
	says "$1: incomplete"
	says "$2"
	says "$3"
	says "make assets"
	never_says linux-firmware
	cmp "$NVIDIA/$(chip_of "$1")/gsp/gsp-570.144.bin" "$STORE/$1/gsp-570.144.bin"
}
add "who publishes Turing's payload" \
	missing_payload turing nlzy/turing-unlock v67-tu102-610.43.03.bin
add "who publishes Ampere's" \
	missing_payload ampere JustAResearcher/gpu-unlock-ada v67-ga102-610.43.03.bin
add "who publishes Ada's" \
	missing_payload ada JustAResearcher/gpu-unlock-ada v67-ad102-610.43.03-four

one_message() {
	expect 1 firmware import --profile all "$FIXTURES/payload-turing.bin" \
		"$NVIDIA"/ad102/gsp/boot*-570.144.bin
	sed -n '/^Still missing/,$p' out >message
	diff - message <<-'END'
	Still missing for turing: Booter, GSP bootloader, generic loader, GSP image.
	Still missing for ampere: payload (v67-ga102-610.43.03.bin), Booter, GSP bootloader, GSP image.
	Still missing for ada: payload (v67-ad102-610.43.03-four-plm.bin), GSP image.
	Get the payload from JustAResearcher/gpu-unlock-ada 1.1.1 on GitHub. Run that project's 'make assets' or install its gpu-unlock-firmware package.
	NVIDIA's files come with the payload, and with a recent linux-firmware (in Debian, firmware-nvidia-graphics).
	Then run 'sudo tcunlock firmware import PATH'. Archives need no unpacking.
	END
	never_says "next step"
}
add "one message lists all that is missing" one_message

left_alone() {
	turing_without
	touch -d 2001-01-01 "$STORE"/turing/*
	stat -c '%n %i %Y' "$STORE"/turing/* >before
	expect 0 firmware import --json "$TURING"/* "$FIXTURES/payload-turing.bin"
	json '.installed == []'
	stat -c '%n %i %Y' "$STORE"/turing/* | diff before -
}
add "a correct file is left alone" left_alone

replaced() {
	turing_without
	cp "$FIXTURES/payload-ada.bin" "$STORE/turing/payload.bin"
	ln "$STORE/turing/payload.bin" reader
	expect 1 firmware list
	says "payload.bin is the ada payload"
	expect 0 firmware import --json "$FIXTURES/payload-turing.bin"
	json '.installed | length == 1 and .[0].replaced and .[0].name == "payload.bin"'
	cmp "$FIXTURES/payload-turing.bin" "$STORE/turing/payload.bin"
	cmp "$FIXTURES/payload-ada.bin" reader
}
add "a wrong file is named, and replaced by a rename" replaced

better_image() {
	turing_without
	expect 0 firmware list
	says "gsp-570.144.bin (will be used"
	expect 0 firmware import --json "$FIXTURES"
	json '[.installed[].name] == ["gsp-610.43.03.bin"]'
	json '[.profiles[0].files[] | select(.role == "gsp-image").selected] == [true, false]'

	damage "$STORE/turing/gsp-570.144.bin" 9
	expect 0 firmware list --json
	states "ok, ok, ok, ok, ok, wrong"
	rm "$STORE/turing/gsp-570.144.bin"
	expect 0 firmware import --json "$TURING/gsp-570.144.bin"
	states "ok, ok, ok, ok, ok, missing"
}
add "610.43.03 supersedes 570.144, and never the reverse" better_image

wrong_preferred_image() {
	turing_without
	cp "$(gsp_610 turing)" "$STORE/turing/gsp-610.43.03.bin"
	damage "$STORE/turing/gsp-610.43.03.bin" 20000000
	expect 1 firmware list --json
	states "ok, ok, ok, ok, wrong, ok"
	json '.profiles[0].complete == false'
	expect 1 firmware import "$TURING"
	says "rather than fall back"
	expect 0 firmware import "$FIXTURES"
	says "Replaced turing/gsp-610.43.03.bin"
}
add "a wrong 610.43.03 image is not rescued by a good 570.144" wrong_preferred_image

list_states() {
	turing_without payload.bin gen_bootloader-570.144.bin
	cp "$TURING/booter_load-535.113.01.bin" "$STORE/turing/booter_load-570.144.bin"
	xz "$STORE/turing/bootloader-570.144.bin"
	mkfifo "$STORE/turing/gen_bootloader-570.144.bin"
	xz <"$FIXTURES/payload-turing.bin" >"$STORE/turing/payload.bin"
	expect 1 firmware list --json
	states "wrong, wrong, missing, wrong, missing, ok"
	json '.profiles[0].next_steps | length == 4 and (.[1] | contains("535.113.01"))'
}
add "list counts only plain, correct files" list_states

empty_file() {
	turing_without
	: >"$STORE/turing/payload.bin"
	expect 1 firmware list
	says "payload.bin is not the pinned file"
	says nlzy/turing-unlock
}
add "an empty file is a wrong one, and its source is named" empty_file

release_build() {
	TOOL=$TCU_BUILD/tcunlock
	expect 1 firmware import --json --profile all "$FIXTURES"
	json '.installed == []'
	noted unknown-payload payload-ada.bin "payload's size"
}
add "the release build refuses the stand-ins" release_build

no_permission() {
	turing_without payload.bin
	chmod 0 "$STORE/turing/bootloader-570.144.bin"
	chmod a-w "$STORE/turing"
	obey_modes
	expect 1 firmware import --json "$FIXTURES/payload-turing.bin"
	complains "cannot install $STORE/turing/payload.bin: Permission denied"
	json '.installed == []'
	states "missing, ok, unreadable, ok, missing, ok"
}
add "no permission to read or to write" no_permission

failed_write() {
	turing_without gsp-570.144.bin
	echo old >"$STORE/turing/gsp-610.43.03.bin"
	(ulimit -f 1024 && expect 1 firmware import "$(gsp_610 turing)")
	complains "File too large"
	[ "$(cat "$STORE/turing/gsp-610.43.03.bin")" = old ]
	holds turing "${LOADERS[@]}" gen_bootloader-570.144.bin gsp-610.43.03.bin payload.bin
}
add "a failed write leaves the old file and no other" failed_write

# link_stays_inside TARGET WHERE-IT-LEADS. Followed on this machine, either would reach "outside".
link_stays_inside() {
	mkdir outside
	ln -s "$1" "$ROOT/lib"
	expect 1 firmware import --profile ada "$FIXTURES/payload-ada.bin"
	cmp "$FIXTURES/payload-ada.bin" "$ROOT/$2/firmware/tcunlock/ada/payload.bin"
	rmdir outside
}
add "an absolute /lib link stays in the tree" link_stays_inside "$WORK/case/outside" \
	"$WORK/case/outside"
add "so does one that climbs" link_stays_inside ../outside outside

link_at_name() {
	turing_without payload.bin
	echo precious >"$ROOT/other"
	ln -s /other "$STORE/turing/payload.bin"
	expect 0 firmware import "$FIXTURES/payload-turing.bin"
	[ ! -L "$STORE/turing/payload.bin" ]
	[ "$(cat "$ROOT/other")" = precious ]
}
add "a link under a pinned name is replaced, not followed" link_at_name

link_loop() {
	ln -s lib "$ROOT/lib"
	expect 1 firmware import --profile ada "$FIXTURES/payload-ada.bin"
	complains "Too many levels of symbolic links"
}
add "a /lib that is a loop" link_loop

run_cases
