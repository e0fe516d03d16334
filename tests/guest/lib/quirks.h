/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which the model's registers can surprise a driver. */
#ifndef GUEST_QUIRKS_H
#define GUEST_QUIRKS_H

#include "guest.h"

/* Interference that a quirk hides from any driver. */
#define HIDES_FREEZE 1
#define HIDES_ZEROING 2

/* The box of each unit that a quirk takes away, so that the others make a total. */
#define ODD_BOX 1

struct quirk {
	const char *name;
	void (*apply)(const struct quirk *quirk, struct lab_box box);
	int kind; /* a lab_quirk, or a lab_stuck */
	enum lab_register reg;
	uint64_t value;
	unsigned int hides;
	bool after_load; /* it is what a tool leaves behind */
	bool harmless; /* it excuses no wrong count, whatever the judge does */
};

extern const struct quirk quirks[];
extern const size_t num_quirks;

#define for_each_quirk(q) \
	for (const struct quirk *(q) = quirks; (q) < quirks + num_quirks; (q)++)

/* Unloads the driver, and leaves the machine as it boots, with still clocks. */
void power_cycle(void);
/* The clocks tick meanwhile, as on a real machine, since pmubox tries units by them. */
void load_with_clocks(const char *driver);
/* A group teardown: power_cycle(), with pmubox loaded again. */
int end_quirks(void **state);

#endif
