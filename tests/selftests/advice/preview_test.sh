#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# tcunlock alone, before anything is installed.
# shellcheck disable=SC2016 # for jq and eval

# shellcheck source=tests/selftests/advice/follow.sh
. "$(dirname "$0")/follow.sh"

# An RTX 3090 with NVIDIA's driver, DKMS and headers, and nothing of ours.
newcomer() {
	healthy
	remove usr/lib/{tcunlock,udev} usr/lib/systemd/system $SETTINGS lib/firmware/tcunlock
	unbuild tcunlock
	image
	host_program dkms ''
	host_program apt ''
}

least() {
	newcomer
	find "$ROOT" -printf '%p %C@\n' >before
	expect 0
	says "a card that it can unlock"
	says "JustAResearcher/gpu-unlock-ada"
	says "v67-ga102-610.43.03.bin"
	says "reboot if a desktop"
	never_says initramfs
	expect 0 --json
	json '[.next_steps[].command] == ["", "sudo make install FIRMWARE=DIR", "sudo tcunlock try"]'
	json '.next_step == .next_steps[0].text'
	find "$ROOT" -printf '%p %C@\n' | diff before -
}
add "the payload, an installation and a try are all that it takes; looking changes nothing" least

# takes CHANGE STEPS TEXT...
takes() {
	local text

	newcomer
	eval "$1"
	expect 0 --json
	json --argjson count "$2" '.next_steps | length == $count'
	expect 0
	for text in "${@:3}"; do
		says "$text"
	done
}
add "headers" takes 'remove $MODULES/build' 4 "sudo apt install linux-headers-$RELEASE" \
	"reboot if a desktop"
add "DKMS" takes 'remove usr/sbin/dkms' 4 "needs DKMS." "$RELEASE dkms"
add "a key" takes 'secure_boot' 4 "DKMS's key" "reboot here"
add "a key that is not enrolled" takes 'secure_boot; sign' 4 "DKMS's key"
add "no key, if DKMS's is enrolled" takes 'secure_boot; sign; enrol' 3 "reboot if a desktop"
add "a newer driver" takes "drm ''" 4 "545 or later" "reboot here"
add "the console's options" takes drm_550 3 "two options" "reboot here"
add "NVIDIA's driver" takes 'held_by nouveau' 4 "Install NVIDIA's driver"
add "a rebuild" takes 'image nvidia' 3 "rebuilt once"
add "an RTX 20" takes 'model_is 1e04' 3 nlzy/turing-unlock "reboot here"
add "a laptop" takes 'model_is 2520' 3 "costs battery" "reboot here"
add "a card that did not gain" takes 'model_is 1e02' 3 card-no-gain
add "an RTX 50" takes 'model_is 2b85' 0 "Nothing can be unlocked here" "RTX 50 generation"

all_at_once() {
	takes "remove \$MODULES/build usr/sbin/dkms; secure_boot; drm ''" 6 \
		"headers and DKMS" "DKMS's key" "545 or later" "reboot here"
	expect 1 doctor
	never_says "dkms install"
	never_says "firmware import"
}
add "all at once; and doctor names no command that needs an installation" all_at_once

run_cases
