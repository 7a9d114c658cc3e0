// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>

#include "lib/root.h"
#include "lib/tree.h"
#include "lookup.h"

/* The kernel tries every folder with one of these before it tries the next. */
static const struct {
	const char *suffix, *option;
} forms[] = {
	{ "", NULL },
	{ ".zst", "CONFIG_FW_LOADER_COMPRESS_ZSTD=y" },
	{ ".xz", "CONFIG_FW_LOADER_COMPRESS_XZ=y" },
};

/* The headers, which the module's build needs anyway, come with the configuration. */
static bool has_option(const char *release, const char *option)
{
	char *config __free(text) = tree_text("/lib/modules/%s/build/.config", release);

	return config && strstr(config, option);
}

/* The kernel passes over what it cannot load, and gives up only in the last folder. */
static bool ends_search(const char *path)
{
	char *real __free(text) = root_path("%s", path);
	bool is_last = matches(path, STORE_FOLDER "/*");
	struct stat st;

	if (!real)
		return is_last;
	if (stat(real, &st))
		return errno == EACCES || (is_last && errno != ENOENT && errno != ENOTDIR);
	return is_last || (S_ISREG(st.st_mode) && st.st_size);
}

char *firmware_lookup(const struct tcu_pin *pin, const char *release)
{
	char *custom __free(text) = tree_line("/sys/module/firmware_class/parameters/path");
	struct words folders __free(words) = {};
	const char *folder;
	size_t i;

	if (custom)
		words_add(&folders, "%s", custom);
	if (*release)
		words_add(&folders, "/lib/firmware/updates/%s", release);
	words_add(&folders, "/lib/firmware/updates");
	if (*release)
		words_add(&folders, "/lib/firmware/%s", release);
	words_add(&folders, "/lib/firmware");

	for (i = 0; i < ARRAY_SIZE(forms); i++) {
		for_each_word(folder, &folders) {
			char *path = xasprintf("%s/" TCU_FIRMWARE_DIR "/%s/%s%s", folder,
					       tcu_family_names[pin->family], pin->name,
					       forms[i].suffix);

			if (ends_search(path) &&
			    (!forms[i].option || has_option(release, forms[i].option)))
				return path;
			free(path);
		}
	}
	return NULL;
}
