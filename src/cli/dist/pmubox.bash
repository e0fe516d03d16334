# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for pmubox. Commands and options come from its own --help.

_pmubox_commands() {
	"$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'
}

_pmubox_options() {
	echo --help
	"$1" help "$2" 2>/dev/null |
		sed -n 's/^ *\(-., \)\{0,1\}\(--[a-z][a-z-]*\).*/\2/p'
}

_pmubox_pmus() {
	local path

	for path in /sys/bus/event_source/devices/{uncore,socket,pmubox}_*; do
		[[ ! -e $path ]] || echo "${path##*/}"
	done
}

# Prints the words that may follow. Fails where a file or a program is wanted.
_pmubox_words() {
	local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]}

	if ((COMP_CWORD == 1)); then
		_pmubox_commands "$program"
		printf '%s\n' --help --version
		return
	fi
	[[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]] || return 1
	case $previous in
	-m | --measure) printf '%s\n' memory hbm cxl pmem cache peak upi pcie all ;;
	-i | --interval | -n | --count | --tag | -M | --metric | --event) ;;
	--events | -P | --perfmon | -o | --output) return 1 ;;
	*)
		case $command,$word in
		*,-*) _pmubox_options "$program" "$command" ;;
		help,*) _pmubox_commands "$program" ;;
		claim,* | dump,* | list,*) _pmubox_pmus ;;
		unload,*) ls /sys/kernel/config/pmubox 2>/dev/null || true ;;
		load,* | check,* | export,* | stat,*) return 1 ;;
		esac
		;;
	esac
}

_pmubox() {
	local words word

	COMPREPLY=()
	if ! words=$(_pmubox_words "$@"); then
		compopt -o default 2>/dev/null
		return
	fi
	# Not compgen -W, which would expand what the names hold.
	while read -r word; do
		[[ ! $word || $word != "$2"* ]] || COMPREPLY+=("$word")
	done <<<"$words"
}

complete -F _pmubox pmubox
