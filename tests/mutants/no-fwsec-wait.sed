# SPDX-License-Identifier: GPL-2.0-only
# Go on once WPR2 is up, without waiting for FWSEC to halt.
s/has_result && halted;/has_result;/
