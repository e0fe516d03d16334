// SPDX-License-Identifier: GPL-2.0
/* Creates the models, maps their windows and takes them through suspend. */
#include "qemu/osdep.h"
#include "qemu/error-report.h"

#include "adapter.h"

#include "exec/address-spaces.h"
#include "hw/boards.h"
#include "hw/pci-host/q35.h"

/* PCI space, which fills the holes in memory, has priority -1. */
#define WINDOW_PRIORITY 1

static unsigned int cpus_per_die;
static uint64_t pciexbar;

unsigned int lab_die(const CPUState *cpu)
{
	return cpu->cpu_index / cpus_per_die;
}

static uint64_t window_read(void *opaque, hwaddr offset, unsigned int size)
{
	const struct model_window *window = opaque;

	return model_mmio_read(window->base + offset, size);
}

static void window_write(void *opaque, hwaddr offset, uint64_t value,
			 unsigned int size)
{
	const struct model_window *window = opaque;

	model_mmio_write(window->base + offset, size, value);
}

static const MemoryRegionOps window_ops = {
	.read = window_read,
	.write = window_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 8 },
};

static void map_windows(void)
{
	const struct model_window *window;
	unsigned int i;

	memory_region_transaction_begin();
	for (i = 0; (window = model_window(i)); i++) {
		MemoryRegion *region = g_new0(MemoryRegion, 1);

		memory_region_init_io(region, NULL, &window_ops,
				      g_memdup2(window, sizeof(*window)),
				      "lab-window", window->size);
		memory_region_add_subregion_overlap(get_system_memory(),
						    window->base, region,
						    WINDOW_PRIORITY);
	}
	memory_region_transaction_commit();
}

/* Gives the core PMU its options, and returns the rest of @spec. */
static char *take_core_options(const char *spec)
{
	char **words = g_strsplit(spec, ",", 0);
	GString *rest = g_string_new(words[0]);
	char **word;

	for (word = words + 1; *word; word++)
		if (!core_option(*word))
			g_string_append_printf(rest, ",%s", *word);
	g_strfreev(words);
	return g_string_free(rest, false);
}

void lab_create(void)
{
	const CpuTopology *smp = &current_machine->smp;
	const char *spec = getenv("LAB_MACHINE");
	const struct model_topology topology = {
		.sockets = smp->sockets,
		.dies_per_socket = smp->dies,
		.cores_per_die = smp->cores,
		.threads_per_core = smp->threads,
		.cpus = smp->max_cpus,
		.signature = X86_CPU(first_cpu)->env.cpuid_version,
	};

	if (!spec || !*spec) {
		error_report("LAB_MACHINE must name a machine, such as spr");
		exit(EXIT_FAILURE);
	}
	if (qemu_tcg_mttcg_enabled()) {
		error_report("the lab needs -accel tcg,thread=single");
		exit(EXIT_FAILURE);
	}

	cpus_per_die = smp->cores * smp->threads;
	lab_watch_halts();
	model_create(take_core_options(spec), &topology);
	core_create(topology.signature, smp->max_cpus, smp->threads);
	lab_create_clock();
	lab_create_functions();
	map_windows();
}

/*
 * Waking resets the chipset.  Real firmware then maps extended configuration
 * space again, and SeaBIOS does not.
 */
void lab_before_wakeup(void)
{
	pciexbar = pci_get_quad(lab_host_bridge()->config +
				MCH_HOST_BRIDGE_PCIEXBAR);
}

void lab_after_wakeup(void)
{
	PCIDevice *bridge = lab_host_bridge();
	uint8_t *writable = bridge->wmask + MCH_HOST_BRIDGE_PCIEXBAR;

	pci_set_quad(writable, UINT64_MAX);
	bridge->config_write(bridge, MCH_HOST_BRIDGE_PCIEXBAR + 4,
			     pciexbar >> 32, 4);
	bridge->config_write(bridge, MCH_HOST_BRIDGE_PCIEXBAR, pciexbar, 4);
	/* Firmware would close the window through itself, and lose the rest. */
	pci_set_quad(writable, 0);
	model_lose_registers();
	core_lose_registers();
}
