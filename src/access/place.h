/* SPDX-License-Identifier: GPL-2.0 */
/* References to the PCI functions of a place, either of which may be NULL. */
#ifndef PMUBOX_PLACE_H
#define PMUBOX_PLACE_H

#include <linux/pci.h>

#include <pmubox/type.h>

static inline void pmubox_place_get(const struct pmubox_place *place)
{
	pci_dev_get(place->pdev);
	pci_dev_get(place->filter_pdev);
}

static inline void pmubox_place_put(const struct pmubox_place *place)
{
	pci_dev_put(place->pdev);
	pci_dev_put(place->filter_pdev);
}

#endif
