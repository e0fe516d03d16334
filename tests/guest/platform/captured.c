// SPDX-License-Identifier: GPL-2.0
/*
 * Machines that are shaped like published listings of real ones.
 *
 * lab-all: --machine spr,buses=00:07:53:25:1e:3c/80:81:d0:a0:99:b8 -- xeon_8480*
 * lab: --machine {spr|gnr} -- stack*
 * lab-all: --machine {spr,mcc|gnr|gnr,srf|gnr,grr},chas=4,stack-ids=1 -- stack*
 * lab: --machine {skx|icx} -- iostat*
 * lab-all: --machine spr,chas=4,stack-ids=0 -- iostat*
 * lab: --machine {spr|gnr} -- short*
 * lab-all: --machine {spr,emr|spr,mcc|gnr,no-iio-0|skx,numa-off},chas=4 -- short*
 * lab-all: --machine spr,chas=4,cxl-ids,xeon-max,stack-table{|,numa-off} -- sparse*
 * lab-all: --machine {spr|gnr},small,stack-table,sparse-ids -- sparse*
 * lab: --machine dmr -- hubs*
 * lab-all: --machine dmr,cores=1,dies=3{|,numa-off} --kernel @ends -- hubs*
 * lab-all: --machine skl,cores=10 -- ten_slices*
 */
#include "counters.h"

static const char *buses_of(const char *unit, int box)
{
	const char *path = text(PMU_DIR "/uncore_%s_%d/root_buses", unit, box);

	return file_exists("%s", path) ? file_read("%s", path) : "";
}

/* Traffic of known devices gave these away. */
static void xeon_8480_has_its_boxes_on_the_captured_buses(void **state)
{
	static const struct {
		int box, free_running;
		const char *buses;
	} stacks[] = {
		{ 5, 2, "0000:07 0000:81" },  { 7, 4, "0000:53 0000:d0" },
		{ 11, 6, "0000:25 0000:a0" }, { 8, 7, "0000:1e 0000:99" },
		{ 2, 9, "0000:3c 0000:b8" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(stacks); i++) {
		assert_string_equal(buses_of("iio", stacks[i].box),
				    stacks[i].buses);
		assert_string_equal(buses_of("iio_free_running",
					     stacks[i].free_running),
				    stacks[i].buses);
	}
}

/* Free-running PMUs are numbered by their MSRs, whatever the table's ids are. */
static void stack_has_one_root_bus_on_both_its_pmus(void **state)
{
	uint64_t first_msr = machine_is("spr") ? 0x3000 : 0x2900;
	struct lab_box boxes = LAB_BOX("iio", 0, LAB_ALL);
	struct lab_box_info info;
	unsigned int labelled = 0;

	for (int i = 0; lab_describe(boxes, i, &info); i++) {
		uint64_t msr = lab_address(box_of(&info), LAB_BOX_CONTROL, 0);
		const char *buses = buses_of("iio", info.box);

		assert_string_equal(buses,
				    buses_of("iio_free_running",
					     (msr - first_msr) / 0x10));
		labelled += !!*buses;
	}
	assert_true(labelled >= 3);
}

static void assert_iostat_refuses(void)
{
	const char *output = shell_try("perf iostat list").output;

	/* The first is its answer where there is no box 0. */
	if (!strstr(output, "Unsupported uncore pmu configuration"))
		assert_contains(output, "Mode iostat is not supported");
	assert_null(strstr(output, "uncore_iio"));
}

static const char *buses_in(const char *command)
{
	return shell("%s 2>&1 | grep -oE '0000:..' | sort", command);
}

static void iostat_lists_every_root_bus(void **state)
{
	assert_string_equal(buses_in("perf iostat list"),
			    buses_in("cat " PMU_DIR "/uncore_iio_[0-9]*/root_buses"));
	assert_true(pmu_count("uncore_iio_*/die*") >= 8);
}

static void iostat_refuses_once_a_dead_box_makes_a_gap(void **state)
{
	lab_fault(LAB_BOX("iio", LAB_ALL, 1), LAB_DEAD);
	use_driver("pmubox");
	assert_iostat_refuses();
	assert_true(*buses_of("iio", 2));
	lab_reset();
	use_driver("pmubox");
}

/* It stops at a gap in the ids, at box 10, and after as many dies as nodes. */
static void short_table_of_iostat_is_refused(void **state)
{
	assert_iostat_refuses();
}

static void assert_listed_boxes_count(void)
{
	struct lab_box_info info;
	unsigned int tried = 0;

	for_each_box(&info) {
		if (info.type_id >= 0 && (info.socket || box_is_first(&info)))
			assert_box_counts(&info, 1000 + tried++);
	}
	assert_true(tried >= 4);
}

static void assert_total(const char *unit, const char *pmu, int socket)
{
	struct lab_box boxes = LAB_BOX(unit, socket, LAB_ALL);
	int fd = event_open(socket, "%s/event=%d/", pmu, PLAIN_CODE);

	lab_inject(boxes, LAB_EVENT(PLAIN_CODE), 100);
	assert_int_equal(event_count(fd), 100 * lab_count_boxes(boxes));
	close(fd);
}

static void sparse_ids_count_beside_the_telemetry_driver(void **state)
{
	use_driver("none");
	shell("modprobe intel_vsec; ls -d /sys/bus/pci/drivers/intel_vsec/0000:*");
	use_driver("pmubox");
	assert_listed_boxes_count();
	assert_total("imc", "socket_imc", 1);
	assert_total("cha", "socket_cha", 1);
	if (lab_count_boxes(LAB_BOX("cxlcm", 1, LAB_ALL)) > 1)
		assert_total("cxlcm", "socket_cxlcm", 1);
	if (machine_is("spr"))
		assert_total("m2m", "socket_m2m", 1);
	assert_int_equal(log_count("no total"), 0);
	module_unload("intel_vsec");
}

/* A Diamond Rapids package has more dies than hubs. */
static void hubs_belong_to_the_first_die_of_their_package(void **state)
{
	int cpus = sysconf(_SC_NPROCESSORS_CONF) / 2;
	int dies = atoi(file_read("/sys/devices/system/cpu/cpu%d/topology/die_id",
				  cpus - 1)) + 1;

	assert_string_equal(file_read(PMU_DIR "/socket_imc/cpumask"),
			    text("0,%d", cpus));
	assert_true(dies > 2);
	assert_total("imc", "socket_imc", 0);
	assert_total("imc", "socket_imc", dies);
	assert_total("cbo", "socket_cbo", dies + 1);
}

/* No source has the addresses of the last two. */
static void ten_slices_have_no_total_of_eight(void **state)
{
	struct lab_box_info info;

	assert_int_equal(event_try(0, -1, "socket_cbox/llc_lookups/"), -ENODEV);
	assert_int_equal(pmu_count("uncore_cbox_*"), 8);
	for (int i = 0; i < 8; i++) {
		assert_true(lab_describe(LAB_BOX("cbox", 0, i), 0, &info));
		assert_box_counts(&info, 100 + i);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(xeon_8480_has_its_boxes_on_the_captured_buses),
		guest_test(stack_has_one_root_bus_on_both_its_pmus),
		guest_test(iostat_lists_every_root_bus),
		guest_test(iostat_refuses_once_a_dead_box_makes_a_gap),
		guest_test(short_table_of_iostat_is_refused),
		guest_test(sparse_ids_count_beside_the_telemetry_driver),
		guest_test(hubs_belong_to_the_first_die_of_their_package),
		guest_test(ten_slices_have_no_total_of_eight),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
