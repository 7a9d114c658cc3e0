// SPDX-License-Identifier: GPL-2.0-only
#include "backdoor.h"
#include "model.h"

u32 backdoor_read(const struct card *card, u32 offset)
{
	const struct counters *counters = &card->counters;

	switch (offset) {
	case BACKDOOR_HEADER:
		return card->spec.foreign ? BACKDOOR_HEADER_FOREIGN : BACKDOOR_HEADER_SIMULATED;
	case BACKDOOR_BAR0_READS:
		return counters->bar0_reads;
	case BACKDOOR_BAR0_WRITES:
		return counters->bar0_writes;
	case BACKDOOR_ROM_READS:
		return counters->rom_reads;
	case BACKDOOR_FWSEC_STARTS:
		return counters->fwsec_starts;
	case BACKDOOR_BOOTER_STARTS:
		return counters->booter_starts;
	case BACKDOOR_FLRS:
		return counters->flrs;
	case BACKDOOR_VIOLATIONS:
		return counters->violations;
	case BACKDOOR_CONFIG_WRITES:
		return counters->config_writes;
	case BACKDOOR_CAPPED:
		return gate_readout(card) != 0;
	case BACKDOOR_IMAGE_SIZE:
		return counters->image_size;
	default:
		return 0;
	}
}

static void become(struct card *card, u16 device, u32 vram_mib)
{
	struct spec spec = card->spec;
	struct error error;

	spec.device = device;
	spec.vram_mib = vram_mib;
	if (!spec_check(&spec, &error)) {
		violation(card, V_BACKDOOR, "%s", error.text);
		return;
	}
	card->spec = spec;
	card_power_cycle(card);
}

static void driver_started(struct card *card)
{
	wpr2_raise(card, card_layout(card).frts);
	card->engines.driver_running = true;
	card->unlocked_by_host = false;
}

static void plan_reset(struct card *card, u32 kind)
{
	static const u32 states[RESET_KINDS] = {
		[RESET_UNLOCKED] = BIT(STATE_UNLOCKED),
		[RESET_GATE_OPEN] = BIT(STATE_GATE_OPEN),
		[RESET_WPR2_UP] = BIT(STATE_WPR2_UP),
	};

	if (kind < RESET_KINDS)
		card->next_states = states[kind];
	else
		violation(card, V_BACKDOOR, "unknown kind of reset %u", kind);
}

void backdoor_command(struct card *card, u32 word)
{
	u32 argument = word >> BACKDOOR_ARGUMENT_SHIFT, command = word & 0xff;

	trace(card, "back door command %u, argument %#x", command, argument);

	switch (command) {
	case BACKDOOR_POWER_CYCLE:
		card_power_cycle(card);
		break;
	case BACKDOOR_CLEAR_COUNTERS:
		card->counters = (struct counters){};
		break;
	case BACKDOOR_ANNOUNCE_FLR:
		card->flr_announced = true;
		break;
	case BACKDOOR_SET_DEVICE:
		become(card, argument, card->spec.vram_mib);
		break;
	case BACKDOOR_DRIVER_STARTED:
		card_hand_over(card, true);
		driver_started(card);
		break;
	case BACKDOOR_DRIVER_STOPPED:
		wpr2_lower(card);
		card->engines.driver_running = false;
		break;
	case BACKDOOR_SET_VRAM:
		become(card, card->spec.device, argument);
		break;
	case BACKDOOR_CLEAR_FAULTS:
		/* What the host did about a fault is judged while the fault still excuses it. */
		card_hand_over(card, true);
		card->spec.faults = 0;
		break;
	case BACKDOOR_HAND_OVER:
		card_hand_over(card, argument == HAND_OVER_RESUME);
		break;
	case BACKDOOR_NEXT_RESET:
		plan_reset(card, argument);
		break;
	default:
		violation(card, V_BACKDOOR, "unknown command %u", command);
	}
}
