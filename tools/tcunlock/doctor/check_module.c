// SPDX-License-Identifier: GPL-2.0-only
/* Our module, for each kernel, and any other that would do the same job. */
#include "boot/generator.h"
#include "checks.h"
#include "lib/tree.h"
#include "logic/version.h"

/* gpu_unlock, turing_unlock and their forks. The kernel has no module with such a name. */
#define OTHER_UNLOCK	"@(!(tc)unlock*|tcunlock?*)"

/* DKMS keeps the log of its last build, if that failed. */
#define BUILD_LOG	"/var/lib/dkms/tcunlock/" TCU_VERSION "/build/make.log"

/* The command that installs a kernel's headers. Each system names the package in its own way. */
static char *install_headers(const struct kernel *kernel)
{
	const char *flavour = strrchr(kernel->release, '-');

	if (kernel->pkgbase)
		return xasprintf("pacman -S %s-headers", kernel->pkgbase);
	if (is_word(flavour, "-pve"))
		return xasprintf("apt install proxmox-headers-%s", kernel->release);
	if (flavour && tree_has("/usr/bin/zypper"))
		return xasprintf("zypper install kernel%s-devel", flavour);
	if (tree_has("/usr/bin/dnf"))
		return xasprintf("dnf install kernel-devel-%s", kernel->release);
	return xasprintf("apt install linux-headers-%s", kernel->release);
}

/* The first error of a failed build for @kernel, or NULL. */
static char *build_error(const struct kernel *kernel)
{
	char *title __free(text) = xasprintf(" for kernel %s ", kernel->release);
	struct words lines __free(words) = {};
	const char *error;

	tree_lines(&lines, BUILD_LOG);
	if (!lines.count || !strstr(lines.word[0], title))
		return NULL;
	error = words_find(&lines, "*@(error: |ERROR: |: not found|\\*\\*\\* )*");
	return error ? xstrdup(error) : NULL;
}

static void report_unbuilt(struct findings *findings, const struct kernel *kernel,
			   enum severity severity)
{
	char *build __free(text) = xasprintf("sudo dkms install tcunlock/%s -k %s", TCU_VERSION,
					     kernel->release);
	char *headers __free(text) = install_headers(kernel);
	char *error __free(text) = build_error(kernel);

	if (!tree_has("%s/build", kernel->folder)) {
		found(findings, severity, "module-not-built",
		      "The module is not built for Linux %s, which has no headers.",
		      kernel->release);
		fix_with(findings, "sudo %s && %s", headers, build);
	} else if (error) {
		found(findings, severity, "module-not-built",
		      "The module failed to build for Linux %s, so that kernel leaves the card capped. It may need a newer tcunlock. %s says: %s",
		      kernel->release, BUILD_LOG, error);
		fix_with(findings, "%s", build);
	} else {
		found(findings, severity, "module-not-built",
		      "The module is not built for Linux %s.", kernel->release);
		fix_with(findings, "%s", build);
	}
}

/* An older kernel that is kept only as a fallback, often long after its headers. */
static bool is_spare(const struct system *system, const struct kernel *kernel)
{
	const struct kernel *in_use = system_kernel(system);

	return in_use->module_path && strverscmp(kernel->release, in_use->release) < 0 &&
	       !tree_has("%s/build", kernel->folder);
}

static void check_built(struct findings *findings, const struct system *system)
{
	bool any_supported = false, any_built = false;
	const struct kernel *kernel;
	enum severity severity;

	for_each_kernel(kernel, &system->kernels) {
		any_supported |= kernel->supported;
		any_built |= !!kernel->module_path;
	}
	if (!any_supported) {
		found(findings, BLOCKER, "kernel-too-old",
		      "No kernel of 6.1 or later is installed.");
		fix_with(findings, "ls /lib/modules   # then install one, with its headers");
		return;
	}

	severity = any_built ? WARNING : BLOCKER;
	for_each_kernel(kernel, &system->kernels) {
		if (kernel->supported && !kernel->module_path) {
			report_unbuilt(findings, kernel,
				       is_spare(system, kernel) ? NOTE : severity);
		} else if (!kernel->supported && kernel == system_kernel(system)) {
			found(findings, WARNING, "kernel-too-old",
			      "Linux %s is running, and the module needs 6.1 or later.",
			      kernel->release);
			fix_with(findings, "sudo reboot   # and choose a newer kernel");
		}
	}
}

/* @seen holds those that have been reported. Returns whether @text names a new one. */
static bool is_new_rival(struct findings *findings, struct words *seen, const char *text,
			 const char *how)
{
	char *name __free(text) = module_name(text);

	if (!matches(name, OTHER_UNLOCK) || words_has(seen, name))
		return false;
	words_add(seen, "%s", name);
	found(findings, BLOCKER, "other-unlock",
	      "Another unlock module, %s, is %s. Two would start firmware on one card; uninstall it as its own instructions say.",
	      name, how);
	return true;
}

static void check_rivals(struct findings *findings, const struct system *system)
{
	struct words registered __free(words) = {};
	struct words loaded __free(words) = {};
	struct words seen __free(words) = {};
	const struct kernel *kernel;
	const struct image *image;
	const char *name;
	char *path;

	tree_glob(&registered, "/var/lib/dkms/*unlock*/[0-9]*");
	for_each_word(path, &registered) {
		char *version = strrchr(path, '/');

		*version++ = '\0';
		if (is_new_rival(findings, &seen, path, "registered with DKMS"))
			fix_with(findings, "sudo dkms remove %s/%s --all", basename(path), version);
	}

	for_each_kernel(kernel, &system->kernels) {
		name = words_find(&kernel->modules, OTHER_UNLOCK);
		if (name && is_new_rival(findings, &seen, name, "installed"))
			fix_with(findings, "sudo rm \"$(modinfo -nk %s %s)\" && sudo depmod %s",
				 kernel->release, name, kernel->release);

		for_each_image(image, kernel) {
			name = words_find(&image->modules, OTHER_UNLOCK);
			if (name && is_new_rival(findings, &seen, name, "in an initramfs"))
				fix_with(findings, "%s", generator_rebuild_command(kernel));
		}
	}

	/* One that is only loaded will be gone after the reboot, unless something inserts it. */
	tree_glob(&loaded, "/sys/module/*unlock*");
	for_each_word(path, &loaded)
		if (is_new_rival(findings, &seen, path, "loaded"))
			fix_with(findings, "sudo rmmod %s", basename(path));
}

void check_module(struct findings *findings, struct system *system)
{
	check_built(findings, system);
	check_rivals(findings, system);
}
