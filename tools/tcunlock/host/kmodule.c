// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>

#include "base/decompress.h"
#include "kmodule.h"
#include "lib/words.h"

#define SIGNATURE_MAGIC	"~Module signature appended~\n"

/* The kernel's struct module_signature, which ends with the length, and then the magic. */
#define TRAILER_SIZE	(12 + strlen(SIGNATURE_MAGIC))

bool kmodule_unpack(struct blob *file)
{
	if (file->size)
		return !decompress(file, KMODULE_LIMIT);
	blob_free(file);
	return false;
}

struct blob kmodule_signature(const struct blob *file)
{
	size_t magic = strlen(SIGNATURE_MAGIC);
	u32 length;

	if (file->size < TRAILER_SIZE ||
	    memcmp(file->data + file->size - magic, SIGNATURE_MAGIC, magic) != 0)
		return (struct blob){};

	memcpy(&length, file->data + file->size - magic - sizeof(length), sizeof(length));
	length = be32toh(length);
	if (length > file->size - TRAILER_SIZE)
		return (struct blob){};
	return (struct blob){ file->data + file->size - TRAILER_SIZE - length, length };
}

/* The entries of .modinfo are strings, one after another. */
char *kmodule_release(struct blob *file)
{
	static const char key[] = "\0vermagic=";
	const size_t length = sizeof(key) - 1;
	const u8 *found = kmodule_unpack(file) ? memmem(file->data, file->size, key, length) : NULL;
	char *magic;

	if (!found)
		return NULL;
	found += length;
	magic = must(strndup((const char *)found, file->data + file->size - found));
	*strchrnul(magic, ' ') = '\0';
	return magic;
}

char *kmodule_parameters(struct blob *file)
{
	struct words lines __free(words) = {};
	static const char key[] = "\0parm=";
	const size_t length = sizeof(key) - 1;
	const u8 *next, *end;

	if (!kmodule_unpack(file))
		return NULL;
	end = file->data + file->size;
	for (next = file->data; (next = memmem(next, end - next, key, length));) {
		next += length;
		words_add(&lines, "%.*s", (int)(end - next), next);
	}
	blob_free(file);
	return words_join(&lines, "\n");
}
