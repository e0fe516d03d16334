// SPDX-License-Identifier: GPL-2.0
/* The guest's side of the control port. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lab.h"

#define NS_PER_S 1000000000
/* Slow enough for every unit's fastest rate. */
#define CARRY_RATE 1000000000
#define CARRY_MARGIN 16

static void enter_port(struct lab_call *call)
{
	uint64_t address = (uintptr_t)call;
	uint32_t eax = LAB_PORT_LEAF, ebx = address, ecx = 0;
	uint32_t edx = address >> 32;

	/* The call was just written, so its pages are present and private. */
	__asm__ volatile("cpuid"
			 : "+a"(eax), "+b"(ebx), "+c"(ecx), "+d"(edx)
			 :
			 : "memory");
	if (eax != LAB_PORT_DONE)
		errx(EXIT_FAILURE, "no control port: run this in scripts/lab");
}

void lab_call(struct lab_call *call)
{
	enter_port(call);
	if (call->failed && call->unit[0])
		errx(EXIT_FAILURE, "%s:%d:%d: %s", call->unit, call->socket,
		     call->box, call->text);
	if (call->failed)
		errx(EXIT_FAILURE, "%s", call->text);
}

static struct lab_call call_on(struct lab_box box, struct lab_call call)
{
	snprintf(call.unit, sizeof(call.unit), "%s", box.unit ?: "");
	call.socket = box.socket;
	call.box = box.box;
	lab_call(&call);
	return call;
}

#define REQUEST(name, ...) \
	((struct lab_call){ .op = LAB_OP_##name, .arg = { __VA_ARGS__ } })

static uint64_t ask(struct lab_box box, struct lab_call call)
{
	return call_on(box, call).result[0];
}

void lab_reset(void)
{
	ask(LAB_EVERY_BOX, REQUEST(RESET, 0));
}

void lab_option(const char *option)
{
	struct lab_call call = REQUEST(OPTION, 0);

	snprintf(call.text, sizeof(call.text), "%s", option);
	enter_port(&call);
	if (call.failed)
		errx(EXIT_FAILURE, "option \"%s\": %s", option, call.text);
}

void lab_clocks(bool on)
{
	lab_option(on ? "clocks=1" : "clocks=0");
}

void lab_real_traffic(bool on)
{
	lab_option(on ? "traffic=1" : "traffic=0");
}

void lab_allow_complaints(bool on)
{
	lab_option(on ? "lenient=1" : "lenient=0");
}

bool lab_describe(struct lab_box box, unsigned int nth,
		  struct lab_box_info *info)
{
	struct lab_call call = call_on(box, REQUEST(DESCRIBE, nth));

	*info = (struct lab_box_info){
		.socket = call.socket,
		.box = call.box,
		.counters = call.result[0],
		.width = call.result[1],
		.fixed = call.result[2],
		.free_running = call.result[3],
		.access = call.result[4],
		.fault = call.result[5],
		.type_id = (int)call.result[6],
		.config_bits = call.result[7],
		.filters = call.result[8],
		.cpu = call.result[9],
		.enable_bit = call.result[10],
	};
	snprintf(info->unit, sizeof(info->unit), "%s", call.unit);
	return call.unit[0];
}

unsigned int lab_count_boxes(struct lab_box box)
{
	struct lab_box_info info;
	unsigned int count = 0;

	while (lab_describe(box, count, &info))
		count++;
	return count;
}

struct lab_event lab_free_event(struct lab_box box, unsigned int nth)
{
	return LAB_EVENT(ask(box, REQUEST(FREE_EVENT, nth)));
}

void lab_inject(struct lab_box box, struct lab_event event, uint64_t amount)
{
	lab_inject_at(box, event, amount, 0);
}

void lab_inject_at(struct lab_box box, struct lab_event event, uint64_t amount,
		   uint64_t rate)
{
	ask(box, REQUEST(INJECT, event.config, event.filter, amount, rate));
}

void lab_inject_steady(struct lab_box box, struct lab_event event,
		       uint64_t rate)
{
	lab_inject_at(box, event, LAB_FOREVER, rate);
}

void lab_stop(struct lab_box box, struct lab_event event)
{
	ask(box, REQUEST(STOP, event.config, event.filter));
}

void lab_wait(void)
{
	uint64_t ns;

	while ((ns = ask(LAB_EVERY_BOX, REQUEST(TIME_LEFT, 0))))
		nanosleep(&(struct timespec){ ns / NS_PER_S, ns % NS_PER_S },
			  NULL);
}

uint64_t lab_injected(struct lab_box box, struct lab_event event)
{
	return ask(box, REQUEST(INJECTED, event.config, event.filter));
}

void lab_workload(int socket, int node, const char *keys)
{
	ask(LAB_EVERY_BOX, REQUEST(WORKLOAD_BEGIN, 0));
	while (*(keys += strspn(keys, " "))) {
		struct lab_call call = REQUEST(WORKLOAD_KEY, 0);
		size_t length = strcspn(keys, " ");

		if (length >= sizeof(call.text))
			errx(EXIT_FAILURE, "\"%.20s...\" is too long", keys);
		memcpy(call.text, keys, length);
		lab_call(&call);
		keys += length;
	}
	ask(LAB_BOX(NULL, socket, node), REQUEST(WORKLOAD_START, 0));
}

uint64_t lab_fact(int socket, int node, enum lab_fact fact)
{
	struct lab_box site = LAB_BOX(NULL, socket, node);

	return call_on(site, REQUEST(FACTS, 0)).result[fact];
}

uint64_t lab_peek(struct lab_box box, enum lab_register reg, unsigned int index)
{
	return ask(box, REQUEST(PEEK, reg, index));
}

void lab_poke(struct lab_box box, enum lab_register reg, unsigned int index,
	      uint64_t value)
{
	ask(box, REQUEST(POKE, reg, index, value));
}

uint64_t lab_address(struct lab_box box, enum lab_register reg,
		     unsigned int index)
{
	return ask(box, REQUEST(ADDRESS, reg, index));
}

int lab_find_counter(struct lab_box box, uint64_t config)
{
	return (int)ask(box, REQUEST(FIND, config)) - 1;
}

void lab_freeze(struct lab_box box, bool frozen)
{
	ask(box, REQUEST(FREEZE, frozen));
}

void lab_freeze_socket(int socket, bool frozen)
{
	ask(LAB_BOX(NULL, socket, LAB_ALL), REQUEST(FREEZE_SOCKET, frozen));
}

void lab_reset_box(struct lab_box box)
{
	ask(box, REQUEST(RESET_BOX, 0));
}

void lab_quirk(struct lab_box box, enum lab_quirk quirk, uint64_t value)
{
	ask(box, REQUEST(QUIRK, quirk, value));
}

void lab_stick(struct lab_box box, enum lab_register kind, enum lab_stuck how,
	       uint64_t bits)
{
	ask(box, REQUEST(STICK, kind, how, bits));
}

void lab_fault(struct lab_box box, enum lab_fault fault)
{
	ask(box, REQUEST(FAULT, fault));
}

void lab_bad_reads(struct lab_box box, enum lab_register reg,
		   unsigned int reads)
{
	ask(box, REQUEST(BAD_READS, reg, reads));
}

void lab_inject_mid_read(struct lab_box box, struct lab_event event,
			 uint64_t amount, unsigned int reads)
{
	ask(box, REQUEST(INJECT_MID_READ, event.config, event.filter, amount,
			 reads));
}

void lab_carry_mid_read(struct lab_box box, struct lab_event event,
			unsigned int reads)
{
	int counter = lab_find_counter(box, event.config);
	uint32_t to_go;

	if (counter < 0)
		errx(EXIT_FAILURE, "%s:%d:%d: no counter has that event",
		     box.unit, box.socket, box.box);

	to_go = -CARRY_MARGIN - lab_peek(box, LAB_COUNTER, counter);
	lab_inject_at(box, event, to_go, CARRY_RATE);
	lab_wait();
	lab_inject_mid_read(box, event, 2 * CARRY_MARGIN, reads);
}

void lab_lose_registers(void)
{
	ask(LAB_EVERY_BOX, REQUEST(LOSE_REGISTERS, 0));
}

uint64_t lab_table_read(int socket, unsigned int table, unsigned int word)
{
	return ask(LAB_BOX(NULL, socket, 0), REQUEST(TABLE_READ, table, word));
}

void lab_table_write(int socket, unsigned int table, unsigned int word,
		     uint64_t value)
{
	ask(LAB_BOX(NULL, socket, 0), REQUEST(TABLE_WRITE, table, word, value));
}

uint64_t lab_meter(struct lab_box box, enum lab_meter meter)
{
	return ask(box, REQUEST(METER, meter));
}

uint64_t lab_stray_address(uint64_t nth)
{
	return ask(LAB_EVERY_BOX, REQUEST(STRAY_ADDRESS, nth));
}

uint64_t lab_cpu_meter(enum lab_cpu_meter meter, int cpu)
{
	return ask(LAB_EVERY_BOX, REQUEST(CPU_METER, meter, (int64_t)cpu));
}

const char *lab_last_complaint(void)
{
	static _Thread_local struct lab_call call;

	call = call_on(LAB_EVERY_BOX, REQUEST(LAST_COMPLAINT, 0));
	return call.text;
}
