// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>

#include <cmocka.h>

#include "compat/neighbour.h"
#include "fake/neighbour.h"
#include "lib/width.h"

#define EVERY (FAKE_KINDS * FAKE_BOXES * FAKE_GENERAL)

struct their_event their_events[FAKE_KINDS][FAKE_BOXES][FAKE_GENERAL];
static bool changing;

static struct their_event *nth_event(unsigned int nth)
{
	return &their_events[nth / FAKE_GENERAL / FAKE_BOXES][nth / FAKE_GENERAL % FAKE_BOXES]
			    [nth % FAKE_GENERAL];
}

bool pmubox_neighbour_counts(unsigned int cpu, int index, u32 event)
{
	for (unsigned int i = 0; !fake_package(cpu) && i < EVERY; i++)
		if (nth_event(i)->active && i % FAKE_GENERAL == index &&
		    (event == PMUBOX_ANY_EVENT || (u16)nth_event(i)->control == event))
			return true;
	return false;
}

bool pmubox_neighbour_is_changing(void)
{
	return changing;
}

struct their_event *their_start(enum fake_kind kind, unsigned int id, u64 config, u64 filter)
{
	struct their_event *events = their_events[kind][id], *event = NULL;
	struct fake_box *box = &fake_packages[0].boxes[kind][id];

	for (unsigned int i = FAKE_GENERAL; i--;) {
		if (!events[i].active)
			event = &events[i];
		else if (filter && events[i].filter && events[i].filter != filter)
			return NULL;
	}
	if (!event)
		return NULL;
	*event = (struct their_event){
		.active = true,
		.control = config | fake_types[kind].enable,
		.filter = filter,
		.last = box->count[event - events],
	};
	box->filter = filter ?: box->filter;
	box->control[event - events] = event->control;
	fake_packages[0].global |= FAKE_GLOBAL_ENABLE;
	return event;
}

void their_stop(enum fake_kind kind, unsigned int id, unsigned int counter)
{
	struct their_event *event = &their_events[kind][id][counter];

	if (!event->active)
		return;
	their_elapse(0);
	assert_int_equal(event->count, event->expected);
	event->active = false;
	fake_packages[0].boxes[kind][id].control[counter] =
		fake_types[kind].enable ? event->control & ~fake_types[kind].enable :
					  event->control >> 32 << 32;
}

void their_elapse(unsigned int ms)
{
	for (unsigned int i = 0; i < EVERY; i++) {
		unsigned int kind = i / FAKE_GENERAL / FAKE_BOXES;
		unsigned int id = i / FAKE_GENERAL % FAKE_BOXES;
		u64 raw = fake_packages[0].boxes[kind][id].count[i % FAKE_GENERAL];
		struct their_event *event = nth_event(i);

		if (!event->active)
			continue;
		event->count += pmubox_step(event->last, raw,
					    pmubox_mask(fake_types[kind].perf_ctr_bits));
		event->last = raw;
		event->expected += ms * fake_rate(id, event->control, event->filter);
	}
}

void their_change(bool begins)
{
	changing = begins;
	for (enum fake_kind kind = 0; kind < FAKE_KINDS; kind++)
		for (unsigned int id = 0; id < FAKE_BOXES; id++)
			fake_packages[0].boxes[kind][id].box_control = begins ? FAKE_FREEZE : 0;
}
