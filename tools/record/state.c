// SPDX-License-Identifier: GPL-2.0-only
/*
 * The files in a state folder. Each capped run has one to itself, so that
 * keeping a run never rewrites another. capped-ADDRESS.json is the latest of
 * the best at that address, and the rest are capped-ADDRESS-NUMBER.json.
 *
 * A job's runs are kept in the same way, but apart: job-DIGEST-VERDICT stands
 * for "capped". The digest is of the label, which may be any text.
 */
#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "baseline.h"
#include "compare.h"
#include "destination.h"
#include "lib/output.h"
#include "lib/words.h"
#include "record_read.h"
#include "state.h"
#include "state_folder.h"
#include "verdict.h"

#define RUNS_PER_CARD	16

struct run_file {
	char *path;
	struct timespec written;
	struct card_record card;
};

struct run_files {
	struct run_file *file;
	int count;
};

static void free_run_files(struct run_files *files)
{
	while (files->count)
		free(files->file[--files->count].path);
	free(files->file);
}

static int compare_ages(const void *left, const void *right)
{
	const struct run_file *a = left, *b = right;

	/* A record's own time survives a copy, but has only whole seconds. */
	return strcmp(a->card.time, b->card.time) ?:
	       (a->written.tv_sec > b->written.tv_sec) - (a->written.tv_sec < b->written.tv_sec) ?:
	       (int)(a->written.tv_nsec - b->written.tv_nsec);
}

static void add_file(struct run_files *files, const char *path, bool warns)
{
	char problem[TEXT_SIZE];
	struct record kept;
	struct stat st = {};

	if (record_read(&kept, path, ANY_OWNER, problem)) {
		if (warns)
			caution("%s: %s", path, problem);
		return;
	}
	stat(path, &st);
	files->file = xrealloc(files->file, (files->count + 1) * sizeof(*files->file));
	files->file[files->count++] = (struct run_file){ xstrdup(path), st.st_mtim, *kept.cards };
	record_free(&kept);
}

/* How the names of a history's files begin. @label is empty for the baselines. */
static char *series_name(const char *label, enum verdict verdict)
{
	if (!*label)
		return xstrdup(verdict_names[verdict]);
	return xasprintf("job-%016llx-%s", (unsigned long long)text_digest(0, label),
			 verdict_names[verdict]);
}

/* @files stays in order, with the oldest first. */
static void add_folder(struct run_files *files, const char *folder, const char *series, bool warns)
{
	char *pattern __free(text) = xasprintf("%s-*.json", series);
	DIR *dir = opendir(folder);
	const struct dirent *entry;

	if (!dir) {
		if (warns && errno != ENOENT && errno != ENOTDIR)
			caution("%s: %m", folder);
		return;
	}
	while ((entry = readdir(dir))) {
		char *path __free(text) = xasprintf("%s%s", folder, entry->d_name);

		if (matches(entry->d_name, pattern))
			add_file(files, path, warns);
	}
	closedir(dir);
	if (files->count)
		qsort(files->file, files->count, sizeof(*files->file), compare_ages);
}

void state_recall(struct record *history, const char *label, enum verdict verdict)
{
	char *series __free(text) = series_name(label, verdict);
	struct run_files files __free(run_files) = {};
	const struct state_folder *folder;
	int i;

	for (folder = state_folders(); folder->path; folder++) {
		state_folder_enter(folder);
		add_folder(&files, folder->path, series, true);
		state_folder_leave();
	}
	for (i = 0; i < files.count; i++)
		*record_add(history) = files.file[i].card;
}

char *state_describe_folders(void)
{
	struct words paths __free(words) = {};
	const struct state_folder *folder;

	for (folder = state_folders(); folder->path; folder++)
		words_add_once(&paths, folder->path);
	return paths.count ? words_join(&paths, " or ") : xstrdup("a home folder");
}

static char *unused_path(const char *folder, const char *series, const char *address)
{
	struct stat st;
	int number;

	for (number = 1;; number++) {
		char *path = xasprintf("%s%s-%s-%d.json", folder, series, address, number);

		if (lstat(path, &st))
			return path;
		free(path);
	}
}

/*
 * The oldest poor run goes, or else the oldest; never the latest. A run without
 * a tag may be a twin's, so it never competes with those that have one.
 */
static void forget_surplus(const char *folder, const char *series, const struct card_record *card)
{
	struct run_files files __free(run_files) = {};
	const struct run_file *oldest = NULL, *poor = NULL;
	int count = 0, i;

	add_folder(&files, folder, series, false);
	for (i = 0; i < files.count; i++) {
		const struct run_file *file = &files.file[i];

		if (!is_same_card(&file->card, card) || strcmp(file->card.tag, card->tag) != 0)
			continue;
		if (++count > RUNS_PER_CARD) {
			unlink((poor ?: oldest)->path);
			return;
		}
		oldest = oldest ?: file;
		if (!poor && baseline_flaw(&file->card))
			poor = file;
	}
}

static int put_run(const char *folder, const struct record *record)
{
	char *series __free(text) = NULL;
	char *spare __free(text) = NULL;
	char *first __free(text) = NULL;
	const struct card_record *card = record->cards;
	char address[ADDRESS_SIZE], problem[TEXT_SIZE];
	struct record kept;
	bool is_vacant;
	int err;

	series = series_name(card->job.label, judge(card).card.verdict);
	spare = unused_path(folder, series, address_format(&card->address, address));
	first = xasprintf("%s%s-%s.json", folder, series, address);
	err = record_read(&kept, first, ANY_OWNER, problem);
	is_vacant = err == -ENOENT || err == -EBADMSG;
	if (!err && (!is_same_card(kept.cards, card) || baseline_flaw(kept.cards) ||
		     !baseline_flaw(card)))
		is_vacant = !rename(first, spare);
	record_free(&kept);

	err = destination_write_record(is_vacant ? first : spare, record);
	if (!err)
		forget_surplus(folder, series, card);
	return err;
}

/*
 * As the file @name, or with NULL in its card's history; in the first folder
 * that takes it. A soak saves again and again, so one warning will do.
 */
static bool keep(const struct record *record, const char *name)
{
	char *folders __free(text) = state_describe_folders();
	const struct state_folder *folder;
	static bool has_warned;
	int err = -ENOENT;

	for (folder = state_folders(); folder->path && err; folder++) {
		char *path __free(text) = name ? xasprintf("%s%s", folder->path, name) : NULL;

		state_folder_enter(folder);
		err = path ? destination_write_record(path, record) : put_run(folder->path, record);
		state_folder_leave();
	}
	if (err && !has_warned)
		caution("cannot remember this run in %s: %s", folders, strerror(-err));
	has_warned |= !!err;
	return !err;
}

void state_keep_last(const struct record *record)
{
	if (record_status(record) == STATUS_WRONG)
		keep(record, WRONG_RUN_FILE);
	keep(record, LAST_RUN_FILE);
}

bool state_keep_run(const struct card_record *card)
{
	struct card_record copy = *card;

	return keep(&(struct record){ .cards = &copy, .count = 1 }, NULL);
}
