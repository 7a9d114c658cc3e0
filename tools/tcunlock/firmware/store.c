// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "base/memo.h"
#include "lib/atomic.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "store.h"

#define SMALL_FILE	SZ_1M

/* How closely a large file is looked at. */
enum effort { BY_SIZE, BY_MEMO, BY_READING };

char *store_folder(enum tcu_family family)
{
	char *folder = root_path(STORE_FOLDER "/%s", tcu_family_names[family]);

	if (!folder)
		die("%s, inside the --root tree: %s", STORE_FOLDER, strerror(ELOOP));
	return folder;
}

/* The kernel goes by the name. */
static int filter_of(const char *path)
{
	if (matches(path, "*.xz"))
		return ARCHIVE_FILTER_XZ;
	return matches(path, "*.zst") ? ARCHIVE_FILTER_ZSTD : ARCHIVE_FILTER_NONE;
}

static enum file_state check_open(struct stored *file, const struct tcu_pin *pin, const char *path,
				  int fd, size_t size, enum effort effort)
{
	bool is_large = size > SMALL_FILE, uses_memo = is_large && effort != BY_READING;
	int filter = filter_of(path);
	const char *known;

	if (!size)
		return FILE_WRONG;

	/* A small file is hashed even at the wrong size, so that it can be named. */
	if (is_large && !filter && (effort == BY_SIZE || size != pin->size))
		return size == pin->size ? FILE_OK : FILE_WRONG;

	known = uses_memo ? json_string_value(memo_recall(path)) : NULL;
	if (known)
		snprintf(file->sha256, sizeof(file->sha256), "%s", known);
	else if (!file_sha256(fd, filter, pin->size + SMALL_FILE, file->sha256))
		return filter ? FILE_WRONG : FILE_UNREADABLE;
	else if (uses_memo)
		memo_note(path, json_string(file->sha256));
	return strcmp(file->sha256, pin->sha256) ? FILE_WRONG : FILE_OK;
}

static void check_path(struct stored *file, const struct tcu_pin *pin, const char *path,
		       enum effort effort)
{
	char *real __free(text) = root_path("%s", path);
	size_t size = 0;
	int fd = real ? blob_open(real, &size) : -ELOOP;

	free(file->elsewhere);
	*file = (struct stored){};
	if (!matches(path, STORE_FOLDER "/*.bin"))
		file->elsewhere = xstrdup(path);

	if (fd < 0) {
		file->state = fd == -EISDIR || fd == -ENODEV ? FILE_WRONG : FILE_UNREADABLE;
		return;
	}
	file->state = check_open(file, pin, path, fd, size, effort);
	close(fd);
}

/* Each installed kernel has folders of its own, and the file must be right for all of them. */
static void check(struct stored *file, const struct tcu_pin *pin, enum effort effort)
{
	struct words kernels __free(words) = {};
	struct words checked __free(words) = {};
	bool is_missing = false;
	const char *kernel;

	tree_glob(&kernels, "/lib/modules/*");
	if (!kernels.count)
		words_add(&kernels, "%s", "");

	for_each_word(kernel, &kernels) {
		char *path __free(text) = firmware_lookup(pin, basename(kernel));

		is_missing |= !path;
		if (!path || words_has(&checked, path))
			continue;
		words_add(&checked, "%s", path);
		check_path(file, pin, path, effort);
		if (file->state != FILE_OK)
			return;
	}
	if (is_missing)
		file->state = FILE_MISSING;
}

static void check_all(struct store *store, enum tcu_family family, enum effort effort)
{
	const struct tcu_pin *pin;

	store->family = family;
	store->files = must(calloc(tcu_pin_count, sizeof(*store->files)));
	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (pin->family == family)
			check(store_file(store, pin), pin, effort);
}

void store_read(struct store *store, enum tcu_family family)
{
	check_all(store, family, BY_READING);
}

void store_recall(struct store *store, enum tcu_family family)
{
	check_all(store, family, BY_MEMO);
}

void store_free(struct store *store)
{
	size_t i;

	for (i = 0; store->files && i < tcu_pin_count; i++)
		free(store->files[i].elsewhere);
	free(store->files);
}

const struct tcu_pin *store_choice(const struct store *store, enum tcu_role role)
{
	const struct tcu_pin *pin = NULL;

	while ((pin = tcu_pin_next(store->family, role, pin)))
		if (store_file(store, pin)->state != FILE_MISSING)
			return pin;
	return tcu_pin_next(store->family, role, NULL);
}

/* A bit for each role that stands or falls on a file in @state. */
static unsigned int roles_in(const struct store *store, enum file_state state)
{
	unsigned int roles = 0;
	enum tcu_role role;

	for (role = 0; role < TCU_ROLE_COUNT; role++) {
		const struct tcu_pin *pin = store_choice(store, role);

		if ((pin ? store_file(store, pin)->state : FILE_OK) == state)
			roles |= BIT(role);
	}
	return roles;
}

bool store_complete(const struct store *store)
{
	return roles_in(store, FILE_OK) == BIT(TCU_ROLE_COUNT) - 1;
}

unsigned int store_missing(const struct store *store)
{
	return roles_in(store, FILE_MISSING);
}

bool store_install(struct store *store, const struct tcu_pin *pin, const struct blob *contents)
{
	char *folder = store_folder(pin->family);
	char sha256[SHA256_HEX_SIZE];
	int err = -EINVAL;

	blob_sha256(contents, sha256);
	if (!strcmp(sha256, pin->sha256))
		err = write_atomically(folder, pin->name, contents);

	if (err)
		complain("cannot install %s/%s: %s%s", folder, pin->name,
			 strcmp(sha256, pin->sha256) ? "wrong digest" : strerror(-err),
			 err == -EACCES && geteuid() ? " (run this as root)" : "");
	else /* Another copy may still come first. Our own needs no second digest. */
		check(store_file(store, pin), pin,
		      store_file(store, pin)->elsewhere ? BY_READING : BY_SIZE);
	free(folder);
	return !err;
}

bool store_has_own(const struct store *store, const struct tcu_pin *pin)
{
	char *path __free(text) = xasprintf(STORE_FOLDER "/%s/%s", tcu_family_names[pin->family],
					    pin->name);
	struct stored own = {};

	if (!store_file(store, pin)->elsewhere)
		return store_file(store, pin)->state == FILE_OK;
	check_path(&own, pin, path, BY_READING);
	return own.state == FILE_OK;
}

void store_pretend(struct store *store, const struct tcu_pin *pin)
{
	struct stored *file = store_file(store, pin);

	/* Ours would come after a plain copy in another folder, but before any compressed one. */
	if (file->state != FILE_MISSING && matches(file->elsewhere, "*.bin"))
		return;
	free(file->elsewhere);
	*file = (struct stored){ .state = FILE_OK };
}

bool store_looks_complete(enum tcu_family family)
{
	struct store store;
	bool complete;

	check_all(&store, family, BY_SIZE);
	complete = store_complete(&store);
	store_free(&store);
	return complete;
}
