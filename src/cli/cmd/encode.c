// SPDX-License-Identifier: GPL-2.0
/* pmubox encode: from an event's name to a string for perf stat -e. */
#include <stdio.h>
#include <string.h>

#include "cli/cmd/encode.h"
#include "cli/eventlist/files.h"
#include "cli/kernel/catalogue.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"

struct encoder {
	struct pmu_list pmus;
	struct perfmon files;
	struct pmubox_description **catalogues;
	bool socket;
	char *strings;		/* with commas between them */
	size_t num_strings;
};

static void add_string(struct encoder *encoder, char *string)
{
	append_text(&encoder->strings, "%s%s", encoder->num_strings++ ? "," : "", string);
	free(string);
}

static void encode_from_files(struct encoder *encoder, const char *name)
{
	const struct intel_event *event = find_intel_event(&encoder->files.events, name);
	auto_char *pmu = intel_pmu_name(event, &encoder->pmus, encoder->socket);

	if (encoder->pmus.count && !pmu_name_matches(&encoder->pmus, pmu))
		warnx("this machine has no %s, which %s needs", pmu, event->name);
	/* perf has no term for a scale. */
	if (event->scale_unit) {
		auto_char *unit = printable(event->scale_unit);

		warnx("multiply the count of %s by %.10g to get %s", event->name, event->scale,
		      unit);
	}
	add_string(encoder, intel_string(event, pmu));
}

/* @name is EVENT or EVENT.UMASK. */
static bool encode_named(struct encoder *encoder, const struct pmubox_type *type,
			 const struct pmubox_named_event *event,
			 const char *name, bool socket)
{
	size_t length = strcspn(name, ".");
	const struct pmubox_umask *umask;

	while (event && event->name &&
	       (strlen(event->name) != length ||
		strncasecmp(event->name, name, length)))
		event++;
	if (!event || !event->name)
		return false;

	umask = name[length] ? event->umasks : NULL;
	while (umask && umask->name &&
	       strcasecmp(umask->name, name + length + 1))
		umask++;
	if (name[length] && (!umask || !umask->name))
		return false;
	add_string(encoder, catalogue_string(type, event, umask, socket));
	return true;
}

struct names {
	const char **names;
	size_t count;
};

static void add_names(struct names *all, const char *prefix,
		      const struct pmubox_named_event *event)
{
	for (; event && event->name; event++) {
		const struct pmubox_umask *umask = event->umasks;

		*APPEND(all->names, all->count) = xasprintf("%s%s", prefix, event->name);
		for (; umask && umask->name; umask++)
			*APPEND(all->names, all->count) = xasprintf("%s%s.%s", prefix, event->name,
								    umask->name);
	}
}

static __noreturn void not_in_catalogue(const struct encoder *encoder, const char *name)
{
	struct names all = {};
	const char *hint;

	for (size_t i = 0; encoder->catalogues[i]; i++) {
		const struct pmubox_type *type = &encoder->catalogues[i]->type;
		const char *prefix = strchr(name, '/') ? xasprintf("%s/", type->name) : "";

		add_names(&all, prefix, type->events);
		add_names(&all, prefix, type->socket_events);
	}
	APPEND(all.names, all.count);
	hint = did_you_mean(name, all.names);
	errx(EXIT_FAILURE, "there is no event '%s'%s", printable(name),
	     *hint ? hint : "; 'pmubox list' shows the names");
}

/* @name may start with "UNIT/". Otherwise every unit that has it counts it. */
static void encode_from_catalogue(struct encoder *encoder, const char *name)
{
	const char *slash = strchr(name, '/'), *event = slash ? slash + 1 : name;
	size_t before = encoder->num_strings;

	for (size_t i = 0; encoder->catalogues[i]; i++) {
		const struct pmubox_type *type = &encoder->catalogues[i]->type;
		bool socket = encoder->socket &&
			      has_socket_pmu(encoder->catalogues[i]);

		if (slash && (strlen(type->name) != (size_t)(slash - name) ||
			      strncasecmp(type->name, name, slash - name)))
			continue;
		if (!encode_named(encoder, type, type->events, event, socket))
			encode_named(encoder, type, type->socket_events, event,
				     true);
	}
	if (encoder->num_strings == before)
		not_in_catalogue(encoder, name);
}

static int run_encode(int argc, char **argv)
{
	static const struct option options[] = {
		{ "events", required_argument, NULL, 'e' },
		{ "perfmon", required_argument, NULL, 'P' },
		{ "socket", no_argument, NULL, 's' },
		{}
	};
	struct encoder encoder = {};
	struct file_options files = {};
	bool from_files;
	int option;

	while ((option = next_option(argc, argv, "e:P:s", options)) != -1) {
		note_file_option(&files, option, optarg);
		encoder.socket |= option == 's';
	}
	expect_operands(argc, argv, 1, INT_MAX);
	from_files = read_file_options(&files, &encoder.files, false);
	encoder.pmus = list_pmus();
	if (!from_files)
		encoder.catalogues = read_catalogues(&encoder.pmus);

	for (int i = optind; i < argc; i++) {
		if (from_files)
			encode_from_files(&encoder, argv[i]);
		else
			encode_from_catalogue(&encoder, argv[i]);
	}

	puts(encoder.strings);
	free(encoder.strings);
	if (!from_files)
		free_catalogues(encoder.catalogues);
	free_perfmon(&encoder.files);
	free_pmus(&encoder.pmus);
	return EXIT_SUCCESS;
}

const struct command encode_command = {
	.name = "encode",
	.summary = "turn the name of an event into a string for 'perf stat -e'",
	.help = "Usage: pmubox encode [--perfmon DIR] [--events FILE]... [--socket] NAME...\n"
		"\n"
		"Print a string for 'perf stat -e' that counts each NAME, in any case. A\n"
		"NAME from the catalogue is EVENT or EVENT.UMASK, and may start with UNIT/.\n"
		"One from files may end with modifiers, such as :c1 or :filter1=0x40433.\n"
		"\n"
		"Options:\n"
		"  -P, --perfmon DIR  look in this CPU's files of a checkout of intel/perfmon\n"
		"  -e, --events FILE  look in an uncore event file of Intel's or of perf's\n"
		"  -s, --socket       count on the socket PMU, not on each box\n"
		"\n"
		"Examples:\n"
		"  pmubox encode --socket imc/cas_count_read\n"
		"  perf stat -a -e \"$(pmubox encode -P ~/perfmon \\\n"
		"          UNC_CHA_TOR_INSERTS.IA_MISS)\" sleep 1\n",
	.run = run_encode,
};
