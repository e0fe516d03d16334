// SPDX-License-Identifier: GPL-2.0
/* The events that count traffic on the in-tree driver, which names few of them. */
#include <fnmatch.h>
#include <string.h>

#include "cli/kernel/intree.h"
#include "cli/util/alloc.h"

/* Nine data flits carry one cache line. */
static const struct recipe upi = {
	"upi", { { "event=0x03,umask=0x0f" }, { "event=0x02,umask=0x0f" } }, 64.0 / 9, "upi"
};

static const struct recipe snbep_qpi = {
	"qpi", { { "event=0x01,umask=0x02" }, { "event=0x00,umask=0x02" } }, 8, "upi"
};

static const struct recipe hsx_qpi = {
	"qpi", { { "event=0x102,umask=0x08", "event=0x103,umask=0x04" },
		 { "event=0x00,umask=0x02" } }, 8, "upi"
};

/* Requests that devices make of memory, on the ports in @ports. */
#define DMA(umask, ports) { "event=0x83,umask=" #umask ",fc_mask=7,ch_mask=" #ports }

static const struct recipe skx_iio = { "iio", { DMA(0x04, 0x0f), DMA(0x01, 0x0f) }, 4, "pcie" };
static const struct recipe iio = { "iio", { DMA(0x04, 0xff), DMA(0x01, 0xff) }, 4, "pcie" };

/* Some kernels name no memory event here, */
static const struct recipe spr_imc = {
	"imc", { { "event=0x05,umask=0xcf" }, { "event=0x05,umask=0xf0" } }, 64, "memory"
};

/* and here some give cas_count_read for only one of two schedulers. */
static const struct recipe gnr_imc = {
	"imc", { { "event=0x05,umask=0xcf", "event=0x06,umask=0xcf" },
		 { "event=0x05,umask=0xf0", "event=0x06,umask=0xf0" } }, 64, "memory"
};

/* Core Ultra's named events count commands, which move either 32 or 64 bytes. */
static const struct recipe ultra_imc = {
	"imc", { { "event=0x3a" }, { "event=0x3b" } }, 32, "memory"
};

static const struct in_tree_cpu cpus[] = {
	{ "Sandy Bridge-EP", 6, { 0x2d }, { &snbep_qpi } },
	{ "Ivy Bridge-EP", 6, { 0x3e }, { &snbep_qpi } },
	{ "Haswell-EP", 6, { 0x3f }, { &hsx_qpi } },
	{ "Broadwell-EP", 6, { 0x4f }, { &hsx_qpi } },
	{ "Broadwell-DE", 6, { 0x56 } },
	{ "Skylake-SP or Cascade Lake", 6, { 0x55 }, { &upi, &skx_iio } },
	{ "Ice Lake-SP", 6, { 0x6a, 0x6c }, { &upi, &iio } },
	{ "Snow Ridge", 6, { 0x86 }, { &iio } },
	{ "Sapphire Rapids", 6, { 0x8f }, { &spr_imc, &upi, &iio } },
	{ "Emerald Rapids", 6, { 0xcf }, { &spr_imc, &upi, &iio } },
	{ "Granite Rapids", 6, { 0xad, 0xae }, { &gnr_imc, &upi, &iio } },
	{ "Sierra Forest", 6, { 0xaf }, { &gnr_imc, &upi, &iio } },
	{ "Grand Ridge", 6, { 0xb6 }, { &gnr_imc, &upi, &iio } },
	{ "Clearwater Forest", 6, { 0xdd }, { &gnr_imc, &upi, &iio } },
	{ "Diamond Rapids", 19, { 0x01 } },
	{ "Sandy Bridge to Broadwell", 6, { 0x2a, 0x3a, 0x3c, 0x45, 0x46, 0x3d, 0x47 } },
	{ "Skylake to Comet Lake", 6, { 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 } },
	{ "Ice Lake", 6, { 0x7d, 0x7e, 0x9d } },
	{ "Tiger Lake", 6, { 0x8c, 0x8d } },
	{ "Rocket Lake", 6, { 0xa7 } },
	{ "Alder Lake or Raptor Lake", 6, { 0x97, 0x9a, 0xbe, 0xb7, 0xba, 0xbf } },
	{ "Meteor Lake or Arrow Lake", 6, { 0xaa, 0xac, 0xb5, 0xc5, 0xc6 }, { &ultra_imc } },
	{ "Lunar Lake", 6, { 0xbd }, { &ultra_imc } },
	{ "Panther Lake or Wildcat Lake", 6, { 0xcc, 0xe5, 0xd5 }, { &ultra_imc } },
	{ "Nova Lake", 18, { 0x01, 0x03 }, { &ultra_imc } },
};

/*
 * Intel's files give no encoding for a free-running counter, so the name
 * decides. Its first digit is a port, which adds to the umask, or a box.
 */
static const struct {
	const char *pattern;
	uint8_t umask;
	bool digit_is_box;
} free_running[] = {
	{ "UNC_IIO_CLOCKTICKS_FREERUN", 0x10 },
	{ "UNC_IIO_BANDWIDTH_IN.PART[0-7]_FREERUN", 0x20 },
	{ "UNC_IIO_BANDWIDTH_OUT.PART[0-7]_FREERUN", 0x30 },
	{ "UNC_M_CLOCKTICKS_FREERUN", 0x10 },
	{ "UNC_?(M_)MC[0-9]_TOTAL_REQCOUNT_FREERUN", 0x10, true },
	{ "UNC_?(M_)MC[0-9]_RDCAS_COUNT_FREERUN", 0x20, true },
	{ "UNC_?(M_)MC[0-9]_WRCAS_COUNT_FREERUN", 0x30, true },
};

const struct in_tree_cpu *find_in_tree_cpu(unsigned int family,
					   unsigned int model)
{
	for (size_t i = 0; model && i < ARRAY_SIZE(cpus); i++)
		if (cpus[i].family == family &&
		    memchr(cpus[i].models, model, sizeof(cpus[i].models)))
			return &cpus[i];
	return NULL;
}

unsigned int free_running_umask(const char *name, int *box)
{
	const char *digit = strpbrk(name, "0123456789");
	unsigned int number = digit ? *digit - '0' : 0;

	for (size_t i = 0; i < ARRAY_SIZE(free_running); i++) {
		if (fnmatch(free_running[i].pattern, name, FNM_CASEFOLD | FNM_EXTMATCH))
			continue;
		if (!free_running[i].digit_is_box)
			return free_running[i].umask + number;
		*box = number;
		return free_running[i].umask;
	}
	return 0;
}
