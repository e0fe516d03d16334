// SPDX-License-Identifier: GPL-2.0
/* The checks of a type: one fault at a time in a sound type. */
#include "unit.h"

static const struct pmubox_type sound = {
	.name = "sound",
	.ops = &pmubox_mmio_ops,
	.num_boxes = 2,
	.window = 0x100,
	.num_counters = 4,
	.perf_ctr_bits = 48,
	.perf_ctr = 0x8,
	.event_ctl = 0x40,
	.event_mask = 0xffff,
	.box_freeze = 1,
	.formats = (const struct pmubox_format[]) {
		{ "event", 0xff }, { "umask", 0xff00 }, {}
	},
	.events = (const struct pmubox_named_event[]) {
		{ "reads", "event=0x05,umask=207", "6.1e-5", "MiB" }, {}
	},
};

/* A NULL @cause means that the type is valid. */
static void check(const struct pmubox_type *type, const char *cause)
{
	struct pmubox_reason why = { "valid" };
	int err = pmubox_check_type(type, &why);

	assert_contains(why.text, cause ?: "valid");
	assert_int_equal(err, cause ? -EINVAL : 0);
}

/* The arguments are assignments to the fields of t. */
#define CHECK(cause, ...) do {			\
	t = sound;				\
	(void)(__VA_ARGS__);			\
	check(&t, cause);			\
} while (0)

#define ONE(kind, ...) ((const struct pmubox_##kind[]) { { __VA_ARGS__ }, {} })

static void shape(void **state)
{
	struct pmubox_type t;

	CHECK(NULL, t.ops = &pmubox_pci_ops);
	CHECK("ops:", t.ops = NULL);
	CHECK("num_boxes:", t.num_boxes = 0);
	CHECK("num_boxes:", t.num_boxes = PMUBOX_MAX_BOXES + 1);
	CHECK("window:", t.window = PMUBOX_MAX_WINDOW + 4);
	CHECK("num_counters:", t.num_counters = 0);
	CHECK("num_counters:", t.num_counters = 65);
	CHECK("perf_ctr_bits:", t.perf_ctr_bits = 0);
	CHECK("perf_ctr_bits:", t.perf_ctr_bits = 65);
	CHECK("too fast", t.perf_ctr_bits = 16);
	CHECK(NULL, t.perf_ctr_bits = 16, t.max_rate = 1000000);
	CHECK("fixed_ctr_bits:", t.fixed_ctr_bits = 65);
	CHECK("fixed_enable:", t.fixed_ctr_bits = 48);
	CHECK("free_running:", t.free_running = ONE(free_running, .count = 1));
	CHECK("config_step",
	      t.free_running = ONE(free_running, .count = 2, .bits = 48));
}

static void registers(void **state)
{
	struct pmubox_type t;

	CHECK("outside the box", t.window = 0x4c);
	CHECK(NULL, t.window = 0x50);
	CHECK("outside the box", t.ctr_step = U32_MAX - 3);
	CHECK("not aligned", t.event_ctl = 0x42);
	CHECK("overlaps perf_ctr", t.event_ctl = 0xc);
	CHECK("overlaps event_ctl", t.event_mask = 0xff0000ffff);
	CHECK(NULL, t.event_mask = 0xff0000ffff, t.ctl_step = 8);
	CHECK("overlaps", t.ops = &pmubox_msr_ops, t.event_ctl = 7);
	CHECK(NULL, t.ops = &pmubox_msr_ops, t.event_ctl = 7,
	      t.pair_ctr_ctl = true);
}

static void controls(void **state)
{
	struct pmubox_type t;

	CHECK("event_mask:", t.event_mask = 0);
	CHECK("enable:", t.enable = 1);
	CHECK("ignored_config:", t.ignored_config = 1);
	CHECK("counter_field:", t.counter_field = 0x50000);
	CHECK("two_schedulers:", t.two_schedulers = true, t.num_counters = 1);
	CHECK("box_reset:", t.box_reset = 0x300, t.box_freeze = 0);
	CHECK("box_always:", t.box_always = 1);
	CHECK("write_twice:", t.write_twice = true);
	CHECK("saturates:", t.saturates = true, t.read_only_counters = true);
	CHECK("cpuid_leaf:", t.cpuid_leaf = 7, t.cpuid_counters = 0xff);
	CHECK("cpuid_counters:", t.ops = &pmubox_msr_ops, t.cpuid_leaf = 7, t.cpuid_counters = 5);
	CHECK("global_ctl:", t.global_ctl = 0xe01);
	CHECK("global_ctl: needs", t.global_ctl = 0xe01, t.global_enable = 1,
	      t.scope = PMUBOX_SCOPE_NODE);
	CHECK("selector_bits:", t.selector_bits = 17);
	CHECK("event_mask:", t.selector_bits = 2);
	CHECK("enable:", t.selector_bits = 16, t.enable = BIT(22));
	CHECK(NULL, t.selector_bits = 16, t.enable_reg = 0x48);
}

static void rules(void **state)
{
	struct pmubox_type t;

	CHECK("unconstrained:", t.unconstrained = 0x10);
	CHECK("matches no event", t.constraints = ONE(constraint, 0xff, 2, 1, 1));
	CHECK("no counter", t.constraints = ONE(constraint, 0xff, 1, 1, 0x10));
	CHECK("shared_regs:", t.shared_regs[0].shift = 60,
	      t.shared_regs[0].bits = 5);
	CHECK("matches no event", t.filters = ONE(filter, 1, 2, 1));
	CHECK("no shared register", t.filters = ONE(filter, 1, 1, 1));
	CHECK("filter_elsewhere:", t.filter_elsewhere = true);
	CHECK("two_schedulers", t.two_schedulers = true, t.shared_regs[0].bits = 5,
	      t.shared_regs[0].config2 = true);
	CHECK("sum_field:", t.sum_field = 0x18000);
	CHECK("does not fit", t.sum_field = BIT(16), t.addends = ONE(addend, 2, 1));
	CHECK("addends: 0x20000", t.sum_field = BIT(16), t.addends = ONE(addend, 1, 0x20000));
	CHECK("defaults:", t.defaults = ONE(default, 1, 0, 0x10000));
	CHECK("config1 bits outside", t.defaults = ONE(default, 1, 0, 1, 1));
}

static void names(void **state)
{
	struct pmubox_type t;

	CHECK("name:", t.name = NULL);
	CHECK("name:", t.name = "../up");
	CHECK("name:", t.name = "a_name_of_thirty_one_characters");
	CHECK("socket_name:", t.socket_name = "");
	CHECK("alias:", t.alias = "Type");
	CHECK("formats:", t.formats = ONE(format, "a.b", 1));
	CHECK("needs bits", t.formats = ONE(format, "event", 1, 3));
	CHECK("events:", t.events = ONE(named_event, "Reads", "event=1"));
	CHECK("must have 1 to", t.events = ONE(named_event, "reads"));
	CHECK("not one of", t.events = ONE(named_event, "a", "event=1,"));
	CHECK("not a decimal", t.events = ONE(named_event, "a", "event=+1"));
	CHECK("too wide", t.socket_events = ONE(named_event, "a", "event=256"));
	CHECK("scale", t.events = ONE(named_event, "a", "event", "1,5"));
	CHECK("unit", t.events = ONE(named_event, "a", "event", NULL, "a\nb"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shape),
		cmocka_unit_test(registers),
		cmocka_unit_test(controls),
		cmocka_unit_test(rules),
		cmocka_unit_test(names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
