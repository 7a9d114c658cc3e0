// SPDX-License-Identifier: GPL-2.0-only
#include "lib/words.h"
#include "reasons.h"

#define DO_RETRY	DO_POWER_CYCLE " If it happens again, " DO_REPORT
#define DO_GIVE_UP	"There is nothing to change on your side; please " DO_REPORT
#define DO_REPLACE \
	"Replace it, with 'sudo tcunlock firmware import'. Then run 'sudo tcunlock try'."

/* The status test fails for a reason that has no row. */
const struct reason_text reason_texts[TCU_REASON_COUNT] = {
	[TCU_REASON_NOT_TRIED] = {
		"The module has found the card and has not tried it yet.",
		"Load the card's driver, which starts the unlock, and look again.",
	},
	[TCU_REASON_BOOT_DISPLAY] = {
		"The card shows the boot screen, so the unlock waits until its driver loads.",
		"Load the card's driver. The unlock runs just before the driver starts.",
	},
	[TCU_REASON_CONFIRMED] = {
		"The module unlocked the card, and its registers confirmed it.",
		NULL,
	},
	[TCU_REASON_FOUND_FULL] = {
		"The card was at full rate already, so no firmware was started.",
		NULL,
	},
	[TCU_REASON_NOT_TARGETED] = {
		"The module's targets parameter leaves this card out.",
		"To unlock it too, give its address to 'sudo tcunlock try'.",
	},
	[TCU_REASON_GUARD_TRIPPED] = {
		"An earlier unlock hung or needed a power-off, so the boot guard stopped this one.",
		"Run 'sudo tcunlock doctor'. It says how to try again, or to leave the card out.",
	},
	[TCU_REASON_GUARD_UNREADABLE] = {
		"The boot guard could not read its EFI variables, so it allowed no unlock.",
		DO_RETRY,
	},
	[TCU_REASON_GUARD_UNWRITABLE] = {
		"The boot guard could not store its marker in the motherboard, so no firmware ran.",
		"Make room among the EFI variables and reboot, or do without the guard (guard=off).",
	},
	[TCU_REASON_WAKE_GUARD] = {
		"The unlock was lost in a sleep, and the boot guard did not let it be repeated.",
		"Repeat your 'tcunlock enable' command with --reset-guard. Then run 'sudo tcunlock try'.",
	},
	[TCU_REASON_TRIAL_OVER] = {
		"The unlock was enabled for a single boot, which has passed.",
		"If the trial went well, run 'sudo tcunlock enable'. For another, run 'sudo tcunlock try'.",
	},
	[TCU_REASON_DRY_RUN_OK] = {
		"This was a dry run: every check passed, and the card was left as it was.",
		DO_TRY,
	},
	[TCU_REASON_DRIVER_BOUND] = {
		"A driver had the card before tcunlock was loaded.",
		DO_TRY,
	},
	[TCU_REASON_VFIO_RESETS_CARD] = {
		"The card goes to a virtual machine, whose reset would undo the unlock on Turing.",
		DO_IN_GUEST,
	},
	[TCU_REASON_VM_SET_ASIDE] = {
		"The card is set aside for a virtual machine, so it is unlocked only if you name it.",
		DO_IN_GUEST,
	},
	[TCU_REASON_VM_OWNS_GROUP] = {
		"A virtual machine is using another device of the card's IOMMU group.",
		"Stop that virtual machine. Then run 'sudo tcunlock try'.",
	},
	[TCU_REASON_KEEPS_CONSOLE] = {
		"The card shows the text console, which the unlock's reset would turn dark.",
		"Run 'sudo tcunlock doctor', which says how to have both the console and the unlock.",
	},
	[TCU_REASON_LIGHT_SLEEP] = {
		"The unlock was lost in a light sleep (s2idle), after which a reset is not safe.",
		"Run 'sudo tcunlock try'. To keep it, use deep sleep if /sys/power/mem_sleep lists 'deep'.",
	},
	[TCU_REASON_BAR0_UNAVAILABLE] = {
		"The card's registers (BAR0) are unassigned, too small or claimed by other code.",
		"Look for the card's address in /proc/iomem, and for BAR errors in the kernel log.",
	},
	[TCU_REASON_CARD_UNREADABLE] = {
		"The card would not wake, or its registers gave errors.",
		"Check that no BIOS setting or power manager has switched it off, and reboot.",
	},
	[TCU_REASON_CHIP_MISMATCH] = {
		"The chip is not the one that the card's PCI id implies, so it was left alone.",
		DO_GIVE_UP,
	},
	[TCU_REASON_WPR2_UP] = {
		"Firmware has run on the card since its last reset, usually started by a driver.",
		DO_POWER_CYCLE " tcunlock must load before the card's driver.",
	},
	[TCU_REASON_CARD_USED] = {
		"A driver has used this Turing card since its last reset.",
		DO_POWER_CYCLE " tcunlock must load before the card's driver.",
	},
	[TCU_REASON_SELECTORS_SET] = {
		"The card's speed registers are already set to full, yet its rate is not full.",
		"Disable any other unlock tool. " DO_RETRY,
	},
	[TCU_REASON_NO_FLR] = {
		"The card offers no function-level reset, the only way to stop its firmware.",
		"In a virtual machine, have the host expose that reset. Otherwise " DO_REPORT,
	},
	[TCU_REASON_BOOT_TIMEOUT] = {
		"The card's own boot firmware did not finish in time, so its driver may fail too.",
		DO_RETRY,
	},
	[TCU_REASON_PAYLOAD_MISSING] = {
		"The module did not find the payload, which the card's owner has to supply.",
		DO_IMPORT,
	},
	[TCU_REASON_PAYLOAD_WRONG] = {
		"The payload file is damaged or is the wrong one for this card, and was not used.",
		DO_REPLACE,
	},
	[TCU_REASON_FIRMWARE_MISSING] = {
		"The module did not find one of NVIDIA's firmware files.",
		DO_IMPORT,
	},
	[TCU_REASON_FIRMWARE_WRONG] = {
		"One of NVIDIA's files is damaged or of another release, and was not used.",
		DO_REPLACE,
	},
	[TCU_REASON_FILE_UNREADABLE] = {
		"The kernel was refused one of the files, or could not read it.",
		"Look in the kernel log for disk errors, and for denials by SELinux or IMA.",
	},
	[TCU_REASON_VRAM_UNUSABLE] = {
		"The card reports a memory size that leaves no valid place for its firmware.",
		DO_RETRY,
	},
	[TCU_REASON_ROM_INVALID] = {
		"The card's ROM holds no usable FWSEC, the program that has to run first.",
		"If the card was reflashed, its maker's ROM may work. Otherwise " DO_REPORT,
	},
	[TCU_REASON_NO_SIGNATURE] = {
		"NVIDIA's firmware (FWSEC or the Booter) has no signature that this card accepts.",
		DO_GIVE_UP,
	},
	[TCU_REASON_NO_MEMORY] = {
		"There was not enough free memory for the firmware's buffers.",
		"Free some memory. Then run 'sudo tcunlock try' or, after a suspend, suspend again.",
	},
	[TCU_REASON_INTERRUPTED] = {
		"The program that was loading the module or the driver was killed.",
		"Load the card's driver, which tries the card again, or run 'sudo tcunlock try'.",
	},
	[TCU_REASON_NO_DMA] = {
		"The card could not be given access to the machine's memory (bus mastering).",
		"Look for PCI and IOMMU errors in the kernel log. If there are none, " DO_REPORT,
	},
	[TCU_REASON_OTHER_CARD_LOST] = {
		"Another card needs a power-off. The cause may be shared, so this one was left alone.",
		"Power the machine off. Then 'sudo tcunlock doctor' says how to leave that card out.",
	},
	[TCU_REASON_FALCON_STUCK] = {
		"One of the card's microcontrollers could not be reset or loaded.",
		DO_RETRY,
	},
	[TCU_REASON_FWSEC_TIMEOUT] = {
		"FWSEC, the program from the card's ROM, did not finish in time.",
		DO_RETRY,
	},
	[TCU_REASON_FWSEC_ERROR] = {
		"FWSEC, the program from the card's ROM, failed to set up its protected memory.",
		DO_RETRY,
	},
	[TCU_REASON_BOOTER_TIMEOUT] = {
		"NVIDIA's Booter, the program that is given the payload, did not finish in time.",
		DO_RETRY,
	},
	[TCU_REASON_BOOTER_ERROR] = {
		"NVIDIA's Booter, the program that is given the payload, stopped without success.",
		DO_RETRY,
	},
	[TCU_REASON_SELECTORS_REFUSED] = {
		"The card ignored the write to its speed registers, or its rate did not change.",
		DO_RETRY,
	},
	[TCU_REASON_CARD_LOST] = {
		"The card stopped answering during the unlock.",
		DO_RETRY,
	},
	[TCU_REASON_RESET_FAILED] = {
		"The card did not return to a clean state after its reset.",
		DO_RETRY,
	},
	[TCU_REASON_NOT_CONFIRMED] = {
		"The module's last check found that the unlock had not lasted.",
		DO_RETRY,
	},
};

enum tcu_reason reason_find(const char *keyword)
{
	enum tcu_reason reason;

	for (reason = 0; reason < TCU_REASON_COUNT; reason++)
		if (is_word(keyword, tcu_reasons[reason].keyword))
			break;
	return reason;
}
