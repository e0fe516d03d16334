#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmubox top, driven in a real terminal.
#
# lab: -- @(no_color*|driver_peak*|driver_device*)
# lab-all: -- !@(no_color*|driver*)
# lab-all: --machine gnr,snc=3,cores=3 -- driver_fits*
# lab-all: --machine spr,hbms=4,cxls=2 -- driver_other*
# lab-all: --kernel 6.12 --driver in-tree -- rates
# lab-all: --kernel 6.12 --driver in-tree -- !@(rates|driver*)

# shellcheck source=tests/guest/lib/traffic.sh
. tests/guest/lib/traffic.sh

colour=$'\e\\[3[0-7]m'
restored='^status 0  icanon'

tmux() {
	LANG=C.UTF-8 command tmux -u -f /dev/null -S "$server" "$@"
}

# start COLUMNS LINES COMMAND
start() {
	start_traffic
	server=$work/tmux-$BASHPID
	tmux new-session -d -x "$1" -y "$2" "trap : INT; $3
		echo \"status \$? \$(stty -a | grep -o '.icanon')\"; read -r _"
	at_end 'tmux kill-server'
}

screen_has() {
	matches "$(tmux capture-pane -p)" "$@"
}

styled_screen_has() {
	matches "$(tmux capture-pane -e -p)" "$@"
}

shows() {
	pause 1.2
	eventually screen_has "$@"
}

test_rates() {
	start 120 70 'pmubox top --measure memory,upi,pcie'
	# A quarter of the rate gets a quarter of the bar.
	shows 'socket 0 +12\.80 GB/s (█){24}(█|▉) +3\.20 GB/s (█){6}(▏|▎) ' \
		"socket 1 +$mb640 .* 0\.00  B/s" \
		"socket 1 +$mb100 .* 2\.00 GB/s █" '!/s\*' \
		"channel 7 +1\.60 GB/s (█)+ $mb400" \
		"channel 3 +$mb640" "link 0 +$mb320" \
		"bus $device_bus +$mb100 .* 2\\.00 GB/s"
	# The in-tree driver reads link 0 for every link.
	[[ $LAB_DRIVER != pmubox ]] ||
		screen_has "socket 0 +0\.00  B/s +$mb640" '!link [12] .*MB/s'
	styled_screen_has "$colour"

	# From 16 GB/s both ways to 8: the history goes on at half its height.
	labctl steady imc:0 $cas_read 9375000
	shows 'socket 0 +4\.80 GB/s .*█(▄|▅|▆|▇)?▄(▄)+$'

	tmux send-keys q
	shows "$restored" '!socket'
}

test_driver_peak_metrics_and_idle_rows() {
	labctl workload 0 lookups=2e8 miss-ratio=0.4 local-ns=80
	start 120 90 'pmubox top'
	labctl steady imc:0 $cas_read 300000000
	# Half of the peak gets half of a bar of 25.
	shows 'socket 0 +153\.[56]. GB/s (█){12}(▍|▌) ' 'channel 7 +19\.(19|20) GB/s (█){12}(▍|▌) ' \
		'socket 0 +30[67]\... GB/s +51\.[01]% ' 'link 2 ' \
		'socket 0 +80 ns\* +80 ns\* +-- +0\.0%\* +(39\.[7-9]|40\.[0-3])%\* +(1\.99|2\.0[01]) GHz'
	tmux capture-pane -p | grep -o 'bus 0000:..' | sort -c
	tmux send-keys z
	shows '!link 2 ' 'link 0 ' 'z show idle' "bus $device_bus"
}

test_driver_other_kinds_of_memory() {
	start 120 40 'pmubox top --measure hbm,cxl,pmem'
	labctl workload 0 hbm-read=7e9 hbm-write=3e9 cxl-write=2e9 pmem-read=5e9 pmem-write=4e9
	shows '^HBM ' 'socket 0 +(6\.99|7\.00) GB/s +(2\.99|3\.00) GB/s' \
		'^CXL ' 'socket 0 .* (1\.99|2\.00) GB/s' \
		'^Persistent ' 'socket 0 +(4\.99|5\.00) GB/s +(3\.99|4\.00) GB/s'
}

test_driver_fits_a_small_terminal() {
	labctl workload 1:2 read=6e9 lookups=2e8 local-ns=80
	server=$work/tmux-$BASHPID
	tmux new-session -d -x 80 -y 24 'pmubox top'
	at_end 'tmux kill-server; labctl reset'
	shows '^    node 5 +(5\.99|6\.00) GB/s' '^    node 0 ' '^UPI ' '^PCIe ' '^Utilisation ' \
		'^  socket 1 +(79|80|81) ns\* .* GHz\*?$'
}

test_resize_and_scroll() {
	start 100 30 'pmubox top --measure memory,upi,pcie'
	shows history 'channel 0'
	tmux resize-window -x 60 -y 12
	shows '^ q quit .* arrows scroll' '!history' '!channel' \
		'socket 0 +12\.80 GB/s (█){8} +3\.20 GB/s ██$'
	tmux send-keys End
	shows 'bus ' '!socket 0'
	tmux send-keys Home
	shows 'socket 0 +12\.80'
	tmux resize-window -x 3 -y 2
	pause 1.5
	tmux resize-window -x 100 -y 30
	shows 'socket 0 +12\.80 GB/s' history
}

test_multiplexed_value_is_scaled_and_starred() {
	crowd_channel
	start 100 20 'pmubox top --measure memory'
	shows 'channel 0 +1\.(59|60|61) GB/s\*' 'channel 1 +1\.60 GB/s ' \
		'socket 0 +12\.(79|80|81) GB/s\*'
}

test_no_color_ascii_odd_name_and_interrupt() {
	name_bus "$odd_name"
	start 100 40 'NO_COLOR=1 LC_ALL=C pmubox top --measure pcie'
	shows '2\.00 GB/s #{10}' "bus =a\"b\\\\c,\\\\x +$mb100"
	styled_screen_has "!$colour"
	tmux send-keys C-c
	shows "$restored"
}

test_driver_device_names_stay_text() {
	add_devices
	name_devices_oddly
	start 160 40 'NO_COLOR=1 pmubox top --measure pcie'
	shows "bus $device_bus" '^ +2 x =A,"B" \\x1b\[31m\\xff$'
	styled_screen_has "!$colour"
}

test_dumb_terminal_gets_lines() {
	start 100 40 'TERM=dumb pmubox top --count 1 --measure upi'
	shows "upi +socket 0 link 0 .* transmit $mb640" "$restored"
}

run_tests
