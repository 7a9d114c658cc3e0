#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# make install with DESTDIR, the manual pages and the completion.

# shellcheck source=tests/selftests/packaging/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/selftests/docs/links.sh
. "$(dirname "$0")/../docs/links.sh"

COMPLETION=/usr/share/bash-completion/bash_completion

prefix() {
	umask 077
	stage install PREFIX=/opt/t
	cd "stage dir"
	cmp opt/t/bin/tcunlock "$TCU_BUILD/tcunlock"
	cmp opt/t/bin/tcunlock-verify "$TCU_BUILD/tcunlock-verify"
	cmp usr/lib/tcunlock/load "$TCU_BUILD/load"
	grep -q ' /opt/t/bin/tcunlock monitor' usr/lib/tcunlock/after-update
	[ -e usr/lib/systemd/system/sysinit.target.wants/tcunlock.service ]
	[ ! -e etc/modprobe.d ]
	[ ! -e usr/local ]
	! grep -rIE '@[A-Z]+DIR@|@VERSION@' . || fail "a placeholder is left"
	[ -z "$(find . ! -type l ! -perm 755 ! -perm 644)" ]
	cd ..
	stage uninstall PREFIX=/opt/t
	[ -z "$(ls -A "stage dir")" ]
}
add "DESTDIR and PREFIX, there and back; staging enables nothing" prefix

owners_manual() {
	local manual="stage dir/usr/local/share/doc/tcunlock" path

	stage install
	diff -r --exclude=dev --exclude=alerts.yml --exclude=CHANGELOG.md "$TOP/docs" "$manual"
	cmp "$TOP/CHANGELOG.md" "$manual/CHANGELOG.md"
	[ ! -e "$manual/dev" ] || fail "the contributors' pages are installed"
	links_lead_somewhere "$manual"

	grep -rohP '/usr/local/share/doc/[\w/.-]+' "stage dir/usr/local/share/man" >named
	while read -r path; do
		leads_somewhere "a man page" "stage dir$path"
	done <named
}
add "only the owner's manual is installed, and no link in it leads outside" owners_manual

bad_settings() {
	! stage install PREFIX=relative 2>err || fail "a relative PREFIX was taken"
	complains "must be absolute"
	! stage install GENERATORS=booster 2>err || fail "an unknown generator was taken"
	complains "'booster'"
	! stage install MANAGERS=portage 2>err || fail "an unknown package manager was taken"
	complains "'portage'"
	[ ! -e "stage dir" ]
}
add "bad settings install nothing" bad_settings

# The installed script, on this case's folders.
only_copies() {
	local store=lib/firmware/tcunlock theirs=lib/firmware/nvidia/ga102/gsp name

	sed -E 's#([ =])/(lib|etc|run|var)/#\1\2/#g' "$TOP/packaging/before-removal" >script
	mkdir -p $store/{ampere,ada} $theirs
	for name in payload plain xz zst other linked; do
		echo "$name" >"$store/ampere/$name.bin"
	done
	cp $store/ampere/plain.bin $store/ada
	cp $store/ampere/plain.bin $theirs
	xz <$store/ampere/xz.bin >$theirs/xz.bin.xz
	zstd <$store/ampere/zst.bin >$theirs/zst.bin.zst
	echo "another release" >$theirs/other.bin
	ln -sr $store/ampere/linked.bin $theirs

	sh script --keep-all >out
	[ "$(find $store -type f | wc -l)" = 7 ]
	sh script >out
	says "stay in $store"
	[ "$(cd $store && echo ./* ./*/*)" = "./ampere $(echo ./ampere/{linked,other,payload}.bin)" ]

	rm $store/ampere/*
	sh script >out
	[ ! -e $store ]
	[ ! -s out ]
}
add "uninstalling deletes an imported file only if the system has another copy" only_copies

own_rebuild() {
	sed -E 's#@BINDIR@/tcunlock#echo#; s#([ =])/run/#\1#' "$TOP/packaging/updates/after-update" >hook
	TCUNLOCK_REBUILDING=1 sh hook 2>err
	[ ! -s err ]
	sh hook 2>err
	complains "monitor update"
}
add "the update hook is silent during our own rebuild, and checks afterwards" own_rebuild

release_only() {
	stage install BUILD=build/test
	cmp "stage dir/usr/local/bin/tcunlock" "$TCU_BUILD/tcunlock"
	cmp "stage dir/usr/src/tcunlock-$VERSION/module/logic/pins.c" "$TOP/module/logic/pins.c"
}
add "BUILD= does not install the test build" release_only

one_version() {
	local name=tcunlock-$VERSION

	! grep -rIwF "$VERSION" "$TOP"/{Kbuild,Makefile,module,packaging,tools} ||
		fail "the version is set outside dkms.conf"
	tar -xf "$TOP/$("$TOP/packaging/make-dist")"
	grep -qx "Version: *$VERSION" "$name/packaging/rpm/tcunlock.spec"
	[[ $(head -n 1 "$name/packaging/debian/changelog") == "tcunlock ($VERSION) "* ]]
	[ "$("$name/packaging/commit")" = "$("$TOP/packaging/commit")" ]
	grep -q "^## $VERSION" "$name/CHANGELOG.md"
}
add "the version is set in one place, and the source archive has it and the commit" one_version

commit() {
	local git=(git -c user.name=test -c user.email=test@example.org)

	mkdir -p source/packaging
	cp "$TOP/packaging/commit" source/packaging
	"${git[@]}" init -q
	"${git[@]}" commit -q --allow-empty -m "Another project"
	[ -z "$(source/packaging/commit)" ]

	cd source
	"${git[@]}" init -q
	"${git[@]}" add .
	"${git[@]}" commit -qm Ours
	[ "$(packaging/commit)" = "$(git rev-parse --short HEAD)" ]
	echo >>packaging/commit
	[ "$(packaging/commit)" = "$(git rev-parse --short HEAD)-dirty" ]
}
add "the commit is our own repository's, and says whether files were changed" commit

# completes WORD...: the last is the one being typed. The choices go to "out".
completes() {
	# shellcheck disable=SC2016 # for the inner shell
	bash -c 'source "$0"; source "$TOP/packaging/completion/$1"
		tcunlock() { "$TCU_BUILD/tcunlock" --root root "$@"; }
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*" COMP_POINT=${#COMP_LINE}
		"_${1/-/_}" "$1"
		echo "${COMPREPLY[*]}"' $COMPLETION "$@" >out 2>err
}

# describes PROGRAM PAGE [COMMAND...]: each option of a command's --help is in the page,
# and is offered after that command.
describes() {
	local option command offered

	# shellcheck disable=SC2086 # a command may be two words, or none
	for command in "${@:3}"; do
		completes "$1" $command --
		offered=" $(cat out) "
		for option in $("$TCU_BUILD/$1" $command --help | grep -oE -- '--[a-z-]+'); do
			grep -qF -- "${option//-/\\-}" "$TOP/packaging/man/$2" || fail "$2 lacks $option"
			[[ $offered == *" $option "* ]] || fail "the completion lacks $option"
		done
	done
	[ -n "$option" ]
}
add "tcunlock's options are in its page and its completion" \
	describes tcunlock tcunlock.8 enable disable "firmware import" status try rom
add "so are tcunlock-verify's" describes tcunlock-verify tcunlock-verify.1 ''

operands() {
	device $CARD 2204
	device 0000:02:00.0 1b80
	completes tcunlock --root status d
	[ "$(cat out)" = "doctor disable" ]
	completes tcunlock firmware ''
	[ "$(cat out)" = "import list" ]
	completes tcunlock enable ''
	[ "$(cat out)" = "all $CARD" ]
	completes tcunlock-verify --device ''
	[ "$(cat out)" = "$CARD 0000:02:00.0" ]
}
add "completion of commands and addresses" operands

run_cases
