// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/walk.h"
#include "lib/root.h"
#include "misfit.h"
#include "places.h"
#include "search.h"
#include "sources.h"
#include "unwrap.h"

#define SMALL_FILE	SZ_64K		/* every known file fits, but for the GSP images */
#define FILE_LIMIT_MIB	128		/* the largest of those has 81 */
#define FILE_LIMIT	(FILE_LIMIT_MIB * SZ_1M)
#define SLOW_ARCHIVE	(64 * SZ_1M)

/* Thrice what all four GSP images and the decompressor of NVIDIA's installer take. */
#define MEMORY_LIMIT	SZ_1G

struct search {
	struct finds *finds;
	const struct progress *progress;
	enum origin origin;		/* of the file on the disk that is being read */
	bool has_fault;			/* in that file, or anywhere inside it */
	bool failed;

	/* A folder's files of no known size. They wait, since the others may be enough. */
	struct words postponed;
};

/* An archive is like a folder: to name it is not to name its members. */
static enum origin origin_of(const struct search *search, const struct item *item)
{
	return item->depth ? MIN(search->origin, ORIGIN_FOLDER) : search->origin;
}

static void note_other_profile(struct search *search, const struct item *item, const char *sha256,
			       enum tcu_family family)
{
	char *what __free(text) = describe_digest(sha256);

	progress_unused(search->progress, item->path, "other-profile",
			"%s, and there is no %s card here (--profile %s would take it)", what,
			tcu_family_names[family], tcu_family_names[family]);
}

static void take_pinned(struct search *search, struct item *item, const struct tcu_pin *first)
{
	bool is_for_us = false;
	const struct tcu_pin *pin;

	/* Two generations can share a file. */
	for (pin = first; pin < PINS_END; pin++) {
		if (strcmp(pin->sha256, first->sha256) != 0)
			continue;
		is_for_us |= is_wanted(search->finds->inventory, pin->family);
		if (finds_need(search->finds, pin))
			finds_add(search->finds, pin->sha256, &item->head, item->path);
	}

	/* linux-firmware has every generation's files, which is no news. */
	if (!is_for_us &&
	    (origin_of(search, item) == ORIGIN_NAMED || first->role == TCU_ROLE_PAYLOAD))
		note_other_profile(search, item, first->sha256, first->family);
}

static void take_known(struct search *search, struct item *item, const struct known_file *known)
{
	char *what __free(text) = describe_digest(known->sha256);

	/* linux-firmware's package has one for every generation. */
	if (known->kind == KNOWN_OLD_BOOTER && item->depth &&
	    !finds_need(search->finds, tcu_pin_next(known->family, TCU_ROLE_BOOTER, NULL)))
		return;

	if (known->kind == KNOWN_OLD_BOOTER) {
		progress_unused(search->progress, item->path, "old-booter",
				"%s, which the payload does not fit", what);
	} else if (known->kind == KNOWN_OTHER_PAYLOAD) {
		progress_unused(search->progress, item->path, "unsupported-payload",
				"%s, which tcunlock does not support; it needs %s of %s", what,
				payload_name(known->family), payload_publisher(known->family));
	} else if (is_wanted(search->finds->inventory, known->family)) {
		finds_add(search->finds, known->sha256, &item->head, item->path);
		finds_convert(search->finds, known->family);
	} else if (origin_of(search, item) == ORIGIN_NAMED) {
		note_other_profile(search, item, known->sha256, known->family);
	}
}

/* Only the GSP images cost enough to be left unread when they are not needed. */
static bool is_worth_hashing(const struct search *search, const struct item *item)
{
	const struct tcu_pin *pin;

	if (origin_of(search, item) == ORIGIN_NAMED || is_known_size(item->size))
		return true;
	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (pin->size == item->size &&
		    (pin->role != TCU_ROLE_GSP_IMAGE || finds_need(search->finds, pin)))
			return true;
	return false;
}

/* Returns whether the digest is a known one. If it was not computed, @sha256 is left as it is. */
static bool recognise(struct search *search, struct item *item, char sha256[SHA256_HEX_SIZE])
{
	const struct known_file *known;
	const struct tcu_pin *pin;

	if (!item->is_whole || !is_worth_hashing(search, item))
		return false;

	blob_sha256(&item->head, sha256);
	pin = pin_by_digest(sha256);
	known = known_by_digest(sha256);
	if (pin)
		take_pinned(search, item, pin);
	else if (known)
		take_known(search, item, known);
	return pin || known;
}

/* Read as much as it takes to tell whether @item is of use. */
static bool read_large(struct search *search, struct item *item)
{
	size_t limit = origin_of(search, item) == ORIGIN_NAMED ? FILE_LIMIT :
								 finds_largest_need(search->finds);

	if (item->size == SIZE_UNKNOWN)
		return item_fill(item, limit + 1);
	if (item->size <= limit && is_worth_hashing(search, item))
		return item_fill(item, item->size + 1);
	return true;
}

static void examine_plain(struct search *search, struct item *item, char sha256[SHA256_HEX_SIZE])
{
	struct misfit misfit;

	if (!item->is_whole && (!read_large(search, item) || recognise(search, item, sha256)))
		return;

	misfit = explain_misfit(item, sha256, origin_of(search, item));
	if (misfit.kind)
		progress_unused(search->progress, item->path, misfit.kind, "%s", misfit.message);
	else if (origin_of(search, item) == ORIGIN_NAMED)
		item_fail(item, "it holds more than the limit of %d MiB", FILE_LIMIT_MIB);
	free(misfit.message);
}

/* What the owner named must be readable. What merely lies in a folder or an archive need not be. */
static void report_fault(struct search *search, const char *path, bool is_essential,
			 const char *fault)
{
	search->has_fault = true;
	if (is_essential && search->origin == ORIGIN_NAMED) {
		complain("%s: %s", path, fault);
		search->failed = true;
	} else {
		progress_unused(search->progress, path, "unreadable", "%s", fault);
	}
}

/* Returns whether anything is still needed. */
static bool examine(void *context, struct item *item)
{
	char sha256[SHA256_HEX_SIZE] = "";
	struct search *search = context;

	/* The digest comes first, in case a known file happens to begin as an archive does. */
	if (item_fill(item, SMALL_FILE) && !recognise(search, item, sha256)) {
		enum wrapping wrapping = wrapping_of(item);

		if (wrapping && !item->outer && search->origin != ORIGIN_NAMED &&
		    item->size >= SLOW_ARCHIVE)
			progress_searching(search->progress, item->path);
		if (wrapping)
			unwrap(item, wrapping, examine, search);
		else
			examine_plain(search, item, sha256);
	}
	if (item->fault)
		report_fault(search, item->path, item->is_essential, item->fault);
	return finds_largest_need(search->finds);
}

static void report_unopened(struct search *search, const char *path, int err)
{
	if ((err != -ENODEV && err != -ENOENT) || search->origin == ORIGIN_NAMED ||
	    has_payload_name(basename(path)))
		report_fault(search, path, true, blob_strerror(err));
}

static void examine_file(struct search *search, const char *path)
{
	const struct find *before = search->finds->newest;
	struct item file __free(item) = {};
	int err = item_open(&file, path);

	search->has_fault = false;
	if (err)
		report_unopened(search, path, err);
	else if (examine(search, &file) && search->origin == ORIGIN_NAMED && file.members &&
		 !search->has_fault && search->finds->newest == before)
		progress_unused(search->progress, path, "nothing-needed",
				"it holds no file that is still needed");
}

static void visit(void *context, const char *path, size_t size, bool named, int err)
{
	struct search *search = context;

	if (search->origin != ORIGIN_USUAL_PLACE)
		search->origin = named ? ORIGIN_NAMED : ORIGIN_FOLDER;
	if (err)
		report_unopened(search, path, err);
	else if (search->origin == ORIGIN_NAMED || is_known_size(size) || pin_by_size(size))
		examine_file(search, path);
	else
		words_add(&search->postponed, "%s", path);
}

static void search_path(struct search *search, struct walk *walk, const char *path)
{
	char *real __free(text) = walk->in_root ? root_path("%s", path) : xstrdup(path);

	if (real && !access(real, F_OK))
		progress_searching(search->progress, real);
	walk_path(walk, path);
}

static void note_half_pair(struct search *search, enum tcu_family family)
{
	const struct find *image = find_part(search->finds, family, KNOWN_BARE_BOOTLOADER);
	const struct find *half = image ?: find_part(search->finds, family, KNOWN_BARE_DESCRIPTOR);

	if (half && finds_need(search->finds, tcu_pin_next(family, TCU_ROLE_BOOTLOADER, NULL))) {
		char *what __free(text) = describe_digest(half->sha256);

		progress_unused(search->progress, half->path, "half-pair",
				"%s, but the other half, its %s, was not found", what,
				image ? "descriptor (gsp_boot_desc_CHIP.bin)" :
					"image (gsp_boot_CHIP.bin)");
	}
}

/* libarchive has no limit of its own: an xz file can ask it for gigabytes. Returns the old one. */
static struct rlimit limit_memory(void)
{
	struct rlimit old = { RLIM_INFINITY, RLIM_INFINITY };

	getrlimit(RLIMIT_DATA, &old);
	setrlimit(RLIMIT_DATA, &(struct rlimit){ MIN(old.rlim_cur, MEMORY_LIMIT), old.rlim_max });
	return old;
}

bool search_run(struct finds *finds, char * const *paths, int count,
		const struct progress *progress)
{
	const enum origin unnamed = count ? ORIGIN_FOLDER : ORIGIN_USUAL_PLACE;
	struct search search = { .finds = finds, .progress = progress, .origin = unnamed };
	struct walk walk __free(walk) = { .visit = visit, .context = &search, .in_root = !count };
	const struct rlimit old_limit = limit_memory();
	struct words places __free(words) = {};
	enum tcu_family family;
	const char *path;

	if (!count)
		usual_places(&places);
	while (count--)
		words_add(&places, "%s", *paths++);
	for_each_word(path, &places)
		search_path(&search, &walk, path);

	search.origin = unnamed;
	for_each_word(path, &search.postponed)
		if (finds_largest_need(finds))
			examine_file(&search, path);
	free_words(&search.postponed);
	setrlimit(RLIMIT_DATA, &old_limit);

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		note_half_pair(&search, family);
	return !search.failed;
}
