// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>
#include <unistd.h>

#include "item.h"
#include "lib/alloc.h"
#include "lib/words.h"

/* NVIDIA's installer unpacks to a little over 1. */
#define UNPACKED_LIMIT_GIB	8
#define UNPACKED_LIMIT		((u64)UNPACKED_LIMIT_GIB * SZ_1G)

/* The second is how libarchive passes that on from liblzma, and the third from zlib. */
#define RAN_OUT_OF_INPUT	"*@([Tt]runcated|No progress|failed ?-5?)*"

int item_open(struct item *item, const char *path)
{
	size_t size = 0;
	int fd = blob_open(path, &size);

	*item = (struct item){
		.path = path, .name = basename(path), .size = size, .fd = fd, .is_essential = true,
	};
	return MIN(fd, 0);
}

void free_item(struct item *item)
{
	if (!item->outer && item->fd >= 0)
		close(item->fd);
	blob_free(&item->head);
	free(item->fault);
}

struct item *item_outermost(struct item *item)
{
	while (item->outer)
		item = item->outer;
	return item;
}

bool item_is_broken(const struct item *item)
{
	while (item && !item->fault)
		item = item->outer;
	return item;
}

bool item_fail(struct item *item, const char *format, ...)
{
	if (!item_is_broken(item))
		item->fault = FORMATTED();
	return false;
}

/* libarchive gives most failures the same number, so only its words tell them apart. */
bool item_fail_as(struct item *item, struct archive *archive)
{
	const char *words = archive_error_string(archive);

	if (archive_errno(archive) == ENOMEM || matches(words, "*@(much memory|Allocation)*"))
		return item_fail(item, "%s", blob_strerror(-ENOMEM));
	if (!words || matches(words, RAN_OUT_OF_INPUT))
		return item_fail(item, CUT_SHORT);
	if (matches(words, "Unsupported*"))
		return item_fail(item, "tcunlock cannot open it (%s); unpack it first", words);
	return item_fail(item, "it is damaged (%s); download it again", words);
}

bool item_may_unpack(struct item *item, u64 size)
{
	struct item *file = item_outermost(item);

	if (size <= UNPACKED_LIMIT - file->bytes_unpacked)
		return true;
	return item_fail(file, "it holds more than the limit of %d GiB", UNPACKED_LIMIT_GIB);
}

/* Only a file on the disk can be read at any @offset. For the others it is the next byte's. */
static ssize_t read_source(struct item *item, void *buffer, size_t size, u64 offset)
{
	ssize_t got;

	if (!item->outer) {
		got = pread(item->fd, buffer, size, offset);
		if (got < 0)
			item_fail(item, "%s", strerror(errno));
		return got;
	}

	got = archive_read_data(item->archive, buffer, size);
	if (got < 0) {
		item_fail_as(item->outer, item->archive);
		return -1;
	}
	if (!item_may_unpack(item, got))
		return -1;
	item_outermost(item)->bytes_unpacked += got;
	return got;
}

bool item_fill(struct item *item, size_t size)
{
	struct blob *head = &item->head;
	u8 *room;

	if (item->is_whole || head->size >= size)
		return true;

	/* Not xrealloc(): a decompressor may have taken all that the search is allowed. */
	room = realloc(head->data, size);
	if (!room)
		return item_fail(item, "%s", blob_strerror(-ENOMEM));
	head->data = room;

	while (!item->is_whole && head->size < size) {
		ssize_t got = read_source(item, room + head->size, size - head->size, head->size);

		if (got < 0)
			return false;
		head->size += got;
		item->is_whole = !got;
	}
	if (item->is_whole) {
		item->size = head->size;
		head->data = xrealloc(room, head->size);
	}
	return true;
}

ssize_t item_read(struct item *item, void *buffer, size_t size)
{
	ssize_t got = 0;

	if (item->position < item->head.size) {
		got = MIN(size, item->head.size - item->position);
		memcpy(buffer, item->head.data + item->position, got);
	} else if (!item->is_whole) {
		got = read_source(item, buffer, size, item->position);
	}
	item->position += MAX(got, 0);
	return got;
}
