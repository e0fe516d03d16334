// SPDX-License-Identifier: GPL-2.0
/*
 * libpfm4 finds the PMUs by name and sends raw register values.
 *
 * lab: --machine spr
 * lab-all: --machine @xeons
 * lab-all: --machine @xeons --kernel @ends
 */
#include "guest.h"

/* The library's own header would bring a second struct perf_event_attr. */
#define __PERFMON_PERF_EVENT_H__
#include <perfmon/pfmlib_perf_event.h>

static const struct source {
	const char *machine;
	const char *name;
	const char *unit;
	int box;
	uint64_t config;
} sources[] = {
	{ "skx", "skx_unc_imc3::UNC_M_CAS_COUNT:RD", "imc", 3, 0x0304 },
	{ "skx", "skx_unc_upi1::UNC_UPI_TXL_FLITS:ALL_DATA", "upi", 1, 0x0f02 },
	{ "icx", "icx_unc_imc3::UNC_M_CAS_COUNT:RD", "imc", 3, 0x0f04 },
	{ "icx", "icx_unc_cha5::UNC_CHA_TOR_INSERTS:IA_MISS", "cha", 5,
	  0xc001fe00000135 },
	{ "spr", "spr_unc_imc3::UNC_M_CAS_COUNT:RD", "imc", 3, 0xcf05 },
	{ "spr", "spr_unc_cha5::UNC_CHA_TOR_INSERTS:IA_MISS", "cha", 5,
	  0xc001fe00000135 },
	{ "gnr", "gnr_unc_imc3::UNC_M_CAS_COUNT_SCH0:RD", "imc", 3, 0xcf05 },
	{ "gnr", "gnr_unc_imc3::UNC_M_CAS_COUNT_SCH1:WR", "imc", 3, 0xf006 },
};

static void count_source(const struct source *source)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t encoding = { &attr, .size = sizeof(encoding) };
	int err = pfm_get_os_event_encoding(source->name, PFM_PLM0 | PFM_PLM3,
					    PFM_OS_PERF_EVENT, &encoding);
	uint64_t count;
	int fd;

	if (err)
		fail_msg("%s: %s", source->name, pfm_strerror(err));
	fd = event_open_attr(&attr, -1, sysconf(_SC_NPROCESSORS_ONLN) - 1, -1);
	assert_in_range(fd, 0, INT32_MAX);

	lab_inject(LAB_BOX(source->unit, 1, source->box),
		   LAB_EVENT(source->config), 123456);
	assert_int_equal(read(fd, &count, sizeof(count)), sizeof(count));
	assert_int_equal(count, 123456);
}

static void events_by_name_count_the_injected_traffic(void **state)
{
	unsigned int tried = 0;

	assert_int_equal(pfm_initialize(), PFM_SUCCESS);
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		if (machine_is(sources[i].machine)) {
			count_source(&sources[i]);
			tried++;
		}
	}
	assert_int_equal(tried, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(events_by_name_count_the_injected_traffic),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
