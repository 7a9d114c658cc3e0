# SPDX-License-Identifier: GPL-2.0-only
# Go through the hand-over without its FLR.
s/err = pcie_reset_flr(pdev, PCI_RESET_DO_RESET);/err = 0;/
