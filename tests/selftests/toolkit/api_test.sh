#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# The verifier's own declarations, against NVIDIA's headers and stub libraries.
# shellcheck source=tests/selftests/toolkit/lib.sh
. "$(dirname "$0")/lib.sh"

declare -A HEADERS=([cuda]=cuda.h [nvml]=nvml.h [cublas]=cublas_v2.h)
declare -A STUBS=([cuda]=libcuda.so [nvml]=libnvidia-ml.so [cublas]=libcublas.so)

# Our names for NVIDIA's opaque structures.
TAGS=(-Dcuda_context=CUctx_st -Dcuda_event=CUevent_st -Dcuda_function=CUfunc_st
	-Dcuda_module=CUmod_st -Dcuda_stream=CUstream_st -Dcublas_handle=cublasContext
	-Dnvml_device=nvmlDevice_st -Dnvml_field=nvmlFieldValue_st
	-Dnvml_process=nvmlProcessInfo_v2_st -Dnvml_utilization=nvmlUtilization_st)

# The header renames these to a _v2 with the same arguments, which older drivers lack.
PLAIN_ON_PURPOSE=' cuEventElapsedTime cuDevicePrimaryCtxRelease '

set_up_case() {
	cp "$TOP"/tools/verify/cuda/{*_api,library}.h "$TOP/tools/record/conditions.h" .
}

# calls API: prints "MEMBER SYMBOL" for each.
calls() {
	printf '#include "%s_api.h"\n#define ROW(member, symbol, ...) @member symbol\n%s_CALLS(ROW)\n' \
		"$1" "${1^^}" | cc -E -P -I. -I"$TOP/module" - | grep -o '@[a-z0-9_]* "[^"]*"' | tr -d '@"'
}

# compiles API: standard input, after NVIDIA's header.
compiles() {
	cat >body.c
	grep -q _Static_assert body.c
	cc -fsyntax-only -w -I. -I"$TOP/module" -I"$TARGET/include" "${TAGS[@]}" \
		-include "${HEADERS[$1]}" body.c
}

# constants_agree API [OUR-HEADER]
constants_agree() {
	need_file "include/${HEADERS[$1]}"
	awk '$1 == "#define" && $3 ~ /^[-(]*[0-9]/ {
		theirs = $4 == "/*" ? $5 : $2
		printf "_Static_assert(%s == %s, \"%s\");\n", theirs, $3, $2
	}' "${2:-$1_api.h}" | compiles "$1"
}

prototypes_agree() {
	local member symbol

	need_file "include/${HEADERS[$1]}"
	{
		echo "#include \"$1_api.h\""
		calls "$1" | while read -r member symbol; do
			[[ $PLAIN_ON_PURPOSE == *" $symbol "* ]] ||
				printf '#ifdef %s\n#error %s is renamed\n#endif\n' "$symbol" "$symbol"
			echo "_Static_assert(__builtin_types_compatible_p(typeof(&$symbol),"
			echo "	typeof(((struct $1_calls *)0)->$member)), \"$symbol\");"
		done
	} | compiles "$1"
}

symbols_exist() {
	need_file "lib/stubs/${STUBS[$1]}"
	nm -D --defined-only "$TARGET/lib/stubs/${STUBS[$1]}" | sed 's/.* //; s/@.*//' >exported
	calls "$1" | cut -d ' ' -f 2 >used
	[ -s used ]
	! grep -vxFf exported used || fail "those are not exported"
}

field_value_agrees() {
	need_file include/nvml.h
	compiles nvml <<-'END'
		#include "nvml_api.h"
		#define SAME(ours, theirs) \
			(offsetof(struct field_value, ours) == offsetof(nvmlFieldValue_t, theirs))
		_Static_assert(sizeof(struct field_value) == sizeof(nvmlFieldValue_t), "size");
		_Static_assert(SAME(id, fieldId) && SAME(scope, scopeId) && SAME(type, valueType) &&
			       SAME(status, nvmlReturn) && SAME(value, value.uiVal), "offsets");
		_Static_assert(sizeof(struct utilization) == sizeof(nvmlUtilization_t) &&
			       offsetof(struct utilization, gpu) == offsetof(nvmlUtilization_t, gpu), "load");
	END
}

nvml_only_reads() {
	calls nvml | cut -d ' ' -f 2 >used
	[ -s used ]
	! grep -vE '^nvml(Init_v2|Shutdown|(System|Device)Get.*)$' used || fail "those may write"
}

# notices CHECK EDIT: a mistake in cuda_api.h fails that check.
notices() {
	"$1" cuda
	sed -i "$2" cuda_api.h
	! "$1" cuda 2>err || fail "it passed with: $2"
	grep -qE 'static assertion failed|is renamed' err
}

for api in cuda nvml cublas; do
	add "$api: constants" constants_agree $api
	add "$api: prototypes" prototypes_agree $api
	add "$api: symbols" symbols_exist $api
done
add "nvml: the throttle bits of a record" constants_agree nvml conditions.h
add "nvml: the layouts of a field value and of the load" field_value_agrees
add "nvml: no call changes a setting" nvml_only_reads
add "a wrong constant is noticed" notices constants_agree 's/\t702$/\t701/'
add "a wrong parameter is noticed" notices prototypes_agree 's/"cuMemFree_v2", u64/"cuMemFree_v2", u32/'
add "a missing _v2 is noticed" notices prototypes_agree 's/cuMemAlloc_v2/cuMemAlloc/'
run_cases
