/* SPDX-License-Identifier: GPL-2.0 */
/* Log lines that may come often, and from where nothing can be printed. */
#ifndef PMUBOX_LOG_H
#define PMUBOX_LOG_H

#include <linux/compiler.h>
#include <linux/string.h>
#include <linux/types.h>

/**
 * struct pmubox_limiter - keeps a source of log lines from repeating itself
 * @quiet: jiffies in which a line is not repeated
 * @burst: the most different lines in that time; 0 for any number
 * @said: the latest lines
 *
 * It needs no lock. When two CPUs race, the log gets one line more.
 */
struct pmubox_limiter {
	unsigned long quiet;
	unsigned int burst;
	struct pmubox_said {
		unsigned long until;
		u32 key;
	} said[16];
};

/* Whether the line that @key stands for is due. If so, the caller prints it. */
bool pmubox_may_log(struct pmubox_limiter *limiter, u32 key);
void __pmubox_limiter_reset(struct pmubox_limiter *limiter);

static inline void pmubox_limiter_reset(struct pmubox_limiter *limiter)
{
	/* The entries fill up from the first. */
	if (unlikely(READ_ONCE(limiter->said->until)))
		__pmubox_limiter_reset(limiter);
}

/* A warning that is printed soon, if it is due. Any context will do. */
__printf(3, 4)
void pmubox_log(struct pmubox_limiter *limiter, u32 key, const char *fmt, ...);
void pmubox_log_exit(void);

/* Copies what fits of a name, with '?' for what must not reach the log. */
static inline void pmubox_copy_name(char *to, const char *name, size_t size)
{
	strscpy_pad(to, name, size);
	for (; *to; to++) {
		/* Not iscntrl(), which takes parts of UTF-8 characters for control codes. */
		if ((u8)*to < ' ' || *to == 0x7f)
			*to = '?';
	}
}

#endif
