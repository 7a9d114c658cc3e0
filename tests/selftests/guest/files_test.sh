#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A missing or wrong file: one log line that names it and the fix, and an untouched card.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
boot --gsp-610 --memory 1536 --card 1e04,state=bus-master --card 2204 --card 2684

cp -al "$FILES" /tmp/intact

restore_files() {
	rm -r "$FILES"
	cp -al /tmp/intact "$FILES"
}

# refused CARD FILE REASON DAMAGE...
refused() {
	local card="$1" file="$2" reason="$3" before

	shift 3
	unload_all
	restore_files
	# The damage must not reach the other links to the file.
	rm "$FILES/$file"
	"$@" "$file"
	tell "$card" clear_counters
	before=$(footprint "$card")

	load "targets=$card"
	expect_skipped "$card" "$reason"
	expect_counter "$card" config_writes 0
	expect "what is left on the card" "$(footprint "$card")" "$before"
	expect_attribute "$card" file "tcunlock/$file"
	expect_log 1 "tcunlock: $card"
	expect_log 1 "tcunlock/$file .*tcunlock firmware import"
	expect_status 1 "tcunlock/$file"
}

remove_both_images() {
	rm "$FILES/${1%/*}/gsp-570.144.bin"
}

flip_last_byte() {
	head -c -1 "/tmp/intact/$1" >"$FILES/$1"
	tail -c 1 "/tmp/intact/$1" | tr '\0-\377' '\1-\377\0' >>"$FILES/$1"
	expect "its size" "$(wc -c <"$FILES/$1")" "$(wc -c <"/tmp/intact/$1")"
}

# replace_with SOURCE FILE
replace_with() {
	cp "$1" "$FILES/$2"
}

empty_payload() {
	refused "$card2" ampere/payload.bin payload-wrong replace_with /dev/null
	expect_log 1 "is empty or not a file"
}

skip_is_tried_again() {
	refused "$card2" ampere/payload.bin payload-missing true
	load_driver
	expect_bound "$card2" capped
	expect_log 1 "tcunlock: $card2"

	rmmod nvidia
	dmesg -c >/dev/null
	restore_files
	load_driver
	expect_bound "$card2" full
	expect_unlocked "$card2"
	expect_attribute "$card2" file ""
}

# A link to itself stands for any error but "missing", such as a refusal by SELinux.
unreadable_file() {
	start_over
	restore_files
	ln -sf payload.bin "$FILES/turing/payload.bin"
	load "targets=$card1"
	expect_skipped "$card1" file-unreadable
	expect_log 1 "tcunlock/turing/payload.bin cannot be read: -ELOOP"
}

one_byte_more() {
	{ cat "/tmp/intact/$1" && echo; } >"$FILES/$1"
}

# Only if no image is there at all is user space asked for one.
no_wait_for_the_best_image() {
	force=/proc/sys/kernel/firmware_config/force_sysfs_fallback

	start_over
	restore_files
	rm "$FILES/turing/gsp-610.43.03.bin"
	echo 1 >/sys/class/firmware/timeout
	echo 1 >$force
	trap 'echo 0 >$force' EXIT
	load "targets=$card1"
	expect_unlocked "$card1"
	expect_log 0 "sysfs fallback"

	start_over
	rm "$FILES/turing/gsp-570.144.bin"
	load "targets=$card1"
	expect_skipped "$card1" firmware-missing
	expect_log 2 "sysfs fallback for: tcunlock/turing/gsp"
}

# No file has a digest that is nearly right, so a copy of the module gets a pin that is.
# pin_is_off_at DIGIT
pin_is_off_at() {
	local digest offset

	start_over
	restore_files
	cp /lib/modules/*/tcunlock.ko /tmp
	digest=$(sha256sum <"$FILES/turing/payload.bin" | cut -c -64)
	offset=$(strings -t d /tmp/tcunlock.ko | awk -v digest="$digest" '$2 == digest { print $1 }')
	echo "$digest" | cut -c "$1" | tr -d '\n' | tr 0-9a-f 1-9a-f0 |
		dd of=/tmp/tcunlock.ko bs=1 seek=$((offset + $1 - 1)) conv=notrunc
	insmod /tmp/tcunlock.ko "targets=$card1"
	expect_skipped "$card1" payload-wrong
}

imported_files_work() {
	start_over
	rm -r "$FILES"
	tcunlock firmware import /rig/nvidia /rig/fixtures
	load
	expect_status 0 "3 of 3"
}

add_case "no payload" refused "$card1" turing/payload.bin payload-missing true
for file in booter_load bootloader gen_bootloader; do
	add_case "no $file" refused "$card1" "turing/$file-570.144.bin" firmware-missing true
	add_case "one byte wrong in $file" \
		refused "$card1" "turing/$file-570.144.bin" firmware-wrong flip_last_byte
done
add_case "no GSP image" refused "$card3" ada/gsp-610.43.03.bin firmware-missing remove_both_images
add_case "one byte wrong in the GSP image, with the other image at hand" \
	refused "$card1" turing/gsp-610.43.03.bin firmware-wrong flip_last_byte
add_case "a GSP image that is one byte too long" \
	refused "$card1" turing/gsp-610.43.03.bin firmware-wrong one_byte_more
add_case "a payload that is" refused "$card1" turing/payload.bin payload-wrong one_byte_more
add_case "one byte wrong in the payload" \
	refused "$card2" ampere/payload.bin payload-wrong flip_last_byte
add_case "a digest that differs only in its first digit" pin_is_off_at 1
add_case "or in its last" pin_is_off_at 64
add_case "an empty payload" empty_payload
add_case "another family's payload" \
	refused "$card3" ada/payload.bin payload-wrong replace_with /tmp/intact/ampere/payload.bin
add_case "the 535 Booter" refused "$card2" ampere/booter_load-570.144.bin firmware-wrong \
	replace_with /rig/nvidia/ga102/gsp/booter_load-535.113.01.bin
add_case "the driver still binds, and the next bind tries again" skip_is_tried_again
add_case "a file that cannot be read is not called wrong" unreadable_file
add_case "the sysfs fallback does not hold up the second-best image" no_wait_for_the_best_image
add_case "the module loads what the importer installs" imported_files_work
run_cases
