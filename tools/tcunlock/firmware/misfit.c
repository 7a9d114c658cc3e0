// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <sys/param.h>

#include "known.h"
#include "lib/words.h"
#include "logic/container.h"
#include "misfit.h"

/* Names only decide what is worth a remark. A folder's other files are not our business. */
#define PAYLOAD_NAME		"@(v67[-_]*|payload).bin*"
#define DRIVER_IMAGE_NAME	"gsp_@(tu10x|ga10x).bin"
#define FIRMWARE_NAME		"@(gsp[-_]|booter_load|?(gen_)bootloader-|sec2_bl_)*.bin*"
#define TAR_SUFFIX		"tar?(.gz|.bz2|.xz|.zst|.lz|.lz4|.lzma|.Z)|t[gbx]z"
#define ARCHIVE_NAME		"*.@(" TAR_SUFFIX "|zip|deb|rpm|run|7z|rar)"

#define TEXT_SIZE		1024

/* What gets saved in place of a file, by how it begins. */
static const struct {
	const char *pattern, *kind, *message;
} stand_ins[] = {
	{
		"version https://git-lfs.github.com/spec/*", "lfs-pointer",
		"it is a Git LFS pointer, not the file itself; run 'git lfs pull', or download the raw file"
	}, {
		"*<@(!doctype html|html)*", "web-page",
		"it is a web page, not the file itself; use the page's download or \"raw\" link"
	},
};

bool has_payload_name(const char *name)
{
	return matches(name, PAYLOAD_NAME);
}

static __printf(2, 3) struct misfit misfit(const char *kind, const char *format, ...)
{
	return (struct misfit){ kind, FORMATTED() };
}

static struct misfit explain_stand_in(const struct blob *head)
{
	char text[TEXT_SIZE] = "";
	size_t i;

	if (!head->size)
		return misfit("empty", "it is empty; download it again");

	memcpy(text, head->data, MIN(head->size, sizeof(text) - 1));
	for (i = 0; i < ARRAY_SIZE(stand_ins); i++)
		if (!fnmatch(stand_ins[i].pattern, text, FNM_EXTMATCH | FNM_CASEFOLD))
			return misfit(stand_ins[i].kind, "%s", stand_ins[i].message);
	return (struct misfit){};
}

static struct misfit explain_lookalike(const struct item *item, const char *sha256,
				       const struct tcu_pin *pin)
{
	if (pin->role == TCU_ROLE_PAYLOAD)
		return misfit("unknown-payload",
			      "it has a payload's size, but an unknown digest, %s, so it is damaged or another file",
			      sha256);

	if (pin->role == TCU_ROLE_BOOTER && tcu_le32(item->head.data) == TCU_CONTAINER_MAGIC)
		return misfit("unknown-booter",
			      "it has the Booter's size, but is damaged or of another release");

	/* A small file may have such a size by chance, as other chips' bootloaders do. */
	if (pin->role == TCU_ROLE_GSP_IMAGE || is_word(item->name, pin->name))
		return misfit("unknown-firmware", "it has the %s's size, but is damaged",
			      role_names[pin->role]);
	return (struct misfit){};
}

struct misfit explain_misfit(const struct item *item, const char *sha256, enum origin origin)
{
	const struct tcu_pin *lookalike = pin_by_size(item->size);
	u32 payload_size = tcu_pin_next(TCU_TURING, TCU_ROLE_PAYLOAD, NULL)->size;
	bool is_archive = item->is_essential && matches(item->name, ARCHIVE_NAME);
	bool is_payload = has_payload_name(item->name);
	bool is_named = origin == ORIGIN_NAMED;
	struct misfit found = {};

	if (is_named || is_archive || is_payload || matches(item->name, FIRMWARE_NAME))
		found = explain_stand_in(&item->head);
	if (!found.kind && lookalike && *sha256)
		found = explain_lookalike(item, sha256, lookalike);
	if (found.kind)
		return found;

	if (is_payload && matches(item->name, "*.bin") && item->size < payload_size)
		return misfit("unknown-payload",
			      "it has a payload's name, but only %zu of its %u bytes, so it is cut short or another file",
			      item->head.size, payload_size);
	if (is_payload && matches(item->name, "*.bin?(.xz|.zst|.gz)"))
		return misfit("unknown-payload", "it has a payload's name, but another size");

	/* In the usual places it is the installed driver's, which need not be of any release. */
	if (origin != ORIGIN_USUAL_PLACE && matches(item->name, DRIVER_IMAGE_NAME) &&
	    item->size != SIZE_UNKNOWN && !lookalike)
		return misfit("unknown-firmware",
			      "it is not the whole GSP image of release 610.43.03 or 570.144");
	if (is_archive)
		return misfit("unrecognised",
			      "it has an archive's name, but is damaged, or of a kind that you must unpack first");
	if (is_named && *sha256)
		return misfit("unrecognised", "tcunlock knows no file with the digest %s", sha256);
	return found;
}
