/* SPDX-License-Identifier: GPL-2.0-only */
/* reload.sh, as a C string. So it always fits this program, installed or not. */

	.section .rodata
	.globl reload_script
reload_script:
	.incbin "tools/tcunlock/live/reload.sh"
	.byte 0

	.section .note.GNU-stack, "", %progbits
