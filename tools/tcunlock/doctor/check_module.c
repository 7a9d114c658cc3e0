// SPDX-License-Identifier: GPL-2.0-only
/* Our module, for each kernel, and any other that would do the same job. */
#include "boot/generator.h"
#include "checks.h"
#include "lib/run.h"
#include "lib/tree.h"

/* gpu_unlock, turing_unlock and their forks. The kernel has no module with such a name. */
#define OTHER_UNLOCK	"@(!(tc)unlock*|tcunlock?*)"

/* DKMS keeps the log of its last build, if that failed. */
#define BUILD_LOG	"/var/lib/dkms/tcunlock/" TCU_VERSION "/build/make.log"

/* The command that installs a kernel's headers, or NULL. Each system has its own name for them. */
static char *install_headers(const struct kernel *kernel)
{
	const char *flavour = strrchr(kernel->release, '-');

	if (kernel->pkgbase)
		return xasprintf("pacman -S %s-headers", kernel->pkgbase);
	if (is_word(flavour, "-pve"))
		return xasprintf("apt install proxmox-headers-%s", kernel->release);
	if (flavour && has_program("zypper"))
		return xasprintf("zypper install kernel%s-devel", flavour);
	if (has_program("dnf"))
		return xasprintf("dnf install kernel-devel-%s", kernel->release);
	if (has_program("apt"))
		return xasprintf("apt install linux-headers-%s", kernel->release);
	return NULL;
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
			   enum finding_kind kind)
{
	char *build __free(text) = xasprintf("sudo dkms install tcunlock/%s -k %s", TCU_VERSION,
					     kernel->release);
	char *headers __free(text) = install_headers(kernel);
	char *error __free(text) = build_error(kernel);

	if (!tree_has("%s/build", kernel->folder)) {
		found(findings, kind,
		      "The module is not built for Linux %s, which has no headers.",
		      kernel->release);
		if (headers)
			fix_with(findings, "sudo %s && %s", headers, build);
	} else if (error) {
		found(findings, kind,
		      "The module failed to build for Linux %s, so that kernel leaves the card capped. It may need a newer tcunlock. %s says: %s",
		      kernel->release, BUILD_LOG, error);
	} else {
		found(findings, kind,
		      "The module is not built for Linux %s.", kernel->release);
		fix_with(findings, "%s", build);
	}
}

/* Before tcunlock is installed. Every system calls DKMS's package the same. */
static void check_build_tools(struct findings *findings, const struct kernel *kernel)
{
	char *headers __free(text) = install_headers(kernel);
	bool has_headers = tree_has("%s/build", kernel->folder), has_dkms = has_program("dkms");

	if (has_headers && has_dkms)
		return;
	found(findings, BUILT_FOR_NONE, "Building the module for Linux %s needs %s%s%s.",
	      kernel->release, has_headers ? "" : "that kernel's headers",
	      has_headers || has_dkms ? "" : " and ", has_dkms ? "" : "DKMS");
	if (headers)
		fix_with(findings, "sudo %s%s", headers, has_dkms ? "" : " dkms");
}

/* The others are what the owner may fall back on, so they get a note. */
static void check_built(struct findings *findings, const struct system *system)
{
	const struct kernel *kernel, *next = system_next_kernel(system);
	bool any_built = false;

	for_each_kernel(kernel, &system->kernels)
		any_built |= !!kernel->module_path;
	if (!next->supported)
		found(findings, KERNEL_TOO_OLD,
		      "The module needs Linux 6.1 or later, and the next boot starts %s. Install such a kernel, with its headers.",
		      *next->release ? next->release : "none that is installed here");
	else if (system->is_untouched)
		check_build_tools(findings, next);

	for_each_kernel(kernel, &system->kernels) {
		if (!kernel->supported || kernel->module_path || system->is_untouched)
			continue;
		report_unbuilt(findings, kernel, any_built ? NOT_BUILT : BUILT_FOR_NONE);
		note_unless(findings, kernel == next);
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
	found(findings, OTHER_UNLOCKER,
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

void check_module(struct findings *findings, const struct scenario *scenario)
{
	check_built(findings, scenario->system);
	check_rivals(findings, scenario->system);
}
