// SPDX-License-Identifier: GPL-2.0
/* Serves the control port.  port/lab.h says what each call does. */
#include <stdio.h>
#include <string.h>

#include "hardware.h"

#define NO_REGISTER "the box has no such register"

/* Calls that act on each box that matches.  They return why they refuse. */

static const char *inject(struct box *box, struct lab_call *call)
{
	struct flow *flow = injected_flow(box, call->arg[0], call->arg[1]);
	uint64_t amount = call->arg[2], rate = call->arg[3];

	if (amount == LAB_FOREVER && !rate)
		return "a steady flow needs a rate";
	if (rate)
		flow_start(flow, amount, rate);
	else
		flow_inject(box, flow, amount);
	return NULL;
}

static const char *inject_mid_read(struct box *box, struct lab_call *call)
{
	struct flow *flow = injected_flow(box, call->arg[0], call->arg[1]);

	flow->mid_read = call->arg[2];
	flow->half_reads = call->arg[3];
	return NULL;
}

static const char *stop(struct box *box, struct lab_call *call)
{
	flow_start(injected_flow(box, call->arg[0], call->arg[1]), 0, 0);
	return NULL;
}

static const char *injected(struct box *box, struct lab_call *call)
{
	const struct flow *flow =
		injected_flow(box, call->arg[0], call->arg[1]);

	call->result[0] += flow->total;
	return NULL;
}

static struct reg *named_reg(struct box *box, const struct lab_call *call)
{
	if (call->arg[0] == LAB_GLOBAL_CONTROL && box->gate)
		box = box->gate;
	return find_reg(box, call->arg[0], call->arg[1]);
}

static const char *peek(struct box *box, struct lab_call *call)
{
	struct reg *reg = named_reg(box, call);

	if (!reg)
		return NO_REGISTER;
	call->result[0] += call->op == LAB_OP_PEEK ? reg_read(reg) :
						     reg->address;
	return NULL;
}

static const char *poke(struct box *box, struct lab_call *call)
{
	struct reg *reg = named_reg(box, call);

	if (!reg)
		return NO_REGISTER;
	reg_write(reg, call->arg[2]);
	return NULL;
}

/* The result is the counter's number plus one. */
static const char *find(struct box *box, struct lab_call *call)
{
	for_each_reg(reg, box)
		if (!call->result[0] && reg->kind == LAB_COUNTER &&
		    counter_selects(reg, call->arg[0]))
			call->result[0] = reg->index + 1;
	return NULL;
}

static const char *free_event(struct box *box, struct lab_call *call)
{
	uint64_t skip = call->arg[0];

	for_each_reg(reg, box) {
		if (reg->kind == LAB_FREE_COUNTER && !skip--) {
			call->result[0] = free_config(reg);
			return NULL;
		}
	}
	return NO_REGISTER;
}

static const char *freeze(struct box *box, struct lab_call *call)
{
	box_freeze(box, call->arg[0]);
	return NULL;
}

static const char *reset_box(struct box *box, struct lab_call *call)
{
	(void)call;
	box_clear(box, true, true);
	return NULL;
}

static const char *plant_fault(struct box *box, struct lab_call *call)
{
	if (call->arg[0] >= LAB_FAULT_KINDS)
		return "no such fault";
	return set_fault(box, call->arg[0]);
}

static const char *quirk(struct box *box, struct lab_call *call)
{
	return set_quirk(box, call->arg[0], call->arg[1]);
}

static const char *stick(struct box *box, struct lab_call *call)
{
	return set_stuck(box, call->arg[0], call->arg[1], call->arg[2]);
}

static const char *bad_reads(struct box *box, struct lab_call *call)
{
	if (call->arg[0] >= LAB_REGISTER_KINDS ||
	    !count_regs(box, call->arg[0]))
		return NO_REGISTER;
	box->bad_reads[call->arg[0]] = call->arg[1];
	return NULL;
}

static bool is_named(const struct box *box, const struct lab_call *call)
{
	return box_matches(box, call->unit, call->socket, call->box);
}

/* Calls that act on the machine. */

static const char *reset(struct lab_call *call)
{
	(void)call;
	machine_reset();
	return NULL;
}

static const char *option(struct lab_call *call)
{
	return set_option(call->text);
}

static uint64_t config_bits(struct box *box)
{
	const struct reg *control = find_reg(box, LAB_CONTROL, 0);

	if (!control)
		return 0;
	return (box->unit->event_bits | box->unit->mode_bits) &
	       BITS(8 * control->bytes - 1, 0);
}

/* The unit's name comes back empty past the last box. */
static const char *describe(struct lab_call *call)
{
	uint64_t skip = call->arg[0];

	for_each_box(box) {
		unsigned int free_counters;

		if (box->hidden || !is_named(box, call) || skip--)
			continue;
		free_counters = count_regs(box, LAB_FREE_COUNTER);
		snprintf(call->unit, sizeof(call->unit), "%s", box->unit->name);
		call->socket = box->die;
		call->box = box->id;
		call->result[0] = count_regs(box, LAB_COUNTER) + free_counters;
		call->result[1] = box_width(box);
		call->result[2] = count_regs(box, LAB_FIXED_COUNTER);
		call->result[3] = free_counters;
		call->result[4] = box->unit->access;
		call->result[5] = box->fault;
		call->result[6] = box->table ? (int)box->unit->type_id : -1;
		call->result[7] = config_bits(box);
		call->result[8] = count_regs(box, LAB_FILTER);
		call->result[9] = box->cpu;
		call->result[10] = box->unit->enable_bit;
		return NULL;
	}
	call->unit[0] = '\0';
	return NULL;
}

static const char *time_left(struct lab_call *call)
{
	traffic_settle_all();
	for_each_box(box)
		for (struct flow *flow = box->flows; flow; flow = flow->next)
			if (flow_time_left(flow) > call->result[0])
				call->result[0] = flow_time_left(flow);
	return NULL;
}

static const char *freeze_socket(struct lab_call *call)
{
	if (call->socket < LAB_ALL || call->socket >= (int)die_count)
		return "the machine has no such socket";

	for_each_box(box)
		if (is_named(box, call) && freezes_socket(box))
			box_freeze(box, call->arg[0]);
	return NULL;
}

static const char *lose_registers(struct lab_call *call)
{
	(void)call;
	model_lose_registers();
	return NULL;
}

static const char *table_word(struct lab_call *call)
{
	struct table *table = find_table(call->socket, call->arg[0]);

	if (!table)
		return "the socket has no such table";
	if (call->arg[1] >= LAB_TABLE_WORDS)
		return "the word is past the table's end";
	if (call->op == LAB_OP_TABLE_WRITE)
		table->words[call->arg[1]] = call->arg[2];
	call->result[0] = table->words[call->arg[1]];
	return NULL;
}

static const char *stray_address(struct lab_call *call)
{
	if (stray_writes - 1 - call->arg[0] >= STRAYS_KEPT)
		return "that stray write is forgotten, or yet to come";
	call->result[0] = stray_addresses[call->arg[0] % STRAYS_KEPT];
	return NULL;
}

static const char *read_meter(struct lab_call *call)
{
	const char *error = "the machine has no such box";

	switch (call->arg[0]) {
	case LAB_STRAY_WRITES:
		call->result[0] = stray_writes;
		return NULL;
	case LAB_COMPLAINTS:
		call->result[0] = complaints;
		return NULL;
	case LAB_READS:
	case LAB_WRITES:
		break;
	default:
		return "no such meter";
	}

	for_each_box(box) {
		if (!is_named(box, call))
			continue;
		call->result[0] += call->arg[0] == LAB_READS ? box->reads :
							       box->writes;
		error = NULL;
	}
	return call->unit[0] ? error : NULL;
}

static const char *cpu_meter(struct lab_call *call)
{
	int64_t cpu = call->arg[1];

	if (call->arg[0] >= LAB_CPU_METER_KINDS)
		return "no such meter";
	if (cpu < LAB_ALL || cpu >= topology.cpus)
		return "no such CPU";
	call->result[0] = host_cpu_meter(call->arg[0], cpu);
	return NULL;
}

static const char *complaint(struct lab_call *call)
{
	snprintf(call->text, sizeof(call->text), "%s", last_complaint);
	return NULL;
}

static const char *draft_workload(struct lab_call *call)
{
	if (call->op == LAB_OP_WORKLOAD_KEY)
		return workload_set(call->text);
	workload_begin();
	return NULL;
}

static const char *start_workload(struct lab_call *call)
{
	return workload_start(call->socket, call->box);
}

static const char *facts(struct lab_call *call)
{
	return workload_facts(call->socket, call->box, call->result);
}

static const struct op {
	const char *(*on_machine)(struct lab_call *call);
	const char *(*on_box)(struct box *box, struct lab_call *call);
	bool reshapes; /* it may change what counts, or the tables */
} ops[LAB_OP_KINDS] = {
	[LAB_OP_RESET] = { .on_machine = reset },
	[LAB_OP_OPTION] = { .on_machine = option, .reshapes = true },
	[LAB_OP_DESCRIBE] = { .on_machine = describe },
	[LAB_OP_FREE_EVENT] = { .on_box = free_event },
	[LAB_OP_INJECT] = { .on_box = inject },
	[LAB_OP_INJECT_MID_READ] = { .on_box = inject_mid_read },
	[LAB_OP_STOP] = { .on_box = stop },
	[LAB_OP_INJECTED] = { .on_box = injected },
	[LAB_OP_TIME_LEFT] = { .on_machine = time_left },
	[LAB_OP_PEEK] = { .on_box = peek },
	[LAB_OP_POKE] = { .on_box = poke },
	[LAB_OP_ADDRESS] = { .on_box = peek },
	[LAB_OP_FIND] = { .on_box = find },
	[LAB_OP_FREEZE] = { .on_box = freeze },
	[LAB_OP_RESET_BOX] = { .on_box = reset_box },
	[LAB_OP_LOSE_REGISTERS] = { .on_machine = lose_registers },
	[LAB_OP_FAULT] = { .on_box = plant_fault, .reshapes = true },
	[LAB_OP_BAD_READS] = { .on_box = bad_reads },
	[LAB_OP_TABLE_READ] = { .on_machine = table_word },
	[LAB_OP_TABLE_WRITE] = { .on_machine = table_word },
	[LAB_OP_METER] = { .on_machine = read_meter },
	[LAB_OP_STRAY_ADDRESS] = { .on_machine = stray_address },
	[LAB_OP_CPU_METER] = { .on_machine = cpu_meter },
	[LAB_OP_LAST_COMPLAINT] = { .on_machine = complaint },
	[LAB_OP_QUIRK] = { .on_box = quirk, .reshapes = true },
	[LAB_OP_STICK] = { .on_box = stick, .reshapes = true },
	[LAB_OP_FREEZE_SOCKET] = { .on_machine = freeze_socket },
	[LAB_OP_WORKLOAD_BEGIN] = { .on_machine = draft_workload },
	[LAB_OP_WORKLOAD_KEY] = { .on_machine = draft_workload },
	[LAB_OP_WORKLOAD_START] = { .on_machine = start_workload,
				    .reshapes = true },
	[LAB_OP_FACTS] = { .on_machine = facts },
};

static const char *on_each_box(const struct op *op, struct lab_call *call)
{
	const char *error = "the machine has no such box";

	for_each_box(box) {
		if (box->hidden || !is_named(box, call))
			continue;
		error = op->on_box(box, call);
		if (error)
			break;
	}
	return error;
}

static const char *serve(struct lab_call *call)
{
	const struct op *op;
	const char *error;

	if (call->op >= LAB_OP_KINDS)
		return "no such call";
	op = &ops[call->op];

	if (op->reshapes)
		traffic_settle_all();
	error = op->on_box ? on_each_box(op, call) : op->on_machine(call);
	if (op->reshapes) {
		traffic_restart_sources();
		tables_build();
	}
	return error;
}

void model_port_call(struct lab_call *call)
{
	const char *error;

	call->unit[sizeof(call->unit) - 1] = '\0';
	call->text[sizeof(call->text) - 1] = '\0';
	memset(call->result, 0, sizeof(call->result));

	error = serve(call);
	call->failed = !!error;
	if (error)
		snprintf(call->text, sizeof(call->text), "%s", error);
}
