// SPDX-License-Identifier: GPL-2.0
/* The events that a workload causes on AMD's CPUs.  Codes are from perf's lists. */
#include "workload.h"
#include "zen.h"

/* Chosen: the cores' clock, and the share of misses whose latency is sampled. */
#define CORE_GHZ 2.5
#define SAMPLED (1.0 / 16)

#define FIRST(count) (BIT(count) - 1)

/* Each bit of @instances has its own event, and an unequal part of @rate. */
static void emit_fabric(const struct target *target, unsigned int event,
			unsigned int umask, uint32_t instances, double rate)
{
	unsigned int whole = 0;

	if (!fabric_is_known())
		return;
	for (unsigned int n = 0; instances >> n; n++)
		if (instances & BIT(n))
			whole += weight_of(n);
	for (unsigned int n = 0; instances >> n; n++, event += DF_INSTANCE)
		if (instances & BIT(n))
			emit(target, "df",
			     generation & EARLY_ZENS ? EARLY_DF(event, umask) :
						       LATER_DF(event, umask),
			     0, rate * weight_of(n) / whole);
}

/* Chosen: memory and devices serve the other socket as often as cores use it. */
static void emit_data(const struct target *target, const double *value,
		      unsigned int event, uint32_t instances, enum key key)
{
	unsigned int kind = key == WRITE || key == PCIE_WRITE ? WRITES : 0;
	double lines = value[key] / LINE, far = lines * value[REMOTE];

	emit_fabric(target, event, LOCAL_DATA | kind, instances, lines - far);
	emit_fabric(target, event, REMOTE_DATA | kind, instances, far);
	if (generation == ZEN_5)
		emit_fabric(target, event, ANY_DATA | kind, instances, lines);
}

static void start_memory(const struct target *target, const double *value)
{
	double lines = (value[READ] + value[WRITE]) / LINE;

	if (generation & EARLY_ZENS) {
		emit_fabric(target, 0x07, 0x38,
			    FIRST(generation == ZEN_1 ? 2 : 8), lines);
		return;
	}
	emit(target, "imc", 0x10a, 0, value[READ] / LINE);
	emit(target, "imc", 0x20a, 0, value[WRITE] / LINE);
	emit(target, "imc", 0x00a, 0, lines);
	for (enum key key = READ; key <= WRITE; key++)
		emit_data(target, value, CHANNEL_DATA,
			  fabric_channels(target->site.die), key);
}

static void start_cache(const struct target *target, const double *value)
{
	double misses = value[LOOKUPS] * value[MISS_RATIO];
	double ns = value[LOCAL_NS] * (1 - value[REMOTE]) +
		    value[REMOTE_NS] * value[REMOTE];

	emit(target, "l3", 0xff04, 0, value[LOOKUPS]);
	emit(target, "l3", 0x0104, 0, misses);
	if (generation & EARLY_ZENS) {
		emit(target, "l3", 0x0090, 0, misses * ns * CORE_GHZ / 16);
		emit(target, "l3", generation == ZEN_3 ? 0xff9a : 0x3f9a, 0,
		     misses);
	} else {
		emit(target, "l3", 0x3fac, 0, misses * SAMPLED * ns / 10);
		emit(target, "l3", 0x3fad, 0, misses * SAMPLED);
	}
}

static void start(const struct target *target, const double *value)
{
	start_memory(target, value);
	start_cache(target, value);
	if (generation & EARLY_ZENS)
		return;
	for (enum key key = PCIE_READ; key <= PCIE_WRITE; key++)
		emit_data(target, value, 0x81f,
			  FIRST(generation == ZEN_4 ? 4 : 8), key);
}

static void start_links(const struct target *target, double transmit,
			double receive)
{
	if (generation & EARLY_ZENS) {
		emit_fabric(target, 0x7c7, 0x02, FIRST(4), transmit / 32);
	} else if (generation == ZEN_4) {
		emit_fabric(target, 0xb5f, 0xf3e, FIRST(8), transmit / LINE);
	} else {
		emit_fabric(target, 0xd5f, 0xf3e, FIRST(6), transmit / LINE);
		emit_fabric(target, 0xd5f, 0xf3f, FIRST(6), receive / LINE);
	}
}

#define ZEN_EFFECTS(memory)                                             \
	{                                                               \
		.units = { [MEMORY] = memory, [CACHE] = "l3",           \
			   [LINKS] = "df", [DEVICES] = "df" },          \
		.start = start, .start_links = start_links,             \
	}

const struct effects early_zen_effects = ZEN_EFFECTS("df");
const struct effects later_zen_effects = ZEN_EFFECTS("imc");
