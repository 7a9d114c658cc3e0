#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A GPU that powers down when it is idle: the default, and that its cost ends with the unlock.
# shellcheck disable=SC2016 # for jq

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

ENABLED='options tcunlock targets=all guard=on'
AWAKE=run/modprobe.d/tcunlock-awake.conf
OPTION=NVreg_DynamicPowerManagement=0x00

# There is no firmware, so enable needs --force.
laptop() {
	common_files
	device $CARD 2520
}

# boots_awake RATE OUTCOME REASON: whether a boot that ends so gives the driver the option.
boots_awake() {
	reboot
	card_is "$@"
	run_loader || true
	(exec -a modprobe kmod -C "$ROOT/etc/modprobe.d" -C "$ROOT/run/modprobe.d" -c) >rules
	grep -q "^options nvidia $OPTION" rules
}

by_default() {
	laptop
	kernel 6.9.0 tcunlock nvidia-current-drm nvidia-current
	expect 0 enable --force
	says "1.6 W"
	says --save-battery
	settings_are "$ENABLED" "# keep-awake: nvidia nvidia_current"
	boots_awake full unlocked confirmed
	diff "$ROOT/$AWAKE" <(printf "options %s $OPTION\n" nvidia nvidia_current)
	boots_awake capped pending boot-display
	boots_awake full already-full found-full

	# Or the outcome would not be known yet.
	grep background=0 loaded
}
add "enable keeps a laptop's GPU awake, under each of the driver's names" by_default

no_unlock_no_cost() {
	local ending

	laptop
	expect 0 enable --force
	for ending in "skipped trial-over" "skipped guard-tripped" "failed booter-error"; do
		# shellcheck disable=SC2086 # two words
		! boots_awake capped $ending || fail "awake after: $ending"
	done

	expect 0 enable --once --dry-run --force
	! boots_awake capped pending boot-display || fail "awake in a dry run"
	expect 0 disable --json
	json '.keep_awake == false'
	! boots_awake full unlocked confirmed || fail "awake after disable"

	expect 0 enable --force
	rm "$WORK"/loader/lib/modules/*/modules.*
	! boots_awake full unlocked confirmed || fail "awake with no module"
	rm -r "$WORK/loader"

	expect 0 disable --forget
	[ ! -e "$ROOT/$SETTINGS" ]
}
add "a boot that unlocks nothing costs no battery" no_unlock_no_cost

save_battery() {
	laptop
	expect 2 enable --save-battery --keep-awake
	expect 0 enable --force
	expect 0 enable --save-battery --force
	never_says "will not power it down"
	expect 0 disable
	expect 0 enable --force --json
	json '.keep_awake == false and all(.findings[]; .id != "laptop-sleeps")'
	! boots_awake capped unlocked confirmed || fail "awake all the same"
	expect 1 status
	says "You chose --save-battery"

	expect 0 enable --keep-awake --force
	settings_are "$ENABLED" "# keep-awake: nvidia"
}
add "--save-battery holds until --keep-awake" save_battery

edited() {
	laptop
	put $SETTINGS "$ENABLED\r\n  #\tkeep-awake:  nvidia \r\n# keep-awake: is my own note\r\n"
	boots_awake full unlocked confirmed
	expect 0 enable --save-battery --force
	settings_are "$ENABLED" "# save-battery" "# keep-awake: is my own note"
	! boots_awake full unlocked confirmed || fail "awake all the same"
}
add "the tool and the loader agree on a line that an editor has changed" edited

desktop() {
	common_files
	device $CARD 2204
	expect 0 enable --force
	settings_are "$ENABLED"
	put etc/modprobe.d/pm.conf 'options nvidia NVreg_DynamicPowerManagement=0x02\n'
	expect 0 enable --force --json
	json .keep_awake
}
add "a desktop is kept awake only if it is set to power down" desktop

while_awake() {
	laptop
	put $AWAKE "options nvidia $OPTION\n"
	put proc/driver/nvidia/params 'DynamicPowerManagement: 0\n'
	expect 0 enable --force --json
	json .keep_awake
}
add "a driver that we keep awake is not taken for one that never sleeps" while_awake

# The blockers are the missing files.
upgrade() {
	laptop
	expect 1 setup --json
	json '.changed == false and .keep_awake == false'

	put $SETTINGS "$ENABLED\noptions nvidia $OPTION\n"
	expect 1 setup --json
	json '.changed and .keep_awake'
	settings_are "$ENABLED" "# keep-awake: nvidia"
}
add "an upgrade keeps either choice, and ties the option of 0.1.0 to the unlock" upgrade

run_cases
