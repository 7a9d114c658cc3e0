/* SPDX-License-Identifier: GPL-2.0-only */
/* Compressed data, told by its contents and not by a file's name. libarchive does the work. */
#ifndef DECOMPRESS_H
#define DECOMPRESS_H

#include <archive.h>

#include "lib/blob.h"

/*
 * A reader that undoes every usual compression. The data is one entry of any format,
 * or none if it is empty. The caller frees it.
 */
struct archive *decompressor_new(void);

/* Whether the data that begins with @start is, even if @start alone yields nothing. */
bool is_compressed(const struct blob *start);

/*
 * Replace a compressed @blob by its contents; leave any other as it is. Returns
 * -EFBIG beyond @limit bytes, -ENOMEM or -EBADMSG, and then @blob is freed.
 */
int decompress(struct blob *blob, size_t limit);

#endif
