/* SPDX-License-Identifier: GPL-2.0 */
/* The devices behind a root bus, by name. */
#ifndef PMUBOX_CLI_KERNEL_PCI_H
#define PMUBOX_CLI_KERNEL_PCI_H

/*
 * For a bus such as "0000:84", a text such as "2 x NVMe SSD Controller", to be freed.
 * It is empty if there are none, or @bus is no bus.
 */
char *devices_behind(const char *bus);

#endif
