# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf's event files, checkouts of intel/perfmon, and files for another CPU.

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

need lab test
make_programs build/tests/events/{pmubox_on,evaluate} || exit
intel=tests/data/intel-events.json
perfs=tests/fuzz/corpus/intel_file/perf-events.json
metrics=tests/fuzz/corpus/metric_file/metrics.json
map=tests/fuzz/corpus/mapfile/mapfile.csv
dir=$work/perfmon
export ON_CPU=6-55-4 ON_PMUS=''

pmubox() {
	build/tests/events/pmubox_on "$@"
}

# refused REGEX ARGUMENT...
refused() {
	exits 1 pmubox "${@:2}"
	printed "$1" '!event='
}

checkout() {
	mkdir -p "$dir"/{OLD,NEW}
	cp $metrics "$dir/OLD"
	cp $map "$dir"
	cp $intel "$dir/OLD/events.json"
	cp $perfs "$dir/OLD/more.json"
	sed 's/"EventCode": "5"/"EventCode": "6"/' $intel >"$dir/NEW/events.json"
}

# encodes FILE: for each line of the input, which is a name and its string.
encodes() {
	local name string

	while read -r name string; do
		equal "$(pmubox encode -e "$1" "$name" 2>/dev/null)" "$string,name=${name%%:*}/"
	done
}

# entry FILTER: leaves $work/entry.json, with that done to UNC_M_READS.
entry() {
	jq ".Events[6] |= ($1)" $intel >"$work/entry.json"
}

test_perfs_files_lose_no_field() {
	encodes $perfs <<-END
		UNC_CHA_TICKS uncore_cha/event=0x0
		UNC_CHA_WIDE uncore_cha/event=0x35,umask=0x123456701
		UNC_CHA_HIGH uncore_cha/event=0x35,umask=0x21,config1=0x4123300000000
		UNC_CHA_LOW uncore_cha/event=0x35,umask=0x21,config1=0x4123300000000
		UNC_CHA_FIELDS uncore_cha/event=0x34,filter_state=0x1,filter_nc=0x1
		PORTS.BYTES uncore_iio/event=0x83,umask=0x4,fc_mask=0x7,ch_mask=0x1f
		UNC_MC1_ANY uncore_imc_free_running_1/event=0xff,umask=0x30
		UNC_U_TICKS uncore_ubox/event=0xff
	END
	exits 0 pmubox encode -e $perfs ports.bytes
	printed 'multiply the count of PORTS.BYTES by 4 to get Bytes'
	exits 0 pmubox list -e $perfs
	printed '\(each count is 4 Bytes\)' '\(refused: it is a formula'
	refused 'UNC_M_SUM is a formula of several events' encode -e $perfs unc_m_sum
}

test_an_entry_that_is_beyond_us_spoils_only_itself() {
	local change cause

	while IFS='|' read -r change cause; do
		entry "$change"
		refused "UNC_M_READS .*$cause" encode -e "$work/entry.json" unc_m_reads
		encodes "$work/entry.json" <<<'UNC_P_TICKS uncore_pcu/event=0x1'
	done <<-'END'
		.Umask = "0x3"|"Umask", whose effect is unknown
		.MSRValue = "0x10"|"MSRValue", whose effect is unknown
		. + {Filter: "Filter9", FILTER_VALUE: "1"}|understood only for Filter1
		.Filter = "name=x/,cycles"|which is not understood
		.Filter = "CHAFilter0[26:17]"|depends on the filter CHAFilter0
		.CounterType = "NEW"|unknown CounterType
		.Unit = "A/B"|no PMU is known
		. + {Counter: "FIXED", Invert: "1"}|Invert, which its counter cannot take
		. + {Unit: "IIO", UMaskExt: "0x1"}|that an IIO lacks
		.ScaleUnit = "1,5MB"|not a number and a unit
	END
	entry '. + {ELLC: "0", MSRValue: "0x0", Filter: "na", Errata: "X1", ExtSel: "1"}'
	encodes "$work/entry.json" <<<'UNC_M_READS uncore_imc/event=0x105,umask=0xcf'
	refused 'twice, with different' encode -e $intel -e "$work/entry.json" unc_m_reads
	exits 0 pmubox encode -e $intel -e "$work/entry.json" unc_p_ticks
}

test_units_have_the_names_of_their_pmus() {
	local change string

	while IFS='|' read -r ON_PMUS change string; do
		entry ". + {$change}"
		encodes "$work/entry.json" <<<"UNC_M_READS $string"
	done <<-'END'
		|Unit: "QPI LL", ExtSel: "1"|uncore_qpi/event=0x105,umask=0xcf
		|Unit: "SBO"|uncore_sbox/event=0x5,umask=0xcf
		|Unit: "HAC_CBO", CounterMask: "2"|uncore_hac_cbox/event=0x5,umask=0xcf,threshold=0x2
		|Unit: "CBO", Filter: "filter_tid=0x3e"|uncore_cbox/event=0x5,umask=0xcf,filter_tid=0x3e,tid_en=0x1
		uncore_cbox_0 uncore_cncu|Unit: "NCU", Counter: "FIXED"|uncore_cncu/event=0xff
		uncore_cbox_0 uncore_arb|Unit: "ARB", Counter: "Fixed"|uncore_cbox_0/event=0xff
		uncore_cncu_0 uncore_cncu_1|Unit: "SANTA", Counter: "FIXED"|uncore_cncu_0/event=0xff
		|Unit: "SANTA"|uncore_santa/event=0x5,umask=0xcf
	END
}

test_modifiers() {
	entry '.Filter = "CHAFilter0[26:17]"'
	encodes "$work/entry.json" <<-END
		UNC_M_READS:filter_state=3 uncore_imc/event=0x5,umask=0xcf,filter_state=0x3
		UNC_M_READS:config1=0 uncore_imc/event=0x5,umask=0xcf
		UNC_CHA_FILTERED:filter1=2:filter0=1 uncore_cha/event=0x36,umask=0x11,config1=0x200000001
		UNC_UPI_EDGES:C12:e0:i0 uncore_upi/event=0x2,umask=0xf,thresh=0xc
		UNC_ARB_ANY:c2 uncore_arb/event=0x80,umask=0x1,cmask=0x2
		UNC_P_TICKS:opc=1:tid=2 uncore_pcu/event=0x1,filter_opc=0x1,filter_tid=0x2,tid_en=0x1
	END
	for name in unc_p_ticks:{u,c,one_unit,filter1=0x100000000,filter_/=1} unc_m_fixed:c1; do
		refused 'cannot take the modifier' encode -e $intel "$name"
	done
}

test_qpis_packets_need_their_filter() {
	entry '. + {Unit: "QPI LL", EventCode: "0x38", UMask: "0", ExtSel: "1", Filter: "null"}'
	refused 'depends on the filter of packets' encode -e "$work/entry.json" unc_m_reads
	encodes "$work/entry.json" <<-END
		UNC_M_READS:match0=0x1c00:mask_opc=15 uncore_qpi/event=0x138,match0=0x1c00,mask_opc=0xf
	END
}

test_a_file_of_another_kind_is_named() {
	refused 'is a file of metrics' list -e $metrics
	refused 'is a directory' list -e tests
	refused "is a file of perf's metrics" list -e - <<<'[{"MetricName": "a"}]'
	refused 'is a file of core events' list -e - <<<'{"Events": [{"EventName": "A"}]}'
	refused 'is a file of core events' list -e - <<<'[{"EventName": "A", "Unit": "cpu_atom"}]'
	refused 'no entry with an EventName' list -e - <<<'[{"Unit": "core"}]'
}

test_near_names_are_suggested() {
	checkout
	refused "did you mean 'UNC_M_READS'" encode -e $intel unc_m_raeds:c1
	refused "did you mean 'UNC_M_READS'" list -e $intel unc_m_raeds
	refused "did you mean 'Busy_Share'" list -P "$dir" --metrics busy-share
	refused "'xyzzy'; 'pmubox list' shows" encode -e $intel xyzzy
}

test_the_map_picks_by_family_model_and_stepping() {
	checkout
	contains "$(pmubox encode -P "$dir" unc_m_reads unc_u_ticks)" event=0x5,
	for ON_CPU in 6-55-5 6-55-B 18-1-0; do
		contains "$(pmubox encode --perfmon "$dir" unc_m_reads)" event=0x6,
	done
	refused 'has no metrics for this CPU' list -P "$dir" --metrics
	ON_CPU=6-1-0 refused 'does not list this CPU, GenuineIntel-6-1 ' list -P "$dir"
	ON_CPU=6-1C-0 refused 'has no uncore events for this CPU' list -P "$dir"
	ON_CPU=6-5-0 refused 'GONE/events.json: is missing, though mapfile' list -P "$dir"
	ON_CPU='' refused "only Intel's CPUs" list -P "$dir"
	refused 'NEW: has no mapfile.csv' list -P "$dir/NEW"
	refused 'is not a directory' list -P $map
	refused 'No such file' list -P "$dir/none"
}

test_a_map_as_a_spreadsheet_saves_it_is_the_same() {
	local clean edit

	checkout
	clean=$(pmubox list -P "$dir")
	for edit in '1s/^/\xef\xbb\xbf/; s/$/\r/' 's/,/;/g' 's/[^,]*/"&"/g' 's/,/ , /g; G' 3p; do
		sed "$edit" $map >"$dir/mapfile.csv"
		equal "$(pmubox list -P "$dir")" "$clean"
	done
}

test_a_bad_map_is_refused_with_its_line() {
	local edit cause

	checkout
	while IFS='|' read -r edit cause; do
		sed "$edit" $map >"$dir/mapfile.csv"
		refused "mapfile.csv: $cause" list -P "$dir"
	done <<-'END'
		1d|line 1: must name the column Family-model
		3s/\[01234\]/[0-4]/|line 3: .* is not a CPU
		4s/,uncore.*//|line 4: has no EventType
		3s,/OLD,/..,|line 3: .* leads out of the directory
		2s,/OLD/core.json,skylakex,|line 2: .* if this is perf's map
		3s/uncore/uncöre/|line 3: has the unknown EventType
		3s/s.json,uncore/_uncore.json,ucore/|line 3: has the unknown EventType
		d|is empty
	END
	{ cat $map && printf 'GenuineIntel-6-55,V1,/%s,uncore\n' {1..14}; } >"$dir/mapfile.csv"
	refused 'limit of 16 files' list -P "$dir"
}

test_only_uncore_metrics_are_listed() {
	checkout
	equal "$(pmubox list -P "$dir" --metrics)" 'read_rate, in MB/s
    Reads\x1b[2J
    = a * 64 / 1e6 / DURATIONTIMEINSECONDS
    a: uncore_imc/event=0x5,umask=0xcf,name=UNC_M_READS/
Busy_Share
    = max ( a / ( d * e ) , min( b, h ) ) / c[0] + g / f
    a: uncore_cha/event=0x36,umask=0x11,config1=0x4043100000000,thresh=0x1,name=UNC_CHA_FILTERED/
    b: uncore_imc/event=0x5,umask=0xcf,name=UNC_M_READS/ on one box
    c: uncore_pcu/event=0x1,name=UNC_P_TICKS/ on one box'
	equal "$(pmubox list -jP "$dir" --metrics busy | jq -c '[.metrics[].events[].one_box]')" \
		'[false,true,true]'
	refused 'needs the core event INSTRUCTIONS.ALL' list -P "$dir" --metrics READS_per_instruction
}

# values CONTEXT COUNTS [METRIC_FILE]
values() {
	build/tests/events/evaluate "$1" "$2" "${3-$metrics}" $intel | jq -c 'map(.value)'
}

test_metrics_are_evaluated() {
	equal "$(values '4 2 5' '1000000 7 1000')" '[16,900]'
	equal "$(values '4 2 5' '0 70 10')" '[0,802]'
	equal "$(values '4 2 5' '0 70 0')" '[0,null]'
	equal "$(values '4 2 0' '0 70 10')" '[0,null]'
}

test_intels_formula_that_lacks_the_duration_is_corrected() {
	local formula

	for formula in 'a * 2' 'a * 2 / DURATIONTIMEINSECONDS'; do
		jq --arg formula "$formula" '.Metrics |= .[:1] | .Metrics[0] +=
			{MetricName: "Info_System_UPI_Data_Transmit_BW", Formula: $formula}' \
			$metrics >"$work/timeless.json"
		equal "$(values '4 2 5' 1000 "$work/timeless.json")" '[500]'
	done
}

test_a_metric_that_is_beyond_us_gives_its_cause() {
	local change cause

	checkout
	while IFS='|' read -r change cause; do
		jq ".Metrics[0] += ($change)" $metrics >"$dir/OLD/metrics.json"
		exits 0 pmubox list -P "$dir" --metrics
		printed "refused: it .*$cause" '^    c: uncore_pcu'
	done <<-'END'
		{Formula: "a if a else 0"}|has a condition
		{Formula: "a / a[0]"}|both for all boxes and for the first
		{Formula: "a[1]"}|has '\['
		{Scale: 2}|"Scale", whose effect is unknown
		{Constants: [{Name: "TSC", Alias: "b"}]}|needs the constant TSC
		{Constants: [{Name: "1", Alias: "a"}]}|the alias 'a' twice
		{Events: [{Name: "UNC_NONE", Alias: "a"}]}|UNC_NONE, which is not in
		{Events: [{Name: "UNC_M_READS:sup", Alias: "a"}]}|modifier ':sup'
		{Events: [{Name: "UNC_M_READS", Alias: "a\(range(33))"}]}|limit of 32 events
		{Constants: [{Name: "1", Alias: "b\(range(17))"}]}|limit of 16 constants
	END
	jq -n '{Metrics: [range(4097)]}' >"$dir/OLD/metrics.json"
	refused 'limit of 4096' list -P "$dir" --metrics
}

# titled TITLE FILE
titled() {
	jq --arg title "Events for $1 - V1" '.Header.Info = $title' $intel >"$2"
}

test_a_file_for_another_cpu_is_refused() {
	ON_CPU=6-AD-1 ON_PMUS=uncore_imc_0
	titled 'Sapphire Rapids' "$work/graniterapids_uncore.json"
	refused 'is for sapphirerapids, but this CPU is graniterapids' \
		encode -e "$work/graniterapids_uncore.json" unc_m_reads
	ON_CPU=19-1-0 refused 'this CPU is another' list -e - <"$work/graniterapids_uncore.json"
	ON_PMUS='' exits 0 pmubox list -e "$work/graniterapids_uncore.json"
	for ON_CPU in 6-8F-8 6-CF-2; do
		exits 0 pmubox list -e "$work/graniterapids_uncore.json"
	done

	titled 'Cascade Lake' "$work/a.json"
	ON_CPU=6-55-7 exits 0 pmubox list -e "$work/a.json"
	ON_CPU=6-55-4 refused 'is for cascadelakex' list -e "$work/a.json"
	titled '11th Generation Intel(R) Core(TM)' "$work/tigerlake_uncore.json"
	ON_CPU=6-A7-1 exits 0 pmubox list -e - <"$work/tigerlake_uncore.json"
	ON_CPU=6-A7-1 refused 'is for tigerlake' list -e "$work/tigerlake_uncore.json"

	checkout
	cp "$work/graniterapids_uncore.json" "$dir/NEW/events.json"
	ON_CPU=6-55-7 refused "is for sapphirerapids.*restore" list -P "$dir"
	sed -i 's/-18-1/-19-1/' "$dir/mapfile.csv"
	ON_CPU=19-1-0 exits 0 pmubox list -P "$dir"
}

test_perfs_files_are_known_by_their_directory_or_units() {
	ON_CPU=6-AD-1 ON_PMUS=uncore_cha_0
	mkdir "$work"/{icelakex,graniterapids}
	tee "$work"/{icelakex,graniterapids,.}/uncore-cache.json <$perfs >/dev/null
	refused 'is for icelakex' list -e "$work/icelakex/uncore-cache.json"
	exits 0 pmubox list -e "$work/graniterapids/uncore-cache.json"
	printed '!pmubox'
	exits 0 pmubox list -e "$work/uncore-cache.json"
	printed 'nothing says which CPU'
	refused 'a CPU that has the unit m2m' list -e <(sed s/UBOX/M2M/ $perfs)
}

run_tests
