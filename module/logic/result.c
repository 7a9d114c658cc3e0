// SPDX-License-Identifier: GPL-2.0-only
#include "result.h"

const char * const tcu_rate_names[TCU_RATE_COUNT] = {
	[TCU_RATE_UNKNOWN]	= "unknown",
	[TCU_RATE_FULL]		= "full",
	[TCU_RATE_CAPPED]	= "capped",
	[TCU_RATE_PARTIAL]	= "partial",
	[TCU_RATE_ASLEEP]	= "asleep",
};

const char * const tcu_outcome_names[TCU_OUTCOME_COUNT] = {
	[TCU_OUTCOME_PENDING]		= "pending",
	[TCU_OUTCOME_UNLOCKED]		= "unlocked",
	[TCU_OUTCOME_ALREADY_FULL]	= "already-full",
	[TCU_OUTCOME_SKIPPED]		= "skipped",
	[TCU_OUTCOME_FAILED]		= "failed",
	[TCU_OUTCOME_NEEDS_POWER_OFF]	= "needs-power-off",
};

const struct tcu_reason_info tcu_reasons[TCU_REASON_COUNT] = {
	[TCU_REASON_NOT_TRIED]		= { "not-tried", TCU_OUTCOME_PENDING },
	[TCU_REASON_BOOT_DISPLAY]	= { "boot-display", TCU_OUTCOME_PENDING },

	[TCU_REASON_CONFIRMED]		= { "confirmed", TCU_OUTCOME_UNLOCKED },
	[TCU_REASON_FOUND_FULL]		= { "found-full", TCU_OUTCOME_ALREADY_FULL },

	[TCU_REASON_NOT_TARGETED]	= { "not-targeted", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_GUARD_TRIPPED]	= { "guard-tripped", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_GUARD_UNREADABLE]	= { "guard-unreadable", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_GUARD_UNWRITABLE]	= { "guard-unwritable", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_WAKE_GUARD]		= { "wake-guard", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_TRIAL_OVER]		= { "trial-over", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_DRY_RUN_OK]		= { "dry-run-ok", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_DRIVER_BOUND]	= { "driver-bound", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_VFIO_RESETS_CARD]	= { "vfio-resets-card", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_VM_SET_ASIDE]	= { "vm-set-aside", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_VM_OWNS_GROUP]	= { "vm-owns-group", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_KEEPS_CONSOLE]	= { "keeps-console", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_LIGHT_SLEEP]	= { "light-sleep", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_BAR0_UNAVAILABLE]	= { "bar0-unavailable", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_CARD_UNREADABLE]	= { "card-unreadable", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_CHIP_MISMATCH]	= { "chip-mismatch", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_WPR2_UP]		= { "wpr2-up", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_CARD_USED]		= { "card-used", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_SELECTORS_SET]	= { "selectors-set", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_NO_FLR]		= { "no-flr", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_BOOT_TIMEOUT]	= { "boot-timeout", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_PAYLOAD_MISSING]	= { "payload-missing", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_PAYLOAD_WRONG]	= { "payload-wrong", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_FIRMWARE_MISSING]	= { "firmware-missing", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_FIRMWARE_WRONG]	= { "firmware-wrong", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_FILE_UNREADABLE]	= { "file-unreadable", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_VRAM_UNUSABLE]	= { "vram-unusable", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_ROM_INVALID]	= { "rom-invalid", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_NO_SIGNATURE]	= { "no-signature", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_NO_MEMORY]		= { "no-memory", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_INTERRUPTED]	= { "interrupted", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_NO_DMA]		= { "no-dma", TCU_OUTCOME_SKIPPED },
	[TCU_REASON_OTHER_CARD_LOST]	= { "other-card-lost", TCU_OUTCOME_SKIPPED },

	[TCU_REASON_FALCON_STUCK]	= { "falcon-stuck", TCU_OUTCOME_FAILED },
	[TCU_REASON_FWSEC_TIMEOUT]	= { "fwsec-timeout", TCU_OUTCOME_FAILED },
	[TCU_REASON_FWSEC_ERROR]	= { "fwsec-error", TCU_OUTCOME_FAILED },
	[TCU_REASON_BOOTER_TIMEOUT]	= { "booter-timeout", TCU_OUTCOME_FAILED },
	[TCU_REASON_BOOTER_ERROR]	= { "booter-error", TCU_OUTCOME_FAILED },
	[TCU_REASON_SELECTORS_REFUSED]	= { "selectors-refused", TCU_OUTCOME_FAILED },
	[TCU_REASON_CARD_LOST]		= { "card-lost", TCU_OUTCOME_FAILED },
	[TCU_REASON_RESET_FAILED]	= { "reset-failed", TCU_OUTCOME_FAILED },
	[TCU_REASON_NOT_CONFIRMED]	= { "not-confirmed", TCU_OUTCOME_FAILED },
};
