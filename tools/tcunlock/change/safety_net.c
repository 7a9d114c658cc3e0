// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <unistd.h>

#include "backup.h"
#include "base/tree.h"
#include "boot/generator.h"
#include "boot/partitions.h"
#include "copy.h"
#include "lib/output.h"
#include "safety_net.h"
#include "stage.h"

#define NAMED_BY_DIGEST	"*/initrd-+([0-9a-f])"
#define NOT_REBUILT	"It was not rebuilt, as "

/* The boot files, and how they differ from the backup. */
struct changes {
	struct boot_files files;
	struct words changed;	/* or gone */
	struct words added;
	struct words spoilt;	/* of those that changed */
	struct words broken;	/* of those that were added: images that cannot boot */
};

static void free_changes(struct changes *changes)
{
	free_boot_files(&changes->files);
	free_words(&changes->changed);
	free_words(&changes->added);
	free_words(&changes->spoilt);
	free_words(&changes->broken);
}

/*
 * Some generators put a digest or a counter into the name. An interrupted run
 * may have left both digests, and then the successor is no new file.
 */
static bool has_successor(const struct changes *changes, const char *path, const char *release)
{
	size_t folder = basename(path) - path;
	const char *other;

	for_each_word(other, &changes->files.current) {
		struct image image __free(image) = {};

		if (is_temporary(other) || strncmp(other, path, folder) != 0)
			continue;
		if (!words_has(&changes->added, other) &&
		    !(matches(path, NAMED_BY_DIGEST) && matches(other, NAMED_BY_DIGEST)))
			continue;
		image_read(&image, other);
		if (!image.error && is_word(release, image.release ?: ""))
			return true;
	}
	return false;
}

static bool is_spoilt(const struct changes *changes, const struct kernels *kernels,
		      const char *path, enum change change)
{
	char *saved __free(text) = saved_as(path);
	struct image old __free(image) = {};
	struct image now __free(image) = {};

	if (is_temporary(path))
		return false;
	image_read(&old, saved);
	if (!is_image(&old))
		return change == CUT_SHORT;

	/* The image of a kernel that has since been removed or upgraded would not boot. */
	if (old.release && !kernel_named(kernels, old.release))
		return false;
	if (change == GONE)
		return !has_successor(changes, path, old.release);
	image_read(&now, path);
	return now.error || (old.release && !now.release);
}

static void find_changes(struct changes *changes, const struct kernels *kernels)
{
	struct words saved __free(words) = {};
	const char *path;

	boot_files_find(&changes->files);
	backup_list(&saved);
	for_each_word(path, &changes->files.current) {
		struct image image __free(image) = {};

		if (words_has(&saved, path))
			continue;
		words_add(&changes->added, "%s", path);
		image_read(&image, path);
		if (!is_temporary(path) && is_image(&image) && image.error)
			words_add(&changes->broken, "%s", path);
	}

	for_each_word(path, &saved) {
		char *copy __free(text) = saved_as(path);
		enum change change = compare_files(copy, path);

		if (change == UNCHANGED)
			continue;
		words_add(&changes->changed, "%s", path);
		if (is_spoilt(changes, kernels, path, change))
			words_add(&changes->spoilt, "%s", path);
	}
}

/* Put @paths back, and end the run. Half-written files go first, to make room. */
static bool undo(const struct changes *changes, const struct words *paths)
{
	const char *path;

	for_each_word(path, &changes->added)
		if (is_temporary(path))
			remove_file(path);
	if (!backup_restore(paths)) {
		complain(DO_NOT_REBOOT "; the old files are in " BACKUP_FOLDER);
		return false;
	}
	backup_remove();
	return true;
}

/* Keep the generator's work if it is whole and on the disk. Returns why not, or NULL. */
static char *keep(const struct changes *changes, const struct words *stage, struct words *written)
{
	const char *path = words_find(&changes->spoilt, "*") ?:
			   words_find(&changes->broken, "*");
	int err;

	if (path)
		return xasprintf("left no %s that is sure to boot", path);
	err = stage_publish(stage);
	for_each_word(path, &changes->files.current)
		err = err ?: is_temporary(path) ? 0 : flush_file(path);
	if (err)
		return xasprintf("wrote files that did not reach the disk (%s)", strerror(-err));

	for_each_word(path, &changes->files.current)
		if (words_has(&changes->changed, path) || words_has(&changes->added, path))
			words_add(written, "%s", path);
	backup_remove();
	return NULL;
}

/* If the command names a draft, that takes the place of the image only once it is whole. */
static bool generate(const struct words *argv, int lock)
{
	const char *draft = words_find(argv, "/*" DRAFT_SUFFIX);
	struct image image __free(image) = {};
	char *path __free(text) = NULL;

	if (!draft)
		return generator_run(argv, lock);
	remove_file(draft);
	if (!generator_run(argv, lock))
		return false;
	if (!tree_has("%s", draft))
		return true;

	image_read(&image, draft);
	path = must(strndup(draft, strlen(draft) - strlen(DRAFT_SUFFIX)));
	return !image.error && !publish_draft(path, path);
}

static char *run_and_judge(const struct words *argv, const struct kernels *kernels,
			   const struct words *stage, struct words *written)
{
	struct changes changes __free(changes) = {};
	char *command __free(text) = words_join(argv, " ");
	char *fault __free(text) = NULL;
	int lock = backup_lock();
	bool succeeded = generate(argv, lock), undone = false;
	const char *path;

	find_changes(&changes, kernels);
	stage_close(stage);
	fault = succeeded ? keep(&changes, stage, written) : xstrdup("failed");
	if (fault) {
		for_each_word(path, &changes.broken)
			remove_file(path);
		undone = undo(&changes, &changes.changed);
	}
	if (lock >= 0)
		close(lock);
	if (!fault)
		return NULL;
	return xasprintf("'%s' %s%s.", command, fault, undone ? ", so the old image stays" : "");
}

static char *protect_and_run(const struct words *argv, const struct kernels *kernels,
			     const struct words *paths, struct words *written)
{
	struct words stage __free(words) = {};
	int err = backup_make(paths);

	if (err)
		return xasprintf(NOT_REBUILT "the boot files cannot be copied to %s: %s.",
				 BACKUP_FOLDER, strerror(-err));
	err = stage_open(&stage, kernels);
	if (!err)
		return run_and_judge(argv, kernels, &stage, written);
	backup_remove();
	return xasprintf(NOT_REBUILT "no copy of its folder can be mounted from %s: %s.",
			 BACKUP_FOLDER, strerror(-err));
}

char *run_safely(const struct words *argv, const struct kernels *kernels, struct words *written)
{
	struct boot_files files __free(boot_files) = {};
	sigset_t all, before;
	char *why;

	boot_files_find(&files);
	if (files.closed.count)
		return xasprintf(NOT_REBUILT "%s cannot be read.", files.closed.word[0]);

	/* Ctrl-C ends the generator at once, and us when every file is whole again. */
	signal(SIGXFSZ, SIG_IGN);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	why = protect_and_run(argv, kernels, &files.current, written);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return why;
}

/* Days may have passed, and upgrades with them, so a file that is whole is left as it is. */
bool repair_interrupted(const struct kernels *kernels)
{
	struct changes changes __free(changes) = {};
	bool repaired = false;
	const char *hidden;
	int lock;

	if (!backup_exists()) {
		/* There may be half of one. */
		backup_remove();
		return false;
	}

	caution("an earlier rebuild of the initramfs was interrupted; checking its files");
	lock = backup_lock();
	find_changes(&changes, kernels);
	hidden = words_find(&changes.files.unmounted, "*") ?:
		 words_find(&changes.files.closed, "*");
	if (hidden)
		complain("%s is not mounted, or cannot be read. " DO_NOT_REBOOT, hidden);
	else
		repaired = undo(&changes, &changes.spoilt);
	if (lock >= 0)
		close(lock);
	return repaired && (changes.changed.count > changes.spoilt.count ||
			    words_find(&changes.added, "!(" TEMPORARY_FILES ")"));
}

/* Beside an empty backup, every boot file looks like the work of an interrupted run. */
void remember_interrupted(void)
{
	const struct words nothing = {};
	int err = backup_exists() ? 0 : backup_make(&nothing);

	if (err)
		complain("cannot make %s: %s", BACKUP_FOLDER, strerror(-err));
}
