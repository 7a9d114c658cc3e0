// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sharing the files, and the memory for them, between cards that run side by side.
 *
 * The first card that needs a family's files reads them. Every card gets a copy of
 * the GSP image but the last, which gets the original. So N cards need N images,
 * and none is copied from memory that another card could have reached.
 */
#include "supply.h"
#include "wait.h"

static struct supply {
	unsigned int claims;
	unsigned int wanting;		/* of those, how many have no image yet */
	struct tcu_image *original;
	struct tcu_files files;
	bool busy;			/* a card has let go of the lock to read or to copy */
} supplies[TCU_FAMILY_COUNT];

/* Covers all of this file's state, and keeps the allocations of images apart. */
static DEFINE_MUTEX(supply_lock);
static unsigned int images_lent;	/* to cards that will soon free them */

static bool has_any_original(void)
{
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (supplies[family].original)
			return true;
	return false;
}

static void start_work(struct supply *supply)
{
	supply->busy = true;
	mutex_unlock(&supply_lock);
}

static void end_work(struct supply *supply)
{
	mutex_lock(&supply_lock);
	supply->busy = false;
	tcu_wake_waiters();
}

static void free_original(struct supply *supply)
{
	tcu_image_free(supply->original);
	supply->original = NULL;
}

/* The cards behind this one in line may have the memory, and must not wait for it in turn. */
static int wait_for_memory(struct tcu_claim *claim)
{
	if (!claim->was_short) {
		WRITE_ONCE(claim->was_short, true);
		tcu_wake_waiters();
	}
	return -EAGAIN;
}

static int read_original(struct tcu_claim *claim, struct supply *supply)
{
	bool may_wait = !claim->for_sleep && (images_lent || has_any_original());
	size_t size = tcu_files_image_room(claim->family);

	/* With nothing to wait for, try in any case: the kernel may swap to make room. */
	if (!may_wait || tcu_image_fits(size))
		supply->original = tcu_image_alloc(size);
	if (!supply->original)
		return may_wait ? wait_for_memory(claim) : -ENOMEM;

	start_work(supply);
	tcu_files_read(&supply->files, claim->family, claim->dev, supply->original);
	end_work(supply);
	if (supply->files.error)
		free_original(supply);
	return 0;
}

/* With room for only one image, each card takes the original, and the next reads it again. */
static int share_original(struct tcu_claim *claim, struct supply *supply, struct tcu_image **image)
{
	size_t size = supply->original->size;
	struct tcu_image *copy = NULL;

	if (supply->wanting > 1) {
		if (tcu_image_fits(size))
			copy = tcu_image_alloc(size);
		else if (!claim->for_sleep && images_lent)
			return wait_for_memory(claim);
	}

	*image = copy ?: supply->original;
	if (copy) {
		start_work(supply);
		tcu_image_copy(copy, supply->original);
		end_work(supply);
	} else {
		supply->original = NULL;
	}

	claim->has_image = true;
	images_lent += !claim->for_sleep;
	if (!--supply->wanting)
		free_original(supply);
	return 0;
}

/* -EAGAIN means that another card has to get further first. */
static int try_take(struct tcu_claim *claim, struct supply *supply, struct tcu_image **image)
{
	int err = 0;

	if (supply->busy)
		return -EAGAIN;
	if (!supply->original && !supply->files.error)
		err = read_original(claim, supply);
	return err ?: supply->files.error ? -EBADMSG : share_original(claim, supply, image);
}

const struct tcu_bytes *tcu_supply_take(struct tcu_claim *claim, struct tcu_image **image,
					struct tcu_report *report)
{
	const char *family = tcu_family_names[claim->family];
	struct supply *supply = &supplies[claim->family];
	int err, seen;

	mutex_lock(&supply_lock);
	do {
		seen = tcu_changes();
		err = try_take(claim, supply, image);
	} while (err == -EAGAIN && !tcu_await_change(&supply_lock, seen, claim->cancelled));

	if (!err)
		report->gsp_image = supply->files.gsp_image;
	else if (err == -EAGAIN)
		tcu_conclude(report, TCU_REASON_INTERRUPTED,
			     "killed while waiting for the %s files", family);
	else if (err == -ENOMEM)
		tcu_conclude(report, TCU_REASON_NO_MEMORY,
			     "not enough free memory below 4 GiB for the %s files", family);
	else
		tcu_files_blame(&supply->files, report);
	mutex_unlock(&supply_lock);
	return err ? NULL : supply->files.small;
}

void tcu_supply_claim(struct tcu_claim *claim)
{
	mutex_lock(&supply_lock);
	supplies[claim->family].claims++;
	supplies[claim->family].wanting++;
	mutex_unlock(&supply_lock);
}

void tcu_supply_drop(struct tcu_claim *claim)
{
	struct supply *supply = &supplies[claim->family];

	if (!claim->dev)
		return;

	mutex_lock(&supply_lock);
	if (claim->has_image)
		images_lent -= !claim->for_sleep;
	else if (!--supply->wanting)
		free_original(supply);
	if (!--supply->claims)
		tcu_files_release(&supply->files);
	tcu_wake_waiters();
	mutex_unlock(&supply_lock);
}
