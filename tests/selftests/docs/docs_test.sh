#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual against the code.
# shellcheck disable=SC2016 # the backquotes are Markdown's

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "$0")/../cases.sh"
# shellcheck source=tests/selftests/docs/links.sh
. "$(dirname "$0")/links.sh"

DOCS=$TOP/docs
PAGES=("$TOP"/*.md "$DOCS"/*.md "$DOCS"/dev/*.md)

set_up_case() {
	:
}

# agree WHAT: the files "code" and "manual" hold the same lines, and some.
agree() {
	[ -s code ] || fail "found no $1 in the code"
	diff <(sort -u code) <(sort -u manual) || fail "the $1 differ: < in the code, > in the manual"
}

is_current() {
	diff "$DOCS/$1" "$TCU_BUILD/docs/$1" || fail "run 'make docs'"
}
add "the card list is the module's" is_current cards.md
add "the evidence for each card is the tool's" is_current dev/tested.md
add "the named jobs are the verifier's" is_current reference.md

completes_named_jobs() {
	grep -oP '\.name = "\K[^"]+' "$TOP/tools/verify/job/named_jobs.c" >code
	grep -ozP -- "--figure\)\s+choices='\K[^']*?(?= it/s)" \
		"$TOP/packaging/completion/tcunlock-verify" | tr -s ' \t\0' '\n' >manual
	agree "named jobs"
}
add "and the shell completes each" completes_named_jobs

# The project may know of a report that is newer than the collection, but of nothing less.
evidence_is_the_published() {
	need_shared cards.csv
	tail -n +2 "$TCU_SHARED/cards.csv" | sed 's/ (note: .*//' | awk -F, '
		$6 == "none" { $7 = "" }
		{ sub(/ /, ", ", $7); print $1 "|" $2 "|" $3 "|" $6 "|" $7 }' >collected
	sed -E 's/\| (report|not timed) /| hardware-report /; s/\| listed /| peer-lists-it /
		s/ *\| */|/g; s/^\|//; s/\|$//' "$DOCS/dev/tested.md" >manual
	[ -s collected ]
	grep -vxFf manual collected >differing || true
	! grep -F '|hardware-report|' differing || fail "the list lacks these reports, or differs"
	! cut -d '|' -f 1-3 differing | grep -vxFf <(sed -n 's/|hardware-report|.*//p' manual) ||
		fail "the list lacks these, or differs without a report"
}
add "each card's chip and evidence are as collected, or newer" evidence_is_the_published

# keywords FILE: the first column of that sysfs file's tables.
keywords() {
	sed -n "\|^What:.*/$1\$|,/^What:/p" "$DOCS/ABI/sysfs-class-tcunlock" |
		sed -En 's/^\t\t([a-z][a-z0-9-]*)  .*/\1/p'
}

# has_keywords FILE TABLE
has_keywords() {
	sed -n "/ $2\[/,/^}/p" "$TOP/module/logic/result.c" | cut -s -d '"' -f 2 >code
	keywords "$1" >manual
	agree keywords
}
add "the reference has the reason keywords" has_keywords reason tcu_reasons
add "the reference has the outcomes" has_keywords outcome tcu_outcome_names
add "the reference has the rates" has_keywords rate tcu_rate_names

has_files() {
	local file

	sed -n 's/^\tREPORT_FILE("\(.*\)".*/\1/p' "$TOP/module/sysfs.c" >code
	[ -s code ]
	while read -r file; do
		grep -qE "(^\s+|/)$file(\s|$)" "$DOCS/ABI/sysfs-class-tcunlock" || fail "it lacks $file"
	done <code
}
add "the reference has the sysfs files" has_files

has_parameters() {
	sed -En 's/^module_param(_named|_cb)?\(([a-z_]+),.*/\2/p' "$TOP"/module/*.c >code
	sed -n 's|^What:.*/parameters/||p' "$DOCS/ABI/sysfs-module-tcunlock" >manual
	agree parameters
}
add "the reference has the module's parameters" has_parameters

# lists_keywords NAME PATTERN SOURCE: the row of reference.md that is about `NAME`.
lists_keywords() {
	grep -oP "$2" "$TOP/tools/$3" >code
	grep -P "^\| [^|]*\`$1\`" "$DOCS/reference.md" | cut -d '|' -f 3 | grep -oP '[a-z-]+' >manual
	agree keywords
}
add "the reference has doctor's findings" lists_keywords id '= \{ "\K[a-z-]+' tcunlock/doctor/findings.c
add "the reference has try's obstacles" lists_keywords obstacle \
	'divert\(candidate, \w+, "\K[a-z-]+' tcunlock/live/routes.c
add "the reference has the verifier's causes" lists_keywords cause \
	'^\t"\K[a-z-]+(?=", ")' record/verdict.c

# entries MAN-PAGE SECTION: the first line of each entry there, without its markup.
entries() {
	sed -n "/^\.SH $2/,/^\.SH/{/^\.TP/{n;p}}" "$TOP/packaging/man/$1" |
		sed 's/^\.[A-Z]* //; s/\\-/-/g; s/"//g'
}

# The commands of tcunlock's own table, one a line.
command_names() {
	sed -n 's/^\t\t\.name = "\(.*\)",$/\1/p' "$TOP/tools/tcunlock/main.c"
}

# has_options PROGRAM SOURCE MAN-PAGE [COMMAND...]
has_options() {
	local command

	sed -En 's/^\t\{ "([a-z-]+)", .*(_argument|FIELD).*/--\1/p' "$TOP/$2" >code
	entries "$3" OPTIONS | grep -oE -- '--[a-z][a-z-]*' >manual
	agree options
	for command in '' "${@:4}"; do
		# shellcheck disable=SC2086 # a command may be two words, or none
		"$TCU_BUILD/$1" $command --help
	done | grep -E '^  -' | cut -c -28 | grep -oE -- '--[a-z][a-z-]*' >manual
	agree "options of --help"
}
mapfile -t COMMANDS < <(command_names)
add "tcunlock's options" has_options tcunlock tools/tcunlock/options.c tcunlock.8 "${COMMANDS[@]}"
add "tcunlock-verify's options" has_options tcunlock-verify tools/verify/options.c tcunlock-verify.1

has_commands() {
	command_names >code
	entries tcunlock.8 COMMANDS | grep -oP '^[a-z][a-z-]*( [a-z]+\b)?' >manual
	agree commands
}
add "tcunlock's commands" has_commands

make_targets_exist() {
	local target

	make -C "$TOP" -npq .DEFAULT 2>/dev/null | sed -n 's/^\.PHONY: //p' >phony || true
	# Those two are the targets of the payloads' publishers.
	grep -ohP '(^    |`)(sudo )?make \K(?!assets|inputs)[a-z][a-z0-9-]*' "${PAGES[@]}" >targets
	while read -r target; do
		tr ' ' '\n' <phony | grep -x "$target" || fail "there is no 'make $target'"
	done <targets
}
add "each make target that it names exists" make_targets_exist

add "each link in the repository leads to a file and a heading" links_lead_somewhere "$TOP"

# In messages, comments and man pages. evidence.c names pages of other projects.
named_pages_exist() {
	local pattern='(?<![\w/)])((docs|tests|@DOCDIR@|\.\.)/[\w/.-]+\.md(#[\w-]+)?|docs/ABI/[\w-]+)'
	local file name

	(cd "$TOP" && grep -rIoP --exclude='*.md' --exclude=evidence.c "$pattern" \
		Makefile docs module packaging tests tools) >names
	while IFS=: read -r file name; do
		[[ $name != ../* ]] || name=${file%/*}/$name
		leads_somewhere "$file" "$TOP/${name/@DOCDIR@/docs}"
	done <names
}
add "each page that a program, a script or a man page names exists" named_pages_exist

# linked_from_tables PAGE: the files that its tables link to.
linked_from_tables() {
	grep '^| ' "$1" | grep -oP '\]\(\K[^)#]+'
}

# lists_pages PAGE PATTERN...: its tables link to these, which are relative to it.
lists_pages() {
	local pattern

	for pattern in "${@:2}"; do
		(cd "$(dirname "$1")" && compgen -G "$pattern")
	done | grep -v README.md >code
	linked_from_tables "$1" | grep -v README.md >manual
	agree pages
}
add "the README's table has every page for owners" lists_pages "$TOP/README.md" 'docs/*.md' docs/ABI
add "so has the manual's index" lists_pages "$DOCS/README.md" '*.md' 'ABI/*'
add "CONTRIBUTING.md has every other page" lists_pages "$TOP/CONTRIBUTING.md" 'docs/dev/*'

run_cases
