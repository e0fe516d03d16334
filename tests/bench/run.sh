#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: tests/bench/run.sh [--page]
#
# Measures our driver and the newest in-tree one, on machines with each number of
# CHAs in $CHAS, and leaves the results in build/bench.  --page also puts them
# into Documentation/reference/comparison.rst.  $WORKS and $PMUS choose rows and
# columns from the lists below.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/lib/common.sh
. "$here/../../scripts/lib/common.sh"

all_sizes='12 56 120'
all_pmus='in-tree box socket'
common_works='load open enable read reads close every-1s unverified every-10s'
common_works+=' poll multiplex steady'
# These take long, so unless they are asked for, they run at one size.
slow_works='error short-error group-100 group-1600 single-100 single-1600'
slow_size=56

sizes=${CHAS:-$all_sizes}
pmus=$(xargs <<<"${PMUS:-$all_pmus}")
works=$(xargs <<<"${WORKS-}")
out=$top/build/bench
page=$top/Documentation/reference/comparison.rst

[[ $* =~ ^(--page)?$ ]] || die "the only option is --page"
[[ $# == 0 || ($sizes == "$all_sizes" && $pmus == "$all_pmus" && ! $works) ]] ||
	die "the page needs every figure: leave CHAS, PMUS and WORKS unset"

check_words() {
	local word words

	read -ra words <<<"$2"
	for word in "${words[@]}"; do
		[[ " $3 " == *" $word "* ]] ||
			die "unknown word '$word' in $1: choose from $3"
	done
}

measure() {
	local usual=$common_works

	[[ $1 != "$slow_size" ]] || usual+=" $slow_works"
	say "measuring $1 CHAs"
	# shellcheck disable=SC2016 # for the guest's shell
	"$top/scripts/lab" --machine "spr,chas=$1" --kernel newest --driver none \
		--env "WORKS=${works:-$usual}" --env "PMUS=$pmus" --timeout 1800 \
		--icount 0 --with build/tests/bench/measure -- sh -c '
		printf "kernel\t%s\n" "$(uname -r)"
		build/tests/bench/measure "$(modinfo -n intel_uncore)" \
			"$(modinfo -n pmubox)"' >"$out/$1.tsv" ||
		die "the benchmark failed. $(grep -v $'\t' "$out/$1.tsv")"
}

render() {
	awk -F '\t' -f "$here/figures.awk" -f "$here/$1.awk" "${results[@]}"
}

update_page() {
	sed -e "/^\.\. begin figures/r $out/tables.rst" \
		-e '/^\.\. begin figures/,/^\.\. end figures/{//!d}' \
		"$page" >"$out/page.rst"
	cp "$out/page.rst" "$page"
	cp "$out/chart.svg" "${page%/*}/performance.svg"
}

check_words WORKS "$works" "$common_works $slow_works"
check_words PMUS "$pmus" "$all_pmus"
mkdir -p "$out"
results=()
for chas in $sizes; do
	measure "$chas"
	results+=("$out/$chas.tsv")
done
render tables | tee "$out/tables.rst"
render chart >"$out/chart.svg"
render profile >"$out/profile.txt"
(($# == 0)) || update_page
say "the tables, a chart and profiles by kernel symbol are in build/bench"
