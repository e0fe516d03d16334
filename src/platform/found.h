/* SPDX-License-Identifier: GPL-2.0 */
/* What was found on this machine.  It changes only at load and unload. */
#ifndef PMUBOX_PLATFORM_FOUND_H
#define PMUBOX_PLATFORM_FOUND_H

#include <linux/debugfs.h>
#include <linux/list.h>
#include <linux/pci.h>

#include "platform/discovery.h"
#include "platform/family.h"

/**
 * struct pmubox_table - a discovery table
 * @link: in &pmubox_machine.tables
 * @source: where it was found
 * @die: the die that it describes
 * @global: its head
 * @blob: @words and their size, for debugfs
 * @words: a copy of it
 */
struct pmubox_table {
	struct list_head link;
	const struct pmubox_source *source;
	unsigned int die;
	struct pmubox_global_entry global;
	struct debugfs_blob_wrapper blob;
	u64 words[];
};

/**
 * struct pmubox_found_type - a type, completed for this machine
 * @link: in &pmubox_machine.types
 * @unit: what the family says of it
 * @type: the type that gets registered
 * @listed: it came from the discovery tables
 * @table_name: "type_N", as a name or an alias
 * @places: its boxes, until all are registered; each holds its PCI function
 * @num_places: how many there are
 * @bank: from the registration
 * @error: or why that failed
 */
struct pmubox_found_type {
	struct list_head link;
	const struct pmubox_unit *unit;
	struct pmubox_type type;
	bool listed;
	char table_name[sizeof("type_65535")];
	struct pmubox_place *places;
	unsigned int num_places;
	struct pmubox_bank *bank;
	int error;
};

/**
 * struct pmubox_machine - the machine
 * @family: its CPUs
 * @tables: its discovery tables
 * @partial_dies: a bitmap of the dies with a table that could not be read whole
 * @types: its types
 * @stack_map: the one of the family's that applies, or NULL
 * @debugfs: the directory that shows the tables
 */
struct pmubox_machine {
	const struct pmubox_family *family;
	struct list_head tables;
	unsigned long *partial_dies;
	struct list_head types;
	const struct pmubox_stack_map *stack_map;
	struct dentry *debugfs;
};

extern struct pmubox_machine pmubox_machine;

const struct pmubox_named_event *pmubox_socket_events(const struct pmubox_unit *unit);
struct pmubox_found_type *pmubox_add_type(const struct pmubox_unit *unit);
int pmubox_add_place(struct pmubox_found_type *found, const struct pmubox_place *place);
const struct pmubox_place *
pmubox_find_place(const struct pmubox_found_type *found, unsigned int die,
		  unsigned int id);
const struct pmubox_found_type *pmubox_listed_type(u16 type_id);
unsigned int pmubox_listed_ids(u16 type_id);

#endif
