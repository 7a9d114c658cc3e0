// SPDX-License-Identifier: GPL-2.0-only
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>

#include "digest.h"
#include "lib/alloc.h"
#include "lib/output.h"

static void need(bool worked)
{
	if (!worked)
		die("libcrypto cannot compute SHA-256");
}

static void to_hex(const u8 digest[SHA256_DIGEST_LENGTH], char hex[SHA256_HEX_SIZE])
{
	size_t i;

	for (i = 0; i < SHA256_DIGEST_LENGTH; i++)
		sprintf(hex + 2 * i, "%02x", digest[i]);
}

void blob_sha256(const struct blob *blob, char hex[SHA256_HEX_SIZE])
{
	u8 digest[SHA256_DIGEST_LENGTH];

	need(SHA256(blob->data, blob->size, digest));
	to_hex(digest, hex);
}

static bool data_sha256(struct archive *archive, size_t limit, char hex[SHA256_HEX_SIZE])
{
	u8 digest[SHA256_DIGEST_LENGTH], piece[SZ_64K];
	EVP_MD_CTX *context = must(EVP_MD_CTX_new());
	ssize_t got;

	need(EVP_DigestInit(context, EVP_sha256()));
	while ((got = archive_read_data(archive, piece, sizeof(piece))) > 0 &&
	       (size_t)got <= limit) {
		need(EVP_DigestUpdate(context, piece, got));
		limit -= got;
	}
	need(EVP_DigestFinal(context, digest, NULL));
	EVP_MD_CTX_free(context);

	if (!got)
		to_hex(digest, hex);
	return !got;
}

bool file_sha256(int fd, int filter, size_t limit, char hex[SHA256_HEX_SIZE])
{
	struct archive *archive = must(archive_read_new());
	struct archive_entry *entry;
	bool good;

	archive_read_support_filter_by_code(archive, filter);
	archive_read_support_format_raw(archive);
	good = !archive_read_open_fd(archive, fd, SZ_64K) &&
	       archive_filter_code(archive, 0) == filter &&
	       !archive_read_next_header(archive, &entry) && data_sha256(archive, limit, hex);
	archive_read_free(archive);
	return good;
}
