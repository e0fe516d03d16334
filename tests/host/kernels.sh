# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The lab's kernels follow Debian's archive. Among them they must still compile each
# branch of src/compat/, and a wrong answer of a probe must not compile.
#
# lab: -- @(debian_12|newest)_*
# lab-all: -- !@(debian_12|newest)_*

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=scripts/lib/kernel.sh
. scripts/lib/kernel.sh
# shellcheck source=scripts/lib/modules.sh
. scripts/lib/modules.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

cc=() work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# use_kernel NAME: sets "answers" to the file of its probes' answers.
use_kernel() {
	kernel_prepare "$1"
	modules_prepare
	answers=$modules_dir/probed.inc
}

# has_layout KERNEL LAYOUT
has_layout() {
	local layout=embedded

	use_kernel "$1"
	grep -q 'define PMUBOX_HAVE_' "$answers"
	! grep -q 'define PMUBOX_HAVE_PMU_CPU_CONTEXT' "$answers" || layout=per-pmu
	! grep -q 'define PMUBOX_HAVE_CPC_POINTERS' "$answers" || layout=pointers
	[[ $layout == "$2" ]] || fail "'$1' is now Linux $kernel_release, whose" \
		"layout is '$layout', so no test covers '$2': give it another" \
		"package in scripts/lib/kernel.sh"
}

test_debian_12_has_a_context_for_each_pmu() {
	has_layout 6.1 per-pmu
}

test_backports_embeds_the_contexts() {
	has_layout backports embedded
}

test_newest_points_to_the_contexts() {
	has_layout newest pointers
}

# use_compiler KERNEL: sets "cc" to what Kbuild gives the probes, for a copy in $work.
use_compiler() {
	use_kernel "$1"
	rm -rf "${work:?}"/*
	sync_module_sources "$work"
	# shellcheck disable=SC2016
	echo 'exec bash -c '\''printf "%q " env -C "$PWD" PATH="$PATH" "$@"'\'' - "$@"' \
		>"$work/src/compat/probe.sh"
	kbuild "$work" src/main.o 2>/dev/null || true
	eval "cc=($(<"$work/probed.inc") -std=gnu11 -I$work/include -I$work/src)"
}

# Prints "FILE: CONDITION" for each branch, with "!" before that of an #else. With an
# argument it copies the file instead, and puts that text into each branch.
branches() {
	awk -v mark="${2-}" -v file="${1##*/}" '
		mark { print }
		/^#if/ { depth++ }
		/^#(if|elif)/ { name = open[depth] = $0 }
		/^#else/ { name = "!" open[depth] }
		/^#(if|elif|else)/ {
			print mark ? "BRANCH \"" file ": " name "\"" : file ": " name
		}
		/^#endif/ { depth-- }' "$1"
}

not_compiled() {
	cat <<-'END'
		# For RHEL 8.10 and 9.2. Debian's stable updates have all brought this macro.
		helpers.h: #ifndef __uninitialized
		# For RHEL 8, which the lab cannot fetch.
		lockdown.h: !#ifdef PMUBOX_HAVE_LOCKDOWN_REASONS
		# Every kernel that we know has the field. This is for one that renames it.
		mux.c: !#ifdef PMUBOX_HAVE_ROTATE_NECESSARY
		# For Linux 6.3 to 6.11, of which Debian's archive has none.
		sampling.h: #elif defined(PMUBOX_HAVE_SAVE_RAW)
		# For RHEL 8 too.
		tracepoint.h: #ifndef CONFIG_HAVE_ARCH_PREL32_RELOCATIONS
	END
}

test_each_branch_is_compiled() {
	local kernel file

	for kernel in 5.10 6.1 backports 6.12 newest debug; do
		use_compiler $kernel
		for file in src/compat/*.[ch]; do
			branches "$file" mark >"$work/$file"
			echo "#include \"$work/$file\""
		done >"$work/all.c"
		"${cc[@]}" -include "$answers" -w -E "$work/all.c"
	done | sed -n 's/^BRANCH "\(.*\)"$/\1/p' | sort -u >"$work/.compiled"
	equal "$(for file in src/compat/*.[ch]; do branches "$file"; done | sort -u |
		comm -23 - "$work/.compiled")" "$(not_compiled | sed '/^#/d' | sort)"
}

# compiles_with ANSWERS NAME: whether all compiles that includes a file which tests it.
compiles_with() {
	local words file

	words=$(echo "$2" && grep -lw "$2" src/compat/*.[ch] | sed 's,^src/,,')
	while read -r file; do
		"${cc[@]}" -include "$1" -fsyntax-only "$work/$file" 2>/dev/null || return
	done < <(grep -rlwF "$words" src --include='*.c' | sort)
}

# survivors KERNEL: prints each wrong answer that compiles.
survivors() {
	local directive name word

	use_compiler "$1"
	compiles_with "$answers" PMUBOX_HAVE_PMU_CPU_CONTEXT || fail "the right answers fail"
	while read -r directive name _; do
		[[ $name == PMUBOX_HAVE_* ]] || continue
		word=$(sed -n "s/^\(have\|member\) ${name#PMUBOX_HAVE_} '!\([a-z0-9_]*\)'.*/\2/p" \
			src/compat/probe.sh)
		{
			grep -vw -e "$name" -e "${word:-$name}" "$answers"
			if [[ $directive == '#undef' ]]; then
				echo "#define $name 1"
			elif [[ $word ]]; then
				echo "#pragma GCC poison $word"
			fi
		} >"$work/wrong.h"
		! compiles_with "$work/wrong.h" "$name" || echo "${name#PMUBOX_HAVE_}"
	done <<<"$(<"$answers")"
}

# On these two kernels nothing asks for the answer that is left.
test_wrong_answer_does_not_compile_on_the_oldest() {
	equal "$(survivors 5.10 | xargs)" CPC_POINTERS
}

test_wrong_answer_does_not_compile_on_the_newest() {
	equal "$(survivors newest | xargs)" GET_LLC_ID
}

test_probe_that_fails_for_another_reason_stops_the_build() {
	use_compiler 6.1
	echo '#error broken headers' >"$work/broken.h"
	fails sh src/compat/probe.sh "${cc[@]}" -include "$work/broken.h"
	contains "$output" 'cannot tell whether this kernel has'
}

run_tests
