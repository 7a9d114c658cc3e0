#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Who rebuilds an image, and that whatever booted before still boots.
# shellcheck disable=SC2016 # for jq, and for the mock generators

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

BACKUP=var/lib/tcunlock-backup
ID=0123456789abcdef0123456789abcdef
COPY=boot/efi/EFI/Pop_OS-1/initrd.img

boot_files() {
	(cd "$ROOT" && find boot -type f -printf '%p %m ' -exec cksum {} \; | sort)
}

as_before() {
	boot_files | diff before -
	[ -z "$(find "$ROOT/var/lib" -name 'tcunlock-backup*')" ]
}

# owns PATH COMMAND [FILE...]: the files are there too. A command of - is none.
owns() {
	local file program=${2%% *}

	due
	install -D "$ROOT/$IMAGE" old
	rm "$ROOT/$IMAGE"
	install -D old "$ROOT/$1"
	put lib/modules/$RELEASE/pkgbase 'linux\n'
	put lib/modules/$RELEASE/vmlinuz
	for file in "${@:3}"; do
		generator "$file" false
	done
	if [ "$program" = - ]; then
		expect 1 enable --force
		complains "Rebuild it in the way that it was made"
		cmp old "$ROOT/$1"
		[ ! -e "$ROOT/calls" ]
		return
	fi

	generator "usr/bin/$program" "cp /good /$1"
	expect 0 enable --force --json
	json --arg image "/$1" '.rebuilt == [$image]'
	expect 0 enable --force
	[ "$(xargs <"$ROOT/calls")" = "$2" ]
	[ -z "$(find "$ROOT/var/lib" -name 'tcunlock-backup*')" ]
}
DRACUT="usr/bin/dracut usr/bin/kernel-install"
while IFS='|' read -r system path command files; do
	# shellcheck disable=SC2086 # one argument for each file
	add "the owner on $system" owns "$path" "$command" $files
done <<END
Debian|$IMAGE|update-initramfs -u -k $RELEASE|$DRACUT
Pop!_OS|$COPY|update-initramfs -u -k $RELEASE|
Fedora|boot/initramfs-$RELEASE.img|dracut --force /boot/initramfs-$RELEASE.img.new $RELEASE|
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

other_kernels() {
	due
	kernel 6.9.0 tcunlock nvidia
	RELEASE=6.9.0 IMAGE=boot/initrd.img-6.9.0 image ext4
	generator usr/bin/update-initramfs "cp /good /$IMAGE"
	expect 0 enable --force
	[ "$(cat "$ROOT/calls")" = "update-initramfs -u -k $RELEASE" ]
}
add "a kernel whose image is in order is left alone" other_kernels

new_name() {
	local folder=boot/suse/$RELEASE

	due
	install -D "$ROOT/$IMAGE" "$ROOT/$folder/initrd-aa"
	rm "$ROOT/$IMAGE"
	generator usr/bin/sdbootutil "echo junk >/$folder/initrd-bb; rm /$folder/initrd-aa"
	boot_files >before
	expect 1 enable --force
	as_before
	generator usr/bin/sdbootutil "cp /good /$folder/initrd-bb; rm /$folder/initrd-aa"
	expect 0 enable --force
	says "Rebuilt /$folder/initrd-bb"
}
add "an image may come back under a new name, if it is whole" new_name

# An image, a copy of it and of the kernel, and a menu.
with_copies() {
	due
	install -D "$ROOT/$IMAGE" "$ROOT/$COPY"
	put boot/efi/vmlinuz.efi 'MZ\0a kernel'
	put boot/menu 'the old digest\n'
	mkdir -p early/kernel/x86
	archive early >"$ROOT/microcode"
	boot_files >before
}

# survives SCRIPT: which runs after the generator has done its work.
survives() {
	with_copies
	variable "$MARKER" 'state=running\n'
	generator usr/bin/update-initramfs \
		"cp /good /$IMAGE; cp /good /$COPY; echo new >/boot/menu; $1"
	run_program enable --once --reset-guard --force >out 2>err && fail "enable succeeded"
	as_before
	[ -e "$ROOT/$MARKER" ]
	[ ! -e "$ROOT/$TICKET" ]
}
add "every boot file survives a generator that fails" survives "echo >/$IMAGE.new; exit 1"
add "or that is interrupted" survives 'kill -INT $PPID $$'
add "or that deletes the image" survives "rm /$IMAGE"
add "or that leaves only microcode" survives "cp /microcode /$IMAGE"
add "or that cuts the copy short" survives "head -c 100 /good >/$COPY"
add "or the kernel" survives "printf MZ >/boot/efi/vmlinuz.efi"

# A second name for the file shows whether it was ever written to.
never_half() {
	due
	ln "$ROOT/$IMAGE" first
	cp first old
	generator usr/bin/dracut 'head -c 100 /good >$2'
	boot_files >before
	expect 1 enable --force
	as_before
	generator usr/bin/dracut 'cp /good $2'
	expect 0 enable --force
	cmp "$ROOT/good" "$ROOT/$IMAGE"
	[ "$(stat -c %a "$ROOT/$IMAGE")" = 600 ]
	cmp old first
}
add "dracut is kept from writing over the image, so a power cut leaves a whole one" never_half

put_back_whole() {
	due
	generator usr/bin/update-initramfs "cp /good /$IMAGE; ln /$IMAGE /second; exit 1"
	boot_files >before
	expect 1 enable --force
	as_before
	cmp "$ROOT/good" "$ROOT/second"
}
add "nor is an old file put back in that way, where there is room for both" put_back_whole

junk_for_junk() {
	due
	put "$IMAGE" 'of no known format'
	generator usr/bin/dracut "echo 123 >/$IMAGE"
	boot_files >before
	expect 1 enable --force
	never_says Rebuilt
	as_before
}
add "junk is no success, even in place of an image that could not be read" junk_for_junk

preset_without_hook() {
	due
	put lib/modules/$RELEASE/pkgbase 'linux\n'
	put etc/mkinitcpio.d/linux.preset 'ALL_config=/etc/mkinitcpio.conf\n'
	generator usr/bin/mkinitcpio true
	expect 1 enable --force
	complains "|| . /etc/mkinitcpio.conf.d/zz-tcunlock.conf"
}
add "the owner is told how to keep our hook in a preset that turns the drop-ins off" \
	preset_without_hook

no_effect() {
	machine 1e04
	with_driver
	generator usr/bin/update-initramfs true
	expect 1 setup
	complains "did not fix that"
	says "on in the settings, but /$IMAGE holds a driver for the card, and no tcunlock"
	never_says "sudo reboot"
}
add "a rebuild that changes nothing is no success, and no reboot is advised" no_effect

full_partition() {
	due
	head -c 300K /dev/urandom >tree/bulk
	install -D /dev/null tree/usr/lib/tcunlock/load
	archive tree | tee "$ROOT/boot/a" >"$ROOT/$IMAGE"
	boot_files >before
	on_small boot 1M
	generator usr/bin/update-initramfs "cp /good /boot/a; yes >/$IMAGE"
	expect 1 disable
	complains "so the old image stays"
	as_before
}
add "an image that has filled the partition makes room for the others" full_partition

# no_room FOLDER TEXT
no_room() {
	with_copies
	mkdir -p "$ROOT/$1"
	on_small "$1" 12K
	generator usr/bin/update-initramfs "cp /good /$IMAGE"
	expect 1 enable --force
	complains "$2"
	[ ! -e "$ROOT/calls" ]
	boot_files | diff before -
}
add "no generator runs without room for the copy" no_room boot/efi "/$COPY may need"
add "or for the backup" no_room var "No space left on device"

# There is room for a second image, but mkinitcpio wants a quarter more.
no_room_for_mkinitcpio() {
	due
	head -c 480K /dev/urandom >tree/bulk
	install -D /dev/null tree/usr/lib/tcunlock/load
	archive tree >"$ROOT/$IMAGE"
	on_small boot 1M
	generator usr/bin/update-initramfs true
	expect 1 disable
	complains "/$IMAGE may need"
}
add "or where it might write over the image for want of room" no_room_for_mkinitcpio

no_room_blocks() {
	machine 1e04
	rm "$ROOT/$SETTINGS"
	with_driver
	on_small boot 20M
	expect 1 enable
	says "blocker [no-room]"
	[ ! -e "$ROOT/$SETTINGS" ]
	expect 1 enable --force
	[ -e "$ROOT/$SETTINGS" ]
}
add "the room for the firmware is checked before anything changes, unless forced" no_room_blocks

no_room_for_new_kernel() {
	due
	kernel 6.9.0 tcunlock nvidia
	head -c 600K /dev/urandom >"$ROOT/$IMAGE"
	on_small boot 2M
	expect 0 image-files 6.9.0 nvidia
	says "/$SETTINGS"
	on_small boot 1M
	expect 1 image-files 6.9.0 nvidia
	complains "no room for another /$IMAGE, so Linux 6.9.0 will unlock no card"
	[ ! -s out ]
	expect 0 image-files $RELEASE nvidia
	says "/$SETTINGS"
}
add "we stay out of a new kernel's image, if it would not fit with us" no_room_for_new_kernel

little_memory() {
	due
	truncate -s 40M tree/bulk
	archive tree >"$ROOT/$IMAGE"
	boot_files >before
	generator usr/bin/dracut "echo junk >/$IMAGE; exit 1"
	launcher+=(prlimit --data=$((32 << 20)))
	expect 1 enable --force
	complains "holds a driver"
	as_before
}
add "an image larger than the memory is read, and put back" little_memory

# killed SCRIPT: the tool is killed after that much of the generator's work.
killed() {
	with_copies
	generator usr/bin/update-initramfs "$1"'; kill -KILL $PPID'
	expect 137 enable --force
	rm "$ROOT/calls"
	finds blocker rebuild-unfinished
	[ "$(stat -c %a "$ROOT/$BACKUP")" = 700 ]
}

undone_later() {
	killed "echo half >/$IMAGE; echo >/$IMAGE.new"
	generator usr/bin/update-initramfs false
	expect 1 enable --force
	complains "putting the old /$IMAGE back"
	as_before
}
add "after a kill, the next run puts back what was spoilt" undone_later

finished_later() {
	killed "cp /good /$IMAGE; cp /good /$COPY"
	generator usr/bin/update-initramfs false
	expect 1 enable --force
	complains "DO NOT REBOOT"
	generator usr/bin/update-initramfs "cp /good /$COPY; echo new >/boot/menu"
	expect 0 enable --force
	cmp "$ROOT/good" "$ROOT/$COPY"
	grep -x new "$ROOT/boot/menu"
	[ ! -e "$ROOT/$BACKUP" ]
}
add "or keeps what is whole, and tries until the generator has finished" finished_later

kernel_gone() {
	killed "echo half >/$IMAGE"
	rm -r "$ROOT/lib/modules/$RELEASE" "${ROOT:?}/$IMAGE" "${ROOT:?}/$COPY"
	expect 0 disable
	[ ! -e "$ROOT/$IMAGE" ]
}
add "but brings back no image of a kernel that has been removed" kernel_gone

not_mounted() {
	killed "echo half >/$COPY"
	put etc/fstab 'UUID=1 /boot/efi vfat noauto\n'
	mv "$ROOT/boot/efi" efi
	mkdir "$ROOT/boot/efi"
	expect 1 setup
	complains "DO NOT REBOOT"
	never_says "sudo reboot"
	[ ! -e "$ROOT/calls" ]
	cmp "$ROOT/$IMAGE" "$ROOT/$BACKUP/$COPY"
}
add "and keeps the backup while a partition is not mounted" not_mounted

# The generator goes on when the test says so, which is once the second run has begun to wait.
still_running() {
	with_copies
	mkfifo "$ROOT/go" errors
	generator usr/bin/update-initramfs 'kill -KILL $PPID; read -r _ </go; echo half >'/$IMAGE
	expect 137 enable --force
	rm "$ROOT/usr/bin/update-initramfs"
	run_program disable >out 2>errors &
	exec 3<errors
	grep -m 1 "waiting for an earlier rebuild" <&3 || { echo >"$ROOT/go"; fail "no wait"; }
	echo >"$ROOT/go"
	cat <&3 >err
	wait
	as_before
}
add "and waits for a generator that has outlived the tool" still_running

removal() {
	due
	put "$IMAGE" 'of no known format'
	expect 0 disable --forget
	complains "cannot be read"

	image
	install -D /dev/null tree/$SETTINGS
	archive tree >"$ROOT/$IMAGE"
	generator usr/bin/dracut false
	expect 0 disable --forget

	install -D /dev/null tree/usr/lib/tcunlock/load
	archive tree >"$ROOT/$IMAGE"
	expect 1 disable --forget
	complains "still loads tcunlock"
	expect 0 report
	says "off in the settings, but /$IMAGE still loads tcunlock"
	image
	expect 0 disable --forget
}
add "only an image that loads tcunlock holds up its removal, until it is rebuilt" removal

import_rebuilds() {
	machine 1e04
	rm "$ROOT/$SETTINGS" "$STORE/turing/payload.bin"
	with_driver
	generator usr/bin/dracut false
	expect 0 firmware import "$FIXTURES/payload-turing.bin"
	[ ! -e "$ROOT/calls" ]

	put $SETTINGS 'options tcunlock guard=on'
	rm "$STORE/turing/payload.bin"
	expect 1 firmware import "$FIXTURES/payload-turing.bin"
	generator usr/bin/dracut "cp /good /$IMAGE"
	expect 0 firmware import "$FIXTURES/payload-turing.bin" --json
	json --arg image "/$IMAGE" '.rebuilt == [$image]'
}
add "firmware import rebuilds once tcunlock is enabled, and again after a failure" import_rebuilds

run_cases
