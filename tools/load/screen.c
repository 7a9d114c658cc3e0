// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "bundle.h"
#include "lib/message.h"
#include "lib/root.h"
#include "lib/run.h"
#include "lib/tree.h"
#include "rules/console_rule.h"
#include "rules/modules_dep.h"
#include "screen.h"
#include "sysfs.h"

#define UDEV_RULE	"/usr/lib/udev/rules.d/81-tcunlock.rules"

/* Followed by the card's address. A desktop pauses plymouth too, and that is not ours to undo. */
#define PAUSED		"tcunlock.paused-"

/*
 * In /proc/fb, those that let a program map the card's own memory, and cannot take that back.
 * With simpledrm, programs draw into a copy.
 */
#define MAPPED_FRAMEBUFFER	"* @(EFI VGA|VESA VGA|simple)\n*"

/* The caller frees @drm_path, which is NULL if the running kernel has no nvidia-drm. */
static struct console_outlook judge(const struct modprobe *config, char **drm_path)
{
	char *release __free(text) = tree_line("/proc/sys/kernel/osrelease");
	char *folder __free(text) = xasprintf("/lib/modules/%s", release ?: "");
	char *on_nixos __free(text) = xasprintf("/run/booted-system/kernel-modules%s", folder);
	struct words paths __free(words) = {};
	char *parameters __free(text) = NULL;
	const char *path;

	modules_dep_read(&paths, folder);
	modules_dep_read(&paths, on_nixos);
	path = module_path_find(&paths, NVIDIA_DRM);
	*drm_path = path ? xstrdup(path) : NULL;

	/* It may be compressed, and libc cannot unpack it. */
	if (path)
		run_system(&parameters, "modinfo", "-F", "parm", *drm_path);
	return console_judge(config, path, parameters);
}

/* A bundle's loader calls screen_restore() itself. */
static bool will_restore(void)
{
	return bundle_folder || (tree_has(UDEV_RULE) && has_program("udevadm"));
}

bool screen_must_stay(const struct modprobe *config)
{
	char *drm_path __free(text) = NULL;
	struct console_outlook outlook = judge(config, &drm_path);

	return outlook.left_alone || (!outlook.owner_decided && !will_restore());
}

void screen_pause(const char *address)
{
	char *name __free(text) = xasprintf(PAUSED "%s", address);
	char *framebuffers __free(text) = tree_text("/proc/fb");

	if (!matches(framebuffers, MAPPED_FRAMEBUFFER) || !will_restore() ||
	    !run_system(NULL, "plymouth", "--ping"))
		return;

	/* The note comes first, or a prompt could be left hidden for good. */
	if (tree_write("/run", name, "") || !run_system(NULL, "plymouth", "deactivate"))
		caution("plymouth could not be paused, and may draw into %s in its reset", address);
}

/* A card with no screen is better off without nvidia-drm, which would keep it in use. */
static bool has_lost_console(const char *address)
{
	char *framebuffer __free(text) = tree_line("/proc/fb");

	return card_has_driver(address, "nvidia") &&
	       card_shows(address, "outcome", "@(unlocked|failed)") &&
	       (card_is_primary(address) || !framebuffer);
}

/* Many systems load nvidia-drm only with the desktop, which is after any prompt. */
static bool load_drm(const struct modprobe *config, const char *address)
{
	char *drm_path __free(text) = NULL;
	char *module __free(text) = NULL;

	if (judge(config, &drm_path).gap != CONSOLE_RETURNS)
		return true;

	/* Debian renames the file, and loads what it needs only under the usual name. */
	module = module_name(drm_path);
	if (run_system(NULL, "modprobe", "-q", "nvidia_drm") ||
	    run_system(NULL, "modprobe", "-q", module))
		return true;
	complain("nvidia-drm did not load, so the screen on %s stays dark", address);
	return false;
}

bool screen_restore(const struct modprobe *config, const char *address)
{
	char *note __free(text) = root_path("/run/" PAUSED "%s", address);
	bool was_paused = note && !unlink(note), ok = true;

	/* If udev has not loaded the driver, the reset must not come later, under plymouth. */
	if (bundle_folder || has_lost_console(address) ||
	    (was_paused && !card_has_driver(address, "*")))
		ok = load_drm(config, address);
	if (was_paused)
		run_system(NULL, "plymouth", "reactivate");
	return ok;
}
