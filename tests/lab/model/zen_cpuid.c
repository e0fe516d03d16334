// SPDX-License-Identifier: GPL-2.0
/* Where each CPU of an AMD machine is, and what its CPUID says. */
#include "zen.h"

#define TOPOLOGY_LEAVES BIT(22)
#define FIRST_COUNTER_BIT 23
#define PERFMON_V2 BIT(0)
#define EARLY_DF_COUNTERS 4

#define BERGAMO 0xa0

/* The first row that fits counts. */
static const struct {
	uint8_t family, first, last;
	enum generation generation;
} models[] = {
	{ 0x17, 0x00, 0x2f, ZEN_1 }, { 0x17, 0x50, 0x5f, ZEN_1 },
	{ 0x17, 0x00, 0xff, ZEN_2 }, { 0x18, 0x00, 0xff, ZEN_1 },
	{ 0x19, 0x00, 0x0f, ZEN_3 }, { 0x19, 0x20, 0x5f, ZEN_3 },
	{ 0x19, 0x00, 0xff, ZEN_4 }, { 0x1a, 0x00, 0x2f, ZEN_5 },
	{ 0x1a, 0x40, 0x4f, ZEN_5 }, { 0x1a, 0x60, 0x7f, ZEN_5 },
	{ 0x1a, 0xd0, 0xd7, ZEN_5 }, { 0x1a, 0x00, 0xff, ZEN_6 },
};

/* machines/amd.bash gives each complex a run of CPUs, and fills the first. */
static struct {
	unsigned int complexes; /* in a node */
	unsigned int ccd_complexes;
	unsigned int slots; /* in a complex, with the absent CPUs */
	unsigned int cpus; /* in a complex */
	unsigned int first_cpus; /* in a node's first complex */
} layout;

static bool is_bergamo(void)
{
	return cpu_family() == 0x19 && cpu_model() == BERGAMO;
}

static void choose_layout(void)
{
	unsigned int cores = option_number("cores", 2, 16);

	layout.complexes = option_number("complexes", 2, 16);
	layout.ccd_complexes =
		option_number("ccd-complexes", is_bergamo() ? 2 : 1, 2);
	layout.cpus = cores * topology.threads_per_core;
	layout.first_cpus = option_number("first-cores", cores, cores) *
			    topology.threads_per_core;
	if (!layout.complexes || !layout.ccd_complexes || !layout.first_cpus)
		fatal("a node needs a complex, and a complex a core");
	layout.slots = topology.cpus / die_count / layout.complexes;
}

static void set_leaf(uint32_t ebx, uint32_t ecx)
{
	settings.cpuid_eax = 0x7;
	settings.cpuid_ebx = ebx;
	settings.cpuid_ecx = ecx;
}

void zen_identify(bool epyc)
{
	static const char *const variants[] = { "naples", "milan", "bergamo",
						"venice" };

	for (size_t i = 0; i < COUNT_OF(variants); i++)
		option_flag(variants[i]);
	for (size_t i = 0; i < COUNT_OF(models) && !generation; i++)
		if (cpu_family() == models[i].family &&
		    cpu_model() >= models[i].first &&
		    cpu_model() <= models[i].last)
			generation = models[i].generation;
	if (!generation)
		fatal("no Zen is of family %#x", cpu_family());
	choose_layout();

	settings.cpuid_bits = 0x2b;
	if (generation & EARLY_ZENS)
		return;
	if (option_flag("gaps"))
		set_leaf(0x204106, 0x6db);
	else if (!epyc)
		set_leaf(0x084106, 0x3);
	else if (is_bergamo())
		set_leaf(0x204106, 0xfff);
	else if (generation == ZEN_6)
		set_leaf(0x404106, 0xffff);
	else
		set_leaf(0x304106, 0xfff);
}

unsigned int complex_count(void)
{
	return layout.complexes;
}

unsigned int complex_of(unsigned int cpu)
{
	return cpu / layout.slots % layout.complexes;
}

/* The CPUs that are present in a node, below one of its complexes. */
static unsigned int cpus_below(unsigned int complex)
{
	return complex ? layout.first_cpus + (complex - 1) * layout.cpus : 0;
}

unsigned int first_cpu_of(unsigned int die, unsigned int complex)
{
	return die * cpus_below(layout.complexes) + cpus_below(complex);
}

static uint32_t last_leaf(void)
{
	if (generation & (ZEN_1 | ZEN_2))
		return 0x8000001e;
	return generation == ZEN_3 ? 0x80000022 : 0x80000026;
}

static bool has_perfmon_v2(void)
{
	return last_leaf() >= 0x80000022 && settings.cpuid_eax & PERFMON_V2;
}

struct claimed_counters claimed_counters(unsigned int die)
{
	struct claimed_counters claimed = {
		.df = settings.cpuid_ebx >> 10 & 0x3f,
		.umc = settings.cpuid_ebx >> 16 & 0xff,
		.umc_mask = settings.cpuid_ecx,
	};

	if (!has_perfmon_v2())
		return (struct claimed_counters){ .df = EARLY_DF_COUNTERS };

	if (!die && settings.first_umc_mask && claimed.umc_mask) {
		claimed.umc *= __builtin_popcount(settings.first_umc_mask);
		claimed.umc /= __builtin_popcount(claimed.umc_mask);
		claimed.umc_mask = settings.first_umc_mask;
	}
	return claimed;
}

/* The bits of an APIC id that @count things take. */
static unsigned int bits_for(unsigned int count)
{
	return count > 1 ? 32 - __builtin_clz(count - 1) : 0;
}

static unsigned int node_bits(void)
{
	return bits_for(layout.slots) + bits_for(layout.complexes);
}

static unsigned int package_bits(void)
{
	return node_bits() + bits_for(topology.dies_per_socket);
}

static unsigned int package_cpus(void)
{
	return topology.dies_per_socket * cpus_below(layout.complexes);
}

static unsigned int complex_cpus(unsigned int cpu)
{
	return complex_of(cpu) ? layout.cpus : layout.first_cpus;
}

static uint32_t apic_id(unsigned int cpu)
{
	unsigned int die = die_of(cpu), dies = topology.dies_per_socket;

	return die / dies << package_bits() | die % dies << node_bits() |
	       cpu % (layout.slots * layout.complexes);
}

enum level {
	CORE,
	COMPLEX,
	CCD,
	PACKAGE,
	NO_LEVEL
};

/* A subleaf of leaf 0xb or 0x80000026. */
static struct model_cpuid describe_level(unsigned int cpu, uint32_t subleaf,
					 enum level level)
{
	unsigned int threads = topology.threads_per_core;
	const struct {
		unsigned int bits, cpus;
	} levels[NO_LEVEL + 1] = {
		[CORE] = { bits_for(threads), threads },
		[COMPLEX] = { bits_for(layout.slots), complex_cpus(cpu) },
		[CCD] = { bits_for(layout.slots * layout.ccd_complexes),
			  complex_cpus(cpu) * layout.ccd_complexes },
		[PACKAGE] = { package_bits(), package_cpus() },
	};
	unsigned int type = level == NO_LEVEL ? 0 : subleaf + 1;

	return (struct model_cpuid){ levels[level].bits, levels[level].cpus,
				     type << 8 | (subleaf & 0xff),
				     apic_id(cpu) };
}

static struct model_cpuid describe_node(unsigned int cpu)
{
	unsigned int threads = topology.threads_per_core;
	unsigned int core = apic_id(cpu) % BIT(package_bits()) / threads;

	return (struct model_cpuid){
		.eax = apic_id(cpu),
		.ebx = (threads - 1) << 8 | core,
		.ecx = (topology.dies_per_socket - 1) << 8 | die_of(cpu),
	};
}

/* The core PMU fills in its own fields.  No branch records are modelled. */
static struct model_cpuid describe_counters(unsigned int cpu)
{
	struct claimed_counters claimed = claimed_counters(die_of(cpu));

	if (!has_perfmon_v2())
		return (struct model_cpuid){};
	return (struct model_cpuid){ PERFMON_V2,
				     claimed.umc << 16 | claimed.df << 10,
				     claimed.umc_mask };
}

void model_cpuid(unsigned int cpu, uint32_t leaf, uint32_t subleaf,
		 struct model_cpuid *result)
{
	static const enum level short_list[] = { CORE, PACKAGE };

	if (!(generation & ZENS))
		return;
	if ((leaf > last_leaf() && leaf <= 0x8000ffff) ||
	    (leaf == 0xb && generation == ZEN_1)) {
		*result = (struct model_cpuid){};
		return;
	}

	switch (leaf) {
	case 0xb:
		*result = describe_level(cpu, subleaf,
					 subleaf < 2 ? short_list[subleaf] :
						       NO_LEVEL);
		break;
	case 0x80000000:
		result->eax = last_leaf();
		break;
	case 0x80000001:
		result->ecx |= TOPOLOGY_LEAVES |
			       (settings.cpuid_bits & (HAS_DF | HAS_L3))
				       << FIRST_COUNTER_BIT;
		break;
	case 0x80000008:
		result->ecx = package_bits() << 12 | (package_cpus() - 1);
		break;
	case 0x8000001d:
		if ((result->eax >> 5 & 7) == 3)
			result->eax = (result->eax & ~BITS(25, 14)) |
				      (complex_cpus(cpu) - 1) << 14;
		break;
	case 0x8000001e:
		*result = describe_node(cpu);
		break;
	case 0x80000022:
		*result = describe_counters(cpu);
		break;
	case 0x80000026:
		*result = describe_level(cpu, subleaf,
					 subleaf < NO_LEVEL ? subleaf :
							      NO_LEVEL);
		break;
	}
}
