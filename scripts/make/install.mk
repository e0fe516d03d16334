# SPDX-License-Identifier: GPL-2.0
# Installation through DKMS, and the packages, which hold the same files.

VERSION := $(shell sed -n 's/.*PMUBOX_VERSION "\(.*\)"/\1/p' src/lib/version.h)

PREFIX ?= /usr/local
UNIT_DIR ?= $(PREFIX)/lib/systemd/system
RULES_DIR ?= /etc

SOURCE_DIR = $(DESTDIR)/usr/src/pmubox-$(VERSION)
MODULE_SOURCES = $(shell scripts/lib/module-sources.sh)

# SOURCE:DESTINATION
COMMAND_FILES = \
	Documentation/pmubox.8:$(PREFIX)/share/man/man8/pmubox.8 \
	src/cli/dist/pmubox.bash:$(PREFIX)/share/bash-completion/completions/pmubox \
	src/cli/dist/pmubox-export.service:$(UNIT_DIR)/pmubox-export.service \
	$(foreach file,$(wildcard include/uapi/*.h), \
		$(file):$(PREFIX)/include/$(notdir $(file)))
BOOT_FILES = \
	scripts/package/udev.rules:$(RULES_DIR)/udev/rules.d/60-pmubox.rules \
	scripts/package/modprobe.conf:$(RULES_DIR)/modprobe.d/pmubox.conf

install_files = for pair in $1; do \
	install -D -m 644 "$${pair%%:*}" "$(DESTDIR)$${pair\#*:}" || exit; done
remove_files = for pair in $1; do rm -f "$(DESTDIR)$${pair\#*:}"; done

.PHONY: install uninstall deb rpm install-command install-source remove-files

install: ## the modules, through DKMS, and the command
	@MAKE='$(MAKE)' scripts/package/install '$(VERSION)' '$(KVER)'

uninstall: ## undo that, and give the uncore back to the in-tree driver
	@MAKE='$(MAKE)' scripts/package/install --remove

deb: ## the Debian packages, in build/
	@scripts/package/deb '$(VERSION)'

rpm: ## a DKMS package, and a source package of the command, in build/
	@scripts/package/rpm '$(VERSION)'

install-command: build/pmubox
	install -D build/pmubox '$(DESTDIR)$(PREFIX)/bin/pmubox'
	$(call install_files,$(COMMAND_FILES))
	sed -i 's|=/usr/bin/|=$(PREFIX)/bin/|' \
		'$(DESTDIR)$(UNIT_DIR)/pmubox-export.service'

install-source:
	@$(call install_files,$(foreach file,$(MODULE_SOURCES), \
		$(file):/usr/src/pmubox-$(VERSION)/$(file)))
	chmod +x '$(SOURCE_DIR)/src/compat/probe.sh'
	install scripts/package/unload '$(SOURCE_DIR)'
	sed 's/@VERSION@/$(VERSION)/' scripts/package/dkms.conf \
		>'$(SOURCE_DIR)/dkms.conf'
	$(call install_files,$(BOOT_FILES))

remove-files:
	rm -f '$(DESTDIR)$(PREFIX)/bin/pmubox'
	$(call remove_files,$(COMMAND_FILES) $(BOOT_FILES))
