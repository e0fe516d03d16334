#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: module-sources.sh [PMUBOX_TESTS=1]
# Lists the files of the working directory that the modules are built from, for
# the lab, for lint and for DKMS. Kbuild decides: they are in the directories of
# its objects, whatever the kernel's configuration.

unset MAKEFLAGS MAKELEVEL
exec make -srf Kbuild -f - src=. CONFIG_SHELL=: CONFIG_CONFIGFS_FS=y \
	CONFIG_KUNIT=y "$@" list <<'END'
dirs := $(dir $(foreach module,$(obj-m),$(or $($(module:.o=-y)),$(module))))
files := $(wildcard $(foreach dir,$(sort $(dirs)) include/*/, \
	$(addprefix $(dir)*.,c h def sh)))

list:
	@printf '%s\n' $(sort Kbuild $(filter-out %.mod.c,$(files)))
END
