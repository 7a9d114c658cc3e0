# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# A real Debian system on a disk image. Tests change it in a chroot, where sysfs
# shows the card that the guest will have, and then boot it. Unlike other suites'
# cases, these go on from where the one before left off.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cases.sh"

export CARD=0000:01:00.0
SYSTEM=$WORK/system
DISK=debian	# the item of tests/rig/items that it starts from
ENVIRONMENT=()	# more variables for the chroot
OVMF=$CACHE/qemu-vfio/usr/share/OVMF

# The time limits are for a busy host, which must not change a result.
CMDLINE='systemd.unit=rig.service fsck.mode=skip systemd.default_timeout_start_sec=900
	udev.event_timeout=900 rd.timeout=900 rd.retry=900 mitigations=off cryptomgr.notests'

set_up_case() {
	local reason

	reason=$("$TOP/tests/rig/system/possible") || skip "$reason"
}

# on_disk COMMAND...: run it on this machine, with the disk at $WORK/mount.
# DKMS 3.2 leaves a "sleep 3" behind there.
on_disk() {
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount bash -ec '
		mount -o loop "$0/disk.img" "$1"
		trap "umount -Rq $1 || { sleep 5; umount -R $1; }" EXIT
		mount -t proc proc "$1/proc"
		mount --bind "$2" "$1/sys"
		mount -t tmpfs tmpfs "$1/mnt"
		mount --mkdir --bind -o ro "$TOP" "$1/mnt/top"
		mount --mkdir --bind -o ro "$CACHE" "$1/mnt/cache"
		mount --mkdir --bind -o ro "$3" "$1/mnt/debs"
		mount --mkdir --bind "$0" "$1/mnt/machine"
		"${@:4}"' "$SYSTEM" "$WORK/mount" "$WORK/sys" "$CACHE/$DISK/debs" "$@"
}

# run_program SCRIPT: in the chroot, and in root's clone once that is there.
run_program() {
	on_disk chroot "$WORK/mount" env -i HOME=/root DEBIAN_FRONTEND=noninteractive \
		PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin CARD="$CARD" "${ENVIRONMENT[@]}" \
		bash -e -o pipefail -c "cd /root/tcunlock 2>/dev/null || :; $1" </dev/null
}

inside() {
	expect 0 "$1"
}

# create GENERATOR DRIVER
create() {
	local device=$WORK/sys/bus/pci/devices/$CARD

	mkdir -p "$SYSTEM" "$WORK/mount" "$device"
	echo 0x10de >"$device/vendor"
	echo 0x2204 >"$device/device"
	echo 0x030000 >"$device/class"
	"$TOP/tests/rig/fetch" "$DISK"
	cp --sparse=always "$CACHE/$DISK/disk.img" "$SYSTEM"
	inside "/mnt/top/tests/rig/system/prepare $1 $2"
}

# For the rest of this case, work on a copy.
branch_off() {
	cp -r --sparse=always "$SYSTEM" branch
	SYSTEM=$PWD/branch
}

# use_uefi [secure|microsoft]: its variables last from boot to boot. Secure Boot trusts
# either OVMF's public test key, or what a new PC does.
use_uefi() {
	local -A keys=([none]='' [secure]=.snakeoil [microsoft]=.ms)

	cp "$OVMF/OVMF_CODE_4M.secboot.fd" "$SYSTEM/code.fd"
	cp "$OVMF/OVMF_VARS_4M${keys[${1:-none}]}.fd" "$SYSTEM/vars.fd"
}

# power_on SCRIPT [OPTION...]: its output is then in "out", and the console's in console.log.
power_on() {
	printf '%s\n' "CARD=$CARD" "$1" >script
	[[ " ${*:2} " == *" --card "* ]] || set -- "$@" --card 2204
	"$TOP/tests/vm" --system "$SYSTEM" --logs . --memory 1536 \
		--timeout 1800 \
		--append "${CMDLINE//[[:space:]]/ } ${APPEND:-}" "${@:2}" script \
		>out 2>err || fail "the guest's exit status is $?: $(tail -n 40 console.log)"
}

# boot SCRIPT [OPTION...]: the same, with the newest kernel and its image, and no boot loader.
boot() {
	# shellcheck disable=SC2016 # for the inner shell
	on_disk bash -ec 'for name in vmlinuz initrd.img; do
		cp "$(printf "%s\n" "$0/boot/$name"-* | sort -V | tail -n 1)" "$1/$name"
	done' "$WORK/mount" "$SYSTEM"
	power_on "$@"
}

# What a boot is judged by. The stand-in driver asks the simulated card itself.
# shellcheck disable=SC2016 # for the guest's shell
STATE='for card in /sys/class/tcunlock/*; do
	[ ! -e $card ] || echo "card $(cat $card/rate $card/outcome $card/reason | xargs)"
done
dmesg | grep -E "tcunlock|bound, rate|refused|systemd.1.: systemd .* running|Switching root"'

# boots_to_full_rate inside|outside [SCRIPT]: where the driver was, as the log's order shows.
boots_to_full_rate() {
	local driver root

	boot "$STATE
		dmesg | grep 'EXT4-fs (vda): mounted'
		tcunlock status
		${2:-}"
	says "card full unlocked confirmed"
	says "$CARD: bound, rate full"

	driver=$(sed -n 's/^\[ *\([0-9.]*\)\].*bound, rate.*/\1/p' out)
	root=$(sed -n 's/^\[ *\([0-9.]*\)\].*EXT4-fs.*/\1/p' out | sed -n 1p)
	[ "$(awk "BEGIN { print $driver < $root ? \"inside\" : \"outside\" }")" = "$1" ] ||
		fail "the driver did not bind $1 the image"
}

# Print what the image of each kernel holds.
# shellcheck disable=SC2016 # for the chroot's shell
export LIST_IMAGES='for image in /boot/initrd.img-*; do zstd -dc $image | cpio --quiet -t; done'

remember_tree() {
	inside /mnt/top/tests/rig/system/snapshot
	mv out "$WORK/tree"
}

tree_is_as_it_was() {
	inside /mnt/top/tests/rig/system/snapshot
	mv out tree
	diff "$WORK/tree" tree
}

# Publish release 0.9.9, and pull it.
next_release() {
	# shellcheck disable=SC2016 # for the chroot's shell
	inside 'version=$(sed -n "s/^PACKAGE_VERSION=//p" dkms.conf | tr -d \")
		(cd /srv/tcunlock && sed -i "s/$version/0.9.9/" dkms.conf module/logic/version.h \
			packaging/debian/changelog && git commit -qam "Release 0.9.9")
		git pull -q'
}

has_one_module() {
	inside "dkms status tcunlock; ls -d /usr/src/tcunlock*; find /lib/modules/ -name 'tcunlock*'
		$LIST_IMAGES | grep 'tcunlock\.ko'"
	says tcunlock/0.9.9
	says /usr/src/tcunlock-0.9.9
	[ "$(wc -l <out)" = 4 ] || fail "not one each of registration, source, module and copy"
}

second_kernel() {
	branch_off
	inside 'apt-get -qq install /mnt/debs/linux-*.deb; tcunlock doctor'
	boots_to_full_rate inside 'uname -sr'
	says "Linux 6.12"
}
