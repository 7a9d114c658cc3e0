#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the loader finds at boot, and what doctor sees in an initramfs.
# shellcheck disable=SC2016 # for jq, and the text of configuration files

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

# rebinds yes|no TARGETS ENABLE-COUNT
rebinds() {
	local vfio=sys/bus/pci/drivers/vfio-pci

	common_files
	device $CARD 2204 0300 vfio-pci
	put $SETTINGS "options tcunlock guard=on targets=$2\n"
	put sys/bus/pci/devices/$CARD/enable "$3\n"
	put $vfio/unbind
	put $vfio/bind
	card_is unknown skipped driver-bound
	loader_loads
	[ "$(cat "$ROOT/$vfio"/{unbind,bind})" = "$([ "$1" = no ] || echo $CARD$CARD)" ]
}
add "a card that vfio-pci took in the image is bound again if it is named" rebinds yes 01:00.0 0
add "but not for targets=all" rebinds no all 0
add "nor while a guest has it" rebinds no 01:00.0 1

children_ignored() {
	common_files
	device $CARD 2204
	put $SETTINGS "options tcunlock guard=on targets=all\n"
	loader_loads
	rm loaded
	env --ignore-signal=CHLD "$TCU_BUILD/load" --root "$ROOT"
	[ -s loaded ]
}
add "a good load counts even if our parent has left SIGCHLD ignored" children_ignored

is_barred() {
	run_program doctor --json >out 2>err || true
	jq -e 'any(.findings[]; .id == "blacklisted")' out
}

# barred yes|no PATH TEXT
barred() {
	common_files
	device $CARD 1e04
	put "$2" "$3"
	[ "$(is_barred >/dev/null && echo yes || echo no)" = "$1" ]
}
while IFS='|' read -r answer path text; do
	add "it bars the module, $answer: $text" barred "$answer" "$path" "$text"
done <<'END'
yes|run/modprobe.d/a.conf|install tcunlock /bin/false
yes|proc/cmdline|quiet modprobe.blacklist=pcspkr,tcunlock
yes|proc/cmdline|"rd.driver.blacklist=tcunlock" ro
yes|proc/cmdline|ro -- modprobe.blacklist=tcunlock
no|etc/modprobe.d/a.conf.bak|blacklist tcunlock
no|proc/cmdline|ro -- module_blacklist=tcunlock
END

# blacklists yes|no TEXT: the real modprobe, which loads nothing here, says so too.
blacklists() {
	barred "$1" etc/modprobe.d/a.conf "$2"
	run_loader
	[ "$([ -s loaded ] && echo no || echo yes)" = "$1" ]
}
while IFS='|' read -r answer text; do
	add "a blacklist line counts, $answer: $text" blacklists "$answer" "$text"
done <<'END'
yes|blacklist tcunlock
yes|  blacklist \\\n\ttcunlock # it's slow\r\n
yes|\xef\xbb\xbf# mine\r\nblacklist tcun\\lock\n
yes|# ends with a backslash \\\\\nblacklist tcunlock\n
no|# blacklist tcunlock
no|# goes on \\\nblacklist tcunlock\n
no|blacklist tcunlock2
no|\xef\xbb\xbfblacklist tcunlock\n
no|blacklist\ttcunlock\r\n
no|blacklist \\\r\n tcunlock\n
no|blacklist "tcunlock"\n
no|blacklist 'tcunlock'\n
no|blacklist tcunlock\\
END

masked_file() {
	barred yes lib/modprobe.d/a.conf 'blacklist tcunlock\n'
	ln -s /dev/null "$ROOT/etc/modprobe.d/a.conf"
	! is_barred || fail "it still counts"
}
add "a file in /etc hides the distribution's" masked_file

order() {
	machine 1e04
	image nvidia
	finds warning driver-first
	held_image udev tcunlock
	finds warning driver-first
	held_image
	expect 0 doctor
	rm tree/usr/lib/tcunlock/hold
	archive tree >"$ROOT/$IMAGE"
	finds warning driver-first
}
add "a driver in the image that is not held back, or too late" order

# starter PATH: of the hold script, in an image.
starter() {
	common_files
	held_image
	rm -r tree/scripts
	archive tree >"$ROOT/$IMAGE"
	finds warning driver-first
	install -D /dev/null "tree/$1"
	archive tree >"$ROOT/$IMAGE"
	finds_no driver-first
}
add "systemd starts the script" starter usr/lib/systemd/system/sysinit.target.wants/tcunlock-hold.service
add "or dracut's own init" starter var/lib/dracut/hooks/cmdline/00-tcunlock-hold.sh

hook_under_systemd() {
	starter hooks/tcunlock
	install -D /dev/null tree/usr/lib/systemd/system/initrd.target
	archive tree >"$ROOT/$IMAGE"
	finds warning driver-first
}
add "or mkinitcpio's, but not under systemd, which never runs its hooks" hook_under_systemd

not_held() {
	machine 1e04
	held_image
	put run/tcunlock.not-held
	put proc/cmdline 'ro video=efifb:off\n'
	finds warning driver-first
	says video=efifb:off
}
add "a boot in which the script let the driver load is explained" not_held

# packed_with COMMAND...: after microcode and a second plain archive, as on Ubuntu.
packed_with() {
	machine 1e04
	image nvidia
	mkdir -p early/kernel/x86
	{ archive early && archive early && archive tree | "$@"; } >"$ROOT/$IMAGE"
	finds warning driver-first
}
add "an image in zstd" packed_with zstd
add "an image in xz" packed_with xz --check=crc32
add "an image that is not compressed" packed_with cat

unified() {
	local token=0123456789abcdef0123456789abcdef

	machine 1e04
	image nvidia
	put etc/machine-id $token
	mkdir -p "$ROOT/efi/EFI/Linux"
	echo 'int _start;' | cc -nostdlib -static -x c -o stub -
	objcopy -O pei-x86-64 --add-section .initrd="$ROOT/$IMAGE" \
		--set-section-flags .initrd=alloc,data --change-section-vma .initrd=0x3000000 \
		stub "$ROOT/efi/EFI/Linux/$token-$RELEASE.efi"
	install -D "$ROOT/$IMAGE" "$ROOT/efi/$token/$RELEASE/initrd"
	image
	finds warning driver-first
	says "$RELEASE.efi loads NVIDIA"
	says "$RELEASE/initrd loads NVIDIA"
	expect 0 report
	never_says $token
}
add "systemd-boot's copy, and a unified image" unified

unreadable() {
	machine 1e04
	image nvidia{1..200}
	truncate -s -200 "$ROOT/$IMAGE"
	finds warning image-unreadable
	image
	chmod 0 "$ROOT/$IMAGE"
	obey_modes
	finds warning image-unreadable "sudo tcunlock doctor"
}
add "an image that is damaged or forbidden is not passed" unreadable

run_cases
