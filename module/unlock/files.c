// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading the pinned files. There is no way to read any other. They are not
 * declared with MODULE_FIRMWARE(), which would put every generation's images,
 * some hundreds of megabytes, into each initramfs that holds the module.
 */
#include <linux/firmware.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "digest.h"
#include "files.h"
#include "hw/profile.h"

const char *tcu_file_path(char *path, const struct tcu_pin *pin)
{
	snprintf(path, TCU_PATH_MAX, TCU_FIRMWARE_DIR "/%s/%s", tcu_family_names[pin->family],
		 pin->name);
	return path;
}

static int check_digest(const u8 *data, const struct tcu_pin *pin)
{
	char hex[2 * SHA256_DIGEST_SIZE + 1];
	u8 digest[SHA256_DIGEST_SIZE];
	int err;

	/* A kernel with no SHA-256 gives -ENOENT, which would read as a missing file. */
	err = tcu_sha256(data, pin->size, digest);
	if (err)
		return err == -ENOMEM ? err : -ENOPKG;

	snprintf(hex, sizeof(hex), "%*phN", (int)sizeof(digest), digest);
	return strcmp(hex, pin->sha256) ? -EBADMSG : 0;
}

/*
 * With a buffer of ours, the loader neither keeps the file nor reads it again at each suspend.
 * A @quick look finds no compressed file, but never waits a minute for a helper in user space
 * to supply a missing one. It needs a byte to spare in @to, to notice a file that is too long.
 */
static int read_pinned(const struct tcu_pin *pin, u8 *to, struct device *dev, bool quick)
{
	const struct firmware *file;
	char path[TCU_PATH_MAX];
	size_t size;
	int err;

	tcu_file_path(path, pin);
	err = quick ? request_partial_firmware_into_buf(&file, path, dev, to, pin->size + 1, 0) :
		      request_firmware_into_buf(&file, path, dev, to, pin->size);
	if (err)
		return err == -ETIMEDOUT ? -ENOENT : err;
	size = file->size;
	release_firmware(file);
	return size == pin->size ? check_digest(to, pin) : -EBADMSG;
}

static void refuse(struct tcu_files *files, const struct tcu_pin *pin, int err)
{
	files->bad_file = pin;
	files->error = err;
}

static void read_small(struct tcu_files *files, enum tcu_family family, struct device *dev)
{
	enum tcu_role role;

	for (role = 0; role < ARRAY_SIZE(files->small) && !files->error; role++) {
		const struct tcu_pin *pin = tcu_pin_next(family, role, NULL);
		u8 *data;
		int err;

		if (!pin || files->small[role].data)
			continue;

		data = kvmalloc(pin->size, GFP_KERNEL);
		files->small[role] = (struct tcu_bytes){ data, pin->size };
		err = data ? read_pinned(pin, data, dev, false) : -ENOMEM;
		if (err)
			refuse(files, pin, err);
	}
}

size_t tcu_files_image_room(enum tcu_family family)
{
	const struct tcu_pin *pin = NULL;
	size_t room = 0;

	while ((pin = tcu_pin_next(family, TCU_ROLE_GSP_IMAGE, pin)))
		room = max_t(size_t, room, pin->size + 1);
	return room;
}

static int keep_sections(struct tcu_image *image, u8 *data, const struct tcu_pin *pin)
{
	const char *signature_name = tcu_profiles[pin->family].stock_signature;
	struct tcu_bytes file = { data, pin->size }, contents, signature = { };

	if (tcu_elf_section(&contents, file, ".fwimage") ||
	    (signature_name && tcu_elf_section(&signature, file, signature_name)) ||
	    tcu_image_keep(image, data, contents, signature))
		return -ENOEXEC;
	return 0;
}

/* Only a missing file gives way to the next best. A wrong one is the owner's to see. */
static int read_best_image(struct tcu_files *files, enum tcu_family family, struct device *dev,
			   u8 *data, bool quick)
{
	const struct tcu_pin *pin = NULL;
	int err = -ENOENT;

	while (err == -ENOENT && (pin = tcu_pin_next(family, TCU_ROLE_GSP_IMAGE, pin)))
		err = read_pinned(pin, data, dev, quick);
	files->gsp_image = pin;
	return err;
}

void tcu_files_read(struct tcu_files *files, enum tcu_family family, struct device *dev,
		    struct tcu_image *image)
{
	u8 *data;
	int err;

	read_small(files, family, dev);
	if (files->error)
		return;

	data = tcu_image_open(image);
	err = data ? read_best_image(files, family, dev, data, true) : -ENOMEM;
	if (err == -ENOENT)
		err = read_best_image(files, family, dev, data, false);
	if (!err)
		err = keep_sections(image, data, files->gsp_image);
	if (data)
		tcu_image_close(data);
	if (err)
		refuse(files, files->gsp_image ?: tcu_pin_next(family, TCU_ROLE_GSP_IMAGE, NULL),
		       err);
}

int tcu_files_blame(const struct tcu_files *files, struct tcu_report *report)
{
	bool payload = files->bad_file->role == TCU_ROLE_PAYLOAD;
	char path[TCU_PATH_MAX];

	/* Not the file's name, since we may not know yet which version is installed. */
	if (files->error == -ENOMEM)
		return tcu_conclude(report, TCU_REASON_NO_MEMORY, "no memory to load the %s files",
				    tcu_family_names[files->bad_file->family]);
	if (files->error == -EINTR)
		return tcu_conclude(report, TCU_REASON_INTERRUPTED, "killed while reading a file");

	report->bad_file = files->bad_file;
	tcu_file_path(path, files->bad_file);

	switch (files->error) {
	case -ENOENT:
		return tcu_conclude(report,
				    payload ? TCU_REASON_PAYLOAD_MISSING :
					      TCU_REASON_FIRMWARE_MISSING,
				    "%s is missing; run \"tcunlock firmware import\"", path);
	case -EBADMSG:
	case -EFBIG:
	case -EINVAL:
		return tcu_conclude(report,
				    payload ? TCU_REASON_PAYLOAD_WRONG : TCU_REASON_FIRMWARE_WRONG,
				    "%s %s; run \"tcunlock firmware import\"", path,
				    files->error == -EINVAL ? "is empty or not a file" :
							      "has the wrong SHA-256");
	case -ENOPKG:
		return tcu_conclude(report, TCU_REASON_FILE_UNREADABLE,
				    "%s cannot be checked, since the kernel has no SHA-256", path);
	default:
		/* Such as a security policy that refuses a sound file. */
		return tcu_conclude(report, TCU_REASON_FILE_UNREADABLE, "%s cannot be read: %pe",
				    path, ERR_PTR(files->error));
	}
}

void tcu_files_release(struct tcu_files *files)
{
	enum tcu_role role;

	for (role = 0; role < ARRAY_SIZE(files->small); role++)
		kvfree(files->small[role].data);
	*files = (struct tcu_files){ };
}
