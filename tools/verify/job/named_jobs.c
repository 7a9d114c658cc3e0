// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each row names the source that prints its lines. A form matches as soon as the line
 * is recognised, so that a figure which has changed its shape is reported, not missed.
 */
#include "named_jobs.h"

/*
 * tqdm/std.py, format_meter(): "[00:04<00:00,  4.87it/s]", or with no total "[00:04, ...".
 * A narrow terminal cuts the unit off, and the number could then be of it/s or of s/it.
 */
#define BAR_RATE	"\\[[0-9:]+[<,][0-9:?, ]* (.*/.*|)"

/* A field of llama-bench's CSV or SQL. */
#define FIELD(text)	"[\"']" text "[\"'], ?"

const struct named_job named_jobs[] = {
	{
		/* main.py, prompt_worker(), which also times a prompt that failed; execution.py. */
		.name = "comfyui",
		.program = "ComfyUI",
		.figure = "Each prompt's time. A cancelled or failed prompt is no run",
		.unit = "seconds",
		.forms = { "Prompt executed in (.*)" },
		.no_run = "executed in 0\\.0[0-9] |Processing interrupted$|!!! Exception during",
		.is_server = true,
		.answers_to_unit = true,
	}, {
		.name = "tqdm",
		.program = "Anything with a tqdm progress bar",
		.figure = "The last bar's rate, passing over bars that load or save a model",
		.unit = "it/s",
		.forms = { BAR_RATE },
		.no_run = "^(Loading|Fetching|Writing) .*" BAR_RATE,
	}, {
		/* DiffusionPipeline.progress_bar(), whose bar has no description. */
		.name = "diffusers",
		.program = "A Diffusers pipeline",
		.figure = "The last denoising bar's rate",
		.unit = "it/s",
		.forms = { "^ *[0-9]+%.*" BAR_RATE, "^[0-9]+it " BAR_RATE },
	}, {
		/* sd-scripts: train_network.py and its siblings. */
		.name = "kohya",
		.program = "kohya's sd-scripts",
		.figure = "The rate of the `steps` bar",
		.unit = "it/s",
		.forms = { "^steps: .*" BAR_RATE },
	}, {
		/* transformers: the callbacks' on_log(), and log_metrics(). */
		.name = "trainer",
		.program = "Hugging Face's Trainer",
		.figure = "`train_samples_per_second`",
		.unit = "samples/s",
		.forms = { "train_samples_per_second['\"]? *[:=] *'?(.*)" },
	}, {
		/* llama-bench.cpp's printers. A prompt test is one that generates nothing. */
		.name = "llama-bench",
		.program = "`llama-bench`, in any output format",
		.figure = "The last prompt test, since generation hardly gains",
		.unit = "tokens/s",
		.forms = {
			"\\| +pp ?[0-9]+[ @d0-9]*\\| +(.*)",
			"\"avg_ts\": (.*)",
			FIELD("[1-9][0-9]*") FIELD("0") FIELD("[0-9]+") FIELD("[-0-9T:]+Z")
				FIELD("[0-9]+") FIELD("[0-9]+") "[\"'](.*)",
		},
		.no_run = "\"n_gen\": [1-9]",
	}, {
		/* common_perf_print(), the server and the CLI. A cached prompt has one token. */
		.name = "llama.cpp",
		.program = "`llama-cli`, `llama-completion` or `llama-server`",
		.figure = "The rate at which it read the prompt",
		.unit = "tokens/s",
		.forms = { "prompt eval time = .* per token, +(.*)", "\\[ Prompt: ([^ ]*)" },
		.no_run = "prompt eval time = .*/ +[01] tokens",
	}, {
		/* api/types.go. The rate counts cached tokens too, so only the time tells. */
		.name = "ollama",
		.program = "`ollama run --verbose --keepalive 0`",
		.figure = "`prompt eval rate`. A prompt read in under 0.1 s counts as cached",
		.unit = "tokens/s",
		.forms = { "^prompt eval rate: +(.*)" },
		.no_run = "^prompt eval duration: +([0-9]{1,2}(\\.[0-9]+)?ms|[0-9.]+[^0-9.hms]+s)",
	}, {
		/* vllm/benchmarks: serve.py and throughput.py. */
		.name = "vllm",
		.program = "`vllm bench serve` or `vllm bench throughput`",
		.figure = "The total token throughput",
		.unit = "tokens/s",
		.forms = {
			"Total [Tt]oken throughput \\(tok/s\\): *(.*)",
			"Throughput: [^ ]* requests/s, (.*)",
		},
	}, {
		/* vllm/benchmarks/latency.py. */
		.name = "vllm-latency",
		.program = "`vllm bench latency`",
		.figure = "`Avg latency`",
		.unit = "seconds",
		.forms = { "Avg latency: (.*)" },
	}, {
		/* vllm/v1/metrics/loggers.py, which averages since its last line, idle or not. */
		.name = "vllm-serve",
		.program = "`vllm serve`",
		.figure = "`Avg prompt throughput`, of periods that start and end busy",
		.unit = "tokens/s",
		.forms = { "Avg prompt throughput: (.*)" },
		.no_run = "Avg prompt throughput: .* Running: 0 reqs",
		.spoils_two = true,
		.is_server = true,
	},
	{}
};
