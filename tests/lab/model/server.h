/* SPDX-License-Identifier: GPL-2.0 */
/* What the Xeons have in common. */
#ifndef LAB_SERVER_H
#define LAB_SERVER_H

#include "hardware.h"

/* Chosen: an endpoint that no driver in the guest binds to. */
#define ENDPOINT_ID 0x0999

#define BUS_LIST_ID 0x09a6
#define TELEMETRY_ID 0x09a7

/* Each die has an equal range of buses; machines/common.bash creates them. */
unsigned int first_bus(unsigned int die);
unsigned int ubox_bus(unsigned int die);
/* Where a package's dies share one range: its second highest bus. */
unsigned int package_bus(unsigned int package);

/* The option "buses" may move a stack's root bus, or take it away. */
bool has_root_bus(unsigned int die, unsigned int slot);
unsigned int root_bus_or(unsigned int die, unsigned int slot,
			 unsigned int fallback);
unsigned int stack_bus(unsigned int die, unsigned int slot);

/* A window of 8 MiB for the die's memory-mapped units. */
uint64_t add_die_window(unsigned int die);
/* Fills the two dwords of a UBOX that tell which socket it is on. */
void set_node_ids(uint64_t own_id, uint64_t all_ids, unsigned int die);
void add_ubox_function(uint64_t function, uint16_t device_id, unsigned int die);
void set_upi_peer(uint64_t function, unsigned int die, unsigned int link);
/* Once the boxes are there, these mark the ones that carry a workload. */
void train_links(unsigned int die);
void place_device(unsigned int die, unsigned int index, uint64_t iio_base);
/* Where the controller at @address is, as 8086:3251 and 8086:3451 tell it. */
void set_controller_base(uint64_t function, unsigned int offset,
			 uint64_t address);
void add_stack_function(uint64_t function, unsigned int die, unsigned int id);
/* Root buses in the given slots.  Returns the 8086:09a6 that tells them. */
uint64_t add_stacks(unsigned int die, uint32_t slots);

/* Whether 8086:09a6 and 8086:09a7 are on a stack's bus, or on the UBOX's. */
bool tables_are_on_stacks(void);
void add_table_function(uint64_t function, struct table *table);

/*
 * A stack's index places its MSRs, and need not be its id in the table.  This
 * gives each index of the set the next higher one as its id.
 */
unsigned int rotated_id(uint32_t indexes, unsigned int index);

#endif
