/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The description of a kind of counter unit, and its registration.
 *
 * A type is const data. Each list in it ends with an all-zero entry, and may
 * be NULL. Register positions are offsets from the base of a box: MSR numbers
 * for the MSR ops, bytes for the others.
 */
#ifndef PMUBOX_TYPE_H
#define PMUBOX_TYPE_H

#include <linux/const.h>
#include <linux/types.h>

struct attribute_group;
struct module;
struct pci_dev;
struct pmubox_bank;
struct pmubox_ops;

/* General, fixed and free-running counters of one box, together. */
#define PMUBOX_MAX_COUNTERS	64
/* Boxes of one type on one die. */
#define PMUBOX_MAX_BOXES	1024
#define PMUBOX_MAX_SHARED_REGS	2
/* Events in one sum. */
#define PMUBOX_MAX_ADDENDS	16
/* Characters in the name of a type, a format field or an event. */
#define PMUBOX_MAX_NAME		30
/* Bytes from a box's base to the end of its last MMIO register. */
#define PMUBOX_MAX_WINDOW	0x100000
/* Allows an occupancy counter to add 64 on each cycle at 4 GHz. */
#define PMUBOX_DEFAULT_RATE	_BITULL(38)
/* For counters of 48 bits or more: 512 on each cycle, as in the I/O queues. */
#define PMUBOX_WIDE_RATE	_BITULL(41)
/* The config that selects the fixed counter. */
#define PMUBOX_FIXED_CONFIG	0xff

extern const struct pmubox_ops pmubox_msr_ops;
extern const struct pmubox_ops pmubox_pci_ops;
extern const struct pmubox_ops pmubox_mmio_ops;

/**
 * enum pmubox_scope - which CPUs have a type's boxes in common
 * @PMUBOX_SCOPE_DIE: those of a die
 * @PMUBOX_SCOPE_PACKAGE: those of a package
 * @PMUBOX_SCOPE_NODE: those of a NUMA node
 * @PMUBOX_SCOPE_L3: those that share a last-level cache
 * @PMUBOX_SCOPE_FABRIC: those that share one of AMD's data fabrics, which CPUID
 *	calls a node; on other CPUs, those of a package
 *
 * One die, package, node, cache or fabric is a *domain*. Wherever this file
 * speaks of a type's dies, it means its domains.
 */
enum pmubox_scope {
	PMUBOX_SCOPE_DIE,
	PMUBOX_SCOPE_PACKAGE,
	PMUBOX_SCOPE_NODE,
	PMUBOX_SCOPE_L3,
	PMUBOX_SCOPE_FABRIC,
};

/**
 * struct pmubox_format - a file in the PMU's format/ directory
 * @name: the file's name
 * @mask: the field's bits, which need not be adjacent
 * @word: 0 for config, 1 for config1, 2 for config2
 */
struct pmubox_format {
	const char *name;
	u64 mask;
	u8 word;
};

/**
 * struct pmubox_umask - a unit mask of a named event, for the catalogue
 * @name: its name
 * @description: what it selects
 * @code: the value of the umask field
 */
struct pmubox_umask {
	const char *name;
	const char *description;
	u64 code;
};

/**
 * struct pmubox_named_event - a file in the PMU's events/ directory
 * @name: lower case, with no dot
 * @terms: the file's text, such as "event=0x05,umask=0xcf"
 * @scale: the text of NAME.scale, or NULL
 * @unit: the text of NAME.unit, or NULL
 * @description: what it counts, for the catalogue
 * @umasks: its unit masks, for the catalogue
 * @flags: shown in the catalogue; they mean nothing to the driver
 */
struct pmubox_named_event {
	const char *name;
	const char *terms;
	const char *scale;
	const char *unit;
	const char *description;
	const struct pmubox_umask *umasks;
	u32 flags;
};

/**
 * struct pmubox_constraint - the counters that some events are limited to
 * @mask: the config bits that the rule looks at
 * @first: the lowest value of those bits that it covers
 * @last: the highest
 * @counters: bit i allows general counter i
 *
 * The first rule that matches an event decides.
 */
struct pmubox_constraint {
	u64 mask;
	u64 first;
	u64 last;
	u64 counters;
};

#define PMUBOX_CODES(low, high, allowed) \
	{ .mask = 0xff, .first = (low), .last = (high), .counters = (allowed) }

/**
 * struct pmubox_default - what an event gets if it leaves a field at 0
 * @unless: the config bits that must all be 0 for the rule to apply. They may
 *	include &pmubox_type.enable, which marks the value of a whole control
 * @clear: the bits that it then clears
 * @set: and those that it sets
 * @if_config1: if not 0, the rule also needs one of these config1 bits to be set
 *
 * The rules apply in their order.
 */
struct pmubox_default {
	u64 unless;
	u64 clear;
	u64 set;
	u64 if_config1;
};

/**
 * struct pmubox_addend - one event of a sum, which takes a counter for each
 * @sum: the value of &pmubox_type.sum_field that selects the sum, from 1
 * @config: the event; any other bits of the user's config are added to it
 */
struct pmubox_addend {
	u32 sum;
	u64 config;
};

/**
 * struct pmubox_shared_reg - a filter register that a box's counters share
 * @offset: where it is
 * @shift: the config1 bit that goes to its bit 0
 * @bits: how many bits of config1 it takes; 0 for no register
 * @config2: it takes them from config2 instead. Every event that uses a filter
 *	field uses all of this register too
 */
struct pmubox_shared_reg {
	u32 offset;
	u8 shift;
	u8 bits;
	bool config2;
};

/**
 * struct pmubox_filter - the shared fields that some events use
 * @mask: the config bits that the rule looks at
 * @match: their value
 * @fields: the config1 bits that such an event uses
 *
 * An event uses the fields of every rule that matches it. Events run together
 * only if they agree on the fields that both use.
 */
struct pmubox_filter {
	u64 mask;
	u64 match;
	u64 fields;
};

/**
 * struct pmubox_free_running - a row of counters that have no control
 * @config: the config of the first counter
 * @config_step: what each further counter adds to it
 * @count: counters in the row
 * @bits: their width
 * @offset: the first counter
 * @step: from one counter to the next
 * @box_step: added to @offset once for each box id
 * @box_offsets: or added by box id, with &pmubox_type.num_boxes entries
 */
struct pmubox_free_running {
	u64 config;
	u32 config_step;
	u8 count;
	u8 bits;
	u32 offset;
	u32 step;
	u32 box_step;
	const u32 *box_offsets;
};

/**
 * struct pmubox_type - a kind of unit
 * @name: the PMUs are uncore_NAME_ID and socket_NAME
 * @socket_name: replaces @name in the socket PMU's name
 * @alias: such as "type_6", for an alias file that reads uncore_type_6_ID
 * @ops: the access method
 * @scope: what its boxes belong to
 * @num_boxes: boxes on a die; with 1, the PMU's name has no id
 * @msr_offset: box n's base is n times this, when no places are given
 * @msr_offsets: or entry n of this, which has @num_boxes entries
 * @cpuid_leaf: if not 0, each die's CPUID says how many MSR boxes and general
 *	counters it has, and @num_boxes and @num_counters are only the most.
 *	Without @msr_offset, each box then starts where the one before ends
 * @cpuid_counters: adjacent bits of that leaf's ECX << 32 | EBX, which give the
 *	counters of all the die's boxes together
 * @cpuid_boxes: bits there of which one is set for each box; 0 for @num_boxes
 * @window: bytes from the base that belong to an MMIO box; 0 for the most
 * @num_counters: general counters in a box
 * @perf_ctr_bits: their width
 * @perf_ctr: counter 0
 * @event_ctl: control 0
 * @ctr_step: between counters; 0 means 1 MSR or 8 bytes
 * @ctl_step: between controls; 0 means 1 MSR or 4 bytes
 * @pair_ctr_ctl: counters and controls alternate, which doubles a step of 0
 * @read_only_counters: the counters cannot be preset
 * @saturates: they stop at the top of their range, and are rewound before that
 * @write_twice: a control holds its event only if that is first written without
 *	@enable
 * @event_mask: config bits that go to the control. With any above bit 31, a
 *	PCI or MMIO control is two dwords
 * @ignored_config: config bits that clients set and that mean nothing
 * @ignored_config1: the same for config1
 * @enable: control bits that start a general counter; 0 if its event does
 * @fixed_ctr_bits: width of the fixed counter; 0 if there is none
 * @fixed_ctr: the fixed counter
 * @fixed_ctl: its control
 * @fixed_enable: the value that starts it
 * @single_fixed: only box 0 has it
 * @box_ctl: the box control
 * @box_freeze: its bits that stop the box; 0 if there is no box control
 * @box_reset: its bits that reset the box; never written, whatever they read as
 * @box_always: its bits that each write must carry
 * @global_ctl: an MSR that enables this type, and perhaps others; 0 for none
 * @global_enable: its bits that must be set while any of them counts
 * @selector_bits: if not 0, @event_ctl is one register that holds this many
 *	bits for each counter, and @event_mask is that many adjacent bits
 * @enable_reg: with @selector_bits, the register whose bit i runs counter i
 * @counter_field: adjacent config bits that name the event's one counter
 * @two_schedulers: config2:0 also counts the next event code
 * @plain_ff: a config whose low byte is 0xff is an event like any other
 * @sum_field: adjacent config bits that, unless 0, select a sum
 * @addends: the events of the sums
 * @defaults: for fields that an event leaves at 0
 * @unconstrained: counters for an event that no rule matches; 0 means all
 * @constraints: the rules
 * @shared_regs: the registers that config1 goes to
 * @filter_elsewhere: they are in &pmubox_place.filter_pdev
 * @filters: which events use which part of config1
 * @free_running: rows of free-running counters
 * @max_rate: the most that a counter can add in a second, which sets the poll
 *	period and the largest credible step; 0 means %PMUBOX_DEFAULT_RATE or
 *	%PMUBOX_WIDE_RATE
 * @unnamed: found in a table and unknown to us; it yields its registers to a
 *	type from another module
 * @formats: format fields of the box and socket PMUs
 * @events: named events of the box PMUs
 * @socket_events: named events of the socket PMU. With any, that PMU exists
 *	even over a single box
 * @attr_groups: more sysfs groups for the box PMUs, ending with NULL
 */
struct pmubox_type {
	const char *name;
	const char *socket_name;
	const char *alias;
	const struct pmubox_ops *ops;
	enum pmubox_scope scope;

	u32 num_boxes;
	u32 msr_offset;
	const u32 *msr_offsets;
	u32 cpuid_leaf;
	u64 cpuid_counters;
	u64 cpuid_boxes;
	u32 window;

	u8 num_counters;
	u8 perf_ctr_bits;
	u32 perf_ctr;
	u32 event_ctl;
	u32 ctr_step;
	u32 ctl_step;
	bool pair_ctr_ctl;
	bool read_only_counters;
	bool saturates;
	bool write_twice;
	u64 event_mask;
	u64 ignored_config;
	u64 ignored_config1;
	u64 enable;

	u8 fixed_ctr_bits;
	u32 fixed_ctr;
	u32 fixed_ctl;
	u32 fixed_enable;
	bool single_fixed;

	u32 box_ctl;
	u32 box_freeze;
	u32 box_reset;
	u32 box_always;
	u32 global_ctl;
	u64 global_enable;

	u8 selector_bits;
	u32 enable_reg;
	u64 counter_field;
	bool two_schedulers;
	bool plain_ff;
	u64 sum_field;
	const struct pmubox_addend *addends;
	const struct pmubox_default *defaults;

	u64 unconstrained;
	const struct pmubox_constraint *constraints;
	struct pmubox_shared_reg shared_regs[PMUBOX_MAX_SHARED_REGS];
	bool filter_elsewhere;
	const struct pmubox_filter *filters;
	const struct pmubox_free_running *free_running;
	u64 max_rate;
	bool unnamed;

	const struct pmubox_format *formats;
	const struct pmubox_named_event *events;
	const struct pmubox_named_event *socket_events;
	const struct attribute_group **attr_groups;
};

/**
 * struct pmubox_place - where one box is
 * @die: the number of its domain, which may be offline: for a type of the
 *	default scope, its logical die
 * @id: the number in its PMU's name
 * @base: an MSR number, an offset in configuration space or a physical address
 * @pdev: the function, for the PCI ops; or the one whose BAR holds an MMIO box.
 *	The box takes its own reference, and stops when the function is removed
 * @unreachable: the box exists but cannot be reached, so that the die has no
 *	true total
 * @has_node: @node is known
 * @node: the NUMA node that the box serves
 * @root_bus: such as "0000:15", or empty
 * @die_file: the text of the PMU's dieN file, or empty for no file
 * @partial: the die may have boxes that are not given, so that it has no true
 *	total
 * @filter_pdev: with &pmubox_type.filter_elsewhere, the function that has the
 *	filter. Without one, events that use the filter are refused
 */
struct pmubox_place {
	u32 die;
	u32 id;
	u64 base;
	struct pci_dev *pdev;
	bool unreachable;
	bool has_node;
	int node;
	char root_bus[16];
	char die_file[24];
	bool partial;
	struct pci_dev *filter_pdev;
};

/**
 * struct pmubox_reason - why something was refused
 * @text: the cause, in one line
 */
struct pmubox_reason {
	char text[200];
};

/**
 * pmubox_check_type() - see whether a type makes sense
 * @type: the type
 * @why: filled in on failure, starting with the field at fault
 *
 * Return: 0 or -EINVAL.
 */
int pmubox_check_type(const struct pmubox_type *type,
		      struct pmubox_reason *why);

/**
 * pmubox_register_type() - make PMUs from a type
 * @type: the type, which must outlive the registration
 * @places: the boxes, in any order. NULL puts &pmubox_type.num_boxes MSR boxes
 *	on every die, or as many as &pmubox_type.cpuid_leaf says
 * @num_places: how many there are
 * @owner: the caller's module. Events and claims are refused until its init
 *	function has returned, and then pin it
 * @why: filled in on failure
 *
 * Dead boxes are skipped and logged. A type from another module may not share
 * a register with any other, except an idle one that is &pmubox_type.unnamed.
 *
 * Context: may sleep; takes the CPU hotplug lock.
 * Return: the type with its boxes; or ERR_PTR() of -EINVAL (bad type),
 * -EEXIST (name taken), -EBUSY (registers taken), -EPERM (in RAM), -ENODEV (no
 * live box) or -ENOMEM.
 */
struct pmubox_bank *pmubox_register_type(const struct pmubox_type *type,
					 const struct pmubox_place *places,
					 unsigned int num_places,
					 struct module *owner,
					 struct pmubox_reason *why);

/**
 * pmubox_unregister_type() - remove a type's PMUs and boxes
 * @bank: from pmubox_register_type()
 *
 * Context: may sleep; takes the CPU hotplug lock.
 * Return: 0, or -EBUSY while it has events or claims. That cannot happen in
 * the init or exit function of its owner.
 */
int pmubox_unregister_type(struct pmubox_bank *bank);

/**
 * pmubox_num_dies() - the number of logical dies, online or not
 *
 * Return: one more than the highest &pmubox_place.die.
 */
unsigned int pmubox_num_dies(void);

/**
 * pmubox_num_domains() - the number of domains of a scope, online or not
 * @scope: the scope
 *
 * /sys/module/pmubox/domains says which CPUs each has.
 *
 * Return: one more than the highest &pmubox_place.die for a type of that scope.
 */
unsigned int pmubox_num_domains(enum pmubox_scope scope);

#endif /* PMUBOX_TYPE_H */
