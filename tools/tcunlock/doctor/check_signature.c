// SPDX-License-Identifier: GPL-2.0-only
/* Secure Boot. A rejected module harms nothing, so none of this is a blocker. */
#include "checks.h"
#include "host/secureboot.h"

void check_signature(struct findings *findings, const struct scenario *scenario)
{
	const struct kernel *kernel = system_next_kernel(scenario->system);

	char *certificate __free(text) = NULL;
	enum trust trust;

	if (scenario->system->is_untouched && signatures_are_required() && !dkms_key_is_enrolled())
		found(findings, KEY_NOT_ENROLLED,
		      "Secure Boot will reject the module until DKMS's key is enrolled. Installing prints the command for that. You then confirm it at the screen, in the next boot.");
	if (!kernel->module_path || !signatures_are_required())
		return;
	trust = module_trust(kernel->module_path, &certificate);
	if (trust == KEY_ENROLLED)
		return;

	if (trust == KEY_PENDING) {
		found(findings, KEY_AWAITS_ENROLMENT,
		      "The module's key awaits enrolment. At the next boot, choose 'Enroll MOK' on the blue screen.");
	} else if (certificate) {
		found(findings, KEY_NOT_ENROLLED,
		      "Secure Boot will reject the module until DKMS's key is enrolled. Pick a password now; at the next boot, choose 'Enroll MOK' and give it again. A disk that a TPM unlocks may then ask for its recovery key.");
		fix_with(findings, "sudo mokutil --import %s", certificate);
	} else {
		found(findings, NOT_SIGNED,
		      "Secure Boot will reject the module for Linux %s, which is %s. DKMS needs openssl to sign it.",
		      kernel->release,
		      trust == UNSIGNED ? "not signed" : "signed with a key that DKMS lacks");
		fix_with(findings, "sudo dkms remove tcunlock/%s --all && sudo %s %s", TCU_VERSION,
			 "/usr/lib/tcunlock/build-module", TCU_VERSION);
	}
}
