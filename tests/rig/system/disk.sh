# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # ../fetch sets the variables
# For the items that are a disk with a whole Debian system. These need root.

# What an owner has before installing tcunlock.
SYSTEM=(systemd-sysv udev kmod busybox zstd initramfs-tools dracut-core dkms openssl pahole
	linux-image-amd64 linux-headers-amd64 gcc git pkg-config libpci-dev libssl-dev
	libjansson-dev libarchive-dev)

# Each installation of a module runs depmod, which unpacks every other one.
# shellcheck disable=SC2034 # for the items
FEW_MODULES=(--dpkgopt='path-exclude=*/lib/modules/*/kernel/'{drivers,fs,net,sound}'/*'
	--dpkgopt='path-include=*/lib/modules/*/kernel/drivers/'{block/virtio,dax/,md/dm,virtio/}'*'
	--dpkgopt='path-include=*/lib/modules/*/kernel/drivers/'{input/evdev,iommu/,vfio/}'*'
	--dpkgopt='path-include=*/lib/modules/*/kernel/drivers/gpu/drm/'{drm,tiny/bochs,ttm/}'*'
	--dpkgopt='path-include=*/lib/modules/*/kernel/fs/'{efivarfs,ext4,fat,jbd2,mbcache,nls}'*')

# make_disk SUITE [MMDEBSTRAP-OPTION...]: from the sources in use. The tree stays in $scratch/root.
make_disk() {
	# Small images, since the tests build many. With --quiet, a failed download gives no reason.
	# shellcheck disable=SC2016 # for mmdebstrap's shell
	mmdebstrap --verbose --variant=apt --include="${SYSTEM[*]}" --aptopt='Acquire::Retries "3"' \
		--aptopt="$(own_apt_settings)" --dpkgopt=force-unsafe-io \
		--dpkgopt='path-exclude=/usr/share/locale/*' "${@:2}" \
		--essential-hook='install -D -m644 /dev/stdin \
			"$1/etc/initramfs-tools/conf.d/rig" <<-END
			MODULES=list
		END' "$1" "$scratch/root" "$scratch/sources.list" &>"$scratch/log" ||
		die "cannot make a Debian $1 system:"$'\n'"$(tail -n 30 "$scratch/log")"
	PATH=$PATH:/usr/sbin mkfs.ext4 -q -O ^has_journal -d "$scratch/root" "$out/disk.img" 6G >/dev/null
}

# keep_for_later FOLDER PACKAGE...: in debs/FOLDER, for tests to install.
keep_for_later() {
	mkdir -p "$out/debs/$1"
	(cd "$out/debs/$1" && apt-get "${apt_options[@]}" download "${@:2}")
}

# keep_with_needs FOLDER APT-ARGUMENT...: the same, with whatever they need that the disk lacks.
keep_with_needs() {
	local packages

	mapfile -t packages < <(apt-get "${apt_options[@]}" -s --no-install-recommends \
		"-oDir::State::status=$scratch/root/var/lib/dpkg/status" install "${@:2}" |
		sed -n 's/^Inst \([^ ]*\) [^(]*(\([^ ]*\).*/\1=\2/p')
	[ ${#packages[@]} -gt 0 ] || die "the mirror has nothing new for: ${*:2}"
	keep_for_later "$1" "${packages[@]}"
}
