// SPDX-License-Identifier: GPL-2.0
/*
 * Turns what CPUID says into a description of an Intel core's PMU.
 * Intel SDM vol. 3B, "Performance Monitoring".
 */
#include "core/intel.h"
#include "core/models.h"
#include "lib/reason.h"
#include "lib/width.h"

/* CPUID leaf 0xA. */
#define EAX_VERSION		GENMASK(7, 0)
#define EAX_GENERAL		GENMASK(15, 8)
#define EAX_GENERAL_BITS	GENMASK(23, 16)
#define EAX_ARCH_EVENTS		GENMASK(31, 24)
#define EDX_FIXED		GENMASK(4, 0)
#define EDX_FIXED_BITS		GENMASK(12, 5)
#define EDX_NO_ANY_THREAD	BIT(15)

/* That leaf is believed for this many counters; leaf 0x23 can list more. */
#define LEAF_A_GENERAL		8
#define LEAF_A_FIXED		4

#define IA32_PMC0		0xc1
#define IA32_PERFEVTSEL0	0x186
#define IA32_FIXED_CTR0		0x309
#define IA32_FIXED_CTR_CTRL	0x38d
#define IA32_GLOBAL_STATUS	0x38e
#define IA32_GLOBAL_CTRL	0x38f
#define IA32_GLOBAL_OVF_CTRL	0x390
#define IA32_A_PMC0		0x4c1
/* From version 6, each counter has a block of MSRs. */
#define IA32_PMC_GP0_CTR	0x1900
#define IA32_PMC_GP0_CFG_A	0x1901
#define IA32_PMC_FX0_CTR	0x1980
#define BLOCK_MSRS		4

/* A write to IA32_PMCx sets this many bits, and extends the sign. */
#define LEGACY_WRITE_BITS	32

static const struct pmubox_format formats[] = {
	{ "event",		PMUBOX_CORE_EVENT },
	{ "pc",			PMUBOX_CORE_PC },
	{ "any",		PMUBOX_CORE_ANY },
	{ "counter_mask",	PMUBOX_CORE_COUNTER_MASK },
	CORE_COMMON_FORMATS,
	{}
};

/*
 * By their bit in EBX. No PMU but ours has these names: perf opens a bare name
 * on each PMU that does, and we and the built-in one exclude each other.
 */
static const struct pmubox_named_event arch_events[CORE_ARCH_EVENTS] = {
	{ "arch_cycles",		"event=0x3c,umask=0x00" },
	{ "arch_instructions",		"event=0xc0,umask=0x00" },
	{ "arch_ref_cycles",		"event=0x3c,umask=0x01" },
	{ "arch_llc_references",	"event=0x2e,umask=0x4f" },
	{ "arch_llc_misses",		"event=0x2e,umask=0x41" },
	{ "arch_branches",		"event=0xc4,umask=0x00" },
	{ "arch_branch_misses",		"event=0xc5,umask=0x00" },
	{ "arch_topdown_slots",		"event=0xa4,umask=0x01" },
};

static const struct pmubox_named_event fixed_events[CORE_MAX_FIXED] = {
	{ "fixed_instructions",		"event=0x00,umask=0x01" },
	{ "fixed_cycles",		"event=0x00,umask=0x02" },
	{ "fixed_ref_cycles",		"event=0x00,umask=0x03" },
	{ "fixed_topdown_slots",	"event=0x00,umask=0x04" },
	{ "fixed_topdown_bad_spec",	"event=0x00,umask=0x05" },
	{ "fixed_topdown_fe_bound",	"event=0x00,umask=0x06" },
	{ "fixed_topdown_retiring",	"event=0x00,umask=0x07" },
};

static const struct core_hardware architecture = {
	.type = {
		.name = "core",
		.ops = &pmubox_msr_ops,
		.num_boxes = 1,
		.perf_ctr = IA32_PMC0,
		.event_ctl = IA32_PERFEVTSEL0,
		.ctr_step = 1,
		.event_mask = CORE_CODE_MASK | PMUBOX_CORE_EDGE | PMUBOX_CORE_PC |
			      PMUBOX_CORE_ANY | PMUBOX_CORE_INV | PMUBOX_CORE_CMASK,
		.enable = CORE_SELECT_ENABLE | CORE_SELECT_INT,
		.fixed_ctr = IA32_FIXED_CTR0,
		.fixed_ctl = IA32_FIXED_CTR_CTRL,
		.global_ctl = IA32_GLOBAL_CTRL,
		.formats = formats,
	},
	.status = IA32_GLOBAL_STATUS,
	.status_clear = IA32_GLOBAL_OVF_CTRL,
	.reservation = IA32_PERFEVTSEL0,
	.event_field = PMUBOX_CORE_EVENT,
	.counter_field = PMUBOX_CORE_COUNTER_MASK,
	.fixed_codes = true,
	.write_bits = LEGACY_WRITE_BITS,
};

static bool usable_width(unsigned int bits)
{
	return bits >= LEGACY_WRITE_BITS && bits <= 64;
}

/* On a hybrid CPU, leaf 0xA has only the counters that every kind of core has. */
static u64 listed_counters(const struct core_hardware *hw, const struct core_intel_id *id)
{
	u64 general = pmubox_mask(min_t(u8, FIELD_GET(EAX_GENERAL, id->eax), LEAF_A_GENERAL));
	u64 fixed = pmubox_mask(FIELD_GET(EDX_FIXED, id->edx));

	if (hw->version >= 5)
		fixed |= id->ecx;
	fixed &= pmubox_mask(LEAF_A_FIXED);

	if (hw->version >= 5 && id->general) {
		general = id->general & CORE_GENERAL_MASK;
		fixed = id->fixed & pmubox_mask(CORE_MAX_FIXED);
	}
	return general | fixed << CORE_FIXED;
}

static void find_counters(struct core_hardware *hw, const struct core_intel_id *id)
{
	hw->counters = listed_counters(hw, id);
	if (id->hybrid)
		hw->counters |= hw->model->unlisted;

	hw->type.num_counters = fls64(hw->counters & CORE_GENERAL_MASK);
	hw->type.perf_ctr_bits = FIELD_GET(EAX_GENERAL_BITS, id->eax);
	if (hw->counters >> CORE_FIXED)
		hw->type.fixed_ctr_bits = FIELD_GET(EDX_FIXED_BITS, id->edx);
	if (id->force_abort)
		hw->counters &= ~BIT_ULL(3);
}

static void find_registers(struct core_hardware *hw, const struct core_intel_id *id)
{
	if (id->full_width) {
		hw->type.perf_ctr = IA32_A_PMC0;
		hw->write_bits = hw->type.perf_ctr_bits;
	}
	if (hw->version >= 6) {
		hw->type.perf_ctr = IA32_PMC_GP0_CTR;
		hw->type.event_ctl = IA32_PMC_GP0_CFG_A;
		hw->type.fixed_ctr = IA32_PMC_FX0_CTR;
		hw->type.ctr_step = BLOCK_MSRS;
		hw->write_bits = hw->type.perf_ctr_bits;
		/* A built-in driver that uses these MSRs cannot reserve them. */
		hw->reservation_in_doubt = true;
	}
}

static void find_events(struct core_hardware *hw, const struct core_intel_id *id)
{
	unsigned int listed = FIELD_GET(EAX_ARCH_EVENTS, id->eax);
	struct pmubox_named_event *next = hw->events;
	unsigned int i;

	for (i = 0; i < CORE_ARCH_EVENTS; i++)
		if (i < listed && !(id->ebx & BIT(i)))
			*next++ = arch_events[i];
	for (i = 0; i < CORE_MAX_FIXED; i++)
		if (hw->counters & BIT_ULL(CORE_FIXED + i))
			*next++ = fixed_events[i];
	hw->type.events = hw->events;
}

int core_describe_intel(struct core_hardware *hw, const struct core_intel_id *id,
			struct pmubox_reason *why)
{
	unsigned int version = FIELD_GET(EAX_VERSION, id->eax);

	if (version < 2)
		return pmubox_because(why, -ENODEV,
				      "this CPU, or its hypervisor, offers no architectural PMU of version 2 or later");
	if (version > 6)
		return pmubox_because(why, -ENODEV,
				      "PMU version %u is newer than this driver, which knows 2 to 6",
				      version);

	*hw = architecture;
	hw->version = version;
	hw->any_thread = version >= 3 && !(id->edx & EDX_NO_ANY_THREAD);
	hw->model = core_find_model(id->family, id->model, id->core_type, id->hybrid);
	if (id->hybrid)
		hw->kind = core_find_kind(id->family, id->model, id->core_type);
	hw->type.constraints = hw->model->constraints;
	hw->type.unconstrained = hw->model->unconstrained;
	find_counters(hw, id);
	find_registers(hw, id);
	find_events(hw, id);

	if (!hw->type.num_counters || !usable_width(hw->type.perf_ctr_bits) ||
	    (hw->counters >> CORE_FIXED &&
	     !usable_width(hw->type.fixed_ctr_bits)))
		return pmubox_because(why, -ENODEV,
				      "CPUID leaf 0xA describes no usable counters (EAX %#x, EDX %#x)",
				      id->eax, id->edx);
	return 0;
}
