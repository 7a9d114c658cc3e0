#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Which PCI devices the tool finds, and what it calls them.

# shellcheck source=tests/selftests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# What to compare: "ADDRESS ID PROFILE DRIVER" for each card.
found() {
	jq -r '.cards[] | "\(.address) \(.device_id) \(.profile) \(.driver)"' out |
		while read -r address id rest; do
			printf '%s %04x %s\n' "$address" "$id" "$rest"
		done
}

real_dump() {
	need_shared "lspci/$1"
	expect 1 status --json --pci-dump "$TCU_SHARED/lspci/$1"
	[ "$(found)" = "$2" ]
}
add "dump of an RTX 3060 Ti" real_dump ga104-rtx3060ti.dump "0000:01:00.0 2489 ampere null"
add "dump of a badly flashed RTX 3080 Laptop" real_dump ga104-rtx3080-laptop-badflash.dump \
	"0000:01:00.0 249c ampere null"
add "dump of an MX150" real_dump gp108-mx150.dump "0000:02:00.0 1d10 null null"

real_listing() {
	local header='^([0-9a-f:.]+) .*\[([0-9a-f]{4})\]: .*\[10de:([0-9a-f]{4})\]' line address

	need_shared "lspci/$1"
	while IFS= read -r line; do
		if [[ $line =~ $header ]]; then
			address=0000:${BASH_REMATCH[1]}
			device "$address" "${BASH_REMATCH[3]}" "${BASH_REMATCH[2]}"
		elif [[ $line == *"Kernel driver in use: "* ]]; then
			ln -s "../../drivers/${line##* }" \
				"$ROOT/sys/bus/pci/devices/$address/driver"
		fi
	done <"$TCU_SHARED/lspci/$1"
	[ "$(find "$ROOT" -name vendor | wc -l)" = "$2" ]

	expect 1 status --json
	[ "$(found)" = "$3" ]
}
add "an RTX 2070 of class 0302" real_listing tu106-rtx2070-mobile.txt 1 \
	"0000:01:00.0 1f14 turing nvidia"
add "an RTX 4060 with audio" real_listing ad107-rtx4060-laptop.txt 2 \
	"0000:01:00.0 28e0 ada nvidia"
add "a Quadro with audio and USB" real_listing tu106-quadro-rtx3000.txt 4 \
	"0000:01:00.0 1f36 null nvidia"

every_id() {
	local -A profiles=([TU10x]=turing [GA10x]=ampere [AD10x]=ada)
	local id name family bus=0

	need_shared cards.csv
	while IFS=, read -r id name _ family _; do
		bus=$((bus + 1))
		device "$(printf 0000:%02x:00.0 $bus)" "$id"
		echo "$((0x$id)) $name ${profiles[$family]} true"
	done < <(tail -n +2 "$TCU_SHARED/cards.csv") >want
	[ "$bus" -gt 100 ]

	expect 1 status --json
	jq -r '.cards[] | "\(.device_id) \(.name) \(.profile) \(.supported)"' out | diff want -
}
add "every id of cards.csv has its name and profile" every_id

mixed_machine() {
	device 10000:01:00.0 2684 0302
	device 0000:0a:00.0 1e04 0300 nouveau
	device 0000:0a:00.1 10f7 0403 snd_hda_intel
	device 0000:02:00.0 2206 0380 pci-stub
	device 0000:03:00.0 2206 0300 amdgpu 1002
	device 0000:04:00.0 2205 0300 nvidia
	expect 1 status --json
	diff - <(found) <<-END
		0000:02:00.0 2206 null pci-stub
		0000:04:00.0 2205 null nvidia
		0000:0a:00.0 1e04 turing nouveau
		10000:01:00.0 2684 ada null
	END
	json '[.cards[].supported] == [false, false, true, true]'
	expect 1 status
	says "[10de:2205]: unsupported"
}
add "only NVIDIA display devices, in order, the unsupported marked" mixed_machine

no_config_space() {
	device 0000:01:00.0 2206
	# Opening either would block until the time limit.
	mkfifo "$ROOT"/sys/bus/pci/devices/0000:01:00.0/{config,resource0}
	expect 1 status
	says "GeForce RTX 3080"
	[ ! -s err ]
}
add "neither configuration space nor BAR0 is opened" no_config_space

dump_ignores_sysfs() {
	local folder=$ROOT/sys/class/tcunlock/0000:01:00.0

	device 0000:01:00.0 2206 0300 nvidia
	mkdir -p "$folder" "$ROOT/sys/module/tcunlock"
	echo full >"$folder/rate"
	cat >dump <<-END
		01:00.0 VGA compatible controller
		00: de 10 84 26 00 00 00 00 a1 00 00 03 00 00 00 00
	END
	expect 1 status --json --pci-dump dump
	[ "$(found)" = "0000:01:00.0 2684 ada null" ]
	json '.module_loaded == null and .cards[0].rate == "unknown"'
	expect 1 firmware list --json --pci-dump dump
	json '[.profiles[].profile] == ["ada"]'
}
add "a dump takes the place of sysfs" dump_ignores_sysfs

bad_dump() {
	mkfifo fifo
	printf '01:00.0 VGA\n00: de 1x\n' >malformed
	expect 1 status --pci-dump gone
	complains "gone: No such file"
	expect 1 status --pci-dump fifo
	complains "fifo: not a regular file"
	expect 1 status --json --pci-dump malformed
	json '.error | contains("Malformed")'
	echo "some other text" >prose
	expect 1 status --pci-dump prose
	complains "prose: no device in it"
}
add "a dump that cannot be read" bad_dump

no_sysfs() {
	rm -r "${ROOT:?}/sys"
	expect 1 status
	complains "is sysfs mounted"
	# Inside the tree this is a loop, not the way to the machine's own /sys.
	ln -s /sys "$ROOT/sys"
	expect 1 status
	complains "is sysfs mounted"
}
add "a tree without sysfs" no_sysfs

run_cases
