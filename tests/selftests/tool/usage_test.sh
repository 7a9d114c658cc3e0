#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The command line.

# shellcheck source=tests/selftests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

help_and_version() {
	local word commit

	expect 0 --version
	commit=$("$TOP/packaging/commit")
	[ "$(cat out)" = "tcunlock $VERSION${commit:+ (commit $commit)}" ]
	expect 0 --help
	for word in try status "firmware import" "firmware list" "rom FILE" --json --root; do
		says "$word"
	done
	never_says monitor
	never_says --once
}
add "--help lists what owners use, and --version has the commit" help_and_version

# own_help COMMAND HAS LACKS
own_help() {
	# shellcheck disable=SC2086 # a command may be two words
	expect 0 $1 --help
	says "  $1 "
	says "$2"
	never_says "$3"
}
add "try has a help of its own" own_help try --figure --once
add "so has enable" own_help enable --reset-guard --figure
add "so has a command that needs an operand" own_help rom --json status
add "so has a command of two words" own_help "firmware import" --check "firmware list"
add "so has a group of commands" own_help monitor "monitor export FOLDER" "firmware list"

refused() {
	expect 2 "${@:2}"
	complains "$1"
	[ ! -s out ]
}
add "an option with no command" refused "does not take --once" --once
add "an unknown command" refused "'frobnicate'" frobnicate --json
add "half a command" refused "needs a subcommand" firmware
add "an unknown subcommand" refused "'firmware status'" firmware status
add "a subcommand alone" refused "'list'" list
add "an unknown option" refused "'--frob'" status --frob
add "an ambiguous abbreviation" refused "'--for'" disable --for
add "an option without its value" refused "--profile needs a value" firmware list --profile
add "an unknown profile" refused "'pascal'" firmware list --profile pascal
add "a missing operand" refused "needs FILE" rom
add "an extra operand" refused "'b'" rom a b
add "an operand for status" refused "'01:00.0'" status 01:00.0
add "--profile where it means nothing" refused "--profile" status --profile ada
add "--pci-dump where it means nothing" refused "--pci-dump" rom a --pci-dump b

options_anywhere() {
	expect 1 --json --profile ada firmware list
	json '.profiles[0].profile == "ada"'
	mv out before
	POSIXLY_CORRECT=1 expect 1 firmware --json list --profile=ada
	cmp before out
}
add "options go before, between and after the words" options_anywhere

end_of_options() {
	cp "$FIXTURES/ada.rom" ./--json
	expect 0 rom -- --json
	grep -qx 'file  *--json' out
}
add "-- ends the options" end_of_options

bad_root() {
	ROOT=nowhere expect 1 status --json
	json '.error == "--root nowhere: No such file or directory"'
	touch plain
	ROOT=plain expect 1 firmware list --profile all
	complains "--root plain: Not a directory"
}
add "--root must be a folder" bad_root

full_output() {
	local status=0

	"$TOOL" --root "$ROOT" rom "$FIXTURES/ada.rom" >/dev/full 2>err || status=$?
	[ "$status" = 1 ]
	complains "cannot write"
}
add "output that cannot be written is a failure" full_output

run_cases
