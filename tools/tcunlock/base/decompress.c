// SPDX-License-Identifier: GPL-2.0-only
#include "decompress.h"
#include "lib/alloc.h"

struct archive *decompressor_new(void)
{
	struct archive *archive = must(archive_read_new());

	/* By name, because libarchive would run outside programs for some of the others. */
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_lz4(archive);
	archive_read_support_filter_lzip(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);

	/* An RPM package is a header and a compressed cpio archive. This drops the header. */
	archive_read_support_filter_rpm(archive);

	archive_read_support_format_raw(archive);
	archive_read_support_format_empty(archive);
	return archive;
}

bool is_compressed(const struct blob *start)
{
	struct archive *archive = decompressor_new();
	bool compressed = archive_read_open_memory(archive, start->data, start->size) ||
			  archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE;

	archive_read_free(archive);
	return compressed;
}

static int read_contents(struct blob *contents, struct archive *archive, size_t limit)
{
	struct archive_entry *entry;
	ssize_t got = archive_read_next_header(archive, &entry);

	if (got)
		return got == ARCHIVE_EOF ? 0 : -EBADMSG;
	do {
		contents->data = xrealloc(contents->data, contents->size + SZ_1M);
		got = archive_read_data(archive, contents->data + contents->size, SZ_1M);
		if (got < 0)
			return -EBADMSG;
		contents->size += got;
	} while (got && contents->size <= limit);
	return got ? -EFBIG : 0;
}

int decompress(struct blob *blob, size_t limit)
{
	struct archive *archive = decompressor_new();
	struct blob contents = {};
	int err = -EBADMSG;

	if (archive_read_open_memory(archive, blob->data, blob->size) == ARCHIVE_OK)
		err = read_contents(&contents, archive, limit);
	if (err == -EBADMSG && archive_errno(archive) == ENOMEM)
		err = -ENOMEM;
	archive_read_free(archive);

	blob_free(blob);
	if (err)
		blob_free(&contents);
	else
		*blob = (struct blob){ xrealloc(contents.data, contents.size), contents.size };
	return err;
}
