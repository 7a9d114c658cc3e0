#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The one rebuild: when, by whom, and that the tool itself never changes a boot file.
# shellcheck disable=SC2016 # for jq, and for the mock generators

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

COPIES=var/lib/tcunlock/images
ID=0123456789abcdef0123456789abcdef
POP=boot/efi/EFI/Pop_OS-1/initrd.img

boot_files() {
	(cd "$ROOT" && find boot -type f -printf '%p %m ' -exec cksum {} \; | sort)
}

calls_are() {
	touch "$ROOT/calls"
	diff -Z "$ROOT/calls" <([ $# = 0 ] || printf '%s\n' "$@")
}

# owns PATH COMMAND [FILE...]: the files are there too. A command of - is none.
owns() {
	local file program=${2%% *}

	due
	rm "$ROOT/$IMAGE"
	install -D "$ROOT/old" "$ROOT/$1"
	put lib/modules/$RELEASE/pkgbase 'linux\n'
	put lib/modules/$RELEASE/vmlinuz
	for file in "${@:3}"; do
		generator "$file" false
	done
	if [ "$program" = - ]; then
		expect 1 enable --force
		complains ".bak"
		calls_are
		return
	fi

	generator "usr/bin/$program" "cp /good /$1"
	expect 0 enable --force --json
	json --arg image "/$1" '.rebuilt == [$image]'
	calls_are "$2"
	[ ! -e "$ROOT/$COPIES" ]
}
DRACUT="usr/bin/dracut usr/bin/kernel-install"
while IFS='|' read -r system path command files; do
	# shellcheck disable=SC2086 # one argument for each file
	add "the owner on $system" owns "$path" "$command" $files
done <<END
Debian|$IMAGE|update-initramfs -u -k $RELEASE|$DRACUT
Pop!_OS|$POP|update-initramfs -u -k $RELEASE|
Fedora|boot/initramfs-$RELEASE.img|dracut --force /boot/initramfs-$RELEASE.img $RELEASE|
Fedora, unified|efi/EFI/Linux/mine.efi|kernel-install add $RELEASE /lib/modules/$RELEASE/vmlinuz|usr/bin/dracut etc/kernel/install.conf
Arch|efi/EFI/any/name|mkinitcpio -p linux|etc/mkinitcpio.d/linux.preset $DRACUT
CachyOS|boot/$ID/linux/initramfs-linux|limine-mkinitcpio|usr/bin/mkinitcpio
Omarchy|boot/EFI/Linux/desk_linux.efi|limine-mkinitcpio|usr/bin/mkinitcpio
EndeavourOS|efi/$ID/$RELEASE/initrd-fallback|reinstall-kernels|$DRACUT
EndeavourOS with GRUB|boot/initramfs-linux-fallback.img|dracut-rebuild|$DRACUT
openSUSE|boot/efi/suse/$RELEASE/initrd-12ab|sdbootutil --no-reuse-initrd --default-snapshot add-all-kernels|$DRACUT
a system with booster|boot/booster-linux.img|-|usr/bin/mkinitcpio etc/mkinitcpio.d/linux.preset $DRACUT
a system with a home-made unified image|efi/EFI/Linux/mine.efi|-|$DRACUT
END

only_once() {
	machine 1e04
	rm "$ROOT/$SETTINGS"
	with_driver
	generator usr/bin/update-initramfs "echo generating; cp /good /$IMAGE"
	expect 0 setup
	expect 0 disable
	calls_are

	expect 0 enable --once
	sed '/^generating/q' err >beforehand
	grep -F "'update-initramfs -u -k $RELEASE'" beforehand
	grep "screen.*firmware" beforehand
	grep "recovery key" beforehand

	expect 0 enable
	expect 0 disable
	expect 0 enable --once --dry-run
	expect 0 firmware import "$(gsp_610 turing)"
	expect 0 setup
	expect 0 disable --forget
	calls_are "update-initramfs -u -k $RELEASE"
}
add "the first opt-in says so and rebuilds, and nothing before or after it does" only_once

no_driver() {
	due
	image nouveau vfio-pci i2c-nvidia-gpu nvidia-wmi-ec-backlight nvidiafb
	generator usr/bin/update-initramfs false
	expect 0 enable --force
	[ ! -s err ]
	calls_are
}
add "an image without NVIDIA's driver is not rebuilt" no_driver

# next_kernel RELEASE [PATH TEXT]...: of 6.8.0-1 and 6.9.0, both due, only that one is rebuilt.
next_kernel() {
	local wanted=$1

	due
	kernel 6.9.0 tcunlock nvidia
	RELEASE=6.9.0 IMAGE=boot/initrd.img-6.9.0 image nvidia
	RELEASE=$wanted IMAGE=good held_image
	generator usr/bin/update-initramfs 'cp /good /boot/initrd.img-$3'
	while shift && [ $# -gt 0 ]; do
		put "$1" "$2"
		shift
	done
	expect 0 enable --force
	calls_are "update-initramfs -u -k $wanted"
	run_program doctor --json >out || true
	json '[.findings[] | select(.id == "driver-first").severity] == ["note"]'
}
add "only the kernel that will boot is rebuilt: the newest" next_kernel 6.9.0 \
	proc/sys/kernel/osrelease $RELEASE
add "or the one that is pinned" next_kernel $RELEASE etc/kernel/proxmox-boot-pin $RELEASE
add "or Arch's running kind" next_kernel $RELEASE proc/sys/kernel/osrelease $RELEASE \
	lib/modules/$RELEASE/pkgbase linux-lts lib/modules/6.9.0/pkgbase linux

# upgrade COMMAND...
upgrade() {
	due
	kernel 6.9.0 tcunlock nvidia
	RELEASE=6.9.0 IMAGE=good-6.9.0 held_image
	RELEASE=6.9.0 IMAGE=boot/initrd.img-6.9.0 old_release_image
	mv "$ROOT/good" "$ROOT/good-$RELEASE"
	old_release_image
	generator usr/bin/update-initramfs 'cp /good-$3 /boot/initrd.img-$3'
	finds warning image-stale "tcunlock setup"
	run_program "$@" --json >out || true
	json '.rebuilt | length == 2'
	run_program "$@" >out || true
	calls_are "update-initramfs -u -k "{$RELEASE,6.9.0}
	finds_no image-stale
}
add "an upgrade rebuilds every image that holds an older release, once" upgrade setup
add "and so does a disable, which such an image would ignore" upgrade disable

removal() {
	due
	expect 0 disable --forget
	put "$IMAGE" 'of no known format'
	expect 0 disable --forget

	old_release_image
	expect 1 disable --forget
	complains "holds an older tcunlock"
	expect 0 report
	grep "next boot.*/$IMAGE" out
	held_image
	expect 0 disable --forget
	[ -z "$(find "$ROOT/var" -name '*tcunlock*')" ]
}
add "only an image with an older release holds up the removal" removal

old_backup() {
	due
	put var/lib/tcunlock-backup/$IMAGE old
	generator usr/bin/update-initramfs "cp /good /$IMAGE"
	expect 0 enable --force
	expect 0 disable --forget
	finds warning rebuild-unfinished
	says /var/lib/tcunlock-backup
	[ "$(cat "$ROOT/var/lib/tcunlock-backup/$IMAGE")" = old ]
}
add "an older release's backup is reported, and stays" old_backup

# Whatever the generator does, the tool alone opens no boot file for writing, and mounts nothing.
hands_off() {
	due
	install -D "$ROOT/old" "$ROOT/$POP"
	generator usr/bin/update-initramfs "$1"
	launcher+=(strace -o trace -e 'trace=%file,mount,unshare')
	run_program enable --force >out 2>err || true
	calls_are "update-initramfs -u -k $RELEASE"
	grep -q "\"$ROOT/$POP\", O_RDONLY" trace
	! grep -E '^(mount|unshare)' trace || fail "it mounts"
	! grep "\"$ROOT/boot" trace | grep -vE '^(readlink|access|\w*stat\w*)\(|O_RDONLY' ||
		fail "it changes a boot file"
}
add "the tool changes no boot file after a good rebuild" hands_off "cp /good /$IMAGE; cp /good /$POP"
add "or after a bad one" hands_off "echo >/$IMAGE; rm /$POP; exit 1"

put_back() {
	local fix

	finds blocker rebuild-unfinished
	fix=$(jq -r '.findings[] | select(.id == "rebuild-unfinished").fix' out)
	grep -qF -- "$fix" said
	bash -ec 'sudo() { "$1" "$ROOT$2" "$ROOT$3"; }; sync() { :; }; '"$fix"
	finds_no rebuild-unfinished
}

# damaged STATUS SCRIPT
damaged() {
	due
	export ROOT
	mkdir -p early/kernel/x86
	archive early >"$ROOT/microcode"
	boot_files >before
	variable "$MARKER" 'state=running\n'
	generator usr/bin/update-initramfs "$2"
	expect "$1" enable --once --reset-guard --force
	[ "$(stat -c %a "$ROOT/$COPIES")" = 700 ]

	# Nor does a second try replace the copy, or get any further.
	expect 1 enable --once --reset-guard --force
	complains "DO NOT REBOOT"
	mv err said
	calls_are "update-initramfs -u -k $RELEASE"
	[ -e "$ROOT/$MARKER" ]
	[ ! -e "$ROOT/$TICKET" ]

	put_back
	boot_files | diff before -
	generator usr/bin/update-initramfs "cp /good /$IMAGE"
	expect 0 enable --reset-guard --force
	[ ! -e "$ROOT/$COPIES" ]
}
add "the printed command puts back an image that was cut short" damaged 1 "head -c 100 /good >/$IMAGE"
add "or deleted" damaged 1 "rm /$IMAGE"
add "or left with only its microcode" damaged 1 "cp /microcode /$IMAGE"
add "or interrupted" damaged 1 "echo half >/$IMAGE"'; kill -INT $PPID $$'
add "or left by a tool that was killed" damaged 137 "echo half >/$IMAGE"'; kill -KILL $PPID'

says_at_once() {
	due
	generator usr/bin/update-initramfs "echo half >/$IMAGE"
	expect 1 setup
	complains "DO NOT REBOOT"
	complains "sudo cp /$COPIES/$RELEASE/$IMAGE /$IMAGE"
	never_says "sudo reboot"
}
add "the command that damages it says so" says_at_once

failed_cleanly() {
	due
	generator usr/bin/update-initramfs false
	expect 1 enable --force
	complains "'update-initramfs -u -k $RELEASE' failed"
	[ ! -e "$ROOT/$COPIES" ]
	finds warning driver-first
}
add "a failure that leaves the old image leaves no copy" failed_cleanly

children_ignored() {
	due
	generator usr/bin/update-initramfs "cp /good /$IMAGE"
	launcher+=(env --ignore-signal=CHLD)
	expect 0 enable --force
}
add "a good rebuild counts even if our parent has left SIGCHLD ignored" children_ignored

new_name() {
	local folder=boot/suse/$RELEASE

	due
	install -D "$ROOT/$IMAGE" "$ROOT/$folder/initrd-aa"
	rm "$ROOT/$IMAGE"
	generator usr/bin/sdbootutil "cp /good /$folder/initrd-bb; rm /$folder/initrd-aa"
	expect 0 enable --force
	says "Rebuilt /$folder/initrd-bb"
	[ ! -e "$ROOT/$COPIES" ]
}
add "an image may come back under a new name" new_name

kernel_replaced() {
	due
	generator usr/bin/update-initramfs "rm -r /lib/modules/$RELEASE /$IMAGE; exit 1"
	expect 1 enable --force
	! grep REBOOT err || fail "it advises putting back the image of a kernel that has gone"
	[ ! -e "$ROOT/$COPIES" ]
}
add "a kernel that an update removes meanwhile is not brought back" kernel_replaced

not_mounted() {
	due
	install -D "$ROOT/old" "$ROOT/$POP"
	generator usr/bin/update-initramfs "cp /good /$IMAGE; echo half >/$POP"
	expect 1 enable --force
	put etc/fstab 'UUID=1 /boot/efi vfat noauto\n'
	rm -r "$ROOT/boot/efi/EFI"
	expect 0 disable
	finds_no rebuild-unfinished
	cmp "$ROOT/old" "$ROOT/$COPIES/$RELEASE/$POP"
}
add "while its partition is not mounted, a copy is neither advised nor dropped" not_mounted

# The generator goes on when the test says so, which is once the second run has begun to wait.
still_running() {
	due
	mkfifo "$ROOT/go" errors
	generator usr/bin/update-initramfs 'kill -KILL $PPID; read -r _ </go; echo half >'/$IMAGE
	expect 137 enable --force
	run_program disable >out 2>errors &
	exec 3<errors
	grep -m 1 "waiting for another" <&3 || { echo >"$ROOT/go"; fail "no wait"; }
	echo >"$ROOT/go"
	cat <&3 >err
	wait
	complains "DO NOT REBOOT"
}
add "a generator that has outlived the tool is waited for" still_running

no_effect() {
	due
	put lib/modules/$RELEASE/pkgbase 'linux\n'
	put etc/mkinitcpio.d/linux.preset 'ALL_config=/etc/mkinitcpio.conf\n'
	install -D "$ROOT/old" "$ROOT/efi/EFI/arch/initramfs-linux.img"
	generator usr/bin/mkinitcpio true
	expect 1 enable --force
	complains "did not mend that"
	complains "copy it again"
	complains "|| . /etc/mkinitcpio.conf.d/zz-tcunlock.conf"
	finds warning driver-first
}
add "a rebuild that changes nothing is no success, and the likely causes are named" no_effect

# room STATUS PATH FOLDER SIZE: for an image of 4 MiB at that path.
room() {
	machine 1e04
	rm "$ROOT/$SETTINGS"
	with_driver
	head -c 4M /dev/urandom >tree/bulk
	rm "$ROOT/$IMAGE"
	archive tree | install -D /dev/stdin "$ROOT/$2"
	mkdir -p "$ROOT/$3"
	on_small "$3" "$4"
	generator usr/bin/update-initramfs "cp /good /$2"
	expect "$1" enable
	[ "$1" = 0 ] || calls_are
}

no_room() {
	room 1 $IMAGE boot 12M
	says "blocker [no-room]"
	[ ! -e "$ROOT/$SETTINGS" ]
	expect 1 enable --force
	complains "/$IMAGE may need"
	calls_are
}
add "no generator runs without room beside the image, even if forced" no_room
add "an image that is written over needs only room to grow" room 0 $POP boot/efi 9M
add "no generator runs without room for the copy" room 1 $IMAGE var 1M

run_cases
