// SPDX-License-Identifier: GPL-2.0
/* Turns an entry of an event file into perf's terms. */
#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "cli/eventlist/event.h"
#include "cli/kernel/intree.h"
#include "cli/util/formula.h"
#include "cli/util/jsonfile.h"
#include "cli/util/split.h"
#include "cli/util/text.h"
#include "lib/port.h"

#define MAX_TEXT_LENGTH 256
#define TOR_INSERTS 0x35
#define TOR_OCCUPANCY 0x36
#define QPI_PACKETS 0x38
#define THREAD_FILTER 0x3ffULL
#define IIO_MASKS 0x7fff0ULL

/* A fixed or free-running counter has no use for those from UMASK_EXT on. */
enum column {
	DEPRECATED, EVENT_CODE, UMASK, UMASK_EXT, PORT_MASK, FC_MASK, COUNTER_MASK,
	INVERT, EDGE_DETECT, FILTER_VALUE, EXT_SEL, NUM_COLUMNS
};

static const struct {
	const char *key;
	uint64_t most;
} columns[NUM_COLUMNS] = {
	[DEPRECATED] = { "Deprecated", 1 },
	[EVENT_CODE] = { "EventCode", 0xff },
	[UMASK] = { "UMask", 0xff },
	[UMASK_EXT] = { "UMaskExt", UINT32_MAX },
	[PORT_MASK] = { "PortMask", 0xfff },
	[FC_MASK] = { "FCMask", 7 },
	[COUNTER_MASK] = { "CounterMask", 0xfff },
	[INVERT] = { "Invert", 1 },
	[EDGE_DETECT] = { "EdgeDetect", 1 },
	[FILTER_VALUE] = { "FILTER_VALUE", UINT32_MAX },
	[EXT_SEL] = { "ExtSel", 1 },
};

static const char *const text_keys[] = {
	"EventName", "Unit", "Counter", "CounterType", "Filter", "ScaleUnit", "MetricName", NULL
};

/* These do not change what is counted. */
static const char *const remarks[] = {
	"BriefDescription", "PublicDescription", "Errata", "Experimental", "MetricExpr",
	"MetricGroup", "PerPkg", "SampleAfterValue", NULL
};

/* Intel's words for no filter, and for bits that the entry's masks fill. */
static const char *const no_filters[] = {
	"", "0", "na", "null", "chnl", "fc, chnl", "CtrCtrl[55:32]", NULL
};

/* Besides those of the filter registers. */
static const char *const terms_in_filters[] = {
	"ch_mask", "fc_mask", "occ_sel", "occ_invert", "occ_edge", "tid_en", "thresh",
	"edge", "inv", NULL
};

/* Any other unit has Intel's name, in lower case. */
static const struct {
	const char *intel;
	const char *unit;
} renamed_units[] = {
	{ "cbo", "cbox" },
	{ "hac_cbo", "hac_cbox" },
	{ "imph-u", "arb" },
	{ "mchbm", "hbm" },
	{ "ncu", "clock" },
	{ "qpi ll", "qpi" },
	{ "sbo", "sbox" },
	{ "upi ll", "upi" },
};

/* Some lists give a client's clock to a unit that has no fixed counter. */
static const struct {
	const char *listed;
	const char *unit;
	int box;
} misplaced_clocks[] = {
	{ "arb", "clock", -1 },
	{ "santa", "cncu", 0 },
};

/* The first cause stands. */
static __printf(2, 3) void refuse(struct intel_event *event, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!event->refusal)
		event->refusal = xvasprintf(format, args);
	va_end(args);
}

uint64_t get_event_term(const struct intel_event *event, const char *name)
{
	auto_char *key = xasprintf(",%s=", name);
	const char *term = strstr(event->terms, key);

	return term ? strtoull(term + strlen(key), NULL, 16) : 0;
}

void set_event_term(struct intel_event *event, const char *name, uint64_t value)
{
	auto_char *key = xasprintf(",%s=", name);
	char *term = strstr(event->terms, key);

	if (term) {
		const char *rest = strchrnul(term + 1, ',');

		memmove(term, rest, strlen(rest) + 1);
	}
	if (value)
		append_text(&event->terms, "%s%#lx", key, value);
}

const char *threshold_term(const struct intel_event *event)
{
	/* A server's cache slices were called cbox too, with events UNC_C_*. */
	bool client = !strcmp(event->unit, "arb") ||
		      (!strcmp(event->unit, "cbox") && strncasecmp(event->name, "UNC_C_", 6));

	if (!strncmp(event->unit, "hac_", 4))
		return "threshold";
	return client ? "cmask" : "thresh";
}

bool is_filter_term(const char *name)
{
	return !fnmatch("@(config1|filter_*|@(match|mask)[01_]*)", name, FNM_EXTMATCH) &&
	       !name[strspn(name, WORD_LETTERS)];
}

/* The functions that return char * give NULL, or an error to be freed. */

static bool is_column(const char *key)
{
	for (size_t i = 0; i < NUM_COLUMNS; i++)
		if (!strcmp(key, columns[i].key))
			return true;
	return false;
}

static char *check_keys(const json_t *entry, struct intel_event *event)
{
	const json_t *value;
	const char *key;

	json_object_foreach((json_t *)entry, key, value) {
		if (is_column(key) || is_listed(key, remarks))
			continue;
		if (!is_listed(key, text_keys)) {
			if (!is_blank(value))
				refuse(event, "has the field \"%.40s\", whose effect is unknown",
				       key);
		} else if (!json_is_string(value) && !json_is_null(value)) {
			return xasprintf("%s: must be a string", key);
		} else if (json_string_length(value) > MAX_TEXT_LENGTH) {
			return xasprintf("%s: is longer than the limit of %d bytes", key,
					 MAX_TEXT_LENGTH);
		}
	}
	return NULL;
}

static char *read_columns(const json_t *entry, bool bare, uint64_t *values)
{
	for (size_t i = 0; i < NUM_COLUMNS; i++) {
		const char *key = columns[i].key, *text = text_of(entry, key);
		const json_t *value = json_object_get(entry, key);
		/* perf has both parts of the unit mask in one number. */
		uint64_t most = bare && i == UMASK ? (1ULL << 40) - 1 : columns[i].most;

		values[i] = json_integer_value(value);
		/* It also leaves out a code of 0. */
		if (!value && i == EVENT_CODE && !json_object_get(entry, "PerPkg"))
			return xasprintf("%s: is missing", key);
		if (value && !json_is_integer(value) && !parse_u64(text, &values[i]))
			return xasprintf("%s: is not a decimal or 0x number", key);
		if (values[i] > most)
			return xasprintf("%s: is above the limit of %#lx", key, most);
	}
	if (values[UMASK] >> 8 && values[UMASK_EXT] && values[UMASK] >> 8 != values[UMASK_EXT])
		return xstrdup("UMaskExt: differs from the upper bits of UMask");
	values[UMASK_EXT] |= values[UMASK] >> 8;
	values[UMASK] &= 0xff;
	return NULL;
}

static char *read_unit(const json_t *entry, struct intel_event *event)
{
	char *unit = xstrdup(text_of(entry, "Unit")), *letter;
	uint64_t box;

	for (letter = unit; *letter; letter++)
		*letter = tolower((unsigned char)*letter);
	for (size_t i = 0; i < ARRAY_SIZE(renamed_units); i++) {
		if (!strcmp(unit, renamed_units[i].intel)) {
			free(unit);
			unit = xstrdup(renamed_units[i].unit);
		}
	}
	event->unit = unit;
	if (!*unit)
		return xstrdup("Unit: is missing; this needs a file of uncore events");

	for (letter = unit; *(letter += strspn(letter, WORD_LETTERS)); *letter = '_')
		refuse(event, "is for the unit \"%.40s\", for which no PMU is known", unit);
	if (!strncmp(unit, "cpu", 3))
		refuse(event, "is an event of the cores");
	/* perf names a box, as in imc_free_running_1. */
	letter = strrchr(unit, '_');
	if (letter && letter != unit && parse_u64(letter + 1, &box) && box <= INT16_MAX) {
		event->box = box;
		*letter = '\0';
	}
	return NULL;
}

static char *read_counters(const json_t *entry, struct intel_event *event)
{
	auto_list numbers = split(text_of(entry, "Counter"), ", ");
	char **number = numbers;
	uint64_t counter;

	/* Some releases of perf leave them out. */
	if (!json_object_get(entry, "Counter") && json_object_get(entry, "PerPkg"))
		return NULL;
	for (; *number && parse_u64(*number, &counter) && counter < 64; number++)
		event->counters |= 1ULL << counter;
	if (*number || !event->counters)
		return xstrdup("Counter: must be a string such as \"0,1\" or \"FIXED\"");
	return NULL;
}

/* Such as "64Bytes". */
static void read_scale(const char *text, struct intel_event *event)
{
	char *unit;

	if (!*text)
		return;
	event->scale = strtod(text, &unit);
	unit += strspn(unit, " ");
	event->scale_unit = xstrdup(unit);
	if (!isfinite(event->scale) || event->scale <= 0 || strcspn(unit, ",.0123456789") == 0)
		refuse(event, "has the ScaleUnit \"%.40s\", which is not a number and a unit",
		       text);
}

/* perf's form of a filter is its terms, which it ORs with the others. */
static void add_filter_terms(const char *filter, struct intel_event *event)
{
	auto_list terms = split(filter, ", ");

	for (char **term = terms; *term; term++) {
		char *text = *term, *name = strsep(&text, "=");
		uint64_t value;

		if (text && parse_u64(text, &value) &&
		    (is_filter_term(name) || is_listed(name, terms_in_filters)))
			set_event_term(event, name, get_event_term(event, name) | value);
		else
			refuse(event, "has the Filter \"%.60s\", which is not understood", filter);
	}
	/* Some of its files leave this out, and the thread is then ignored. */
	if (get_event_term(event, "filter_tid"))
		set_event_term(event, "tid_en", 1);
}

/*
 * Many of perf's files give Skylake-SP's opcode filter as the low half of
 * config1, where a driver would ignore it. These events have only a thread
 * filter there.
 */
static void place_opcode_filter(struct intel_event *event)
{
	uint64_t filter = get_event_term(event, "config1");

	if (!strcmp(event->unit, "cha") && filter > THREAD_FILTER && filter <= UINT32_MAX &&
	    (event->code == TOR_INSERTS || event->code == TOR_OCCUPANCY))
		set_event_term(event, "config1", filter << 32);
}

static void add_filter(const char *filter, uint64_t value, struct intel_event *event)
{
	if (value && strcasecmp(filter, "Filter1")) {
		refuse(event, "has a FILTER_VALUE, which is understood only for Filter1");
	} else if (value) {
		set_event_term(event, "config1", value << 32);
	} else if (strchr(filter, '=')) {
		add_filter_terms(filter, event);
		place_opcode_filter(event);
	} else if (!strcmp(event->unit, "qpi") && (event->code & 0xff) == QPI_PACKETS) {
		/* Ivy Bridge's list names this for each kind of message, and gives no filter. */
		event->open_filter = xstrdup("of packets (:match0, :mask0, :match1 and :mask1)");
	} else if (!is_listed(filter, no_filters)) {
		event->open_filter = xstrdup(filter);
	}
}

static void encode_general(const json_t *entry, uint64_t *values, struct intel_event *event)
{
	/* An IIO has no upper umask: those bits are its two other masks. */
	if (!strcmp(event->unit, "iio")) {
		if (values[UMASK_EXT] & ~IIO_MASKS)
			refuse(event, "has bits in its upper unit mask that an IIO lacks");
		if (!values[PORT_MASK] && !values[FC_MASK]) {
			values[PORT_MASK] = values[UMASK_EXT] >> 4 & 0xfff;
			values[FC_MASK] = values[UMASK_EXT] >> 16 & 7;
		}
		values[UMASK_EXT] = 0;
	}

	event->code = values[EVENT_CODE] | values[EXT_SEL] << 8;
	event->terms = xasprintf("event=0x%lx", event->code);
	set_event_term(event, "umask", values[UMASK] | values[UMASK_EXT] << 8);
	set_event_term(event, "ch_mask", values[PORT_MASK]);
	set_event_term(event, "fc_mask", values[FC_MASK]);
	set_event_term(event, threshold_term(event), values[COUNTER_MASK]);
	set_event_term(event, "inv", values[INVERT]);
	set_event_term(event, "edge", values[EDGE_DETECT]);
	add_filter(text_of(entry, "Filter"), values[FILTER_VALUE], event);
}

static void place_clock(struct intel_event *event)
{
	for (size_t i = 0; i < ARRAY_SIZE(misplaced_clocks); i++) {
		if (!strcmp(event->unit, misplaced_clocks[i].listed)) {
			free(event->unit);
			event->unit = xstrdup(misplaced_clocks[i].unit);
			event->box = misplaced_clocks[i].box;
		}
	}
}

/* perf gives a free-running counter's unit and mask. Intel gives only a name. */
static void encode_special(const json_t *entry, const uint64_t *values,
			   struct intel_event *event)
{
	uint64_t umask = event->free_running ? values[UMASK] : 0;

	if (event->free_running && !strstr(event->unit, "_free_running")) {
		umask = free_running_umask(event->name, &event->box);
		if (umask)
			append_text(&event->unit, "_free_running");
	}
	if (event->fixed)
		place_clock(event);
	if (event->free_running && !umask)
		refuse(event, "is a free-running counter, whose place the file does not give");
	for (size_t i = UMASK_EXT; i < NUM_COLUMNS; i++)
		if (values[i])
			refuse(event, "has a %s, which its counter cannot take", columns[i].key);
	if (!is_listed(text_of(entry, "Filter"), no_filters))
		refuse(event, "has a Filter, which its counter cannot take");

	event->code = PMUBOX_FIXED_CONFIG;
	event->terms = xasprintf("event=%#x", PMUBOX_FIXED_CONFIG);
	set_event_term(event, "umask", umask);
}

static char *encode(const json_t *entry, uint64_t *values, struct intel_event *event)
{
	const char *type = text_of(entry, "CounterType"), *counter = text_of(entry, "Counter");

	event->free_running = !strcasecmp(type, "FREERUN") || strstr(event->unit, "_free_running");
	event->fixed = !event->free_running &&
		       (!strcasecmp(counter, "FIXED") || !strcasecmp(type, "FIXED") ||
			(!*counter && values[EVENT_CODE] == PMUBOX_FIXED_CONFIG && !values[UMASK]));
	if (event->fixed || event->free_running) {
		encode_special(entry, values, event);
		return NULL;
	}
	if (*type && strcasecmp(type, "PGMABLE"))
		refuse(event, "has the unknown CounterType \"%.40s\"", type);
	encode_general(entry, values, event);
	return read_counters(entry, event);
}

char *read_event(const json_t *entry, bool bare, struct intel_event *event)
{
	const char *name = text_of(entry, "EventName");
	const char *description = text_of(entry, "PublicDescription");
	uint64_t values[NUM_COLUMNS];
	char *error;

	event->name = xstrdup(name);
	event->description = xstrdup(*description ? description :
				     text_of(entry, "BriefDescription"));
	event->box = -1;
	/* The name goes into a string that perf parses, and a shell too. */
	if (!isalpha((unsigned char)*name) || name[strspn(name, WORD_LETTERS ".")])
		return xstrdup("EventName: must be a letter, then letters, digits, _ and .");
	error = check_keys(entry, event) ?: read_unit(entry, event) ?:
		read_columns(entry, bare, values) ?: encode(entry, values, event);
	if (error)
		return error;

	event->deprecated = values[DEPRECATED];
	read_scale(text_of(entry, "ScaleUnit"), event);
	/* Its codes are then only those of one term of the formula. */
	if (!strcasecmp(text_of(entry, "MetricName"), name))
		refuse(event, "is a formula of several events, for 'perf stat -M'");
	if (event->refusal) {
		free(event->terms);
		event->terms = NULL;
	}
	return NULL;
}

#define TEXTS_OF(event) { \
	&(event)->name, &(event)->description, &(event)->unit, &(event)->terms, \
	&(event)->refusal, &(event)->open_filter, &(event)->scale_unit }

struct intel_event copy_event(const struct intel_event *event)
{
	struct intel_event copy = *event;
	char **texts[] = TEXTS_OF(&copy);

	copy.description = "";
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (*texts[i])
			*texts[i] = xstrdup(*texts[i]);
	return copy;
}

void free_event(struct intel_event *event)
{
	char **texts[] = TEXTS_OF(event);

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		free(*texts[i]);
}
