/* SPDX-License-Identifier: GPL-2.0 */
/* Relates the model's boxes to the PMUs of whichever driver is loaded. */
#ifndef BOXES_H
#define BOXES_H

#include <glob.h>

#include "guest.h"

/* An event code that no unit limits to some counters, nor the next seven. */
#define PLAIN_CODE 0x70
#define FIXED_CONFIG 0xff

#define for_each_box(info)                                                 \
	for (unsigned int nth = 0; lab_describe(LAB_EVERY_BOX, nth, info); \
	     nth++)

struct lab_box box_of(const struct lab_box_info *info);
/* Whether it is the first working box of its unit. */
bool box_is_first(const struct lab_box_info *info);

/* The PMU that has the unit's name, or NULL. */
const char *named_pmu(const struct lab_box_info *info);
/* That PMU, or the one that has the type's number, or NULL. */
const char *any_pmu(const struct lab_box_info *info);

/* What pmubox leaves out on purpose: whole units, and some counters of others. */
bool is_left_out_of_driver(const struct lab_box_info *info);
unsigned int counters_in_driver(const struct lab_box_info *info);

/* Pins the thread there: the in-tree driver cannot read from another die. */
void move_to_box(const struct lab_box_info *info, const char *pmu);

/* Returns a descriptor or -errno. */
int open_raw(const char *pmu, int socket, struct lab_event event);

/* Finds the PMU's format files; the caller frees them with globfree(). */
void list_fields(const char *pmu, glob_t *fields);
/* An event that has every bit of @field set, and that obeys a filter field. */
struct lab_event event_with_field(const char *pmu, const char *field);

#endif
