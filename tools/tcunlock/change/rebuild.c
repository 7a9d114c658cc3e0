// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "backup.h"
#include "base/root.h"
#include "boot/generator.h"
#include "boot/image_plan.h"
#include "lib/output.h"
#include "proxmox.h"
#include "rebuild.h"
#include "safety_net.h"
#include "stage.h"

/* For the module, and for whatever else has grown since the image was made. */
#define MARGIN		(4ULL * SZ_1M)

/* One pass over the images. No command is worth running twice. */
struct pass {
	bool everything;	/* even the images that look in order */
	struct words commands;
	struct words failures;	/* for each command, why it failed or "" */
	struct words written;
};

static void free_pass(struct pass *pass)
{
	free_words(&pass->commands);
	free_words(&pass->failures);
	free_words(&pass->written);
}

/* The old image stays while the new one is written, and firmware may not shrink. */
char *rebuild_lacks_room(struct system *system, const struct kernel *kernel,
			 const struct image *image)
{
	char *real __free(text) = root_path("%s", image->path);
	struct words names __free(words) = {};
	unsigned long long needed, room;
	struct statvfs folder;
	struct stat file;

	if (!real || stat(real, &file) || statvfs(real, &folder))
		return NULL;

	/* With less, mkinitcpio writes over the old image. On the stage, it is safe to try. */
	needed = is_staged(kernel, image) ? 0 : file.st_size + file.st_size / 4 + 1;
	if (image_needs_us(system, kernel, &image->modules)) {
		u64 firmware = image_firmware(&names, system, NULL), size = file.st_size + MARGIN;

		size += names.count > image->firmware.count ? firmware : 0;
		needed = size > needed ? size : needed;
	}
	room = (unsigned long long)folder.f_bavail * folder.f_frsize;
	if (room >= needed)
		return NULL;
	return xasprintf("Rebuilding %s may need %llu MiB beside it, and %llu MiB are free.",
			 image->path, needed / SZ_1M + 1, room / SZ_1M);
}

/* The command that @image calls for, if it calls for one and has an owner. */
static char *command_due(struct words *argv, const struct pass *pass, struct system *system,
			 const struct kernel *kernel, const struct image *image)
{
	/* We are in no image of a kernel that is too old, even one that we cannot read. */
	if (!kernel->supported || !(pass->everything || image_fault(system, kernel, image)))
		return NULL;
	return generator_command(argv, kernel, image) ? words_join(argv, " ") : NULL;
}

/* Find a command that is due and has not been run. Sets @no_room if one of its images has none. */
static bool next_command(struct words *argv, char **no_room, const struct pass *pass,
			 struct system *system)
{
	char *chosen __free(text) = NULL;
	const struct kernel *kernel;
	const struct image *image;

	for_each_kernel(kernel, &system->kernels) {
		for_each_image(image, kernel) {
			struct words words __free(words) = {};
			char *due __free(text) = command_due(&words, pass, system, kernel, image);

			if (!due || words_has(&pass->commands, due))
				continue;
			if (!chosen) {
				chosen = xstrdup(due);
				generator_command(argv, kernel, image);
			}
			if (!*no_room && !strcmp(due, chosen))
				*no_room = rebuild_lacks_room(system, kernel, image);
		}
	}
	return chosen;
}

/* A command may write any kernel's images, and under new names, so each ends with a search. */
static void run_commands(struct pass *pass, struct system *system)
{
	while (!backup_exists()) {
		struct words argv __free(words) = {};
		char *command __free(text) = NULL;
		char *why __free(text) = NULL;

		if (!next_command(&argv, &why, pass, system))
			return;
		if (!why) {
			why = run_safely(&argv, &system->kernels, &pass->written);
			system_read_images(system);
		}
		command = words_join(&argv, " ");
		words_add(&pass->commands, "%s", command);
		words_add(&pass->failures, "%s", why ?: "");
	}
}

static char *why_at_fault(const struct pass *pass, struct system *system,
			  const struct kernel *kernel, const struct image *image)
{
	struct words argv __free(words) = {};
	char *command __free(text) = command_due(&argv, pass, system, kernel, image);
	size_t i;

	if (!command)
		return xstrdup(image_hint(kernel, image));
	for (i = 0; i < pass->commands.count; i++) {
		if (strcmp(pass->commands.word[i], command) != 0)
			continue;
		if (*pass->failures.word[i])
			return xstrdup(pass->failures.word[i]);
		return xasprintf("'%s' did not fix that. %s", command,
				 image_hint(kernel, image) ?: NO_OWNER);
	}
	return xstrdup("Nothing is rebuilt until the interrupted rebuild is finished.");
}

/* An image that is not known to hold us must not hold up an uninstallation. */
static bool report_failure(const struct pass *pass, struct system *system,
			   const struct kernel *kernel, const struct image *image)
{
	char *why __free(text) = why_at_fault(pass, system, kernel, image);
	const char *fault = image_fault_texts[image_fault(system, kernel, image)];
	bool matters = image->has_loader || settings_enabled(&system->settings);

	if (matters)
		complain("%s %s. %s", image->path, fault, why);
	else
		caution("%s %s. %s", image->path, fault, why);
	return matters;
}

bool rebuild_images(struct system *system, struct words *rebuilt)
{
	struct pass pass __free(pass) = {};
	const struct kernel *kernel;
	const struct image *image;
	bool failed;

	run_commands(&pass, system);
	failed = backup_exists() || !proxmox_refresh(system, &pass.written);
	for_each_kernel(kernel, &system->kernels) {
		for_each_image(image, kernel) {
			if (kernel->supported && image_fault(system, kernel, image))
				failed |= report_failure(&pass, system, kernel, image);
			else if (words_has(&pass.written, image->path))
				words_add(rebuilt, "%s", image->path);
		}
	}
	return !failed;
}

void rebuild_resume(struct system *system)
{
	struct pass pass __free(pass) = { .everything = repair_interrupted(&system->kernels) };
	const char *failure;

	system_read_images(system);
	if (!pass.everything)
		return;
	run_commands(&pass, system);
	failure = words_find(&pass.failures, "?*");
	if (failure) {
		complain("the interrupted rebuild is still unfinished. %s " DO_NOT_REBOOT, failure);
		remember_interrupted();
	}
}

bool rebuild_is_in_doubt(const struct system *system)
{
	const struct kernel *kernel;
	const struct image *image;

	for_each_kernel(kernel, &system->kernels)
		for_each_image(image, kernel)
			if (kernel->supported && image->error)
				return true;
	return system->unchecked.unreadable.count || backup_exists();
}
