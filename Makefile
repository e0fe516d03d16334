# SPDX-License-Identifier: GPL-2.0
# "make help" lists the targets. Kbuild describes the modules, and the files in
# scripts/make/ the rest.

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build

release = $(shell cut -sd'"' -f2 '$(KDIR)/include/generated/utsrelease.h' 2>/dev/null)
too_old = $(if $(release),$(shell scripts/package/check-kernel '$(release)' 2>&1))

.DELETE_ON_ERROR:
.PHONY: all modules clean help

all: modules cli ## the modules for the running kernel (or KDIR), and the command

modules:
	@test -d '$(KDIR)' || { echo "No kernel headers in $(KDIR): install" \
		"those of Linux $(KVER), or set KDIR." >&2; exit 1; }
	$(if $(too_old),$(error $(too_old)))
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules

clean: ## remove what was built in this directory
	rm -rf build
	if test -d '$(KDIR)'; then $(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean; fi

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile scripts/make/*.mk | \
		expand -t 14

# The others use the functions of compile.mk, so it goes first.
include scripts/make/compile.mk
include $(filter-out %/compile.mk,$(sort $(wildcard scripts/make/*.mk)))
