# SPDX-License-Identifier: GPL-2.0
# Judges the output of one test program, which ends with "#! status N".
# Prints "PASSED FAILED". A skip is a failure, and so is a broken plan.

/^1\.\.[0-9]+/ { planned += substr($1, 4) }
/^ok( |$)/ { if (toupper($0) ~ /# *(SKIP|TODO)/) failed++; else passed++ }
/^not ok( |$)/ { failed++ }
/^#! status / { status = $3 }

END {
	if (!planned || planned != passed + failed || status != "0")
		failed += !failed
	print passed + 0, failed + 0
}
