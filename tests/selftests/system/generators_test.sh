#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Newer real tools than Debian 12's: initramfs-tools, dracut, DKMS, ukify, kernel-install and dnf, of
# Debian 13 and of unstable. The tcunlock there is this machine's build, which so meets their libpci.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

INSTALL='FIRMWARE=/root/payload packaging/installer install'

# holds_driver LISTER: by the generator's own account, and then by doctor's.
holds_driver() {
	inside "$1 /boot/initrd.img-*"
	says lib/tcunlock/hold
	never_says tcunlock.ko
	never_says modprobe.d/tcunlock.conf
	inside 'tcunlock doctor'
}

# Ubuntu has Rust's coreutils in place of GNU's.
installed() {
	rm -rf "$SYSTEM"
	create initramfs-tools nvidia
	inside '[ ! -d /usr/lib/cargo/bin/coreutils ] || ln -s /usr/lib/cargo/bin/coreutils/* /usr/local/bin
		echo nvidia >>/etc/initramfs-tools/modules; update-initramfs -u
		install -D -t build /mnt/top/build/{test/tcunlock,tcunlock-verify,load}'
	inside "$INSTALL; tcunlock enable; tcunlock status || :; install --version"
	says "RTX 3090"
	[ "$DISK" != debian-unstable ] || says uutils
	holds_driver lsinitramfs
	leaves_boot_alone "$INSTALL"
	boots_to_full_rate
}

# From an image that was built before the opt-in.
unified_by_hand() {
	branch_off
	inside 'mkdir -p /efi/EFI/Linux /tmp/early/kernel/x86
		(cd /tmp/early && find . | cpio --quiet -o -H newc) >/tmp/microcode
		tcunlock disable --forget; update-initramfs -u
		ukify build --linux /boot/vmlinuz-* --initrd /tmp/microcode \
			--initrd /boot/initrd.img-* --output /efi/EFI/Linux/mine.efi
		cp /efi/EFI/Linux/mine.efi /tmp
		tcunlock enable || :
		cmp /efi/EFI/Linux/mine.efi /tmp/mine.efi'
	expect 1 'tcunlock doctor'
	says /efi/EFI/Linux/mine.efi
}

# The case that source_test.sh has for DKMS 3.0.
broken_for_new_kernel() {
	branch_off
	inside 'echo "#error planted" | tee -a /usr/src/tcunlock-*/module/main.c
		apt-get -qq install /mnt/debs/kernel/*.deb
		test -z "$(dpkg --audit)"; test "$(ls /boot/initrd.img-* | wc -l)" = 2
		tcunlock doctor || :'
	says "The module failed to build for Linux"
	says "#error planted"
}

with_dracut() {
	inside 'tcunlock disable --forget
		echo "force_drivers+=\" nvidia \"" >/etc/dracut.conf.d/00-nvidia.conf
		dpkg --purge --force-depends cryptsetup-initramfs initramfs-tools initramfs-tools-core
		dpkg -i /mnt/debs/dracut/*.deb
		tcunlock enable'
	holds_driver lsinitrd
	boots_to_full_rate
}

# As on Fedora, which has no update-initramfs and keeps each kernel beside its modules.
unified_by_kernel_install() {
	branch_off
	inside 'release=$(ls /lib/modules)
		rm -f /usr/sbin/update-initramfs /boot/initrd.img-*
		cp --remove-destination /boot/vmlinuz-$release /lib/modules/$release/vmlinuz
		mkdir -p /efi/EFI/Linux /efi/loader/entries
		echo root=/dev/vda >/etc/kernel/cmdline
		printf "%s\n" BOOT_ROOT=/efi layout=uki initrd_generator=dracut uki_generator=ukify \
			>/etc/kernel/install.conf
		tcunlock disable --forget
		kernel-install add $release /lib/modules/$release/vmlinuz
		tcunlock enable 2>&1; tcunlock doctor
		objcopy -O binary -j .initrd /efi/EFI/Linux/* /tmp/image; lsinitrd /tmp/image'
	says lib/tcunlock/hold
	never_says "Do not reboot"
}

# A driver's package that brings the driver into the image, and leaves us out.
driver_through_dnf() {
	branch_off
	cat >"$SYSTEM/driver.spec" <<-'END'
		Name: driver
		Version: 1
		Release: 1
		Summary: A driver
		License: GPL-2.0-only
		Provides: /bin/sh
		%description
		%posttrans
		dracut -q -f --omit tcunlock /boot/initrd.img-* $(ls /lib/modules)
		%files
	END
	inside 'rpmbuild --quiet -bb /mnt/machine/driver.spec
		dnf5 -y --releasever 1 --disable-plugin local install ~/rpmbuild/RPMS/*/driver-1*.rpm
		rpm -q driver'
	complains "the next boot may leave a card at half rate"
	complains "[driver-first]"
}

uninstalled() {
	leaves_boot_alone 'packaging/installer uninstall >&2; dkms status'
	never_says tcunlock
}

# on ITEM CASE
on() {
	DISK=$1
	"$2"
}

for disk in debian-13 debian-unstable; do
	add_slow "$disk: installing twice, with initramfs-tools, and booted" on $disk installed
	add_slow "$disk: ukify's image is read, and is left to its maker" on $disk unified_by_hand
	[ $disk != debian-13 ] ||
		add_slow "$disk: a kernel installs even if the module does not build" \
			on $disk broken_for_new_kernel
	add_slow "$disk: with dracut, and booted" on $disk with_dracut
	[ $disk != debian-unstable ] ||
		add_slow "$disk: dnf warns of a driver update that spoils the unlock" \
			on $disk driver_through_dnf
	add_slow "$disk: kernel-install's unified image is rebuilt" on $disk unified_by_kernel_install
	add_slow "$disk: uninstalling" on $disk uninstalled
done

[ -n "${TCU_ALL:-}" ] || add "the newer generators" skip "only make test-all has the time"
run_cases
