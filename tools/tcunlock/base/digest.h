/* SPDX-License-Identifier: GPL-2.0-only */
/* The SHA-256 of a file, as text. */
#ifndef DIGEST_H
#define DIGEST_H

#include <archive.h>

#include "lib/blob.h"

#define SHA256_HEX_SIZE		65

void blob_sha256(const struct blob *blob, char hex[SHA256_HEX_SIZE]);

/*
 * The same of what comes of @fd through the ARCHIVE_FILTER_* @filter, a piece at a time.
 * False if it is not so compressed, cannot be read, or yields more than @limit bytes.
 */
bool file_sha256(int fd, int filter, size_t limit, char hex[SHA256_HEX_SIZE]);

#endif
