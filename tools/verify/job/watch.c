// SPDX-License-Identifier: GPL-2.0-only
/* Samples in a thread of its own, since NVML can be slow and the job's output must not wait. */
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "cuda/telemetry.h"
#include "lib/output.h"
#include "record/stats.h"
#include "watch.h"

#define SAMPLE_MS	100

struct average {
	double sum, count;
};

struct loads {
	struct average card, memory;
};

static struct watched_card {
	struct job *job;		/* its peaks go straight there */
	struct telemetry telemetry;
	struct loads always, while_busy;
	double others, load_before;	/* the most, between the runs */

	/* The clocks of a card that waits for the job to start would say nothing of its work. */
	struct sampler working, waiting;

	double counter, counted_at;	/* the card's own count of joules, and when it was read */
	double joules;			/* since the start of this run */
} cards[MAX_CARDS], *cards_end = cards;

static pthread_t thread;
static int stop;			/* an eventfd */

static struct work untaken;
static pthread_mutex_t untaken_lock = PTHREAD_MUTEX_INITIALIZER;

static void average_add(struct average *average, double value)
{
	if (!isnan(value)) {
		average->sum += value;
		average->count++;
	}
}

static double average_of(const struct average *average)
{
	return average->count ? average->sum / average->count : NAN;
}

static void loads_add(struct loads *loads, struct load load)
{
	average_add(&loads->card, load.card);
	average_add(&loads->memory, load.memory);
}

/* Since the last call. Not every card counts its energy. */
static double take_joules(struct watched_card *card)
{
	double counter = telemetry_joules(&card->telemetry), time = now();
	double joules = counter - card->counter;

	if (!(counter > 0 && joules >= 0))
		joules = telemetry_watts(&card->telemetry) * (time - card->counted_at);
	card->counter = counter;
	card->counted_at = time;
	card->joules += joules;
	return joules;
}

static void sample(struct watched_card *card)
{
	const struct telemetry *telemetry = &card->telemetry;
	struct load load = telemetry_load(telemetry);
	bool is_busy = load.card >= BUSY_PERCENT;
	double joules = take_joules(card);

	loads_add(&card->always, load);
	card->job->peak_load = fmax(card->job->peak_load, load.card);
	telemetry_sample(telemetry, is_busy ? &card->working : &card->waiting);
	if (!is_busy)
		return;

	loads_add(&card->while_busy, load);
	if (card->working.calls % PROCESS_SAMPLE_INTERVAL == 1)
		card->job->processes = fmax(card->job->processes, telemetry_processes(telemetry));
	pthread_mutex_lock(&untaken_lock);
	untaken.was_seen = true;
	untaken.joules[card - cards] += joules;
	pthread_mutex_unlock(&untaken_lock);
}

static void *keep_sampling(__always_unused void *argument)
{
	struct watched_card *card;

	do {
		for (card = cards; card < cards_end; card++)
			sample(card);
	} while (poll(&(struct pollfd){ stop, POLLIN, 0 }, 1, SAMPLE_MS) <= 0);
	return NULL;
}

void watch_attach(struct record *record)
{
	struct card_record *card;

	for (card = record->cards; card < record->cards + record->count; card++, cards_end++) {
		cards_end->job = &card->job;
		cards_end->others = NAN;
		cards_end->load_before = NAN;
		telemetry_attach(&cards_end->telemetry, card);
	}
}

void watch_start(void)
{
	struct watched_card *card;

	/* While the job runs, its own processes and load cannot be told from others'. */
	for (card = cards; card < cards_end; card++) {
		telemetry_look_for_others(&card->telemetry);
		card->others = fmax(card->others, card->telemetry.processes_before);
		card->load_before = fmax(card->load_before, card->telemetry.load_before);
	}
	for (card = cards; card < cards_end; card++) {
		take_joules(card);
		card->joules = 0;
	}

	stop = eventfd(0, EFD_CLOEXEC);
	if (stop >= 0)
		errno = pthread_create(&thread, NULL, keep_sampling, NULL);
	if (errno)
		die("cannot watch the job: %m");
}

struct work watch_take_work(void)
{
	struct work work;

	pthread_mutex_lock(&untaken_lock);
	work = untaken;
	untaken = (struct work){};
	pthread_mutex_unlock(&untaken_lock);
	return work;
}

struct work watch_stop(void)
{
	struct watched_card *card;
	struct work work;

	eventfd_write(stop, 1);
	pthread_join(thread, NULL);
	close(stop);
	work = watch_take_work();
	for (card = cards; card < cards_end; card++) {
		take_joules(card);
		work.joules[card - cards] = card->joules;
	}
	return work;
}

void watch_finish(bool counts_idle_time)
{
	struct watched_card *card;

	for (card = cards; card < cards_end; card++) {
		const struct loads *loads = &card->while_busy;
		struct job *job = card->job;

		if (counts_idle_time || !loads->card.count)
			loads = &card->always;
		sampler_finish(card->working.calls ? &card->working : &card->waiting,
			       &job->conditions);
		job->conditions.readings[READING_COMPUTE_PROCESSES] = card->others;
		job->conditions.readings[READING_LOAD_BEFORE] = card->load_before;
		job->mean_load = round(average_of(&loads->card));
		job->memory_load = round(average_of(&loads->memory));
	}
}
