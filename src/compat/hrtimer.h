/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_COMPAT_HRTIMER_H
#define PMUBOX_COMPAT_HRTIMER_H

#include <linux/hrtimer.h>

#ifndef PMUBOX_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*fire)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = fire;
}
#endif

#endif
