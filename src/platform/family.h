/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The description of a CPU family: which units it has and how to find them.
 * Each list ends with an all-zero entry, and may be NULL.
 */
#ifndef PMUBOX_FAMILY_H
#define PMUBOX_FAMILY_H

#include <linux/types.h>

#include <pmubox/type.h>

#include "engine/global.h"

struct pmubox_found_type;

/**
 * struct pmubox_function - the PCI function of one box
 * @device: Intel's id for it
 * @slot: its device number; 0 if the id alone tells the box
 * @func: its function number
 * @filter: the id of the function on the same bus that has the box's filter
 */
struct pmubox_function {
	u16 device;
	u8 slot;
	u8 func;
	u16 filter;
};

/**
 * enum pmubox_use - which boxes of a unit must count on a working machine
 * @PMUBOX_USE_SOME: at least one
 * @PMUBOX_USE_ALWAYS: each, whenever a core of its die runs
 * @PMUBOX_USE_LINK: one on each socket, if there are several sockets
 * @PMUBOX_USE_OPTIONAL: none, since there may be nothing behind them
 */
enum pmubox_use {
	PMUBOX_USE_SOME,
	PMUBOX_USE_ALWAYS,
	PMUBOX_USE_LINK,
	PMUBOX_USE_OPTIONAL,
};

/**
 * struct pmubox_unit - a kind of unit in a family
 * @type: its type.  An event_mask of 0 stands for every config bit of
 *	the formats.  For a unit of the discovery table, that table supplies
 *	the numbers of boxes and counters, the width and the offsets, and the
 *	access method unless @type insists on one.  NULL there ignores the unit
 * @name: replaces the type's, so that units can share one
 * @num_boxes: so does this, for a unit that the table does not list
 * @id: its type id in the discovery table
 * @clock: the terms that count its clock on a general counter, if it has no
 *	event named "clockticks".  This and @use are for "pmubox doctor --test"
 * @use: which of its boxes must count
 * @feature: if not 0, only a CPU with this X86_FEATURE has the unit
 * @locate: adds the boxes of a unit that the table does not list; NULL if the type
 *	itself says where its MSRs are
 * @count: how many boxes a die has; with more than &pmubox_type.num_boxes, it
 *	has no true total.  For a listed unit, 0 believes the table
 * @probe: corrects the type by trying it on the boxes
 * @label: fills in what a box is connected to
 * @freeze: a global control, at an offset from the base of a die's last box
 * @freeze_each: every box has such a control
 * @functions: for pmubox_locate_pci(), by box id
 * @offset: of the first box in a memory controller or PCI function, or its MSR
 * @step: from one box to the next there
 * @per_controller: boxes in a server's memory controller
 * @cores_per_slice: for pmubox_probe_slices(); a part has at least one box for so many
 */
struct pmubox_unit {
	const struct pmubox_type *type;
	const char *name;
	u32 num_boxes;
	u16 id;
	const char *clock;
	enum pmubox_use use;
	u16 feature;
	int (*locate)(struct pmubox_found_type *found);
	unsigned int (*count)(unsigned int die);
	void (*probe)(struct pmubox_found_type *found);
	void (*label)(const struct pmubox_found_type *found,
		      struct pmubox_place *place);
	const struct pmubox_freeze_reg *freeze;
	bool freeze_each;
	const struct pmubox_function *functions;
	u32 offset;
	s32 step;
	u8 per_controller;
	u8 cores_per_slice;
};

/**
 * struct pmubox_source - a place where discovery tables are found
 * @device: the id of the PCI functions that hold one, or PCI_ANY_ID
 * @msr: or the MSR that holds the address of each die's
 * @per_package: those functions belong to a package, not to one of its dies
 */
struct pmubox_source {
	u32 device;
	u32 msr;
	bool per_package;
};

/**
 * struct pmubox_stack - an I/O stack
 * @number: what the hardware calls it: a stack id, or a slot of the bus list
 * @box: the IIO box that watches it, by its place among the stacks' MSRs
 * @rival: if not 0, the box that watches it in another configuration.  The map
 *	holds only where that box is absent
 */
struct pmubox_stack {
	u8 number;
	u8 box;
	u8 rival;
};

/**
 * struct pmubox_stack_map - which root bus belongs to which IIO box
 * @find_bus: gives stack @number of @die as segment << 8 | bus, or -ENODEV
 * @applies: if set, says whether the map holds for this part
 * @stacks: the stacks
 * @count: how many there are
 */
struct pmubox_stack_map {
	int (*find_bus)(unsigned int die, unsigned int number);
	bool (*applies)(void);
	const struct pmubox_stack *stacks;
	unsigned int count;
};

/**
 * struct pmubox_cluster_map - memory channels under sub-NUMA clustering
 * @clusters: NUMA nodes on a die
 * @period: channels after which the pattern repeats
 * @cluster_of: by channel, counting a die's nodes from 0
 */
struct pmubox_cluster_map {
	u8 clusters;
	u8 period;
	u8 cluster_of[6];
};

/**
 * struct pmubox_totals - socket events that replace those of a unit's type
 * @unit: its name
 * @events: the events
 * @first_stepping: of the CPUs that have them
 */
struct pmubox_totals {
	const char *unit;
	const struct pmubox_named_event *events;
	u8 first_stepping;
};

/**
 * struct pmubox_family - CPUs that share their uncore
 * @name: for the log and for sysfs
 * @beside: its in-tree driver stays, with other names, and we count beside it
 * @sources: where its discovery tables are
 * @listed: the units of those tables that have a name or must be ignored
 * @unlisted: its other units
 * @fixed_msrs: those include all of its MSR and PCI units. They need no table,
 *	and only a table's MMIO units are used
 * @gates: MSRs of each die that must be written before its units count
 * @reserved: config bits that none of its controls has, whatever the formats say
 * @totals: for units that it shares with families whose events differ
 * @device_base: added to the ids in its units' &pmubox_unit.functions
 * @ubox_device: the id of the PCI function that tells a bus's die
 * @ubox_node_id: where that function has its socket's node id
 * @ubox_node_map: and where the node id of each socket
 * @ubox_first: that function is on a die's lowest bus, not its highest
 * @memory_device: the id of the function that holds the controllers' addresses
 * @stack_msr: the first stack's IIO box control, where a table lists those.  The
 *	table's box ids need not be in the order of the MSRs
 * @stack_maps: the first that applies is used; one with no condition ends the list
 * @cluster_maps: with any, CHAs are known to divide evenly among clusters too
 */
struct pmubox_family {
	const char *name;
	bool beside;
	const struct pmubox_source *sources;
	const struct pmubox_unit *listed;
	const struct pmubox_unit *unlisted;
	bool fixed_msrs;
	const struct pmubox_freeze_reg *gates;
	u64 reserved;
	const struct pmubox_totals *totals;
	u16 device_base;
	u16 ubox_device;
	u8 ubox_node_id;
	u8 ubox_node_map;
	bool ubox_first;
	u16 memory_device;
	u32 stack_msr;
	const struct pmubox_stack_map *stack_maps;
	const struct pmubox_cluster_map *cluster_maps;
};

#endif
