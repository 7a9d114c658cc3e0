// SPDX-License-Identifier: GPL-2.0-only
/* The card's life: power, FLR and the hand-over to a driver. */
#include <string.h>

#include "card.h"
#include "core/config_space.h"
#include "core/glitch.h"
#include "core/report.h"
#include "core/stage.h"
#include "core/timing.h"
#include "core/wpr2.h"
#include "engines/falcon.h"
#include "engines/gate.h"
#include "engines/metadata.h"
#include "facts/vendor_words.h"

#define DEAD_READS_AFTER_FLR	3

static void reset_engines(struct card *card)
{
	memset(&card->engines, 0, sizeof(card->engines));
	falcon_power_on(card, &card->engines.falcons[GSP], GSP);
	falcon_power_on(card, &card->engines.falcons[SEC2], SEC2);
	wpr2_lower(card);
	card->unlocked_by_host = false;
}

static void identify(struct card *card)
{
	/* Nobody may look at a foreign card's BAR0, so any family will do for it. */
	static const struct chip unknown = { .family = TURING };
	const struct chip *chip = chip_of_device(card->spec.device) ?: &unknown;
	u32 id = card->spec.chip_given ? card->spec.chip : chip->id;

	card->family = &families[chip->family];
	card->firmware = &card->all_firmware[chip->family];
	card->boot_0 = card->family->boot_0 | id << BOOT_0_CHIP_SHIFT;
	card->rom = card->spec.rom.data ? rom_window(card->spec.rom) :
					  rom_build(card->made_up_rom, card->family);
	if (card->spec.plain_rom)
		rom_make_plain(card->made_up_rom);
}

void card_power_cycle(struct card *card)
{
	card_hand_over(card, true);
	identify(card);
	reset_engines(card);
	gate_reset(card);
	/* Linux does not see this power cycle, so the card does what Linux would have done. */
	config_fill_vendor_words(card);
	config_store(card, AUDIO_WORD, AUDIO_ENABLED, AUDIO_ENABLED);
	card->phase = PHASE_IDLE;
	card->vanished = false;
	card->glitch = (struct glitch_state){};
	card->stopwatch = (struct stopwatch){};
	card->flr_announced = false;
	card->real_driver = false;
	card->counters.reported = 0;
	card->counters.allowed = 0;
	log_event(card, "power on as %04x (%s), %u MiB", card->spec.device, card->family->name,
		  card->spec.vram_mib);
}

void card_enter_states(struct card *card, u32 states)
{
	if (states & BIT(STATE_BUS_MASTER))
		config_store(card, PCI_COMMAND, PCI_COMMAND_MASTER, PCI_COMMAND_MASTER);
	if (states & (BIT(STATE_UNLOCKED) | BIT(STATE_GATE_OPEN)))
		card->gate_open = true;
	if (states & BIT(STATE_UNLOCKED)) {
		card->ss0 = SS0_FULL;
		card->ss1 = SS1_FULL;
	}
	if (states & BIT(STATE_WPR2_UP))
		wpr2_raise(card, card_layout(card).frts);
	if (states & BIT(STATE_USED))
		card->engines.handoff = HANDOFF_DONE;
}

void card_reset(struct card *card)
{
	card->states_applied = true;
	card->holds_driver_state = false;
	card_power_cycle(card);
	config_reset(card);
	config_fill_vendor_words(card);
	card_enter_states(card, card->next_states);
}

/* A machine may reset its devices several times while it starts; the states outlast them all. */
void card_configured(struct card *card)
{
	if (card->states_applied)
		card->next_states = 0;
	card->states_applied = false;
}

void card_init(struct card *card, const struct spec *spec,
	       const struct firmware firmware[FAMILIES], const struct card_host *host)
{
	memset(card, 0, sizeof(*card));
	card->spec = *spec;
	card->host = *host;
	card->trace.file = host->trace;
	card->all_firmware = firmware;
	card->next_states = spec->states;
	card_reset(card);
}

static void judge_flr(struct card *card)
{
	if (card->holds_driver_state)
		violation(card, V_DRIVER_STATE, "FLR with a driver's state in memory");
	if (config_bus_master(card))
		violation(card, V_FLR_BUS_MASTER, "FLR with bus mastering on");

	/* A card that will not finish its DMA has to be contained, unlocked or not. */
	if (!card->family->ends_with_flr && card->unlocked_by_host &&
	    !has_fault(card, FAULT_TRANSACTIONS_PENDING))
		violation(card, V_EXTRA_FLR, "an FLR undoes the unlock on %s", card->family->name);

	if (card->family->ends_with_flr && card->phase == PHASE_OPEN && card->engines.ss0_written)
		metadata_check_stock_signature(card);
}

/* Assumed: all else starts afresh around firmware that outlives an FLR. */
static void reset_idle_engines(struct card *card)
{
	const struct engines before = card->engines;

	reset_engines(card);
	for (int id = 0; id < FALCONS; id++) {
		if (before.falcons[id].running && strikes(card, FAULT_FLR_SPARES_FIRMWARE)) {
			card->engines.falcons[id] = before.falcons[id];
			memcpy(card->engines.held, before.held, sizeof(before.held));
		}
	}
}

void card_flr_lost(struct card *card)
{
	if (card->phase != PHASE_IDLE)
		card->phase = PHASE_LOST;
}

void card_flr(struct card *card)
{
	bool announced = card->flr_announced;
	bool ends_run = !announced && card->phase != PHASE_IDLE;

	timing_host_goes_on(card);
	card->flr_announced = false;
	card->counters.flrs++;
	log_event(card, "FLR%s", announced ? " (the test's own)" : "");

	if (card->spec.foreign && !announced)
		violation(card, V_FOREIGN, "FLR");
	if (has_fault(card, FAULT_NO_FLR)) {
		if (!announced)
			violation(card, V_FLR_UNSUPPORTED, "the card does not offer an FLR");
		return;
	}
	if (announced)
		card_hand_over(card, true);
	else
		judge_flr(card);

	stage_see_flr(card);
	if (strikes(card, FAULT_FLR_IGNORED)) {
		card_flr_lost(card);
		return;
	}
	glitch_end(card);

	/*
	 * Only the host that ran the firmware comes back at once. Anyone else would find the
	 * card alive, since time would have passed where the model counts reads.
	 */
	ends_run = ends_run && card->phase != PHASE_AFTER_FLR;
	reset_idle_engines(card);
	if (ends_run && card->family->ends_with_flr && !card->spec.timed)
		card->engines.dead_reads = DEAD_READS_AFTER_FLR;
	card->phase = ends_run ? PHASE_AFTER_FLR : PHASE_IDLE;

	config_reset(card);
	if (!card->family->ends_with_flr || strikes(card, FAULT_FLR_LOSES_UNLOCK))
		gate_reset(card);
	card->engines.boot_schedule = timing_start(card, OPERATION_RESET);
}

static bool sec2_reset_is_owed(const struct card *card)
{
	return card->phase == PHASE_AFTER_FLR && card->family->ends_with_flr &&
	       !falcon_did(&card->engines.falcons[SEC2], STEP_SCRUBBED) &&
	       !glitch_dropped(card, STAGE_RESET_WAIT, SEC2_BASE + ENGINE);
}

void card_bus_master_enabled(struct card *card)
{
	if (card->spec.foreign)
		violation(card, V_FOREIGN, "bus mastering turned on");
	if (sec2_reset_is_owed(card))
		violation(card, V_SEQUENCE, "bus mastering on between the FLR and SEC2's reset");
}

static bool flr_is_owed(const struct card *card)
{
	if (card->phase == PHASE_AFTER_FLR)
		return false;
	/* Where the FLR is always needed, a host must not start on a card that has none. */
	if (card->family->ends_with_flr)
		return true;
	return card->phase != PHASE_OPEN && !has_fault(card, FAULT_NO_FLR);
}

static void judge_hand_over(struct card *card, bool master_left_on)
{
	if (card->phase == PHASE_IDLE || card->phase == PHASE_LOST || card->vanished)
		return;

	if (flr_is_owed(card))
		violation(card, V_MISSING_FLR, "firmware was started and no FLR followed");
	else if (sec2_reset_is_owed(card) && !has_fault(card, FAULT_TRANSACTIONS_PENDING))
		violation(card, V_HAND_OVER, "SEC2 was not reset after the FLR");
	else if (card->engines.falcons[GSP].riscv)
		violation(card, V_HAND_OVER, "GSP was reset, so a driver cannot see it halted");
	else if (card->engines.falcons[GSP].in_reset || card->engines.falcons[SEC2].in_reset)
		violation(card, V_HAND_OVER, "a falcon is still held in reset");
	else if (master_left_on)
		violation(card, V_HAND_OVER, "bus mastering was left on");
	card->phase = PHASE_IDLE;
}

/* The host may be unable to tidy such a card up. Then it must keep every driver away. */
static bool may_be_withheld(const struct card *card)
{
	return card->glitch.struck || card->glitch.misled ||
	       card->faults_struck & BIT(FAULT_FLR_SPARES_FIRMWARE);
}

void card_hand_over(struct card *card, bool bus_master_allowed)
{
	if (may_be_withheld(card))
		return;
	judge_hand_over(card, config_bus_master(card) && !bus_master_allowed);
}

void card_driver_looks(struct card *card, bool bus_master_allowed)
{
	timing_host_goes_on(card);

	/* A host that wrote nothing could cure nothing, so the card recovers by itself. */
	if (card->glitch.stage < STAGE_FWSEC_LOAD)
		glitch_end(card);
	stage_reach(card, STAGE_DRIVER);
	card->holds_driver_state = false;

	card->master_left_on = config_bus_master(card) && !bus_master_allowed;
	card_hand_over(card, bus_master_allowed);
}

void card_driver_starts(struct card *card)
{
	judge_hand_over(card, card->master_left_on);
	card->master_left_on = false;
}

/* What the last host left behind is judged by the rules for that host. */
void card_change_host(struct card *card, bool real_driver)
{
	card_hand_over(card, true);
	card->real_driver = real_driver;
	trace_host(&card->trace, real_driver);
}

void card_finish(struct card *card)
{
	trace_flush(&card->trace);
	card_hand_over(card, true);
}
