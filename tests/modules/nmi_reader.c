// SPDX-License-Identifier: GPL-2.0
/* Reads an event in every NMI on its CPU, as a BPF program may. */
#include <linux/module.h>
#include <linux/nmi.h>
#include <linux/perf_event.h>

static unsigned int type, cpu;
static unsigned long long config, count;
module_param(type, uint, 0444);
module_param(cpu, uint, 0444);
module_param(config, ullong, 0444);
module_param(count, ullong, 0444);
MODULE_PARM_DESC(count, "What the last NMI saw");

static struct perf_event *event;

static int read_in_nmi(unsigned int reason, struct pt_regs *regs)
{
	if (event->oncpu == smp_processor_id())
		event->pmu->read(event);
	count = local64_read(&event->count);
	return NMI_HANDLED;
}

static int __init nmi_reader_init(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
	};
	int err;

	event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	err = register_nmi_handler(NMI_LOCAL, read_in_nmi, 0, "nmi_reader");
	if (err)
		perf_event_release_kernel(event);
	return err;
}
module_init(nmi_reader_init);

static void __exit nmi_reader_exit(void)
{
	unregister_nmi_handler(NMI_LOCAL, "nmi_reader");
	perf_event_release_kernel(event);
}
module_exit(nmi_reader_exit);

MODULE_DESCRIPTION("Test: reads a perf event in NMI");
MODULE_LICENSE("GPL");
