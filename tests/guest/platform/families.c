// SPDX-License-Identifier: GPL-2.0
/*
 * On every CPU and in every topology, each box counts on its own socket, and
 * the named socket events count the traffic that they name.
 *
 * lab: --machine {@families|@others}
 * lab: --machine spr,small,dies=2
 * lab-all: --machine {spr,small,dies=2|spr,small,numa-off}
 * lab-all: --machine {skx|icx|spr},small,first-chas=2
 * lab-all: --machine @xeons,small,first-chas=6
 * lab-all: --machine {skx|icx},small,first-chas=2,reversed
 * lab-all: --kernel debug --machine @xeons,small
 * lab-all: --kernel debug --machine {@desktops|dmr}
 * lab-all: --kernel debug --machine spr,small,{numa-off|dies=2,first-chas=6}
 * lab-all: --kernel debug --machine icx,small,sockets=4,snc=3,cores=3,chas=6
 * lab-all: --machine {spr,small|gnr,small|skx|icx},numa-off,reversed
 * lab-all: --machine {gnr,small|dmr},reversed
 * lab-all: --machine @families --kernel @ends
 * lab-all: --machine {@variants|@successors}
 * lab-all: --machine {hsx,reversed,numa-off|snbep,ivbep,homes=1,links=0|hsx,sboxes=2,chas=5}
 * lab-all: --machine {gnr,small|skx},dies=2 --kernel @ends
 * lab-all: --machine spr,small,dies=2 --kernel @stock
 * lab-all: --machine {gnr,small|dmr},numa-off --kernel newest
 * lab-all: --machine {skx|icx},snc=2
 * lab-all: --machine {spr|gnr},small,sockets=4
 * lab-all: --machine dmr,dies={1|3}
 * lab-all: --machine @servers,small --append possible_cpus=32
 *
 * The opposite of what the model chose where no source tells.
 * lab-all: --machine spr,small,ubox,stack-ids=0,pci-m2pcie,high-windows,unused-node=0,trained=0
 * lab-all: --machine spr,small,stride=8,spare-slots=0,ones-in-gaps,stack-table,table-bar=0
 * lab-all: --machine gnr,small,one-table,mapped-b2hot,high-windows,global-type=0,pci-flag=0
 * lab-all: --machine gnr,srf,small,one-global,sparse-ids,stride=3,backwards,status=0
 * lab-all: --machine dmr,package-ids,high-windows,ones-in-gaps
 * lab-all: --machine {skx|icx,high-windows,inert-channels=0},small,unused-node=0,trained=0
 *
 * While it boots, Linux 6.1 warns of nodes that share a cache outside family 6.
 * lab-all: --machine dmr,snc=2 --tolerate topology_sane
 */
#include <fnmatch.h>

#include "counters.h"

#define SOCKET_EVENTS "socket_*/events/[a-z]*"

/* An event as Intel's lists encode it, on the unit where it happens. */
struct traffic {
	const char *machines;
	const char *unit;
	const char *event;
	double bytes;
	struct lab_event sources[2];
	bool of_some_models;
};

#define TOR(umask, extension) { (uint64_t)(extension) << 32 | (umask) << 8 | 0x35 }
#define SKX_TOR(umask) { (umask) << 8 | 0x35, 0x3bULL << 32 }

#define SKX_READS(event, sockets) { 0x2100 | (event), (0x40430ULL | (sockets)) << 32 }
#define READS(event, extension) { (uint64_t)(extension) << 32 | 0x100 | (event) }
/* Rows of a table; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE */
#define MISSES(machines, name, ...) \
	{ machines, "cha", "socket_cha/llc_miss_" name "/", 0, __VA_ARGS__ }
#define LATENCY(machines, place, reads, choice) \
	MISSES(machines, place "reads", { reads(0x35, choice) }), \
	MISSES(machines, place "read_cycles", { reads(0x36, choice) })

#define RING_READS(event, umask) { (umask) << 8 | (event), 0x182ULL << 52 }
#define SNB_READS(event, umask) { (umask) << 8 | (event), 0x182ULL << 23 }
#define CBOX(machines, name, bytes, ...) \
	{ machines, "cbox", "socket_cbox/" name "/", bytes, { __VA_ARGS__ } }
#define RING_LATENCY(machines, place, reads, umask) \
	CBOX(machines, "llc_miss_" place "reads", 0, reads(0x35, umask)), \
	CBOX(machines, "llc_miss_" place "read_cycles", 0, reads(0x36, umask))
#define DEVICES(name, opcode) \
	CBOX("snb-ep", "pcie_" name, 64, { 0x0135, (uint64_t)(opcode) << 23 }), \
	CBOX("ivb-ep", "pcie_" name, 64, { 0x0135, (uint64_t)(opcode) << 52 })

/* clang-format off */
static const struct traffic traffic[] = {
	{ "snbep hsx skx", "imc", "socket_imc/memory_read_bytes/", 64, { { 0x0304 } } },
	{ "snbep hsx skx", "imc", "socket_imc/memory_write_bytes/", 64, { { 0x0c04 } } },
	{ "icx snr", "imc", "socket_imc/memory_read_bytes/", 64, { { 0x0f04 } } },
	{ "icx snr", "imc", "socket_imc/memory_write_bytes/", 64, { { 0x3004 } } },
	{ "spr", "imc", "socket_imc/memory_read_bytes/", 64, { { 0xcf05 } } },
	{ "spr", "imc", "socket_imc/memory_write_bytes/", 64, { { 0xf005 } } },
	{ "gnr", "imc", "socket_imc/memory_read_bytes/", 64,
	  { { 0xcf05 }, { 0xcf06 } } },
	{ "gnr", "imc", "socket_imc/memory_write_bytes/", 64,
	  { { 0xf005 }, { 0xf006 } } },
	{ "snb skl icl tgl", "imc", "socket_imc/memory_read_bytes/", 64, { { 0x01 } } },
	{ "snb skl icl tgl", "imc", "socket_imc/memory_write_bytes/", 64, { { 0x02 } } },
	{ "tgl", "imc_free_running", "socket_imc/memory_read_bytes/", 64,
	  { { 0x20ff } } },
	{ "tgl", "imc_free_running", "socket_imc/memory_write_bytes/", 64,
	  { { 0x30ff } } },
	{ "adl", "imc", "socket_imc/memory_read_bytes/", 64, { { 0x22 } } },
	{ "adl", "imc", "socket_imc/memory_write_bytes/", 64, { { 0x23 } } },
	{ "mtl lnl ptl nvl", "imc", "socket_imc/memory_read_bytes/", 32, { { 0x3a } } },
	{ "mtl lnl ptl nvl", "imc", "socket_imc/memory_write_bytes/", 32, { { 0x3b } } },

	{ "snbep hsx", "qpi", "socket_qpi/upi_transmit_bytes/", 8, { { 0x0200 } } },
	{ "snbep hsx", "qpi", "socket_qpi/upi_transmit_busy_bytes/", 8, { { 0x0600 } } },
	{ "snbep hsx", "qpi", "socket_qpi/upi_peak_bytes/", 16, { { 0x14 } } },
	{ "snbep", "qpi", "socket_qpi/upi_receive_bytes/", 8, { { 0x0201 } } },
	{ "snbep", "qpi", "socket_qpi/upi_receive_busy_bytes/", 8, { { 0x0601 } } },
	{ "hsx", "qpi", "socket_qpi/upi_receive_bytes/", 8, { { 0x200802 }, { 0x200403 } } },

	{ "skx icx spr gnr", "upi", "socket_upi/upi_transmit_bytes/", 64.0 / 9,
	  { { 0x0f02 } } },
	{ "skx icx spr gnr", "upi", "socket_upi/upi_receive_bytes/", 64.0 / 9,
	  { { 0x0f03 } } },

	{ "skx icx spr gnr", "upi", "socket_upi/upi_transmit_busy_bytes/", 64.0 / 9,
	  { { 0x9f02 } } },
	{ "skx icx spr gnr", "upi", "socket_upi/upi_receive_busy_bytes/", 64.0 / 9,
	  { { 0x9f03 } } },
	{ "skx icx spr gnr", "upi", "socket_upi/upi_peak_bytes/", 2.5 * 64 / 9, { { 0x01 } } },

	{ "snbep hsx skx icx snr", "imc", "socket_imc/memory_peak_bytes/", 16, { { 0x00 } } },
	{ "spr", "imc", "socket_imc/memory_peak_bytes/", 16, { { 0x0101 } } },
	{ "gnr", "imc", "socket_imc/memory_peak_bytes/", 32, { { 0x0101 } } },
	{ "snbep hsx skx icx snr spr gnr", "imc", "socket_imc/memory_clockticks/", 0,
	  { { 0xff } } },
	{ "skx icx spr", "imc", "socket_imc/pmem_read_bytes/", 64, { { 0xe3 } }, true },
	{ "skx icx spr", "imc", "socket_imc/pmem_write_bytes/", 64, { { 0xe7 } }, true },
	{ "spr", "hbm", "socket_hbm/hbm_read_bytes/", 32, { { 0xcf05 } }, true },
	{ "spr", "hbm", "socket_hbm/hbm_write_bytes/", 32, { { 0xf005 } }, true },
	{ "spr", "cxlcm", "socket_cxlcm/cxl_write_bytes/", 32, { { 0x1002 } } },
	{ "gnr", "cxlcm", "socket_cxlcm/cxl_read_bytes/", 64, { { 0x1041 } } },
	{ "gnr", "cxldp", "socket_cxldp/cxl_write_bytes/", 64, { { 0x2002 } } },

	{ "skx", "iio", "socket_iio/pcie_read_bytes/", 4, { { 0x70f000000483 } } },
	{ "skx", "iio", "socket_iio/pcie_write_bytes/", 4, { { 0x70f000000183 } } },
	{ "icx snr spr gnr", "iio", "socket_iio/pcie_read_bytes/", 4,
	  { { 0x70ff000000483 } } },
	{ "icx snr spr gnr", "iio", "socket_iio/pcie_write_bytes/", 4,
	  { { 0x70ff000000183 } } },

	{ "skx", "cha", "socket_cha/llc_lookups/", 0, { SKX_TOR(0x31) } },
	{ "skx", "cha", "socket_cha/llc_misses/", 0, { SKX_TOR(0x21) } },
	{ "icx snr spr gnr", "cha", "socket_cha/llc_lookups/", 0, { TOR(1, 0xc001ff) } },
	{ "icx snr spr gnr", "cha", "socket_cha/llc_misses/", 0, { TOR(1, 0xc001fe) } },
	LATENCY("skx", "", SKX_READS, 3),
	LATENCY("skx", "local_", SKX_READS, 2),
	LATENCY("skx", "remote_", SKX_READS, 1),
	LATENCY("icx spr p-cores", "", READS, 0xc817fe),
	LATENCY("icx spr p-cores", "local_", READS, 0xc816fe),
	LATENCY("icx spr p-cores", "remote_", READS, 0xc8177e),
	MISSES("icx spr p-cores", "local_prefetches", { READS(0x35, 0xc896fe) }),
	MISSES("icx spr p-cores", "remote_prefetches", { READS(0x35, 0xc8977e) }),
	LATENCY("snr e-cores", "", READS, 0xc827fe),
	MISSES("e-cores", "local_reads", { READS(0x35, 0xc826fe) }),
	MISSES("e-cores", "remote_reads", { READS(0x35, 0xc8277e) }),
	MISSES("e-cores", "local_prefetches", { READS(0x35, 0xc8a6fe) }),
	MISSES("e-cores", "remote_prefetches", { READS(0x35, 0xc8a77e) }),
	{ "skx icx snr", "cha", "socket_cha/llc_clockticks/", 0, { { 0x00 } } },
	{ "spr gnr", "cha", "socket_cha/llc_clockticks/", 0, { { 0x01 } } },
	{ "snb skl", "cbox", "socket_cbox/llc_lookups/", 0, { { 0x8f34 } } },
	{ "snb skl", "cbox", "socket_cbox/llc_misses/", 0, { { 0x8834 } } },

	CBOX("snb-ep", "llc_lookups", 0, { 0x0334, 0x1f << 18 }),
	CBOX("snb-ep", "llc_misses", 0, { 0x0334, 1 << 18 }),
	CBOX("ivb-ep", "llc_lookups", 0, { 0x1134, 0x3f << 17 }),
	CBOX("hsx", "llc_lookups", 0, { 0x1134, 0x7f << 17 }),
	CBOX("ivb-ep hsx", "llc_misses", 0, { 0x1134, 1 << 17 }),
	CBOX("snbep hsx", "llc_clockticks", 0, { 0x00 }),
	RING_LATENCY("snb-ep", "", SNB_READS, 0x03),
	RING_LATENCY("ivb-ep hsx", "", RING_READS, 0x03),
	RING_LATENCY("ivb-ep hsx", "local_", RING_READS, 0x23),
	RING_LATENCY("ivb-ep hsx", "remote_", RING_READS, 0x83),
	DEVICES("read_bytes_snooped", 0x19e),
	DEVICES("read_bytes_unsnooped", 0x1e4),
	DEVICES("write_bytes_cached", 0x19c),
	DEVICES("write_bytes_uncached", 0x194),
	DEVICES("write_bytes_unsnooped", 0x1e6),
	DEVICES("write_bytes_partial", 0x1e5),
	CBOX("hsx", "pcie_read_bytes", 64, { 0x0135, 0x19eULL << 52 }),
	CBOX("hsx", "pcie_write_bytes_full", 64, { 0x0135, 0x1c8ULL << 52 | 0x3e }),
	CBOX("hsx", "pcie_write_bytes_partial", 64, { 0x0135, 0x180ULL << 52 | 0x3e }),
};

/* clang-format on */

/* Of a long row of boxes, the ends and every seventh stand for all. */
static bool is_sampled(const struct lab_box_info *info, unsigned int nth)
{
	struct lab_box_info next;

	return info->box < 16 || info->box % 7 == 0 ||
	       !lab_describe(LAB_EVERY_BOX, nth + 1, &next) ||
	       next.box != info->box + 1;
}

static void boxes_count_on_their_own_socket(void **state)
{
	struct lab_box_info info;
	unsigned int tried = 0;

	for (unsigned int i = 0; lab_describe(LAB_EVERY_BOX, i, &info); i++) {
		if (is_left_out_of_driver(&info) || info.fault != LAB_HEALTHY)
			continue;
		assert_non_null(named_pmu(&info));
		if (is_sampled(&info, i))
			assert_box_counts(&info, 1000 + tried++);
	}
	assert_true(tried >= 4);
}

static void check_scale(const struct traffic *row)
{
	char *pmu = strdupa(row->event), *name = strchr(pmu, '/');
	const char *path;

	*name++ = '\0';
	*strchr(name, '/') = '\0';
	path = text(PMU_DIR "/%s/events/%s", pmu, name);

	/* A bare name opens on every PMU that has it. */
	assert_int_equal(pmu_count(text("[a-z]*/events/%s", name)), 1);
	if (!row->bytes) {
		assert_false(file_exists("%s.scale", path));
		return;
	}
	assert_within(atof(file_read("%s.scale", path)), row->bytes, 0.000001);
	assert_string_equal(file_read("%s.unit", path), "bytes");
}

static void check_total(const struct traffic *row, int socket)
{
	struct lab_box boxes = LAB_BOX(row->unit, socket, LAB_ALL);
	int fd = event_open(socket, "%s", row->event);
	struct lab_box_info info;
	uint64_t sum = 0;

	for (unsigned int i = 0; lab_describe(boxes, i, &info); i++) {
		for (int k = 0; k < 1 + !!row->sources[1].config; k++) {
			lab_inject(box_of(&info), row->sources[k], 100 + i + k);
			sum += info.fault == LAB_HEALTHY ? 100 + i + k : 0;
		}
	}
	assert_int_equal(event_count(fd), sum);
	close(fd);
}

static bool machine_has(const char *name)
{
	const char *machine = getenv("LAB_MACHINE");
	bool small = strstr(machine, "srf") || strstr(machine, "cwf") || strstr(machine, "grr");

	if (!strcmp(name, small ? "e-cores" : "p-cores"))
		return machine_is("gnr");
	if (!strcmp(name, strstr(machine, "ivb") ? "ivb-ep" : "snb-ep"))
		return machine_is("snbep");
	return machine_is(name);
}

static bool is_offered(const struct traffic *row)
{
	int length = strcspn(row->event, "/");

	return pmu_count(text("%.*s/events%.*s", length, row->event,
			      (int)strlen(row->event + length) - 1, row->event + length));
}

static void socket_events_count_what_they_name(void **state)
{
	unsigned int scales_and_units = pmu_count(SOCKET_EVENTS ".*");
	unsigned int files = pmu_count(SOCKET_EVENTS), rows = 0;

	lab_option("clocks=0");
	for (size_t i = 0; i < ARRAY_SIZE(traffic); i++) {
		const struct traffic *row = &traffic[i];
		char *rest = strdupa(row->machines), *machine;

		while ((machine = strsep(&rest, " ")) && !machine_has(machine))
			;
		if (!machine || !lab_count_boxes(LAB_BOX(row->unit, 0, LAB_ALL)) ||
		    (row->of_some_models && !is_offered(row)))
			continue;
		rows++;
		check_scale(row);
		for (int s = 0; lab_count_boxes(LAB_BOX(row->unit, s, LAB_ALL)); s++)
			check_total(row, s);
	}
	assert_int_equal(files, rows + scales_and_units);
	/* No event codes of Diamond Rapids are known. */
	assert_true(rows >= 2 || machine_is("dmr"));
}

/* PCP builds a config from sysfs, and takes only a field's first bit range. */
static void check_first_ranges(const char *path)
{
	char *pmu = strdupa(path), *terms = strdupa(file_read("%s", path)), *term;

	*strstr(pmu, "/events/") = '\0';
	while ((term = strsep(&terms, ","))) {
		const char *format = file_read("%s/format/%s", pmu, strsep(&term, "="));
		unsigned int low, high;

		if (sscanf(strchr(format, ':'), ":%u-%u", &low, &high) < 2)
			high = low;
		if (strtoull(term, NULL, 0) >> (high - low) > 1)
			fail_msg("%s: %s does not fit in %u-%u", path, term, low, high);
	}
}

static void named_events_need_one_range_of_each_field(void **state)
{
	const char *pattern = PMU_DIR "/{socket_*,uncore_*[a-z],uncore_*_0}/events/*";
	glob_t events = {};

	glob(pattern, GLOB_BRACE, NULL, &events);
	assert_true(events.gl_pathc || machine_is("dmr"));
	/* Two of QPI's have the in-tree driver's terms, with an event code of nine bits. */
	for (size_t i = 0; i < events.gl_pathc; i++)
		if (fnmatch("@(*.*|*qpi*/@(drs|ncb)_data)", events.gl_pathv[i], FNM_EXTMATCH))
			check_first_ranges(events.gl_pathv[i]);
	globfree(&events);
}

/* It gives each PCU event the frequency bands, and counts on the UBox's clock. */
static void events_that_pcm_always_opens_count(void **state)
{
	struct lab_box_info info;
	int fd;

	lab_clocks(false);
	if (first_box("pcu", &info)) {
		fd = open_raw(named_pmu(&info), 0, LAB_FILTERED(PLAIN_CODE, 0x1e140a));
		assert_int_equal(fd < 0 ? fd : 0, 0);
		lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE), 1000);
		assert_int_equal(event_count(fd), 1000);
	}
	if (first_box("ubox", &info) && info.fixed) {
		fd = event_open(0, "%s/config=0xff/", named_pmu(&info));
		lab_inject(box_of(&info), LAB_EVENT(FIXED_CONFIG), 2000);
		assert_int_equal(event_count(fd), 2000);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(boxes_count_on_their_own_socket),
		guest_test(socket_events_count_what_they_name),
		guest_test(named_events_need_one_range_of_each_field),
		guest_test(events_that_pcm_always_opens_count),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
