// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module goes in first. It finds each card taken, and unlocks it when the driver next
 * binds, whoever causes that. A single card is never unbound: NVIDIA's driver would wait for
 * its users without limit, whereas a busy module merely refuses to unload.
 *
 * One script takes the driver down and brings it back, and it runs apart from this program.
 * So no way of ending us leaves the machine without its driver.
 */
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "boot/console.h"
#include "child.h"
#include "host/module_state.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/shell.h"
#include "lib/tree.h"
#include "reload.h"

#define LOCK_NAME	"tcunlock-try.lock"

/*
 * The driver's options go in a file, and not on modprobe's command line, because a udev rule
 * or a monitoring program may load a module before we do. Its name makes it the last one read.
 */
#define OPTIONS_FOLDER	"/run/modprobe.d"
#define OPTIONS_NAME	"zzz-tcunlock-try.conf"

/* The bits of the script's exit status. */
#define STILL_LOADED	16
#define SERVICE_FAILED	32

/* A module's last user may take a moment to let go. */
static const char take_down[] =
	"take_down() {\n"
	"	[ -z \"$units\" ] || systemctl stop $units || return\n"
	"	for module in $top_down; do\n"
	"		rmmod $module 2>/dev/null || [ ! -d /sys/module/$module ] ||\n"
	"			{ sleep 2; rmmod $module; } || return\n"
	"	done\n"
	"}\n"
	"if take_down; then while_down; else status=$still_loaded; call_off; fi\n";

/*
 * Ubuntu's udev rules unload modules some time after the driver has gone, which would undo an
 * early load. The second round is for a driver that refuses its old options, as a newer may.
 */
static const char bring_back[] =
	"udevadm settle 2>/dev/null\n"
	"for module in $bottom_up; do modprobe $module; done\n"
	"rm -f " OPTIONS_FOLDER "/" OPTIONS_NAME "\n"
	"for module in $bottom_up; do [ -d /sys/module/$module ] || modprobe $module; done\n"
	"udevadm settle 2>/dev/null\n"
	"[ -z \"$units\" ] || systemctl start $units || status=$((status | service_failed))\n"
	"exit $status\n";

/* The owner's options for our module that a try obeys. */
static const char * const kept[] = { "resume", "hibernate" };

static int lock = -1;

void reload_lock(void)
{
	char *folder __free(text) = root_path("/run");
	char *path __free(text) = xasprintf("%s/" LOCK_NAME, folder ?: "/nonexistent");

	if (geteuid())
		die("this needs root: run 'sudo tcunlock try'");
	lock = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (lock < 0)
		die("cannot make %s: %s", path, strerror(errno));
	if (!flock(lock, LOCK_EX | LOCK_NB))
		return;
	caution("waiting for another try to finish");
	flock(lock, LOCK_EX);
}

/* Returns the exit status. @said gets what the script printed, on one line. */
static int run(const char *script, char **said)
{
	struct words lines __free(words) = {};
	struct words all __free(words) = {};
	char *output __free(text) = NULL;
	const char *line;
	int status;

	status = child_run_script(script, lock, &output);
	words_cut(&all, output, "\n");
	for_each_word(line, &all)
		words_add_once(&lines, line);
	free(*said);
	*said = words_join(&lines, "; ");
	return status;
}

/*
 * With insmod, so that nothing in modprobe.d applies: targets= there could widen the choice,
 * and guard=once would use up the ticket of an armed boot.
 */
static char *load_command(const struct routes *routes, const struct words *cards)
{
	char *path __free(text) = shell_quote(routes->kernel->module_path);
	char *targets __free(text) = cards->count ? words_join(cards, ",") : xstrdup("none");
	struct words words __free(words) = {};
	size_t i;

	words_add(&words, "insmod %s guard=on targets=%s", path, targets);

	/* As at a boot. The module can see a console on a card where we cannot. */
	words_add(&words, "keep_console=%d",
		  console_foresee(&routes->system, routes->kernel).left_alone);
	for (i = 0; i < ARRAY_SIZE(kept); i++) {
		const char *value = modprobe_option(&routes->system.modprobe, "tcunlock", kept[i]);

		if (value)
			words_add(&words, "%s=%d", kept[i], option_is_on(value));
	}
	return words_join(&words, " ");
}

/* The cards that the loaded module would unlock again after a suspend. It must go on doing so. */
static void list_unlocked(struct words *addresses, const struct routes *routes)
{
	const struct pci_card *card;
	struct card_state state;

	for_each_card(card, &routes->system.cards) {
		card_state_read(&state, card->address);
		if (is_word(state.rate, "full") &&
		    matches(state.reason, "@(confirmed|found-full|driver-bound)"))
			words_add(addresses, "%s", card->address);
		card_state_free(&state);
	}
}

/* Otherwise the guard has said no, or the cards are full already, or no driver had them. */
static bool waits_for_driver(const struct words *cards)
{
	struct card_state state;
	const char *address;
	bool waits = false;

	for_each_word(address, cards) {
		card_state_read(&state, address);
		waits |= is_word(state.reason, "driver-bound") && !is_word(state.rate, "full");
		card_state_free(&state);
	}
	return waits;
}

static bool write_options(const struct stack *stack)
{
	struct words lines __free(words) = {};
	char *text __free(text) = NULL;
	const char *option;
	int err;

	for_each_word(option, &stack->options)
		words_add(&lines, "options %s\n", option);
	text = words_join(&lines, "");
	err = tree_write(OPTIONS_FOLDER, OPTIONS_NAME, text);
	if (err)
		complain("cannot note the driver's options in " OPTIONS_FOLDER ": %s",
			 strerror(-err));
	return !err;
}

static void assign(struct words *script, const char *name, const struct words *list)
{
	char *text __free(text) = words_join(list, " ");
	char *quoted __free(text) = shell_quote(text);

	words_add(script, "%s=%s\n", name, quoted);
}

static char *make_script(const struct routes *routes, const char *call_off, const char *first)
{
	const struct words *top_down = &routes->stack.modules;
	struct words bottom_up __free(words) = {};
	struct words script __free(words) = {};
	size_t i;

	for (i = top_down->count; i--;)
		words_add(&bottom_up, "%s", top_down->word[i]);
	assign(&script, "units", &routes->users.helpers);
	assign(&script, "top_down", top_down);
	assign(&script, "bottom_up", &bottom_up);
	words_add(&script, "status=0 still_loaded=%d service_failed=%d\n", STILL_LOADED,
		  SERVICE_FAILED);
	words_add(&script, "call_off() { %s; }\n%s%s", call_off, first, bring_back);
	return words_join(&script, "");
}

/* By looking, and not by the script's word. */
static void check_return(const struct stack *before, const char *said, struct words *remarks)
{
	struct stack now __free(stack) = {};
	const char *module, *option, *lowest = NULL;

	stack_read(&now);
	for_each_word(module, &before->modules)
		if (!words_has(&now.modules, module))
			lowest = module;
	if (lowest)
		complain("%s did not come back (%s); see 'sudo dmesg'", lowest, said);
	for_each_word(option, &before->options)
		if (!has_complained() && !words_has(&now.options, option))
			words_add(remarks, "The driver came back without this option: %s", option);
}

static void check_majors(const struct words *before, struct words *remarks)
{
	struct words now __free(words) = {};
	const char *line;

	driver_majors(&now);
	for_each_word(line, before)
		if (!words_has(&now, line))
			break;
	if (line && !has_complained())
		words_add(remarks,
			  "The driver has new device numbers. If containers find the GPU through a CDI file, make that again with 'nvidia-ctk cdi generate'.");
}

/*
 * The driver binds its cards one by one, whereas our module's load takes them side by side.
 * So for several cards it is loaded again, unless something has already brought the driver back.
 */
static char *first_half(const struct routes *routes, const char *load)
{
	if (routes->cards[ROUTE_LIVE].count < 2)
		return xasprintf("while_down() { :; }\n%s", take_down);
	return xasprintf("while_down() { [ -d %s ] || { rmmod tcunlock && %s; }; }\n%s",
			 "/sys/module/nvidia", load, take_down);
}

static enum reload reload_driver(const struct routes *routes, const char *load,
				 const char *call_off, struct words *remarks)
{
	char *first __free(text) = first_half(routes, load);
	char *whole __free(text) = make_script(routes, call_off, first);
	char *rescue __free(text) = make_script(routes, call_off, "");
	struct words majors __free(words) = {};
	char *said __free(text) = NULL;
	int status;

	if (!write_options(&routes->stack)) {
		run(call_off, &said);
		return RELOAD_CALLED_OFF;
	}

	driver_majors(&majors);
	status = run(whole, &said);
	if (status == CHILD_KILLED) {
		status = run(rescue, &said);
		if (status != CHILD_KILLED && waits_for_driver(&routes->cards[ROUTE_LIVE])) {
			run(call_off, &said);
			status |= STILL_LOADED;
		}
	}

	check_return(&routes->stack, said, remarks);
	check_majors(&majors, remarks);
	if (status & ~STILL_LOADED)
		complain("NVIDIA's services did not all start again (%s)", said);
	if (status == CHILD_KILLED || !(status & STILL_LOADED))
		return RELOAD_DONE;
	complain("the driver could not be unloaded, so nothing was unlocked (%s)", said);
	return RELOAD_CALLED_OFF;
}

enum reload reload_unlock(const struct routes *routes, struct words *remarks)
{
	const struct words *live = &routes->cards[ROUTE_LIVE];
	bool was_loaded = tree_has("/sys/module/tcunlock");
	struct words targets __free(words) = {};
	char *call_off __free(text) = NULL;
	char *former __free(text) = NULL;
	char *script __free(text) = NULL;
	char *load __free(text) = NULL;
	char *said __free(text) = NULL;
	const char *address;

	list_unlocked(&targets, routes);
	former = was_loaded ? load_command(routes, &targets) : xstrdup(":");
	for_each_word(address, live)
		words_add_once(&targets, address);
	load = load_command(routes, &targets);

	/* Left waiting, the module would unlock the card at some later load of the driver. */
	call_off = xasprintf("rmmod tcunlock && %s", former);

	/* If the machine hangs, the baseline and the owner's files are on the disk. */
	run("sync", &said);
	script = xasprintf("%s && { %s || { %s; false; }; }", was_loaded ? "rmmod tcunlock" : ":",
			   load, former);
	if (run(script, &said)) {
		complain("the tcunlock module did not load (%s); see 'sudo tcunlock doctor'", said);
		return RELOAD_CALLED_OFF;
	}
	return waits_for_driver(live) ? reload_driver(routes, load, call_off, remarks) :
					RELOAD_DONE;
}
