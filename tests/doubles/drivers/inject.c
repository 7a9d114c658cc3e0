// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes one of tcunlock's calls into the kernel fail. Debian's kernels have no fault
 * injection, but a kprobe can send the call to another function.
 */
#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/module.h>

static char *function;
module_param(function, charp, 0444);
MODULE_PARM_DESC(function, "The kernel's function");

static long result;
module_param(result, long, 0444);
MODULE_PARM_DESC(result, "What the call returns instead");

static int countdown = 1;
module_param(countdown, int, 0444);
MODULE_PARM_DESC(countdown, "Which of tcunlock's calls fails; 0 once it has");

static long give_result(void)
{
	return result;
}

static bool is_in_tcunlock(unsigned long address)
{
	char symbol[KSYM_SYMBOL_LEN];

	/* The kernel itself lies lower, and calls far too often for a look-up each time. */
	if (address < MODULES_VADDR)
		return false;
	sprint_symbol(symbol, address);
	return strstr(symbol, "[tcunlock]");
}

static int before_call(struct kprobe *probe, struct pt_regs *regs)
{
	if (!countdown || !is_in_tcunlock(regs_get_kernel_stack_nth(regs, 0)) || --countdown)
		return 0;
	instruction_pointer_set(regs, (unsigned long)give_result);
	return 1;
}

/* A probe without this may be optimized into a jump, which ignores a new instruction pointer. */
static void after_call(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
}

static struct kprobe probe = { .pre_handler = before_call, .post_handler = after_call };

static int __init inject_init(void)
{
	probe.symbol_name = function;
	return register_kprobe(&probe);
}
module_init(inject_init);

static void __exit inject_exit(void)
{
	unregister_kprobe(&probe);
}
module_exit(inject_exit);

MODULE_DESCRIPTION("Makes one of tcunlock's calls into the kernel fail, for its tests");
MODULE_LICENSE("GPL");
