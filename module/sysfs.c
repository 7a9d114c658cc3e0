// SPDX-License-Identifier: GPL-2.0-only
/* /sys/class/tcunlock/ADDRESS/, as docs/ABI/sysfs-class-tcunlock describes it. */
#include <linux/sysfs.h>

#include "card.h"
#include "sysfs.h"

static ssize_t rate_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tcu_card *card = to_tcu_card(dev);
	enum tcu_rate rate = tcu_rate_cached(&card->rate, card->pdev, card->model);

	return sysfs_emit(buf, "%s\n", tcu_rate_names[rate]);
}
static DEVICE_ATTR_RO(rate);

static ssize_t profile_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", tcu_family_names[tcu_model_family(to_tcu_card(dev)->model)]);
}
static DEVICE_ATTR_RO(profile);

/* The other files each show one part of the last attempt's report. */
struct report_attribute {
	struct device_attribute attr;
	enum { OUTCOME, REASON, DETAIL, STEP, BAD_FILE, GSP_IMAGE, STEP_TIME, SNAPSHOT } part;
	unsigned int index;	/* a step or a moment */
	size_t offset;		/* within a snapshot */
};

static ssize_t emit_register(char *buf, const struct tcu_snapshot *snapshot, size_t offset)
{
	const u32 *value = (const void *)snapshot + offset;

	return snapshot->taken ? sysfs_emit(buf, "0x%08x\n", *value) : sysfs_emit(buf, "\n");
}

static ssize_t emit(char *buf, const struct tcu_report *report,
		    const struct report_attribute *which)
{
	char path[TCU_PATH_MAX];

	switch (which->part) {
	case OUTCOME:
		return sysfs_emit(buf, "%s\n", tcu_outcome_names[tcu_report_outcome(report)]);
	case REASON:
		return sysfs_emit(buf, "%s\n", tcu_reasons[report->reason].keyword);
	case DETAIL:
		return sysfs_emit(buf, "%s\n", report->detail);
	case STEP:
		return sysfs_emit(buf, "%s\n", tcu_step_names[report->step]);
	case BAD_FILE:
		return sysfs_emit(buf, "%s\n",
				  report->bad_file ? tcu_file_path(path, report->bad_file) : "");
	case GSP_IMAGE:
		return sysfs_emit(buf, "%s\n", report->gsp_image ? report->gsp_image->name : "");
	case STEP_TIME:
		return sysfs_emit(buf, "%u\n", report->step_us[which->index]);
	default:
		return emit_register(buf, &report->snapshots[which->index], which->offset);
	}
}

static ssize_t report_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tcu_state *state = to_tcu_card(dev)->state;
	ssize_t length;

	mutex_lock(&state->lock);
	length = emit(buf, &state->report, container_of(attr, struct report_attribute, attr));
	mutex_unlock(&state->lock);
	return length;
}

/* Each is an unnamed object, so that a file is one line of a list below. */
#define REPORT_FILE(_name, ...)							\
	(&(&(struct report_attribute){						\
		.attr = { .attr = { .name = (_name), .mode = 0444 }, .show = report_show }, \
		__VA_ARGS__							\
	})->attr.attr)

#define TIMING(name, step)	REPORT_FILE(name, .part = STEP_TIME, .index = (step))

#define REGISTER(name, ...)							\
	REPORT_FILE(#name, .part = SNAPSHOT,					\
		    .offset = offsetof(struct tcu_snapshot, name), __VA_ARGS__)

#define REGISTERS(...) {							\
	REGISTER(chip_id, __VA_ARGS__),						\
	REGISTER(gate, __VA_ARGS__),						\
	REGISTER(ss0, __VA_ARGS__),						\
	REGISTER(ss1, __VA_ARGS__),						\
	REGISTER(readout, __VA_ARGS__),						\
	REGISTER(wpr2_low, __VA_ARGS__),					\
	REGISTER(wpr2_high, __VA_ARGS__),					\
	REGISTER(frts_status, __VA_ARGS__),					\
	REGISTER(gsp_cpuctl, __VA_ARGS__),					\
	REGISTER(sec2_cpuctl, __VA_ARGS__),					\
	REGISTER(sec2_mailbox0, __VA_ARGS__),					\
	REGISTER(sec2_mailbox1, __VA_ARGS__),					\
	NULL									\
}

static struct attribute *state_files[] = {
	&dev_attr_rate.attr,
	&dev_attr_profile.attr,
	REPORT_FILE("outcome", .part = OUTCOME),
	REPORT_FILE("reason", .part = REASON),
	REPORT_FILE("detail", .part = DETAIL),
	REPORT_FILE("step", .part = STEP),
	REPORT_FILE("file", .part = BAD_FILE),
	REPORT_FILE("gsp_image", .part = GSP_IMAGE),
	NULL
};

static struct attribute *timing_files[] = {
	TIMING("inspect", TCU_STEP_INSPECT),
	TIMING("boot", TCU_STEP_BOOT),
	TIMING("rom", TCU_STEP_ROM),
	TIMING("files", TCU_STEP_FILES),
	TIMING("fwsec", TCU_STEP_FWSEC),
	TIMING("booter", TCU_STEP_BOOTER),
	TIMING("selectors", TCU_STEP_SELECTORS),
	TIMING("handover", TCU_STEP_HANDOVER),
	TIMING("confirm", TCU_STEP_CONFIRM),
	NULL
};

static struct attribute *before_files[] = REGISTERS(.index = TCU_BEFORE);
static struct attribute *firmware_files[] = REGISTERS(.index = TCU_FIRMWARE);
static struct attribute *after_files[] = REGISTERS(.index = TCU_AFTER);

static const struct attribute_group groups[] = {
	{ .attrs = state_files },
	{ .name = "timings", .attrs = timing_files },
	{ .name = "registers_before", .attrs = before_files },
	{ .name = "registers_firmware", .attrs = firmware_files },
	{ .name = "registers_after", .attrs = after_files },
};

const struct attribute_group *tcu_sysfs_groups[] = {
	&groups[0], &groups[1], &groups[2], &groups[3], &groups[4], NULL
};
