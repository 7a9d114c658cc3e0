# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What is installed, and where. PREFIX moves the programs and their manuals. The
# rest lies where DKMS and the generators look for it, or is needed before
# /usr/local may be mounted.

VERSION=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"$/\1/p' dkms.conf)
BINDIR=$PREFIX/bin
DOCDIR=$PREFIX/share/doc/tcunlock
SOURCES=/usr/src/tcunlock-$VERSION

# The generators to install hooks for. A machine may change its own at any time.
: "${GENERATORS:=initramfs-tools dracut mkinitcpio}" "${UNITDIR:=/usr/lib/systemd/system}"

# The package managers to hook into, by default this machine's. On a system without apt,
# a folder /etc/apt would mislead other programs.
: "${MANAGERS=$(type -P dnf5 dpkg pacman rpm | sed 's|.*/||')}"

# each_file COMMAND: run COMMAND KIND SOURCE PATH for each. See put_file for the kinds.
each_file() {
	local name

	"$1" program build/tcunlock "$BINDIR/tcunlock"
	"$1" program build/tcunlock-verify "$BINDIR/tcunlock-verify"
	"$1" text packaging/man/tcunlock.8 "$PREFIX/share/man/man8/tcunlock.8"
	"$1" text packaging/man/tcunlock-verify.1 "$PREFIX/share/man/man1/tcunlock-verify.1"
	for name in tcunlock tcunlock-verify; do
		"$1" text "packaging/completion/$name" \
			"$PREFIX/share/bash-completion/completions/$name"
	done
	# The owner's manual. docs/dev is for contributors, who have the source.
	for name in CHANGELOG.md docs/*.md docs/ABI/*; do
		"$1" data "$name" "$DOCDIR/${name#docs/}"
	done

	for name in dkms.conf Kbuild module/*.[ch] module/*/*.[ch]; do
		"$1" data "$name" "$SOURCES/$name"
	done
	"$1" script packaging/build-module /usr/lib/tcunlock/build-module
	"$1" script packaging/before-removal /usr/lib/tcunlock/before-removal
	# A package is removed by its package manager.
	if [ -z "$DESTDIR" ]; then
		"$1" data packaging/manifest.sh /usr/lib/tcunlock/manifest.sh
		"$1" script packaging/uninstall /usr/lib/tcunlock/uninstall
		"$1" link /usr/lib/tcunlock/uninstall "$BINDIR/tcunlock-uninstall"
	fi
	for name in /etc/kernel/{,header_}postinst.d/dkms-tcunlock \
		/usr/lib/kernel/install.d/41-tcunlock.install; do
		"$1" script packaging/kernel-hook "$name"
	done

	# SELinux confines a program in /usr/lib as it does init, and one in libexec not.
	"$1" program build/load /usr/libexec/tcunlock/load
	"$1" link ../../libexec/tcunlock/load /usr/lib/tcunlock/load
	"$1" data packaging/boot/81-tcunlock.rules /usr/lib/udev/rules.d/81-tcunlock.rules
	"$1" text packaging/boot/tcunlock.service "$UNITDIR/tcunlock.service"
	"$1" text packaging/boot/tcunlock-up.service "$UNITDIR/tcunlock-up.service"
	"$1" link ../tcunlock.service "$UNITDIR/sysinit.target.wants/tcunlock.service"

	"$1" script packaging/hold/hold /usr/lib/tcunlock/hold
	"$1" data packaging/hold/tcunlock-hold.service /usr/lib/tcunlock/tcunlock-hold.service
	for name in $GENERATORS; do
		each_hook_file "$1" "$name"
	done

	"$1" data packaging/monitoring/alerts.yml "$DOCDIR/alerts.yml"
	"$1" data packaging/monitoring/72-tcunlock-check.rules \
		/usr/lib/udev/rules.d/72-tcunlock-check.rules
	for name in tcunlock-check.service tcunlock-metrics.{service,timer}; do
		"$1" text "packaging/monitoring/$name" "$UNITDIR/$name"
	done
	"$1" link ../tcunlock-check.service "$UNITDIR/multi-user.target.wants/tcunlock-check.service"

	"$1" script packaging/updates/after-update /usr/lib/tcunlock/after-update
	for name in $MANAGERS; do
		each_manager_file "$1" "$name"
	done
}

# each_manager_file COMMAND MANAGER
each_manager_file() {
	local from=packaging/updates

	case $2 in
	dnf5) "$1" text $from/dnf5.actions /etc/dnf/libdnf5-plugins/actions.d/tcunlock.actions ;;
	dpkg)
		"$1" text $from/apt.conf /etc/apt/apt.conf.d/99tcunlock
		"$1" text $from/dpkg.cfg /etc/dpkg/dpkg.cfg.d/tcunlock
		;;
	pacman) "$1" text $from/pacman.hook /usr/share/libalpm/hooks/zzz-tcunlock-check.hook ;;
	rpm) "$1" script $from/kernel-install /usr/lib/kernel/install.d/99-tcunlock-check.install ;;
	*) die "MANAGERS: '$2' is not dnf5, dpkg, pacman or rpm" ;;
	esac
}

# each_hook_file COMMAND GENERATOR
each_hook_file() {
	local from=packaging/$2 dracut=/usr/lib/dracut/modules.d/99tcunlock

	case $2 in
	initramfs-tools)
		"$1" script "$from/hook" /usr/share/initramfs-tools/hooks/zz-tcunlock
		"$1" script "$from/init-top" /usr/share/initramfs-tools/scripts/init-top/tcunlock
		;;
	dracut)
		"$1" script "$from/module-setup.sh" "$dracut/module-setup.sh"
		"$1" script "$from/tcunlock-hold.sh" "$dracut/tcunlock-hold.sh"
		;;
	mkinitcpio)
		"$1" text "$from/install" /usr/lib/initcpio/install/tcunlock
		"$1" text "$from/hook" /usr/lib/initcpio/hooks/tcunlock
		"$1" text "$from/drop-in.conf" /etc/mkinitcpio.conf.d/zz-tcunlock.conf
		;;
	*) die "GENERATORS: '$2' is not initramfs-tools, dracut or mkinitcpio" ;;
	esac
}

fill_in() {
	sed -e "s|@BINDIR@|$BINDIR|g" -e "s|@DOCDIR@|$DOCDIR|g" -e "s|@VERSION@|$VERSION|g" "$1"
}

# write_file MODE PATH, from standard input. Rust's coreutils, which Ubuntu has, cannot
# "install /dev/stdin" over a file that is there.
write_file() {
	mkdir -p "${2%/*}"
	cat >"$2.new~"
	chmod "$1" "$2.new~"
	mv -f "$2.new~" "$2"
}

put_file() {
	local target=$DESTDIR$3

	mkdir -p "${target%/*}"
	case $1 in
	program) install -m755 "$2" "$target" ;;
	data) install -m644 "$2" "$target" ;;
	script) fill_in "$2" | write_file 755 "$target" ;;
	text) fill_in "$2" | write_file 644 "$target" ;;
	link) ln -sfn "$2" "$target" ;;
	esac
}

print_path() {
	echo "$3"
}
