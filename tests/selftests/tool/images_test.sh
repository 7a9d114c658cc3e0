#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Which images and which firmware files the next boot will use.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

ID=0123456789abcdef0123456789abcdef

# "late" is an image with a driver and without us. No firmware, which is slow to check.
set_up() {
	machine 1e04
	rm -r "$STORE"
	put etc/machine-id "$ID\n"
	image nvidia
	cp "$ROOT/$IMAGE" late
	image
}

# about_images LINE...: each of doctor's findings about images, with the first path that it names.
about_images() {
	run_program doctor --json >out 2>err || true
	jq -r '.findings[] | select(.id | test("^(image-|driver-first)")) |
		"\(.severity) \(.id) \([.text | scan("/[^ ,]*[^ ,.]")][0] // "-")"' out |
		diff - <([ $# = 0 ] || printf '%s\n' "$@")
}

anywhere() {
	local path paths=(boot/efi/EFI/Pop_OS-1/initrd.img "boot/my own/start"
		"efi/$ID/linux/initramfs" mnt/esp/EFI/main/x.img)

	set_up
	put etc/fstab '# mine\n\n  UUID=1\t/mnt/esp/  vfat\tumask=0077 0 2\r\nUUID=2 /mnt/usb vfat'
	for path in "${paths[@]}" mnt/usb/initrd boot/.Trash/initrd; do
		install -D late "$ROOT/$path"
	done
	ln -s "my own/start" "$ROOT/boot/initrd.img"
	paths[1]=boot/my
	about_images "${paths[@]/#/warning driver-first /}"
}
add "an image is found under any name, wherever a boot loader could start it" anywhere

not_ours() {
	set_up
	mkdir -p early/kernel/x86
	archive early >"$ROOT/boot/intel-ucode.img"
	put boot/vmlinuz-$RELEASE 'MZ'
	gzip <"$TOP/README.md" >"$ROOT/boot/symvers.gz"
	RELEASE=6.9.0-other IMAGE=boot/initrd.img-6.9.0-other image nvidia
	about_images

	install -D late "$ROOT/boot/initramfs-0-rescue-$ID.img"
	install -D late "$ROOT/$IMAGE.old-dkms"
	install -D late "$ROOT/efi/${ID//0/f}/$RELEASE/initrd"
	install -D late "$ROOT/efi/$ID/limine_history/desk_linux.efi_sha256_1"
	about_images "note image-spare /boot/initramfs-0-rescue-$ID.img"
	says "There are 4"
}
add "other files, other kernels' images and spare ones are left alone" not_ours

snapshots() {
	local number

	set_up
	put proc/mounts '/dev/vda2 / btrfs rw,subvol=/@/.snapshots/1/snapshot 0 0\n'
	for number in 1 12; do
		install -D late "$ROOT/efi/suse/initrd-${number}a"
		put efi/loader/entries/$number.conf \
			"options rootflags=subvol=@/.snapshots/$number/snapshot\ninitrd /suse/initrd-${number}a\n"
	done
	about_images "warning driver-first /efi/suse/initrd-1a" "note image-spare /efi/suse/initrd-12a"
}
add "so is an image that only another snapshot boots" snapshots

unified() {
	local path=boot/EFI/Linux/desk_linux.efi

	set_up
	mkdir -p "$ROOT/${path%/*}"
	head -c 8K /dev/zero >kernel
	echo 'int _start;' | cc -nostdlib -static -x c -o stub -
	objcopy -O pei-x86-64 --add-section .initrd=late --add-section .linux=kernel \
		--set-section-flags .initrd=alloc,load --change-section-vma .initrd=0x3000000 \
		--set-section-flags .linux=alloc,load --change-section-vma .linux=0x4000000 \
		stub "$ROOT/$path"
	about_images "warning driver-first /$path"
	truncate -s -4K "$ROOT/$path"
	about_images "warning image-unreadable /$path"
}
add "a unified image of any name, and one whose kernel is cut short" unified

# joined SCRIPT: which prints an image from the archives "plain", without a driver, and "extra".
joined() {
	set_up
	archive tree >plain
	mkdir -p more/lib/modules/$RELEASE
	head -c 200K /dev/urandom >more/bulk
	head -c 300K /dev/zero >more/zeroes
	touch more/lib/modules/$RELEASE/nvidia.ko
	archive more >extra
	bash -ec "$1" >"$ROOT/$IMAGE"
	about_images "warning driver-first /$IMAGE"
	truncate -s -600 "$ROOT/$IMAGE"
	about_images "warning image-unreadable /$IMAGE"
}
while read -r script; do
	add "every archive of an image counts: $script" joined "$script"
done <<'END'
cat plain; zstd <extra; printf '\0\0\0'
zstd -c plain; printf '\0'; gzip <extra
zstd -c plain extra
gzip -c plain; head -c 8 /dev/zero; xz -0 -c extra
cat plain extra | xz -0
END

booster() {
	set_up
	mkdir -p flat/usr/lib/modules flat/etc
	touch flat/init flat/etc/booster.init.yaml
	printf '\0vermagic=%s SMP\0' $RELEASE | tee flat/usr/lib/modules/9p.ko >nvidia.ko
	archive flat >"$ROOT/boot/fast"
	about_images
	mv nvidia.ko flat/usr/lib/modules
	archive flat >"$ROOT/boot/fast"
	about_images "warning driver-first /boot/fast"
	says "modules_force_load"

	mv "$ROOT/boot/fast" "$ROOT/$IMAGE"
	generator usr/bin/dracut false
	expect 1 enable --force
	complains /etc/booster.yaml
	[ ! -e "$ROOT/calls" ]
}
add "booster's image is known by its contents, and no other generator replaces it" booster

unseen() {
	set_up
	install -D late "$ROOT/efi/$ID/$RELEASE/initrd"
	chmod 0 "$ROOT/efi"
	obey_modes
	about_images "warning image-unreadable /efi"
	expect 0 report
	says "/efi was not checked"

	chmod 755 "$ROOT/efi"
	rm -r "${ROOT:?}/efi/$ID"
	put etc/fstab 'UUID=1 /efi vfat noauto 0 0\n'
	about_images "warning image-unreadable /efi"
	put efi/initrd.img
	about_images "warning image-unreadable /efi/initrd.img"
	rm "$ROOT/efi/initrd.img" "$ROOT/etc/fstab"

	touch tree/squash-root.img
	archive tree >"$ROOT/$IMAGE"
	about_images "warning image-unreadable /$IMAGE"
	rm "$ROOT/$IMAGE"
	about_images "note image-not-found -"
	put usr/bin/dracut
	about_images "warning image-not-found -"
}
add "what is private, unmounted, empty, squashed or missing is not all clear" unseen

proxmox() {
	set_up
	put etc/kernel/proxmox-boot-uuids '1234-ABCD\n'
	about_images "note image-copies /boot"
	expect 0 report
	says "Proxmox boots was not checked"
}
add "nothing is promised of Proxmox's unmounted copies" proxmox

new_kernel() {
	set_up
	install_by_hand turing
	kernel 6.10.0 nvidia
	expect 0 report
	says "unlocks no card"
}
add "no unlock is promised of a newest kernel that lacks the module" new_kernel

# reads ARGUMENT...: the large files that this command reads from.
reads() {
	strace -y -e trace=read,pread64 -o trace "$TOOL" --root "$ROOT" "$@" >out 2>err || true
	{ grep -oP '^[^>]*/\K(initrd|gsp-)' trace || true; } | sort -u | xargs
}

read_once() {
	machine 1e04
	mkdir prom
	[ "$(reads doctor)" = "gsp- initrd" ]
	[ -z "$(reads)$(reads doctor)$(reads enable)$(reads report)$(reads monitor export prom)" ]
	[ "$(reads firmware list)" = gsp- ]

	# With the same size and the same time of writing.
	held_image
	expect 0 doctor
	touch -r "$ROOT/$IMAGE" written
	sed -i s,tcunlock/hold,tcunlock/gone, "$ROOT/$IMAGE"
	touch -r written "$ROOT/$IMAGE"
	finds warning driver-first
	damage "$STORE/turing/gsp-570.144.bin" 4096
	finds blocker file-wrong
}
add "an image or a firmware file is read again only when it has changed" read_once

unpacked_once() {
	machine 1e04
	put lib/modules/$RELEASE/build/.config 'CONFIG_FW_LOADER_COMPRESS_ZSTD=y\n'
	zstd -qf1 --rm "$STORE/turing/gsp-570.144.bin"
	expect 0 doctor
	[ -z "$(reads doctor)$(reads status)" ]

	# The kernel goes by the name, and would not unpack this.
	cp "$WORK/gsp-turing" "$STORE/turing/gsp-570.144.bin.zst"
	finds blocker file-wrong
}
add "so is a compressed one" unpacked_once

spoilt_memo() {
	local text

	set_up
	cp late "$ROOT/$IMAGE"
	for text in '' '{"/boot' '[]' "{\"/$IMAGE\": 1}"; do
		put var/cache/tcunlock/files "$text"
		about_images "warning driver-first /$IMAGE"
	done
}
add "what was remembered of them may be lost or spoilt" spoilt_memo

# outranks FOLDER
outranks() {
	local copy=$1/tcunlock/turing/payload.bin

	machine 1e04
	put sys/module/firmware_class/parameters/path '/opt/firmware\n'
	put "$copy" wrong
	finds blocker file-wrong
	says "/$copy is"
}
for folder in opt/firmware lib/firmware/{updates/$RELEASE,updates,$RELEASE}; do
	add "a wrong file in /$folder outranks ours" outranks "$folder"
done

other_copies() {
	local copy=lib/firmware/updates/tcunlock/turing/payload.bin

	machine 1e04
	put $copy
	finds_no file-wrong
	put $copy wrong
	expect 1 firmware import "$FIXTURES/payload-turing.bin"
	says "Remove that copy"

	zstd -q --rm "$STORE/turing/payload.bin" -o "$ROOT/$copy.zst"
	rm "$ROOT/$copy"
	finds blocker file-missing
	put lib/modules/$RELEASE/build/.config 'CONFIG_FW_LOADER_COMPRESS_ZSTD=y\n'
	expect 0 doctor
}
add "an empty copy is passed over, and a compressed one counts if the kernel unpacks it" other_copies

run_cases
