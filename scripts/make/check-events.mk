# SPDX-License-Identifier: GPL-2.0
# The checks against other people's event lists: Intel's, perf's and libpfm4's.

.PHONY: check-events
check-events: ## check against Intel's event lists in EVENTS=DIR
	@scripts/check-events '$(EVENTS)'

build/tests/guest/published: LDLIBS += -ljansson
build/tests/events/%: LDLIBS += -ljansson

build/libpfm:
	@mkdir -p $(@D)
	dir=$$(scripts/lib/libpfm.sh) && ln -sfn "$$dir" $@

build/obj/tests/guest/client_libpfm.o: BASE_FLAGS += -isystem build/libpfm/include
build/obj/tests/guest/client_libpfm.o: | build/libpfm
build/tests/guest/client_libpfm: LDLIBS += build/libpfm/lib/x86_64-linux-gnu/libpfm.a
