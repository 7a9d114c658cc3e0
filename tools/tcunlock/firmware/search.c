// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/walk.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/words.h"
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
	struct walk walk;
	enum origin origin;		/* of the file on the disk that is being read */
	bool failed;
	bool has_fault;			/* in that file, or anywhere inside it */

	/* What is wrapped waits until a folder's plain files are done, which may be enough. */
	struct words postponed;
	bool is_walking;
};

static __printf(4, 5) void note(struct search *search, const char *path, const char *kind,
				const char *format, ...)
{
	va_list args;
	char *message;

	va_start(args, format);
	message = xvasprintf(format, args);
	va_end(args);

	search->progress->unused(search->progress->context, path, kind, message);
	free(message);
}

/* An archive is like a folder: to name it is not to name its members. */
static enum origin origin_of(const struct search *search, const struct item *item)
{
	return item->depth ? MIN(search->origin, ORIGIN_FOLDER) : search->origin;
}

static void note_other_profile(struct search *search, const struct item *item, const char *sha256,
			       enum tcu_family family)
{
	char *what __free(text) = describe_digest(sha256);

	note(search, item->path, "other-profile",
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
			finds_add(search->finds, pin, &item->head, item->path);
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

	if (known->kind == KNOWN_OLD_BOOTER)
		note(search, item->path, "old-booter", "%s, which the payload does not fit", what);
	else if (known->kind == KNOWN_OTHER_PAYLOAD)
		note(search, item->path, "unsupported-payload",
		     "%s, which tcunlock does not support; it needs %s of %s", what,
		     payload_name(known->family), payload_publisher(known->family));
	else if (is_wanted(search->finds->inventory, known->family))
		finds_add_part(search->finds, known, &item->head, item->path);
	else if (origin_of(search, item) == ORIGIN_NAMED)
		note_other_profile(search, item, known->sha256, known->family);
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
		note(search, item->path, misfit.kind, "%s", misfit.message);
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
		note(search, path, "unreadable", "%s", fault);
	}
}

static bool examine_inner(void *context, struct item *item);

static void examine(struct search *search, struct item *item)
{
	char sha256[SHA256_HEX_SIZE] = "";
	enum wrapping wrapping;

	/* The digest comes first, in case a known file happens to begin as an archive does. */
	if (item_fill(item, SMALL_FILE) && !recognise(search, item, sha256)) {
		wrapping = wrapping_of(item);
		if (wrapping == NOT_WRAPPED)
			examine_plain(search, item, sha256);
		else if (search->is_walking && search->origin != ORIGIN_NAMED)
			words_add(&search->postponed, "%s", item->path);
		else
			unwrap(item, wrapping, examine_inner, search);
	}
	if (item->fault)
		report_fault(search, item->path, item->is_essential, item->fault);
}

static bool examine_inner(void *context, struct item *item)
{
	struct search *search = context;

	examine(search, item);
	return finds_largest_need(search->finds);
}

static int examine_file(struct search *search, const char *path)
{
	const struct find *before = search->finds->newest;
	struct item file __free(item) = {};
	int err = item_open(&file, path);

	if (err)
		return err;
	if (!search->is_walking && file.size >= SLOW_ARCHIVE)
		search->progress->searching(search->progress->context, path);
	search->has_fault = false;
	examine(search, &file);

	if (search->origin == ORIGIN_NAMED && file.members && !search->has_fault &&
	    search->finds->newest == before && finds_largest_need(search->finds))
		note(search, path, "nothing-needed", "it holds no file that is still needed");
	return 0;
}

static void visit(void *context, const char *path, bool named, int err)
{
	struct search *search = context;

	if (!search->walk.in_root)
		search->origin = named ? ORIGIN_NAMED : ORIGIN_FOLDER;
	if (!err)
		err = examine_file(search, path);

	if ((err == -ENODEV || err == -ENOENT) && search->origin != ORIGIN_NAMED &&
	    !has_payload_name(basename(path)))
		return;
	if (err)
		report_fault(search, path, true, blob_strerror(err));
}

static void search_path(void *context, const char *path)
{
	struct search *search = context;
	char *real = search->walk.in_root ? root_path("%s", path) : xstrdup(path);

	if (real && !access(real, F_OK))
		search->progress->searching(search->progress->context, real);
	free(real);
	walk_path(&search->walk, path);
}

static void note_half_pair(struct search *search, enum tcu_family family)
{
	const struct find *image = find_part(search->finds, family, KNOWN_BARE_BOOTLOADER);
	const struct find *half = image ?: find_part(search->finds, family, KNOWN_BARE_DESCRIPTOR);
	char *what;

	if (!half || !finds_need(search->finds, tcu_pin_next(family, TCU_ROLE_BOOTLOADER, NULL)))
		return;
	what = describe_digest(half->sha256);
	note(search, half->path, "half-pair", "%s, but the other half, its %s, was not found", what,
	     image ? "descriptor (gsp_boot_desc_CHIP.bin)" : "image (gsp_boot_CHIP.bin)");
	free(what);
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
	struct search search = {
		.finds = finds,
		.progress = progress,
		.walk = { .visit = visit, .context = &search, .in_root = !count },
		.origin = ORIGIN_USUAL_PLACE,
		.is_walking = true,
	};
	const struct rlimit old_limit = limit_memory();
	enum tcu_family family;
	const char *path;
	int i;

	if (!count)
		visit_usual_places(search_path, &search);
	for (i = 0; i < count; i++)
		search_path(&search, paths[i]);
	walk_end(&search.walk);

	search.is_walking = false;
	for_each_word(path, &search.postponed)
		if (finds_largest_need(finds))
			visit(&search, path, false, 0);
	free_words(&search.postponed);
	setrlimit(RLIMIT_DATA, &old_limit);

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		note_half_pair(&search, family);
	return !search.failed;
}
