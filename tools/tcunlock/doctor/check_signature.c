// SPDX-License-Identifier: GPL-2.0-only
/* Secure Boot. A rejected module harms nothing, so none of this is a blocker. */
#include "checks.h"
#include "host/secureboot.h"
#include "logic/version.h"

/* @told holds the certificates that have been reported, since kernels share one. */
static void check_kernel(struct findings *findings, const struct kernel *kernel,
			 struct words *told)
{
	char *certificate __free(text) = NULL;
	enum trust trust = module_trust(kernel->module_path, &certificate);

	if (trust == KEY_ENROLLED || (certificate && words_has(told, certificate)))
		return;

	if (trust == KEY_PENDING) {
		found(findings, NOTE, "key-pending",
		      "The module's key awaits enrolment. At the next boot, choose 'Enroll MOK' on the blue screen.");
		fix_with(findings, "sudo reboot");
	} else if (certificate) {
		found(findings, WARNING, "key-not-enrolled",
		      "Secure Boot will reject the module until DKMS's key is enrolled. Pick a password now; at the next boot, choose 'Enroll MOK' and give it again.");
		fix_with(findings, "sudo mokutil --import %s", certificate);
	} else {
		found(findings, WARNING, "module-not-signed",
		      "Secure Boot will reject the module for Linux %s, which is %s. DKMS needs openssl to sign it.",
		      kernel->release,
		      trust == UNSIGNED ? "not signed" : "signed with a key that DKMS lacks");
		fix_with(findings, "sudo dkms remove tcunlock/%s --all && sudo %s %s && %s",
			 TCU_VERSION, "/usr/lib/tcunlock/build-module", TCU_VERSION,
			 "sudo tcunlock setup");
	}
	if (certificate)
		words_add(told, "%s", certificate);
}

void check_signature(struct findings *findings, struct system *system)
{
	struct words told __free(words) = {};
	const struct kernel *kernel;

	if (!signatures_are_required())
		return;
	for_each_kernel(kernel, &system->kernels)
		if (kernel->module_path)
			check_kernel(findings, kernel, &told);
}
