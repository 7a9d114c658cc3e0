# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016 # for jq, and for other shells
# A mock machine with tcunlock installed: one kernel, one image, an RTX 2080 Ti or 3090.

# shellcheck source=tests/selftests/tool/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export CARD=0000:01:00.0 RELEASE=6.8.0-1
export SETTINGS=etc/modprobe.d/tcunlock.conf IMAGE=boot/initrd.img-$RELEASE
EFIVARS=sys/firmware/efi/efivars
export MARKER=$EFIVARS/TcunlockGuard-5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953
export TICKET=$EFIVARS/TcunlockOnce-5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953
export SECURE_BOOT=$EFIVARS/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c

# put PATH [TEXT]: the text may hold printf's escapes, and gets no final newline.
put() {
	local file=$ROOT/$1

	[ -d "${file%/*}" ] || mkdir -p "${file%/*}"
	printf %b "${2:-}" >"$file"
}

# variable PATH TEXT
variable() {
	put "$1" "\x07\x00\x00\x00$2"
}

# little_endian NUMBER
little_endian() {
	printf '\\x%02x\\x%02x\\x00\\x00' $(($1 & 255)) $(($1 >> 8))
}

# key_list PATH CERTIFICATE...: as a variable, with one EFI_SIGNATURE_LIST for each.
key_list() {
	local der size guid=0123456789abcdef

	variable "$1" ''
	for der in "${@:2}"; do
		size=$(($(stat -c %s "$der") + 16))
		printf %b "$guid$(little_endian $((size + 28)))\x00\x00\x00\x00" \
			"$(little_endian $size)$guid"
		cat "$der"
	done >>"$ROOT/$1"
}

# kernel RELEASE [MODULE...]
kernel() {
	local name folder=lib/modules/$1

	mkdir -p "$ROOT/$folder/kernel"
	for name in "${@:2}"; do
		put "$folder/updates/$name.ko" "\0version=0.1.0\0"
		echo "updates/$name.ko:" >>"$ROOT/$folder/modules.dep"
	done
}

archive() {
	(cd "$1" && find . | cpio --quiet -o -H newc)
}

# image [MODULE...]: as a generator without our hook would make it.
image() {
	local name

	rm -rf tree
	mkdir -p tree/usr/lib/modules/$RELEASE "$ROOT/boot"
	touch tree/init
	for name; do
		touch "tree/usr/lib/modules/$RELEASE/$name.ko.xz"
	done
	archive tree | gzip -1 >"$ROOT/$IMAGE"
}

# What every machine has, whatever its card.
common_files() {
	kernel $RELEASE tcunlock nvidia nvidia-drm nouveau vfio-pci
	image
	put usr/lib/systemd/systemd
	put usr/lib/tcunlock/load
	put usr/lib/systemd/system/sysinit.target.wants/tcunlock.service
	variable "$SECURE_BOOT" '\x00'
	put $SETTINGS 'options tcunlock targets=all guard=on\n'
}

# held_image [SCRIPT...]: with the driver and our initramfs-tools hook. The scripts are init-top's.
held_image() {
	image nvidia
	[ $# -gt 0 ] || set -- tcunlock udev
	install -D /dev/null tree/usr/lib/tcunlock/hold
	mkdir -p tree/scripts/init-top
	printf '/scripts/init-top/%s "$@"\n' "$@" >tree/scripts/init-top/ORDER
	archive tree >"$ROOT/$IMAGE"
}

# As the hooks of 0.1.0 made it.
old_release_image() {
	image nvidia tcunlock
	install -D /dev/null tree/usr/lib/tcunlock/load
	archive tree >"$ROOT/$IMAGE"
}

# machine [ID]
machine() {
	local profile=ampere

	[ -d "$WORK/common" ] || ROOT=$WORK/common common_files
	cp -r "$WORK/common/." "$ROOT"
	[[ ${1:-2204} == 2[2-5]* ]] || profile=turing
	install_by_hand $profile
	device $CARD "${1:-2204}"
}

# generator PATH SCRIPT: a mock one, which the tool runs in a chroot. It notes its calls.
generator() {
	[ "$EUID" = 0 ] || [ ${#launcher[@]} != 0 ] || launcher=(unshare --map-root-user)
	"${launcher[@]}" true || skip "no user namespaces"
	[ -e "$ROOT/bin/sh" ] || install -D "$CACHE/busybox/busybox" "$ROOT/bin/sh"
	put "$1" "#!/bin/sh\necho \"\${0##*/} \$*\" >>/calls\necho noise\n$2\n"
	chmod +x "$ROOT/$1"
}

# on_small FOLDER SIZE: the tool sees that folder on a partition of that size.
on_small() {
	launcher=(unshare --map-root-user --mount sh -c 'd=$0; mv "$d" small; mkdir "$d"
		mount -t tmpfs -o "size=$1" tmpfs "$d" && cp -a small/. "$d" || exit 99
		shift; "$@"; status=$?
		rm -r small; cp -a "$d" small; umount "$d"; rmdir "$d"; mv small "$d"; exit $status'
		"$ROOT/$1" "$2")
	"${launcher[@]}" true || skip "no mount namespaces"
}

# An image that loads the driver, and at /good one that holds it back.
with_driver() {
	held_image
	mv "$ROOT/$IMAGE" "$ROOT/good"
	image nvidia
	chmod 600 "$ROOT/$IMAGE"
}

# A machine whose image is due for a rebuild, with a copy of that at /old. It has no firmware,
# since checking that is most of the tool's time.
due() {
	machine 1e04
	rm -r "$STORE"
	with_driver
	cp "$ROOT/$IMAGE" "$ROOT/old"
}

# host_program NAME SCRIPT: one of the mock machine's, which the loader runs with no chroot.
host_program() {
	mkdir -p "$ROOT/usr/sbin"
	printf '#!/bin/bash\n%s\n' "$2" >"$ROOT/usr/sbin/$1"
	chmod +x "$ROOT/usr/sbin/$1"
}

# shellcheck disable=SC2120 # the suites give it arguments
loader() {
	"$TCU_BUILD/load" --root "$ROOT" "$@"
}

# The real loader, and the real modprobe on the mock machine's modprobe.d. In place
# of a load, the options that the kernel would get go to "loaded".
run_loader() {
	local modules

	modules=$WORK/loader/lib/modules/$(uname -r)
	if [ ! -d "$modules" ]; then
		mkdir -p "$modules"
		echo 'int x;' | cc -c -x c -o "$modules/tcunlock.ko" -
		(exec -a depmod kmod -b "$WORK/loader") 2>/dev/null
	fi
	rm -f loaded
	host_program modprobe "exec -a modprobe kmod -d $WORK/loader -C $ROOT/etc/modprobe.d \\
		--show-depends \"\$@\" >$PWD/loaded"
	loader 2>loader.err
}

loader_loads() {
	run_loader && [ -s loaded ]
}

# card_is RATE OUTCOME REASON [ADDRESS]: what the loaded module says of it.
card_is() {
	local folder=sys/class/tcunlock/${4:-$CARD}

	put sys/module/tcunlock/parameters/targets 'all\n'
	put "$folder/rate" "$1\n"
	put "$folder/outcome" "$2\n"
	put "$folder/reason" "$3\n"
}

# The module has used any ticket, and nothing is left of the boot before.
reboot() {
	rm -rf "${ROOT:?}"/{"$TICKET",run,sys/module,sys/class/tcunlock}
}

# settings_are LINE...: after the header.
settings_are() {
	diff <(tail -n +2 "$ROOT/$SETTINGS") <(printf '%s\n' "$@")
}

# finds SEVERITY ID [FIX]: doctor does, and exits as that severity demands.
finds() {
	expect "$([ "$1" = note ] && echo 0 || echo 1)" doctor --json
	json --arg severity "$1" --arg id "$2" --arg fix "${3:-}" \
		'any(.findings[]; .severity == $severity and .id == $id and
			(.fix | contains($fix)))'
}

finds_no() {
	run_program doctor --json >out 2>err || true
	json --arg id "$1" 'all(.findings[]; .id != $id)'
}

# Run the last fix that doctor printed for a finding, on the mock machine's files.
apply_fix() {
	local fix

	fix=$(jq -r --arg id "$1" '.findings[] | select(.id == $id).fix' out)
	fix=${fix// \/etc\// $ROOT/etc/}
	mkdir -p "$ROOT"/etc/{initramfs-tools,dracut.conf.d}
	bash -ec 'sudo() { case $1 in tee | sed) "$@" ;; esac; }; '"$fix" >/dev/null
}
