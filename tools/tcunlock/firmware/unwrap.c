// SPDX-License-Identifier: GPL-2.0-only
#include <archive_entry.h>
#include <limits.h>
#include <sys/param.h>

#include "base/decompress.h"
#include "lib/alloc.h"
#include "lib/cleanup.h"
#include "unwrap.h"

/* For each file on the disk. Real downloads have some thousand members, and a .deb is 2 deep. */
#define MEMBER_LIMIT	100000
#define DEPTH_LIMIT	4

/* The installer is a shell script, which sets this among its first lines. */
#define SHELL_SCRIPT	"#! /bin/sh\n"
#define FIRST_DATA_LINE	"\nskip="
#define SETTINGS_SIZE	256
#define SCRIPT_LIMIT	(4 * SZ_1M)	/* that of 550.163.01 has 160 KiB */

/* One item, while libarchive reads it. */
struct layer {
	struct item *item;
	struct archive *archive;
	visit_item_t visit;
	void *context;
	u8 piece[SZ_64K];
};

/* The number of the line on which an installer's compressed tar file begins; or 0. */
static unsigned long first_data_line(const struct blob *head)
{
	char settings[SETTINGS_SIZE] = "";
	const char *line;

	memcpy(settings, head->data, MIN(head->size, sizeof(settings) - 1));
	line = strstr(settings, FIRST_DATA_LINE);
	if (!line || strncmp(settings, SHELL_SCRIPT, strlen(SHELL_SCRIPT)) != 0)
		return 0;
	return strtoul(line + strlen(FIRST_DATA_LINE), NULL, 10);
}

/* The script carries a decompressor program, whose newline bytes count as lines too. */
static bool skip_script(struct item *item)
{
	unsigned long line = 1, wanted = first_data_line(&item->head);

	if (!item_fill(item, SCRIPT_LIMIT))
		return false;
	while (line < wanted && item->position < item->head.size)
		line += item->head.data[item->position++] == '\n';
	if (item->is_whole && item->position == item->size)
		return item_fail(item, CUT_SHORT);
	return true;
}

static struct archive *archive_reader_new(bool can_seek)
{
	struct archive *archive = must(archive_read_new());

	archive_read_support_format_ar(archive);
	archive_read_support_format_cpio(archive);
	archive_read_support_format_tar(archive);
	if (can_seek)
		archive_read_support_format_zip(archive);
	else
		archive_read_support_format_zip_streamable(archive);
	return archive;
}

static bool is_archive(const struct blob *head)
{
	struct archive *archive = archive_reader_new(false);
	bool opens = archive_read_open_memory(archive, head->data, head->size) == ARCHIVE_OK;

	archive_read_free(archive);

	/* Whatever begins with zeroes would pass for an empty tar file. */
	return opens && head->data[0];
}

enum wrapping wrapping_of(const struct item *item)
{
	if (!item->head.size)
		return NOT_WRAPPED;
	if (is_archive(&item->head))
		return WRAPPED_ARCHIVE;
	if (is_compressed(&item->head))
		return WRAPPED_COMPRESSED;
	return first_data_line(&item->head) ? WRAPPED_INSTALLER : NOT_WRAPPED;
}

static ssize_t read_piece(struct archive *archive __always_unused, void *context,
			  const void **piece)
{
	struct layer *layer = context;

	*piece = layer->piece;
	return item_read(layer->item, layer->piece, sizeof(layer->piece));
}

/* Never past the end, or an archive that is cut short would seem to end properly. */
static la_int64_t seek(struct archive *archive __always_unused, void *context, la_int64_t offset,
		       int whence)
{
	struct item *item = ((struct layer *)context)->item;
	u64 base = whence == SEEK_END ? item->size : whence == SEEK_CUR ? item->position : 0;

	item->position = MIN(base + offset, item->size);
	return item->position;
}

static void read_to_end(struct item *item)
{
	u8 piece[SZ_64K];

	while (item_read(item, piece, sizeof(piece)) > 0)
		continue;
}

static void unwrap_compressed(struct layer *layer)
{
	struct item *item = layer->item;
	struct item inner __free(item) = {
		.path = item->path, .name = item->name, .size = SIZE_UNKNOWN,
		.outer = item, .archive = layer->archive,
		.depth = item->depth, .is_essential = item->is_essential,
	};
	int filter = archive_filter_code(layer->archive, 0);
	struct archive_entry *entry;
	int status = archive_read_next_header(layer->archive, &entry);

	if (filter == ARCHIVE_FILTER_NONE)
		item_fail(item, "it is damaged (no archive follows its script); download it again");
	else if (status == ARCHIVE_EOF && filter == ARCHIVE_FILTER_RPM)
		item_fail(item, CUT_SHORT);
	else if (status < ARCHIVE_WARN)
		item_fail_as(item, layer->archive);
	else
		layer->visit(layer->context, &inner);
}

static const char *name_of(struct archive_entry *entry)
{
	return archive_entry_pathname(entry) ?: "(a name that is not ASCII)";
}

/* Returns whether to go on. */
static bool visit_member(struct layer *layer, struct archive_entry *entry)
{
	char *path __free(text) = xasprintf("%s:%.*s", layer->item->path, PATH_MAX, name_of(entry));
	bool has_size = archive_entry_size_is_set(entry);
	struct item *item = layer->item;
	int format = archive_format(layer->archive) & ARCHIVE_FORMAT_BASE_MASK;
	struct item member __free(item) = {
		.path = path, .name = basename(name_of(entry)),
		.size = has_size ? (u64)archive_entry_size(entry) : SIZE_UNKNOWN,
		.outer = item, .archive = layer->archive, .depth = item->depth + 1,
		.is_essential = item->is_essential && format == ARCHIVE_FORMAT_AR,
	};

	/*
	 * A link needs no following, since the file that it leads to comes by as well.
	 * Of several hard links, tar gives the first the data, and cpio the last.
	 */
	if (!member.size || archive_entry_filetype(entry) == AE_IFLNK)
		return true;
	if (archive_entry_is_encrypted(entry))
		return item_fail(item, "it is encrypted; unpack it with its password first");
	if (has_size && !item_may_unpack(item, member.size))
		return false;
	if (!layer->visit(layer->context, &member))
		return false;

	/* libarchive could not skip it without unpacking it, and that would go uncounted. */
	if (!has_size && !item_is_broken(item))
		read_to_end(&member);
	return !item_is_broken(item);
}

static void unwrap_archive(struct layer *layer)
{
	struct item *item = layer->item, *file = item_outermost(item);
	struct archive_entry *entry;
	int status;

	if (item->depth == DEPTH_LIMIT) {
		item_fail(file, "its archives are nested more than the limit of %d deep",
			  DEPTH_LIMIT);
		return;
	}

	/* A warning is about a name or an attribute, and the data is still good. */
	while ((status = archive_read_next_header(layer->archive, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN) {
		if (++file->members > MEMBER_LIMIT)
			item_fail(file, "it holds more than the limit of %d files", MEMBER_LIMIT);
		if (file->fault || !visit_member(layer, entry))
			return;
	}

	if (status != ARCHIVE_EOF)
		item_fail_as(item, layer->archive);
	else if (item->outer)
		read_to_end(item);	/* where a decompressor compares its checksum */
}

void unwrap(struct item *item, enum wrapping wrapping, visit_item_t visit, void *context)
{
	struct layer layer = { .item = item, .visit = visit, .context = context };
	bool has_members = wrapping == WRAPPED_ARCHIVE, can_seek = has_members && !item->outer;

	if (!item->outer && !item_may_unpack(item, item->size))
		return;
	if (wrapping == WRAPPED_INSTALLER && !skip_script(item))
		return;

	layer.archive = has_members ? archive_reader_new(can_seek) : decompressor_new();
	if (can_seek)
		archive_read_set_seek_callback(layer.archive, seek);
	if (archive_read_open(layer.archive, &layer, NULL, read_piece, NULL) != ARCHIVE_OK)
		item_fail_as(item, layer.archive);
	else if (has_members)
		unwrap_archive(&layer);
	else
		unwrap_compressed(&layer);
	archive_read_free(layer.archive);
}
