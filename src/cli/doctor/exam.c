// SPDX-License-Identifier: GPL-2.0
/* What the doctor's checks share. */
#include <string.h>

#include "cli/doctor/exam.h"
#include "cli/util/text.h"

void report(struct exam *exam, const char *check, enum level level,
	    const char *remedy, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*APPEND(exam->findings, exam->num_findings) = (struct finding){
		.check = check,
		.level = level,
		.text = xvasprintf(format, args),
		.remedy = remedy,
	};
	va_end(args);
}

bool counts_memory(const json_t *unit)
{
	return strstr(text_of(unit, "totals"), "memory_read_bytes");
}

bool has_boxes(const struct exam *exam, enum driver driver)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, &exam->pmus)
		if (pmu->kind == PMU_BOX && driver == (is_ours(pmu) ? OURS : IN_TREE))
			return true;
	return false;
}
