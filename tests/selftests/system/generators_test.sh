#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Newer real tools than Debian 12's: initramfs-tools, dracut, DKMS, ukify, kernel-install and dnf, of
# Debian 13 and of unstable. The tcunlock there is this machine's build, which so meets their libpci.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

INSTALL='FIRMWARE=/root/payload packaging/installer install'

# holds_us LISTER: by the generator's own account, and then by doctor's.
holds_us() {
	local name

	inside "$1 /boot/initrd.img-*"
	for name in tcunlock.ko lib/tcunlock/{load,console,modinfo} 71-tcunlock.rules \
		modprobe.d/tcunlock.conf firmware/tcunlock/ampere/{payload,gsp-570.144}.bin; do
		says "$name"
	done
	inside 'tcunlock doctor'
}

# Ubuntu has Rust's coreutils in place of GNU's.
installed() {
	rm -rf "$SYSTEM"
	create initramfs-tools nvidia
	inside '[ ! -d /usr/lib/cargo/bin/coreutils ] || ln -s /usr/lib/cargo/bin/coreutils/* /usr/local/bin
		echo nvidia >>/etc/initramfs-tools/modules; update-initramfs -u
		install -D -t build /mnt/top/build/{test/tcunlock,tcunlock-verify}'
	inside "$INSTALL; tcunlock enable; tcunlock status || :; install --version"
	says "RTX 3090"
	[ "$DISK" != debian-unstable ] || says uutils
	holds_us lsinitramfs
	inside "$INSTALL"
}

unified_by_hand() {
	branch_off
	inside 'mkdir -p /efi/EFI/Linux /tmp/early/kernel/x86
		(cd /tmp/early && find . | cpio --quiet -o -H newc) >/tmp/microcode
		ukify build --linux /boot/vmlinuz-* --initrd /tmp/microcode \
			--initrd /boot/initrd.img-* --output /efi/EFI/Linux/mine.efi
		tcunlock doctor'
	expect 1 'tcunlock disable'
	complains "/efi/EFI/Linux/mine.efi still loads tcunlock"
}

# The case that source_test.sh has for DKMS 3.0.
broken_for_new_kernel() {
	branch_off
	inside 'echo "#error planted" | tee -a /usr/src/tcunlock-*/module/main.c
		apt-get -qq install $(ls /mnt/debs/* | grep -v /dracut_)
		test -z "$(dpkg --audit)"; test "$(ls /boot/initrd.img-* | wc -l)" = 2
		tcunlock doctor || :'
	says "The module failed to build for Linux"
	says "#error planted"
}

with_dracut() {
	inside 'tcunlock disable
		echo "force_drivers+=\" nvidia \"" >/etc/dracut.conf.d/00-nvidia.conf
		dpkg --purge --force-depends cryptsetup-initramfs initramfs-tools initramfs-tools-core
		dpkg -i /mnt/debs/dracut_*.deb
		tcunlock enable'
	says "Rebuilt /boot/initrd.img-"
	holds_us lsinitrd
	boots_to_full_rate inside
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
		kernel-install add $release /lib/modules/$release/vmlinuz
		tcunlock doctor'

	# As far as the last plugin, the real file has not been touched.
	inside 'cp /efi/EFI/Linux/* /tmp/old
		printf "#!/bin/sh\ncp /efi/EFI/Linux/* /tmp/staged; cp /proc/$$/root/efi/EFI/Linux/* /tmp/real" |
			install -D /dev/stdin /etc/kernel/install.d/99-witness.install
		tcunlock disable
		cmp /tmp/old /tmp/real; cmp /tmp/staged /efi/EFI/Linux/*'
	says "Rebuilt /efi/EFI/Linux/"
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

# The last image was made while our hook was installed, and names it.
uninstalled() {
	inside 'packaging/installer uninstall >&2; dkms status
		lsinitrd /boot/initrd.img-* | grep -vx tcunlock'
	says nvidia.ko
	never_says tcunlock
}

# on ITEM CASE
on() {
	DISK=$1
	"$2"
}

for disk in debian-13 debian-unstable; do
	add_slow "$disk: installing twice, with initramfs-tools" on $disk installed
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
