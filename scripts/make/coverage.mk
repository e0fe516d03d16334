# SPDX-License-Identifier: GPL-2.0

.PHONY: coverage

coverage: ## which lines of the modules the debug kernel's tests run
	@scripts/coverage --all
