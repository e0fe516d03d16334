/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface between the uncore model and the emulator that hosts it.
 *
 * The model is plain C and has no timers or threads: counters catch up with
 * the virtual clock when they are accessed.  The host makes one call at a time.
 *
 * Dies are numbered across the machine: socket * dies_per_socket + die.  CPUs
 * are numbered by die, core and thread, and absent ones keep their numbers.
 */
#ifndef LAB_MODEL_H
#define LAB_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#include "../port/protocol.h"

struct model_topology {
	unsigned int sockets;
	unsigned int dies_per_socket;
	unsigned int cores_per_die;
	unsigned int threads_per_core;
	unsigned int cpus; /* in the whole machine */
	uint32_t signature; /* EAX of CPUID leaf 1 */
};

/*
 * Builds the machine that @spec names, such as "spr,chas=12".  Prints the
 * reason and exits if the name or an option is wrong.
 */
void model_create(const char *spec, const struct model_topology *topology);

/* Every register returns to its reset value, as after suspend to RAM. */
void model_lose_registers(void);

/* The last running CPU of @die has halted. */
void model_die_idles(unsigned int die);

/* Prints one "lab-model:" line on stderr, unless the guest expects it. */
void model_complain(const char *format, ...)
	__attribute__((__format__(__printf__, 1, 2)));

enum model_msr_result {
	MODEL_MSR_UNCLAIMED, /* not an uncore register: the host decides */
	MODEL_MSR_DONE,
	MODEL_MSR_FAULT, /* raise #GP */
};

enum model_msr_result model_msr_read(unsigned int cpu, uint32_t msr,
				     uint64_t *value);
enum model_msr_result model_msr_write(unsigned int cpu, uint32_t msr,
				      uint64_t value);
enum model_msr_result model_rdpmc(unsigned int cpu, uint32_t index,
				  uint64_t *value);

struct model_cpuid {
	uint32_t eax, ebx, ecx, edx;
};

/* Edits the host's answer. */
void model_cpuid(unsigned int cpu, uint32_t leaf, uint32_t subleaf,
		 struct model_cpuid *result);

/*
 * A PCI Express function with 4 KiB of configuration space, on a root bus that
 * the machine's command line creates.  The list has a function 0 for every
 * device.  The host owns the space below MODEL_PCI_FIRST, where it keeps the
 * header and the Express capability, and passes on the rest.  A conventional
 * function has no capability, so the host owns only its header.
 *
 * A machine may also list 00:00.0, which the host has already.  Firmware must
 * see the emulator's own bridge there, so only for a CPU in long mode does the
 * host show @device_id, and pass on reads of the 8 bytes at MODEL_MCHBAR, at
 * MODEL_SAFBAR, and of extended configuration space.
 */
#define MODEL_PCI_VENDOR 0x8086
#define MODEL_PCI_CLASS 0x0880
#define MODEL_PCI_FIRST 0x80
#define MODEL_MCHBAR 0x48
#define MODEL_SAFBAR 0x68
#define MODEL_BARS 2

struct model_function {
	uint8_t bus;
	uint8_t devfn;
	uint16_t device_id;
	bool conventional;
	/* If not 0, the BAR is 32-bit, non-prefetchable memory of this size. */
	uint32_t bar_sizes[MODEL_BARS];
};

/* Returns NULL past the last function. */
const struct model_function *model_function(unsigned int index);
uint32_t model_config_read(unsigned int index, unsigned int offset,
			   unsigned int size);
void model_config_write(unsigned int index, unsigned int offset,
			unsigned int size, uint32_t value);
uint64_t model_bar_read(unsigned int index, unsigned int bar, uint64_t offset,
			unsigned int size);
void model_bar_write(unsigned int index, unsigned int bar, uint64_t offset,
		     unsigned int size, uint64_t value);

/*
 * Page-aligned physical memory that no BAR describes.  The host maps it above
 * PCI space and passes on accesses of 1 to 8 bytes without splitting them.
 */
struct model_window {
	uint64_t base;
	uint64_t size;
};

/* Returns NULL past the last window. */
const struct model_window *model_window(unsigned int index);
uint64_t model_mmio_read(uint64_t address, unsigned int size);
void model_mmio_write(uint64_t address, unsigned int size, uint64_t value);

/* Serves one call of the control port, in place.  See protocol.h. */
void model_port_call(struct lab_call *call);

/* What the host provides. */

uint64_t host_now_ns(void);

/* How much of the time up to @now all the CPUs of @die have spent halted. */
uint64_t host_idle_ns(unsigned int die, uint64_t now);

/* Bytes that the CPUs of @die have loaded and stored since power-on. */
void host_memory_traffic(unsigned int die, uint64_t *loaded, uint64_t *stored);

/* A meter's value since power-on, for one CPU or summed over LAB_ALL. */
uint64_t host_cpu_meter(enum lab_cpu_meter meter, int cpu);

#endif
