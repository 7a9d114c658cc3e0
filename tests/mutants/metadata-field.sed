# SPDX-License-Identifier: GPL-2.0-only
# Give the heap's address where the start of the WPR belongs.
s/META_WPR_START, layout->wpr_start/META_WPR_START, layout->heap/
