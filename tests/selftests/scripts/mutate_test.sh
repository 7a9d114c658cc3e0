#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# tests/mutate, on a project of one function whose test misses one fault.
# shellcheck disable=SC2317 # the cases are called through ktap_test_result
# shellcheck source=/dev/null
. "$KSELFTEST/kselftest/ktap_helpers.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
install -D -t "$work/project/tests" "$(dirname "$0")/../../mutate" || exit
cd "$work/project" && mkdir module tests/mutants || exit

cat >module/both.c <<'END'
int main(int count, char **words)
{
	/* if (count) is no code; */
	if (count > 1 && count < 3)
		goto two;
	return 1;
two:
	return 0;
}
END
cat >Makefile <<'END'
rig:
build/kernel-6.1/test.ko: module/both.c
	mkdir -p $(@D) && $(CC) -Werror=unused-label -o $@ $<
END
cat >tests/run <<END
#!/bin/sh
cd "\$(dirname "\$0")/.." && mkdir -p build/results || exit 2
! mv "$work/mishap" build/results 2>/dev/null || exit 1
echo >>"$work/runs" && [ ! -e "$work/broken" ] &&
	! build/kernel-6.1/test.ko && build/kernel-6.1/test.ko one
END
chmod +x tests/run
echo 'module/* some/program' >tests/mutants/coverage
cp module/both.c "$work/sound.c"

# Of the six faults, the one without the goto does not compile. Dropping "return 0" changes nothing.
judges_each_fault() {
	tests/mutate >"$work/whole" && grep -qx '3 caught, 2 survived' "$work/whole" &&
		[ "$(grep -c 'does not compile' "$work/whole")" -eq 1 ] &&
		cmp module/both.c "$work/sound.c"
}

resumes() {
	rm -r build "$work/runs"
	tests/mutate --count 4 >/dev/null && tests/mutate | cmp - "$work/whole" &&
		[ "$(wc -l <"$work/runs")" -eq 8 ]
}

seed_decides_the_order() {
	[ "$(tests/mutate --list --seed 2)" != "$(tests/mutate --list --seed 3)" ]
}

distrusts_a_single_failure() {
	survivor=$(grep -B7 -xF $'+\tif (count > 1)' "$work/whole" | sed -n 's/ survived$//p')
	echo 'not ok 1 a case' >"$work/mishap"
	tests/mutate "$survivor" | grep -qx '0 caught, 1 survived' && [ ! -e "$work/mishap" ]
}

stops_if_the_rig_fails() {
	echo 'vm: cannot build the guest' >"$work/mishap"
	! tests/mutate "$survivor" &>"$work/out" && grep -q 'the rig failed' "$work/out"
}

reruns_a_survivor_against_new_tests() {
	sed -i '$s/$/ \&\& ! build\/kernel-6.1\/test.ko one two/' tests/run
	tests/mutate "$survivor" | grep -qx '1 caught, 0 survived'
}

distrusts_a_program_that_always_fails() {
	touch "$work/broken"
	! tests/mutate "$survivor" &>"$work/out" && grep -q 'fails with no fault planted' "$work/out"
}

ktap_print_header
ktap_set_plan 7
ktap_test_result "each fault is caught, survives or is drawn again" judges_each_fault
ktap_test_result "a sample resumes, and repeats nothing" resumes
ktap_test_result "the seed decides the order" seed_decides_the_order
ktap_test_result "a failure that does not repeat is no catch" distrusts_a_single_failure
ktap_test_result "nor is a failure of the rig" stops_if_the_rig_fails
ktap_test_result "a survivor can be run alone, against new tests" reruns_a_survivor_against_new_tests
ktap_test_result "a program that always fails catches nothing" distrusts_a_program_that_always_fails
ktap_finished
