# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# A real Debian system on a disk image. Tests change it in a chroot, where sysfs
# shows the cards that the guest will have, and then boot it. Unlike other suites'
# cases, these go on from where the one before left off.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cases.sh"

export CARD=0000:01:00.0
SYSTEM=$WORK/system
DISK=debian	# the item of tests/rig/items that it starts from
DEVICES=(2204)	# the cards' ids
export EACH_GENERATION='2204 1e04 2684'
ENVIRONMENT=()	# more variables for the chroot
OVMF=$CACHE/qemu-vfio/usr/share/OVMF

# The time limits are for a busy host, which must not change a result.
CMDLINE='systemd.unit=rig.service fsck.mode=skip systemd.default_timeout_start_sec=900
	udev.event_timeout=900 rd.timeout=900 rd.retry=900 mitigations=off cryptomgr.notests'
# With what tests/vm adds when it starts the kernel itself.
export LOADERS_CMDLINE="console=ttyS0 loglevel=5 panic=-1 no_timer_check slub_debug=FP \
${CMDLINE//[[:space:]]/ }"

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
	local index device

	mkdir -p "$SYSTEM" "$WORK/mount" "$WORK/sys/bus/pci/devices"
	for index in "${!DEVICES[@]}"; do
		# Behind its root port, as in tests/vm, since tcunlock knows a card by its place.
		device=$WORK/sys/devices/pci0000:00/0000:00:0$((index + 2)).0/0000:0$((index + 1)):00.0
		mkdir -p "$device"
		ln -sfr "$device" "$WORK/sys/bus/pci/devices"
		echo 0x10de >"$device/vendor"
		echo "0x${DEVICES[index]}" >"$device/device"
		echo 0x030000 >"$device/class"
	done
	"$TOP/tests/rig/fetch" "$DISK"
	cp --sparse=always "$CACHE/$DISK/disk.img" "$SYSTEM"
	inside "/mnt/top/tests/rig/system/prepare $1 $2 ${DEVICES[*]}"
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

# The firmware then starts what is in /efi.
make_esp() {
	# shellcheck disable=SC2016 # for the chroot's shell
	inside 'rm -f /mnt/machine/esp.img
		mkfs.vfat -F 32 -C /mnt/machine/esp.img $((512 * 1024))
		mcopy -s -i /mnt/machine/esp.img /efi/* ::'
	[ -p "$SYSTEM/console.in" ] || mkfifo "$SYSTEM/console.in"
}

# power_on SCRIPT [OPTION...]: its output is then in "out", and the console's in console.log.
# tests/vm must exit with $ENDS_WITH, by default 0.
power_on() {
	local status=0

	printf '%s\n' "CARD=$CARD" "$1" >script
	[[ " ${*:2} " == *" --card "* ]] || set -- "$@" "${DEVICES[@]/#/--card=}"
	"$TOP/tests/vm" --system "$SYSTEM" --logs . --memory 1536 \
		--timeout 1800 \
		--append "${CMDLINE//[[:space:]]/ } ${APPEND:-}" "${@:2}" script \
		>out 2>err || status=$?
	[ "$status" = "${ENDS_WITH:-0}" ] ||
		fail "the guest's exit status is $status: $(tail -n 40 console.log)"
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
dmesg | grep -E "Linux version|tcunlock|nvidia|rig:|Console: switching|EXT4-fs|ordering cycle|bochs"
grep -sE "DynamicPowerManagement:|RegistryDwords:" /proc/driver/nvidia/params || :
systemctl --failed --plain --no-legend | sed "s/^/failed unit: /"'

# in_order TEXT...: in the kernel's log of the last boot.
in_order() {
	local rest text

	rest=$(grep '^\[ *[0-9]' out)
	for text; do
		[[ $rest == *"$text"* ]] || fail "the log lacks this, or has it too early: $text"
		rest=${rest#*"$text"}
	done
}

ROOT_MOUNTED='): mounted filesystem'

# bound_in_real_root RATE: the driver took each card at that rate, and none in the initramfs.
bound_in_real_root() {
	in_order "$ROOT_MOUNTED" "bound, rate"
	[ "$(sed "/$ROOT_MOUNTED/q" out | grep -c "bound, rate")" = 0 ] || fail "it was not held"
	[ "$(grep -c "bound, rate $1" out)" = ${#DEVICES[@]} ] || fail "not every card was $1"
}

all_unlocked() {
	bound_in_real_root full
	[ "$(grep -c "^card full unlocked confirmed" out)" = ${#DEVICES[@]} ]
	never_says "failed unit: "
	never_says "ordering cycle"
}

# boots_to_full_rate [SCRIPT]
# shellcheck disable=SC2120 # it is optional
boots_to_full_rate() {
	boot "$STATE; tcunlock status
		${1:-}"
	all_unlocked
}

# leaves_boot_alone SCRIPT: not even a file's date may change.
leaves_boot_alone() {
	inside "shopt -s extglob
		boot_files() { find /@(boot|efi) -printf '%p %i %s %C@\n'; }
		boot_files >/tmp/boot-files
		$1
		boot_files | diff /tmp/boot-files - >&2"
}

# Print what the image of each kernel holds.
# shellcheck disable=SC2016 # for the chroot's shell
export LIST_IMAGES='for image in /boot/initrd.img-*; do
	{
		# Newer generators put what is compressed already into a plain archive, in front.
		! cmp -s -n 6 $image <(echo 070701) || cpio --quiet -t
		zstd -dc | cpio --quiet -t
	} <$image
done'

# Print the unpacked size of the images.
export IMAGE_SIZE='zstd -dc /boot/initrd.img-* | wc -c'

# images_hold_only [STARTER...]: of ours, just the hold script and those files that start it.
images_hold_only() {
	inside "$LIST_IMAGES"
	{ grep tcunlock out || :; } | sed 's|^usr/||' | sort -u >ours
	printf '%s\n' ${1:+lib/tcunlock lib/tcunlock/hold} "$@" | sed '/^$/d' | sort | diff ours -
}

# enable_holds_driver ARGUMENTS STARTER...: the one rebuild, and what it adds.
enable_holds_driver() {
	local before

	images_hold_only
	inside "$IMAGE_SIZE"
	before=$(cat out)
	inside "tcunlock enable $1"
	says "Every boot will try to unlock"
	images_hold_only "${@:2}"
	grep -q '/nvidia[a-z-]*\.ko' out || fail "the image has lost the driver"
	inside "$IMAGE_SIZE"
	echo "the image grew by $(($(cat out) - before)) bytes"
	[ $(($(cat out) - before)) -lt 65536 ]
}

export BUILD_PACKAGES='DEB_BUILD_OPTIONS="noopt noautodbgsym" make -s deb'
export INIT_TOP=scripts/init-top/tcunlock
# shellcheck disable=SC2034 # for the tests
HOLD_UNIT=(lib/systemd/system/{,sysinit.target.wants/}tcunlock-hold.service)

remember_tree() {
	inside /mnt/top/tests/rig/system/snapshot
	mv out "$WORK/tree"
}

tree_is_as_it_was() {
	inside /mnt/top/tests/rig/system/snapshot
	mv out tree
	diff "$WORK/tree" tree
}

# The payloads that uninstalling has spared.
remove_payloads() {
	says "stay in /lib/firmware/tcunlock"
	# shellcheck disable=SC2016 # for the chroot's shell
	inside 'for file in /root/payload/payload-*.bin; do
			family=${file##*-} && store=/lib/firmware/tcunlock/${family%.bin}
			cmp $file $store/payload.bin; rm $store/payload.bin; rmdir $store
		done
		rmdir /lib/firmware/tcunlock'
}

# Publish release 0.9.9, and pull it.
next_release() {
	inside '(cd /srv/tcunlock && sed -i "/^PACKAGE_VERSION=/s/=.*/=\"0.9.9\"/" dkms.conf &&
			git commit -qam "Release 0.9.9")
		git pull -q'
}

has_one_module() {
	inside "dkms status tcunlock; ls -d /usr/src/tcunlock*; find /lib/modules/ -name 'tcunlock*'"
	says tcunlock/0.9.9
	says /usr/src/tcunlock-0.9.9
	[ "$(wc -l <out)" = 3 ] || fail "not one each of registration, source and module"
}

second_kernel() {
	branch_off
	inside 'apt-get -qq install /mnt/debs/kernel/*.deb; tcunlock doctor'
	boots_to_full_rate
	says "Linux version 6.12"
}
