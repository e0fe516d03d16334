# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Turns the code blocks of a page into scripts, one for each place that they run
# in. Commands stand in "console" blocks, after "$ " or "# ", or in "sh" blocks.
# They run in order, as root, on the lab's spr. Comments before a block, such as
# ".. test: host" or "<!-- test: host -->", change that:
#
#   machine NAME    this block and later ones run on that machine
#   host            it runs on the host, in the tree
#   fails           its last command must fail
#   save FILE       it is written to FILE for later blocks
#   by FILE         that test runs its commands; or "by make TARGET"
#   none, REASON    it cannot run anywhere

complain() {
	echo "$page:$1: $2" >&2
	faults=$((faults + 1))
}

read_marker() {
	local by=${1#by }

	case $1 in
	'machine '*) machine=${1#machine } ;;
	host) on_host=1 ;;
	fails) must_fail=1 ;;
	'save '?*) save_as=${1#save } ;;
	'by make '*)
		elsewhere=1
		grep -qE "^([a-z-]+ )*${by#make }( [a-z-]+)*:" "$top/Makefile" \
			"$top"/scripts/make/*.mk ||
			complain "$number" "there is no '$by'"
		;;
	'by '*)
		elsewhere=1
		[[ -f $top/$by ]] || complain "$number" "there is no $by"
		;;
	'none, '?*) elsewhere=1 ;;
	*) complain "$number" "unknown marker '$1'" ;;
	esac
}

# Splits the block into "commands", and their line numbers into "numbers".
split_commands() {
	local i line open=''

	for i in "${!block[@]}"; do
		line=${block[i]}
		if [[ $open ]]; then
			commands[-1]+=$'\n'${line#'> '}
		elif [[ $language == console && $line == [\$#]' '* ]]; then
			commands+=("${line:2}") numbers+=($((block_start + i)))
		elif [[ $language != console && $line ]]; then
			commands+=("$line") numbers+=($((block_start + i)))
		else
			continue
		fi
		# It goes on while the shell finds it unfinished.
		open=$(bash -n <<<"${commands[-1]}" 2>&1) || true
		[[ $line != *\\ ]] || open=1
	done
	[[ ! $open ]] || complain "${numbers[-1]}" "the command does not parse"
}

write_commands() {
	local commands=() numbers=() i place=$machine script

	split_commands
	((${#commands[@]})) || complain "$block_start" "the block has no command"
	[[ ! $on_host ]] || place=host
	script=$scripts/$place/${page//\//-}
	mkdir -p "${script%/*}"
	[[ $on_host ]] || { echo "${saved:${written[$place]-0}}" >>"$script"; }
	written[$place]=${#saved}
	for i in "${!commands[@]}"; do
		printf 'announce %q %q\n' "$page:${numbers[i]}" "${commands[i]}"
		if [[ $must_fail ]] && ((i == ${#commands[@]} - 1)); then
			printf 'if {\n%s\n}; then false; fi\n' "${commands[i]}"
		else
			printf '%s\n' "${commands[i]}"
		fi
	done >>"$script"
}

end_block() {
	local line shown='^([$#] [a-z]|(sudo|perf|pmubox|make|modprobe) [a-z-])'

	if [[ $save_as ]]; then
		saved+="printf '%s\\n' ${block[*]@Q} >${save_as@Q}"$'\n'
	elif [[ $elsewhere ]]; then
		:
	elif [[ $language =~ ^(console|sh|shell|bash)$ ]]; then
		write_commands
	elif [[ ! $language ]]; then
		for line in "${block[@]}"; do
			[[ $line =~ $shown ]] || continue
			complain "$block_start" "commands belong in a console block"
			break
		done
	fi
	block=() inside='' on_host='' must_fail='' save_as='' elsewhere=''
}

begin_block() {
	inside=$1 language=$2 margin=${3-} indent=''
}

add_line() {
	((${#block[@]})) || block_start=$number
	block+=("$1")
}

# Fails if the line lies after the block, which is what is indented further.
continue_indented() {
	local space=${1%%[![:space:]]*}

	if [[ $space == "$1" ]]; then
		((${#block[@]} == 0)) || add_line ''
	elif ((${#space} > ${#margin})); then
		: "${indent:=$space}"
		add_line "${1#"$indent"}"
	else
		end_block
		return 1
	fi
}

read_line() {
	local line=$1 fence='^([[:space:]]*)```([a-z]*)'

	if [[ $inside == fence ]]; then
		if [[ $line =~ $fence ]]; then
			end_block
		else
			add_line "${line#"$margin"}"
		fi
	elif [[ $inside ]] && continue_indented "$line"; then
		:
	elif [[ $line =~ ^[[:space:]]*(\.\.|<!--)\ test:\ (.*)$ ]]; then
		read_marker "${BASH_REMATCH[2]% -->}"
	elif [[ $line =~ $fence ]]; then
		begin_block fence "${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
	elif [[ $line =~ ^([[:space:]]*)\.\.\ code(-block)?::\ *([a-z]*) ]]; then
		begin_block indented "${BASH_REMATCH[3]}" "${BASH_REMATCH[1]}"
	elif [[ $line =~ ^([[:space:]]*).*::$ && $line != *'.. '* ]]; then
		begin_block indented '' "${BASH_REMATCH[1]}"
	fi
}

# extract PAGE DIR: writes DIR/PLACE/PAGE, where PLACE is "host" or a machine.
# Fails if the page breaks the rules above.
extract() {
	local page=$1 scripts=$2 machine=spr number=0 faults=0 line saved=''
	local inside='' language margin indent block=() block_start=0
	local on_host='' must_fail='' save_as='' elsewhere=''
	local -A written=()

	while IFS= read -r line || [[ $line ]]; do
		number=$((number + 1))
		read_line "${line%$'\r'}"
	done <"$page"
	[[ ! $inside ]] || end_block
	((faults == 0))
}
