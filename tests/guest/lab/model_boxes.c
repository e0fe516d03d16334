// SPDX-License-Identifier: GPL-2.0
/*
 * Every counter of every box counts what is injected, under the name that the
 * model has for its unit.  With the in-tree driver this proves the model and
 * its names; with ours on Linux 6.1 it proves that we have those names there.
 *
 * lab-all: --driver in-tree --kernel @stock
 * lab: --driver in-tree --kernel newest --machine {spr|gnr}
 * lab-all: --driver in-tree --kernel newest --machine {@families|unknown}
 * lab: --machine {@families|unknown}
 * lab-all: --kernel debug --machine @xeons,small -- every_counter*
 * lab-all: --machine @variants
 * lab-all: --machine gnr --kernel 5.10
 * lab-all: --driver in-tree --kernel newest --machine {@variants|spr,dies=2}
 * lab-all: --driver in-tree --kernel newest --machine spr,{snc=2|reversed|ubox}
 * lab-all: --driver in-tree --kernel newest --machine skl,cores={8|10}
 * lab-all: --driver in-tree --kernel newest --machine {skl|adl},high-mchbar
 * lab-all: --driver in-tree --kernel newest --machine adl,one-controller
 * lab-all: --driver in-tree --kernel newest --machine hsx{|,ex|,sboxes=2|,bdx,ex|,bdx-de}
 * lab-all: --driver in-tree --kernel newest --machine snbep{|,ivbep|,ivb-ex,r3qpis=2}
 * lab-all: --driver in-tree --kernel newest --machine {snr|snb|snb,model=0x3c|icl}
 * lab-all: --driver in-tree --kernel newest --machine mtl{|,model=0xc6,crossed-gates}
 * lab-all: --driver in-tree --kernel newest --machine lnl{|,slices=2,open-gates}
 * lab-all: --driver in-tree --kernel newest --machine {ptl|nvl|nvl,high-safbar,open-gates}
 * lab-all: --driver in-tree --kernel newest --machine {hsx,no-capid,reversed|genoa,snc=2}
 * lab-all: --driver in-tree --kernel newest --machine ptl,model=0xd5,two-globals,wide-freeze
 * lab-all: --driver in-tree --kernel newest --machine rome{|,naples|,milan|,family=0x18,model=0}
 * lab-all: --driver in-tree --kernel newest --machine genoa{|,gaps|,bergamo,umc-stride=2}
 * lab-all: --driver in-tree --kernel newest --machine {turin|turin,venice}
 * lab-all: --driver in-tree --kernel newest --machine ryzen{|,first-cores=1}
 * lab-all: --machine {rome|rome,naples|rome,milan|genoa|genoa,gaps|turin,venice|ryzen}
 */
#include "boxes.h"

static bool unit_is(const struct lab_box_info *info, const char *unit)
{
	return !strcmp(info->unit, unit);
}

static bool is_link(const struct lab_box_info *info)
{
	return unit_is(info, "upi") || unit_is(info, "m3upi");
}

static bool is_amd(void)
{
	return lab_count_boxes(LAB_BOX("df", LAB_ALL, LAB_ALL));
}

static bool is_ring(void)
{
	return machine_is("snbep") || machine_is("hsx");
}

static bool by_amd_uncore(void)
{
	return is_amd() && !driver_is("pmubox");
}

/* Boxes that the driver does not offer, or that the in-tree one gets wrong. */
static bool is_left_out(const struct lab_box_info *info)
{
	if (info->fault != LAB_HEALTHY)
		return true;
	/* It takes 64 counters for none. */
	if (by_amd_uncore())
		return unit_is(info, "imc") &&
		       lab_count_boxes(LAB_BOX("imc", info->socket, LAB_ALL)) == 16;
	/* Linux's offsets for this box overlap. */
	if (machine_is("lnl"))
		return unit_is(info, "sncu");
	if (machine_is("skl"))
		return unit_is(info, "cbox") && info->box >= 8;
	if (machine_is("dmr") && info->free_running)
		return !driver_is("in-tree");
	if (machine_is("dmr"))
		return unit_is(info, "mse") || unit_is(info, "sb2ucie");
	if (machine_is("unknown"))
		return info->free_running;
	if (!driver_is("in-tree"))
		return false;
	if (machine_is("spr"))
		return is_link(info) && info->box && !linux_up_to("6.1");
	return machine_is("skx") && info->box >= 3 &&
	       (unit_is(info, "upi") || unit_is(info, "m2pcie"));
}

static bool may_be_unnamed(const struct lab_box_info *info)
{
	if (machine_is("unknown"))
		return true;
	if (!machine_is("spr") || !driver_is("in-tree"))
		return false;
	return unit_is(info, "ubox") ||
	       (linux_up_to("6.1") && info->type_id >= 12);
}

/* amd_uncore numbers the memory controllers on through the nodes. */
static const char *amd_pmu(const struct lab_box_info *info)
{
	unsigned int number = info->box;

	if (!unit_is(info, "imc"))
		return text("%s_%s", by_amd_uncore() ? "amd" : "uncore",
			    info->unit);
	if (!by_amd_uncore())
		return named_pmu(info);

	for (int node = 0; node < info->socket; node++)
		number += lab_count_boxes(LAB_BOX("imc", node, LAB_ALL));
	return text("amd_umc_%u", number);
}

/* The name lasts until the next call. */
static const char *pmu_of(const struct lab_box_info *info)
{
	const char *pmu = is_amd()	       ? amd_pmu(info) :
			  may_be_unnamed(info) ? any_pmu(info) :
						 named_pmu(info);
	static char name[64];

	/* The type has two boxes, though this part has one. */
	if (!pmu && machine_is("hsx") && unit_is(info, "ha") && !info->box)
		pmu = "uncore_ha_0";
	if (!pmu)
		fail_msg("%s box %d has no PMU", info->unit, info->box);
	snprintf(name, sizeof(name), "%s", pmu);
	return name;
}

static int open_on_box(const struct lab_box_info *info, const char *pmu,
		       struct lab_event event)
{
	struct perf_event_attr attr;

	if (!is_amd()) {
		move_to_box(info, pmu);
		return open_raw(pmu, info->socket, event);
	}
	/* amd_uncore trusts its write to an idle counter: see model_zen.c. */
	if (by_amd_uncore())
		lab_quirk(box_of(info), LAB_IDLE_DEAF_COUNTERS, 0);
	attr = event_attr("%s/config=%#" PRIx64 "/", pmu, event.config);
	return event_open_attr(&attr, -1, info->cpu, -1);
}

/* Counts the events at once, each with its own amount. */
static void count_events(const struct lab_box_info *info, const char *pmu,
			 const struct lab_event *events, unsigned int count)
{
	static uint64_t amount = 1000;
	int fds[32];

	assert_in_range(count, 1, ARRAY_SIZE(fds));
	for (unsigned int i = 0; i < count; i++) {
		fds[i] = open_on_box(info, pmu, events[i]);
		if (fds[i] < 0)
			fail_msg("%s, config %#" PRIx64 ": %s", pmu,
				 events[i].config, strerror(-fds[i]));
	}
	for (unsigned int i = 0; i < count; i++)
		lab_inject(box_of(info), events[i], amount + i);

	for (unsigned int i = 0; i < count; i++, amount++) {
		uint64_t counted = event_count(fds[i]);

		if (counted != amount)
			fail_msg("%s on socket %d, config %#" PRIx64
				 ": %" PRIu64 " injected, %" PRIu64 " counted",
				 pmu, info->socket, events[i].config, amount,
				 counted);
		close(fds[i]);
	}
}

static bool offers_fixed_counter(const struct lab_box_info *info)
{
	if (machine_is("unknown"))
		return false;
	/* Only PCM knows the clock of a UBOX that a table lists. */
	return info->fixed && !(unit_is(info, "ubox") && info->type_id >= 0);
}

/*
 * A table does not give the step between controls.  For a memory-mapped type
 * that it does not know, a driver takes 4 bytes, and the CXL units have 8.
 */
static unsigned int usable_counters(const struct lab_box_info *info)
{
	if (may_be_unnamed(info) && !strncmp(info->unit, "cxl", 3))
		return 1;
	/* Intel's lists use only these, and so does pmubox. */
	if (is_ring() && unit_is(info, "irp") && driver_is("pmubox"))
		return 2;
	return info->counters;
}

static void every_counter_counts(void **state)
{
	struct lab_box_info info;
	unsigned int boxes = 0;

	lab_clocks(false);
	for_each_box(&info) {
		struct lab_event events[32];
		unsigned int count;

		if (is_left_out(&info))
			continue;
		for (count = 0; count < usable_counters(&info); count++)
			events[count] =
				info.free_running ?
					lab_free_event(box_of(&info), count) :
					LAB_EVENT(PLAIN_CODE + count);
		if (offers_fixed_counter(&info))
			events[count++] = LAB_EVENT(FIXED_CONFIG);
		count_events(&info, pmu_of(&info), events, count);
		boxes++;
	}
	assert_true(boxes);
}

/* A field can be counted with only if the driver writes all of its bits. */
static bool loses_bits(const struct lab_box_info *info, const char *field,
		       struct lab_event event)
{
	bool high = event.config >> 32;

	if (!driver_is("in-tree"))
		return false;
	if (strstr(field, "filter_band"))
		return strcmp(field, "filter_band0");
	if (!strcmp(field, "filter_tid"))
		return machine_is("icx") || machine_is("snr");
	/* It is published as bits 14 to 51. */
	if (is_ring() && !strcmp(field, "occ_edge"))
		return true;
	if (unit_is(info, "pcie3"))
		return false;
	if (info->access == LAB_PCI)
		return high && !machine_is("spr") && !machine_is("gnr");
	return high && info->access == LAB_MMIO;
}

/* model_ring.c and model_zen.c have these, which need other events. */
static bool is_special(const struct lab_box_info *info, const char *field)
{
	if (unit_is(info, "l3"))
		return strcmp(field, "event") && strcmp(field, "umask");
	return unit_is(info, "ubox") && strstr(field, "filter_");
}

static void every_field_counts(void **state)
{
	struct lab_box_info info;

	/* On Diamond Rapids' imc, "thresh" includes the bit of "inv". */
	lab_clocks(false);
	for_each_box(&info) {
		const char *pmu;
		glob_t fields;

		if (is_left_out(&info) || info.free_running || !info.counters ||
		    !box_is_first(&info))
			continue;
		pmu = pmu_of(&info);
		list_fields(pmu, &fields);
		for (char **path = fields.gl_pathv; *path; path++) {
			const char *field = basename(*path);
			struct lab_event event;

			if (is_special(&info, field))
				continue;
			event = event_with_field(pmu, field);
			/* Some formats are wider than their registers. */
			event.config &= info.config_bits;
			if (!loses_bits(&info, field, event))
				count_events(&info, pmu, &event, 1);
		}
		globfree(&fields);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(every_counter_counts),
		guest_test(every_field_counts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
