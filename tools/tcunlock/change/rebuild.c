// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "boot/generator.h"
#include "copies.h"
#include "lib/output.h"
#include "lib/root.h"
#include "rebuild.h"

/* For whatever has grown since the image was made. */
#define MARGIN		(4ULL * SZ_1M)

#define ONLY_ONE_SCREEN \
	"NVIDIA's driver then loads after the root is mounted. Until that moment, only the screen that the firmware lights has a picture."
#define RECOVERY_KEY \
	"A disk that a TPM unlocks may ask for its recovery key at the next boot."

bool image_is_due(const struct scenario *scenario, const struct kernel *kernel,
		  const struct image *image)
{
	if (image_fault(image) == IMAGE_LOADS_DRIVER)
		return settings_enabled(scenario->settings) && kernel->supported &&
		       kernel == system_next_kernel(scenario->system);
	return image_fault(image) == IMAGE_OF_OLD_RELEASE;
}

/* To turn something off, it is enough that no image holds an older release. */
static struct scenario scenario_to_meet(const struct intent *intent)
{
	static const struct settings off;
	struct scenario scenario = intent_scenario(intent);

	if (intent->rebuilds_only_old)
		scenario.settings = &off;
	return scenario;
}

char *rebuild_lacks_room(const struct image *image)
{
	char *real __free(text) = root_path("%s", image->path);
	unsigned long long needed = MARGIN, room;
	struct statvfs folder;
	struct stat file;

	if (!real || stat(real, &file) || statvfs(real, &folder))
		return NULL;

	/*
	 * At the top of /boot the new image is written beside the old one, and mkinitcpio wants
	 * a quarter more for that. In any folder, the old one is written over.
	 */
	if (!is_in_folder(image))
		needed += file.st_size + file.st_size / 4;
	room = (unsigned long long)folder.f_bavail * folder.f_frsize;
	if (room >= needed)
		return NULL;
	return xasprintf("Rebuilding %s may need %llu MiB beside it, and %llu MiB are free.",
			 image->path, needed / SZ_1M + 1, room / SZ_1M);
}

static void list_commands(struct words *commands, const struct scenario *scenario)
{
	const struct kernel *kernel;
	const struct image *image;

	for_each_kernel(kernel, &scenario->system->kernels) {
		for_each_image(image, kernel) {
			char *command __free(text) = generator_command(kernel, image);

			if (command && image_is_due(scenario, kernel, image))
				words_add_once(commands, command);
		}
	}
}

void rebuild_foretell(struct words *sentences, const struct scenario *scenario)
{
	struct words commands __free(words) = {};
	const char *command;

	list_commands(&commands, scenario);
	for_each_word(command, &commands)
		words_add(sentences, "The initramfs has to be rebuilt, once, with '%s'.", command);
	if (commands.count && settings_enabled(scenario->settings))
		words_add(sentences, ONLY_ONE_SCREEN);
	if (commands.count)
		words_add(sentences, RECOVERY_KEY);
}

/* A command writes all of its images, due or not. One that is damaged must not replace its copy. */
static bool is_made_by(const char *command, const struct kernel *kernel, const struct image *image)
{
	char *its __free(text) = generator_command(kernel, image);

	return is_word(its, command) && !image->error;
}

static bool make_ready(const struct kernel *kernel, const struct image *image)
{
	char *no_room __free(text) = rebuild_lacks_room(image);
	int err = no_room ? 0 : copy_keep(kernel, image->path);

	if (no_room)
		complain("%s", no_room);
	else if (err)
		complain("cannot keep a copy of %s in " COPIES_FOLDER ": %s", image->path,
			 strerror(-err));
	return !no_room && !err;
}

static bool run_command(const char *command, struct system *system)
{
	const struct kernel *kernel;
	const struct image *image;
	bool good;

	for_each_kernel(kernel, &system->kernels)
		for_each_image(image, kernel)
			if (is_made_by(command, kernel, image) && !make_ready(kernel, image))
				return false;

	good = generator_run(command);
	if (!good)
		complain("'%s' failed", command);

	/* A package manager may have changed the kernels meanwhile. */
	free_system(system);
	system_read(system);
	return good;
}

static bool all_are_whole(const struct system *system)
{
	struct words commands __free(words) = {};
	struct words paths __free(words) = {};
	size_t i;

	copies_drop(system);
	copies_needed(&paths, &commands, system);
	for (i = 0; i < paths.count; i++)
		complain("%s is damaged or gone. DO NOT REBOOT. To put the old one back: %s",
			 paths.word[i], commands.word[i]);
	return !paths.count;
}

/* Returns whether the image is as it should be, now that @command has run. */
static bool judge(const struct intent *intent, const struct kernel *kernel,
		  const struct image *image, const char *command)
{
	const struct scenario scenario = scenario_to_meet(intent);

	char *hint __free(text) = image_hint(kernel, image);

	if (!image_is_due(&scenario, kernel, image) || (intent->check && command))
		return true;
	if (command)
		complain("%s %s, and '%s' did not mend that.%s", image->path,
			 image_fault_texts[image_fault(image)], command, hint);
	else
		complain("%s %s.%s", image->path, image_fault_texts[image_fault(image)], hint);
	return false;
}

static bool judge_all(struct intent *intent, const struct words *commands)
{
	const struct kernel *kernel;
	const struct image *image;
	bool good = true;

	for_each_kernel(kernel, &intent->system.kernels) {
		for_each_image(image, kernel) {
			char *command __free(text) = generator_command(kernel, image);
			bool has_run = command && words_has(commands, command);

			if (!judge(intent, kernel, image, has_run ? command : NULL))
				good = false;
			else if (has_run && !image->error)
				words_add(&intent->rebuilt, "%s", image->path);
		}
	}
	return good;
}

bool rebuild_images(struct intent *intent)
{
	const struct scenario scenario = scenario_to_meet(intent);
	struct words sentences __free(words) = {};
	struct words commands __free(words) = {};
	const char *each;

	/* A kill may have left a copy. */
	if (!intent->check && !all_are_whole(&intent->system))
		return false;

	rebuild_foretell(&sentences, &scenario);
	for_each_word(each, &sentences)
		caution("%s", each);

	list_commands(&commands, &scenario);
	for_each_word(each, &commands) {
		bool ran = intent->check || run_command(each, &intent->system);

		/* The other kernels' images are what the owner would fall back on. */
		if (!intent->check && (!all_are_whole(&intent->system) || !ran))
			return false;
	}
	return judge_all(intent, &commands);
}

bool rebuild_is_in_doubt(const struct system *system)
{
	const struct image *image;

	for_each_image(image, system_next_kernel(system))
		if (image->error)
			return true;
	return system->unchecked.unreadable.count;
}
