/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks that run on the boot CPU alone, around a suspend. */
#ifndef PMUBOX_COMPAT_SYSCORE_H
#define PMUBOX_COMPAT_SYSCORE_H

#include <linux/syscore_ops.h>

#ifdef PMUBOX_HAVE_SYSCORE

/* The parameter list of a callback. */
#define PMUBOX_SYSCORE_ARGS	void *unused
/* After the name come the initializers of a struct syscore_ops. */
#define PMUBOX_DEFINE_SYSCORE(name, ...) \
	static struct syscore name = { \
		.ops = &(const struct syscore_ops) { __VA_ARGS__ }, \
	}

#else

#define PMUBOX_SYSCORE_ARGS	void
#define PMUBOX_DEFINE_SYSCORE(name, ...) \
	static struct syscore_ops name = { __VA_ARGS__ }
#define register_syscore	register_syscore_ops
#define unregister_syscore	unregister_syscore_ops

#endif

#endif
