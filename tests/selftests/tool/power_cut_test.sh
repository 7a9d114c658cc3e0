#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The copies on an EFI partition boot at every moment of a rebuild, with no later run to mend them.
# A kill stands in for the power cut. It shows the order of the writes, not what a disk keeps.
# shellcheck disable=SC2016 # for jq, and for the mock generators

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

ESP=boot/efi
ID=0123456789abcdef0123456789abcdef
ENTRY=$ESP/loader/entries/linux.conf

# booting PATH: of a copy on the EFI partition, which a boot entry names.
booting() {
	due
	mkdir -p "$ROOT/$ESP/EFI"
	install -D "$ROOT/old" "$ROOT/$ESP/$1"
	put "$ENTRY" "initrd /$1\n"
}

is_whole() {
	cmp -s "$1" "$ROOT/old" || cmp "$1" "$ROOT/good"
}

still_boots() {
	is_whole "$ROOT/$ESP$(sed -n 's/^initrd //p' "$ROOT/$ENTRY")"
}

# cut_in_generator PATH PROGRAM [FILE]
cut_in_generator() {
	booting "$1"
	put lib/modules/$RELEASE/pkgbase 'linux\n'
	put lib/modules/$RELEASE/vmlinuz
	[ -z "${3:-}" ] || put "$3"
	rm "$ROOT/$IMAGE"
	generator "usr/bin/$2" ": >/$ESP/$1; : >/$ENTRY; kill -KILL \$PPID"
	expect 137 enable --force
	still_boots

	generator "usr/bin/$2" "cp /good /$ESP/$1"
	expect 0 enable --force
	cmp "$ROOT/good" "$ROOT/$ESP/$1"
}
add "a cut while kernelstub writes" cut_in_generator EFI/Pop_OS-1/initrd.img update-initramfs
add "or kernel-install" cut_in_generator "$ID/$RELEASE/initrd" kernel-install
add "or mkinitcpio, a unified image" \
	cut_in_generator EFI/Linux/arch.efi mkinitcpio etc/mkinitcpio.d/linux.preset

# cut_everywhere CHECK: kill the tool before each of its copies, and then before each of its flushes.
# After each kill the check must hold, and the next run must finish the work.
cut_everywhere() {
	local call count plain=("${launcher[@]}")

	mv "$ROOT" first
	for call in sendfile fsync; do
		for ((count = 1; ; count++)); do
			rm -rf "$ROOT"
			cp -al first "$ROOT"
			cp -a --remove-destination first/{boot,partitions} "$ROOT"
			launcher=("${plain[@]}" strace -o /dev/null -e "trace=$call"
				-e "inject=$call:signal=KILL:when=$count")
			run_program enable --force >out 2>err && break
			[ $? = 137 ] || fail "it was not killed at $call $count"
			"$1" || fail "after a cut at $call $count"

			launcher=("${plain[@]}")
			expect 0 enable --force
			"$1"
			[ -z "$(find "$ROOT"/{boot,partitions} -type f -exec cmp -s {} "$ROOT/old" \; -print \
				-o -name '*.new' -print)" ] || fail "the cut at $call $count has left files"
		done
		[ $count -gt 1 ] || fail "it made no $call"
	done
}

# As sdbootutil does, which names an image by its digest.
renamed() {
	local folder=suse/$RELEASE

	booting "$folder/initrd-aa"
	rm "$ROOT/$IMAGE"
	mkdir "$ROOT/partitions"
	generator usr/bin/sdbootutil "cd /$ESP; rm $folder/*; cp /good $folder/initrd-bb
		echo initrd /$folder/initrd-bb >/$ENTRY"
	cut_everywhere still_boots
}
add "a cut at any step of our own, as a boot entry moves to a new image" renamed

# Each partition is a folder of /partitions. The hook is as Proxmox's, but fails if it gets that far.
proxmox() {
	due
	put etc/kernel/proxmox-boot-uuids 'AAAA-0001\n\nAAAA-0002\n'
	install -D "$ROOT/old" "$ROOT/partitions/AAAA-0001/EFI/proxmox/$RELEASE/${IMAGE#*/}"
	install -D "$ROOT/old" "$ROOT/partitions/AAAA-0002/${IMAGE#*/}"
	generator usr/bin/update-initramfs "cp /good /$IMAGE.new; mv /$IMAGE.new /$IMAGE
		[ -n \"\$INITRAMFS_TOOLS_KERNEL_HOOK\" ]"
	generator usr/bin/mount 'exec -a mount /bin/sh --bind "/partitions/${1#/dev/disk/by-uuid/}" "$2"'
	generator usr/bin/umount 'exec -a umount /bin/sh "$1"'
}

proxmox_boots() {
	is_whole "$ROOT/partitions/AAAA-0001/EFI/proxmox/$RELEASE/${IMAGE#*/}" &&
		is_whole "$ROOT/partitions/AAAA-0002/${IMAGE#*/}"
}

proxmox_cut() {
	proxmox
	cut_everywhere proxmox_boots
	[ ! -e "$ROOT/run/tcunlock-partition" ]
}
add_slow "or as Proxmox's unmounted copies are replaced" proxmox_cut

proxmox_faults() {
	local copy=$ROOT/partitions/AAAA-0002/${IMAGE#*/}

	proxmox
	mv "$ROOT/usr/bin/update-initramfs" hook
	generator usr/bin/update-initramfs "echo junk >/$IMAGE"
	image nouveau
	expect 1 enable --force
	cmp "$ROOT/old" "$copy"

	mv hook "$ROOT/usr/bin/update-initramfs"
	mkdir "$copy.new"
	expect 1 enable --force
	complains "AAAA-0002 keeps its old copy of /$IMAGE"
	cmp "$ROOT/old" "$copy"

	rm -r "$copy.new" "$ROOT/partitions/AAAA-0001"
	expect 0 enable --force --json
	complains "cannot mount /dev/disk/by-uuid/AAAA-0001"
	json --arg image "/$IMAGE" '.rebuilt == [$image]'
	cmp "$ROOT/good" "$copy"
}
add "Proxmox gets no bad image; a failed copy is tried again, and a dead disk is passed over" \
	proxmox_faults

proxmox_mounted() {
	proxmox
	mkdir -p "$ROOT/$ESP"
	mv "$ROOT/partitions/AAAA-0001/EFI" "$ROOT/$ESP"
	rmdir "$ROOT/partitions/AAAA-0001"
	ln -s "/$ESP" "$ROOT/partitions/AAAA-0001"
	expect 0 enable --force
	cmp "$ROOT/good" "$ROOT/$ESP/EFI/proxmox/$RELEASE/${IMAGE#*/}"
}
add "and one that its owner keeps mounted is no failure" proxmox_mounted

# The stage has room, and the partition has none.
no_room_to_publish() {
	local copy=$ESP/EFI/Pop_OS-1/initrd.img

	booting EFI/Pop_OS-1/initrd.img
	install -D /dev/null tree/usr/lib/tcunlock/load
	archive tree >"$ROOT/$copy"
	cp "$ROOT/$copy" "$ROOT/old"
	head -c 100K /dev/urandom >"$ROOT/$ESP/EFI/bulk"
	on_small $ESP 108K
	generator usr/bin/update-initramfs "cp /good /$copy"
	expect 1 disable
	complains "No space left on device), so the old image stays"
	cmp "$ROOT/old" "$ROOT/$copy"

	on_small $ESP 112K
	expect 0 disable
	cmp "$ROOT/good" "$ROOT/$copy"
}
add "a full partition is not written over, and a smaller image needs only its own room" \
	no_room_to_publish

other_case() {
	booting EFI/Linux/ARCH.EFI
	generator usr/bin/update-initramfs "cp /good /$IMAGE; cd /$ESP/EFI/Linux; rm *; cp /good arch.efi"
	run_program enable --force >out 2>err || true
	cmp "$ROOT/good" "$ROOT/$ESP/EFI/Linux/arch.efi"
	[ -e "$ROOT/$ESP/EFI/Linux/ARCH.EFI" ]
}
add "a name that has only changed its case is not removed, since on FAT it is the new file" other_case

no_stage() {
	booting EFI/Pop_OS-1/initrd.img
	generator usr/bin/update-initramfs true
	launcher+=(strace -o /dev/null -e inject=unshare:error=EPERM)
	expect 1 enable --force
	complains "no copy of its folder can be mounted"
	[ ! -e "$ROOT/calls" ]
	[ ! -e "$ROOT/var/lib/tcunlock-backup" ]
}
add "where we may not mount, nothing is rebuilt" no_stage

# seen_at_once PATH PROGRAM: the generator's write goes to the real file.
seen_at_once() {
	due
	put lib/modules/$RELEASE/pkgbase 'linux\n'
	install -D "$ROOT/old" "$ROOT/$1"
	rm "$ROOT/$IMAGE"
	mkdir -p "$ROOT/$ESP/EFI"
	generator "usr/bin/$2" "cp /good /$1; kill -KILL \$PPID"
	expect 137 enable --force
	cmp "$ROOT/good" "$ROOT/$1"
}
add "Limine's image does not lag behind the digest in its menu" \
	seen_at_once $ESP/EFI/Linux/desk.efi limine-mkinitcpio
add "a plain /boot is never covered" seen_at_once "boot/$ID/$RELEASE/initrd" update-initramfs

run_cases
