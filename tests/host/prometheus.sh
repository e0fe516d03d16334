#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Gives an export from the lab to the real promtool and node exporter. They are
# only unpacked, since their packages would start daemons.
#
# lab: --driver pmubox
# lab-all: --driver in-tree --kernel 6.12

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=scripts/lib/archive.sh
. scripts/lib/archive.sh
# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

lab_options=("$@")
tools=$cache/prometheus
PATH=$tools/usr/bin:$PATH

fetch_tools() {
	say "fetching promtool and the node exporter (30 MB)"
	archive_open bookworm
	unpack prometheus prometheus-node-exporter
	rm usr/bin/prometheus
}

# tests/guest/cli/amd_command.sh has those that only AMD's CPUs count.
rules_name_exported_events() {
	local event

	while read -r event; do
		matches "$(<"$work/textfiles/pmubox.prom")" "event=\"($event)\""
	done < <(sed -nE 's/.*event=~?"([^"]*)".*/\1/p' Documentation/pmubox-rules.yml |
		grep -v ^llc_miss_sample)
}

test_promtool_accepts_the_export() {
	cached "$tools" fetch_tools
	mkdir "$work/textfiles"
	# shellcheck disable=SC2016
	scripts/lab "${lab_options[@]}" --share "$work/textfiles" -- bash -ec '
		. tests/guest/lib/traffic.sh
		name_bus "$odd_name"
		in_background pmubox export -m all -i 1 /share/pmubox.prom
		eventually test -e /share/pmubox.prom
		labctl inject imc:1:3 $cas_read 1000'
	promtool check metrics <"$work/textfiles/pmubox.prom"
	matches "$(<"$work/textfiles/pmubox.prom")" '^pmubox_upi_bytes_total'
	[[ ${lab_options[*]} == *in-tree* ]] || rules_name_exported_events
}

listening_port() {
	port=$(sed -n 's/.*Listening on.*127\.0\.0\.1:\([0-9]*\).*/\1/p' "$work/log")
	[[ $port ]]
}

test_node_exporter_serves_it() {
	local served

	in_background prometheus-node-exporter --web.listen-address=127.0.0.1:0 \
		--collector.disable-defaults --collector.textfile \
		--collector.textfile.directory="$work/textfiles" 2>"$work/log"
	eventually listening_port
	exec 4<>"/dev/tcp/127.0.0.1/$port"
	printf 'GET /metrics HTTP/1.0\r\n\r\n' >&4
	served=$(grep -aE '^(pmubox|node_textfile)' <&4)
	matches "$served" '^node_textfile_scrape_error 0' \
		'^pmubox_memory_bytes_total\{channel="3",die="0",direction="read",node="1",socket="1"\} 64000$' \
		'^pmubox_pcie_bytes_total\{bus="=a\\"b\\\\c,\\n.\[31m\{d\}",die="0",direction="write"'
	equal "$(grep -c ^pmubox <<<"$served")" \
		"$(grep -c ^pmubox "$work/textfiles/pmubox.prom")"
}

test_example_queries() {
	cached "$tools" fetch_tools
	promtool test rules tests/docs/rules-test.yml
}

test_dashboard_queries_the_rules() {
	local dashboard=Documentation/pmubox-dashboard.json rule

	jq '{groups: [{name: "panels", rules: [.panels[] |
		{record: "panel\(.id)", expr: .targets[].expr}]}]}' $dashboard >"$work/panels.yml"
	matches "$(promtool check rules "$work/panels.yml")" \
		"SUCCESS: $(grep -c '"expr"' $dashboard) rules"
	while read -r rule; do
		grep -qx ".*record: $rule" Documentation/pmubox-rules.yml || fail "no rule $rule"
	done < <(jq -r '.panels[].targets[].expr | split("{")[0]' $dashboard)
}

run_tests
