// SPDX-License-Identifier: GPL-2.0-only
/* --figure, on lines in the formats that real programs print. */
#include <math.h>

#include "job/figure.h"
#include "job/unit.h"

/* Last, since it defines __printf as well. */
#include "kselftest_harness.h"

/* The harness's assertions end in an empty loop. NOLINTBEGIN(bugprone-suspicious-semicolon) */

#define BAR	"\r  0%|     | 0/20 [00:00<?, ?it/s]\r 50%|##5  | 10/20 [00:02<00:02,  3.10it/s]"
#define LLAMA	"prompt eval time = 250.00 ms / 512 tokens ( 0.49 ms per token, 2048.00 tokens " \
		"per second)\n       eval time = 5120.30 ms / 255 runs   ( 20.08 ms per token, " \
		"49.80 tokens per second)\n"
#define CLI	"\033[35m\n[ Prompt: 1510.2 t/s | Generation: 48.7 t/s ]\n\033[0m"
#define TRAINER	"{'train_runtime': 81.2, 'train_samples_per_second': 12.3, 'epoch': 1.0}\n"

/* No figure, and a line to quote for it. NAN is for output that has nothing like one. */
#define REFUSED	0

struct sample {
	const char *wanted, *output;
	double figure;
};

static const struct sample by_unit[] = {
	{ "it/s", BAR "\r100%|#####| 20/20 [00:04<00:00,  4.87it/s]\n", 4.87 },
	{ "it/s", BAR "\r100%|#####| 20/20 [00:25<00:00,  1.25s/it, loss=0.3]\n", 0.8 },
	{ "s/it", BAR, 1 / 3.1 },
	{ "it/s", BAR "\r  0%|     | 0/9 [00:00<?, ?it/s]\033[A\r      \r", 3.1 },
	{ "it/s", "1.00M/1.00M [00:00<00:00, 1.23Mit/s]", 1.23e6 },
	{ "it/s", "\033[32m4.87\033[0m \033[1;38;5;10mit/s\033[0m\033[K", 4.87 },
	{ "it/s", "\xff\xe2\x96\x88 4.87it/s", 4.87 },
	{ "it/s", "940 Mbit/s, 3 bit/s, 3 it/sample", NAN },
	{ "it/s", "5 it/s\n0.00it/s", REFUSED },
	{ "it/s", "5 it/s\ninf it/s", REFUSED },
	{ "it/s", "done...12.5 it/s", 12.5 },
	{ "it/s", "a,12.5 it/s", 12.5 },
	{ "seconds", BAR "\nPrompt executed in 12.34 seconds\n", 12.34 },
	{ "s", "20 steps, 3 ms", NAN },
	{ "tokens per second", LLAMA, 49.8 },
	{ "prompt eval...tokens per second", LLAMA, 2048 },
	{ "ms per token", LLAMA, 20.08 },
	{ "ms", LLAMA, 5120.3 },
	{ "t/s", CLI, 48.7 },
	{ "Prompt...t/s", CLI, 1510.2 },
	{ "avg_ts", "    \"avg_ts\": 4321.5,\n    \"stddev_ts\": 12.1,\n", 4321.5 },
	{ "train_samples_per_second", TRAINER, 12.3 },
	{ "samples_per_second", TRAINER, 12.3 },
	{ "train_runtime", TRAINER, 81.2 },
	{ "tokens/s", "step 5 tokens/s: 1,234.5 | loss 2", 1234.5 },
	{ "tokens/s", "12,345,678 tokens/s", 12345678 },
	{ "tokens/s", "49,80 tokens/s", 49.8 },
	{ "tokens/s", "0,125 tokens/s", 0.125 },
	{ "tokens/s", "1.5e+03 tokens/s", 1500 },
	{ "tokens/s", "tokens/s=1.5e+03.", 1500 },
	{ "tokens/s", "1e999 tokens/s", REFUSED },
	{ "tokens/s", "tokens/s: 1.2k", 1200 },
	{ "it/s", "epoch 1 - 4.87 it/s", 4.87 },
	{ "it/s", "12:30:45 123 it/s", 123 },
	{ "it/s", "step 5 12.5 it/s", 12.5 },
	{ "it/s", ".5 it/s", 0.5 },
	{ "ms/step", "100/100 - 3s 30ms/step", 30 },
};

static const struct sample with_two_readings[] = {
	{ "t/s", "5000.0 \u00b1 40.0 t/s", 5000 },
	{ "t/s", "(5000 +- 40) t/s", 5000 },
	{ "t/s", "5000 t/s \u00b1 40 t/s", 5000 },
	{ "t/s", "t/s: 5000 \u00b1 40", 5000 },
	{ "t/s", "mean 5000 t/s, std: 40 t/s", 5000 },
	{ "t/s", "5000 t/s\nstddev 40 t/s", REFUSED },
	{ "s", "5000 +/- 40 s", 5000 },
	{ "ms", "Time (mean \u00b1 \u03c3): 102.3 ms \u00b1   1.2 ms", 102.3 },
	{ "ms", "1.2 s \u00b1 30 ms", 1200 },
	{ "Time...ms", "Time (mean \u00b1 \u03c3): 102.3 ms \u00b1 1.2 ms [User: 98.1 ms]", 102.3 },
	{ "ms", "Range (min \u2026 max): 100.1 ms \u2026 105.0 ms", REFUSED },
	{ "it/s", "10-20 it/s", REFUSED },
	{ "it/s", "it/s: 10-20", REFUSED },

	{ "it/s", "1'234.5 it/s", 1234.5 },
	{ "it/s", "1\u202f234,5 it/s", 1234.5 },
	{ "it/s", "1.234,5 it/s", 1234.5 },
	{ "it/s", "1_234_567\u00a0it/s", 1234567 },
	{ "it/s", "loss 2.31, 12,345 it/s", 12345 },
	{ "it/s", "9 it/s\n12,345 it/s", REFUSED },
	{ "it/s", "1 234.5 it/s", REFUSED },
	{ "it/s", "it/s: 1 234.5", REFUSED },
	{ "it/s", "1,23,456 it/s", REFUSED },
	{ "it/s", "1.2.3 it/s", REFUSED },

	{ "s", "took 2min 3s", 123 },
	{ "s", "real 1m30.5s", 90.5 },
	{ "seconds", "1 hour, 2 minutes and 3 seconds", 3723 },
	{ "min", "2min 30s", 2.5 },
	{ "s", "3 s 200 ms", 3.2 },
	{ "s", "2 min 30.0 sec", NAN },
	{ "s/it", "1m30s/it", 90 },
	{ "it/s", "1m40s/it", 0.01 },
	{ "train_runtime", "  train_runtime = 0:01:21.20", 81.2 },
	{ "s", "1.4 s\ntook 01:30 s", REFUSED },
	{ "s", "1.4 s\ndone in 00:12:34", REFUSED },
	{ "s", "1.4 s\n12:00:01 bye", 1.4 },
	{ "work...s", "work: 50 s\nwork: 2 min", REFUSED },
};

#define COMFY	"   1.4 seconds: /srv/custom_nodes/a-node\ngot prompt\n" BAR "\nPrompt executed in "
#define LOADING	"Loading pipeline components...: 100%|###| 2/2 [00:00<00:00, 60.10it/s]\n"
#define RATE(n)	"prompt eval rate:     " n " tokens/s\neval rate:            45.90 tokens/s\n"
#define SQL(tokens, rate) \
	"'0', " tokens ", '0', '2026-01-02T14:51:25Z', '14342429', '9685232', '" rate "', '3.9');\n"
#define CSV(tokens, rate) \
	"\"0\"," tokens ",\"0\",\"2026-01-02T14:51:25Z\",\"14342429\",\"9685232\",\"" rate "\",\n"

static const struct sample by_name[] = {
	{ "comfyui", COMFY "12.34 seconds\n", 12.34 },
	{ "ComfyUI", COMFY "00:12:34\n", 754 },
	{ "seconds", COMFY "00:12:34\n   0.2 seconds: more\n", 754 },
	{ "comfyui", COMFY "9.50 seconds\nPrompt executed in 0.01 seconds\n", 9.5 },
	{ "comfyui", "Processing interrupted\nPrompt executed in 3.00 seconds\n", REFUSED },
	{ "seconds", "!!! Exception during processing !!! x\nPrompt executed in 3.00 seconds",
	  REFUSED },
	{ "comfyui", COMFY "9.50 seconds\nPrompt executed in a while\n", REFUSED },

	{ "tqdm", BAR "\n" LOADING, 3.1 },
	{ "tqdm", "20it [00:25,  1.25s/it]", 0.8 },
	{ "tqdm", "a: 100%|#| 9/9 [1:00:04<00:00, 1.23kit/s, loss=2]", 1230 },
	{ "tqdm", BAR "\r100%|#| 20/20 [00:25<00:00,  1.25", REFUSED },
	{ "diffusers", LOADING BAR "\nSaving: 100%|#| 1/1 [00:00<00:00, 9.00it/s]", 3.1 },
	{ "diffusers", LOADING, NAN },
	{ "kohya", "steps: 100%|##| 90/90 [03:00<00:00,  2.00s/it, avr_loss=0.1]\n"
		   "validation steps: 100%|##| 9/9 [00:01<00:00,  9.00it/s]\n" BAR, 0.5 },

	{ "trainer", TRAINER "{'eval_samples_per_second': 99.0}", 12.3 },
	{ "trainer", "{'train_samples_per_second': '1.234e+04', 'epoch': '1'}", 12340 },
	{ "trainer", "  train_samples_per_second =    462.068\n", 462.068 },

	{ "llama-bench", "| llama 8B | CUDA |  pp512 @ d64 |  1400.50 \u00b1 27.11 |\n"
			 "| llama 8B | CUDA |  pp512+tg128 |   200.00 \u00b1 1.00 |\n"
			 "| llama 8B | CUDA |        tg128 |    45.90 \u00b1 0.33 |\n", 1400.5 },
	{ "llama-bench", "\"n_gen\": 0,\n\"avg_ts\": 1400.5,\n\"n_gen\": 128,\n\"avg_ts\": 45.9,\n",
	  1400.5 },
	{ "llama-bench", "{\"n_gen\": 0, \"avg_ts\": 1400.5, \"stddev_ts\": 2.1}\n"
			 "{\"n_gen\": 128, \"avg_ts\": 45.9, \"stddev_ts\": 0.1}\n", 1400.5 },
	{ "llama-bench", CSV("\"512\",\"0\"", "1400.5") CSV("\"0\",\"128\"", "45.9"), 1400.5 },
	{ "llama-bench", SQL("'512', '0'", "1400.5") SQL("'0', '128'", "45.9"), 1400.5 },
	{ "llama.cpp", LLAMA, 2048 },
	{ "llama.cpp", CLI, 1510.2 },
	{ "llama.cpp",
	  "prompt eval time = 9,61 ms / 9 tokens ( 1,07 ms per token, 936,52 tokens per second)",
	  936.52 },
	{ "llama.cpp",
	  "prompt eval time = 0.61 ms /  1 tokens ( 0.61 ms per token, 1650.17 tokens per second)",
	  REFUSED },
	{ "ollama", "prompt eval duration: 1.576763363s\n" RATE("2412.54"), 2412.54 },
	{ "ollama", "prompt eval duration: 212.5ms\n" RATE("2412.54"), 2412.54 },
	{ "ollama", "prompt eval duration: 21.25ms\n" RATE("24125.40"), REFUSED },
	{ "ollama", "prompt eval duration: 912.5\u00b5s\n" RATE("561000.00"), REFUSED },

	{ "vllm", "Output token throughput (tok/s):  434.40\n"
		  "Total Token throughput (tok/s):   868.80\nMean TTFT (ms): 72.56\n", 868.8 },
	{ "vllm", "Throughput: 7.15 requests/s, 4656.00 total tokens/s, 1072.15 output tokens/s",
	  4656 },
	{ "vllm-latency", "Avg latency: 1.25 seconds\n99% percentile latency: 1.5 seconds", 1.25 },
	{ "vllm-serve",
	  "Avg prompt throughput: 4662.3 tokens/s, Avg generation throughput: 49.4 tokens/s",
	  4662.3 },
};

/* The verifier has one for as long as it runs, and so never does this. */
static void finder_free(struct finder *finder)
{
	while (finder->form_count)
		regfree(&finder->forms[--finder->form_count]);
	if (finder->job && finder->job->no_run)
		regfree(&finder->no_run);
}

static double find(const char *wanted, const char *match, const char *output, size_t piece)
{
	struct line line = {};
	struct finder finder;

	if (finder_init(&finder, wanted, match))
		abort();
	for (; *output; output += strnlen(output, piece))
		finder_feed(&finder, &line, output, strnlen(output, piece));
	finder_feed(&finder, &line, "\n", 1);
	finder_free(&finder);
	return isnan(finder.last.figure) && *finder.last.source ? REFUSED : finder.last.figure;
}

static bool agree(double a, double b)
{
	return isnan(a) ? isnan(b) : fabs(a - b) <= 0.000001 * a;
}

/* However the output is cut. */
static int count_misread(const struct sample *samples, size_t count)
{
	int misread = 0;

	for (const struct sample *sample = samples; sample < samples + count; sample++) {
		double whole = find(sample->wanted, NULL, sample->output, MAX_LINE);

		if (agree(sample->figure, whole) &&
		    agree(whole, find(sample->wanted, NULL, sample->output, 1)))
			continue;
		printf("# '%s' found %g in: %s\n", sample->wanted, whole, sample->output);
		misread++;
	}
	return misread;
}

TEST(figures_are_found_by_their_unit)
{
	EXPECT_EQ(0, count_misread(by_unit, ARRAY_SIZE(by_unit)));
}

TEST(deviations_groups_and_durations_are_read_rightly_or_refused)
{
	EXPECT_EQ(0, count_misread(with_two_readings, ARRAY_SIZE(with_two_readings)));
}

TEST(each_named_job_is_read_in_each_of_its_forms)
{
	EXPECT_EQ(0, count_misread(by_name, ARRAY_SIZE(by_name)));
	for (const struct named_job *job = named_jobs; job->name; job++) {
		bool has_sample = false;

		for (size_t i = 0; i < ARRAY_SIZE(by_name); i++)
			has_sample |= !strcmp(by_name[i].wanted, job->name);
		EXPECT_TRUE(has_sample);
	}
}

TEST(the_owners_expression_picks_the_figure)
{
	EXPECT_TRUE(agree(12.5, find("it/s", "speed=([^ ]*)", "speed=12.5 loss=3 9 it/s", 1)));
	EXPECT_TRUE(agree(345, find("it/s", "^[0-9]+,([0-9]+)$", "12,345", 1)));
	EXPECT_TRUE(agree(754, find("s", "wall (.*)", "wall 0:12:34", 1)));
	EXPECT_TRUE(agree(1500, find("ms", "wall (.*)", "wall 1.5s", 1)));
	EXPECT_TRUE(agree(REFUSED, find("s", "wall (.*)", "wall 3\nwall unknown", 1)));
	EXPECT_TRUE(agree(REFUSED, find("t/s", "([0-9]+) t/s", "5000 +/- 40 t/s", 1)));
}

TEST(a_figure_ends_a_line_of_any_length)
{
	for (int width = MAX_LINE - 20; width < MAX_LINE + 20; width++) {
		char *output __free(text) = xasprintf("%*s", width, "123.4 it/s");

		EXPECT_TRUE(agree(123.4, find("it/s", NULL, output, MAX_LINE)));
	}
}

static enum unit_kind unit_kind(const char *text)
{
	struct unit unit;

	unit_init(&unit, text);
	return unit.kind;
}

TEST(a_unit_says_which_way_is_better)
{
	EXPECT_EQ(UNIT_RATE, unit_kind("it/s"));
	EXPECT_EQ(UNIT_RATE, unit_kind("images per minute"));
	EXPECT_EQ(UNIT_RATE, unit_kind("TFLOPS"));
	EXPECT_EQ(UNIT_TIME, unit_kind("s/it"));
	EXPECT_EQ(UNIT_TIME, unit_kind("ms per token"));
	EXPECT_EQ(UNIT_UNKNOWN, unit_kind("loss"));
	EXPECT_EQ(UNIT_UNKNOWN, unit_kind("/s"));
}

/* NOLINTEND(bugprone-suspicious-semicolon) */

TEST_HARNESS_MAIN
