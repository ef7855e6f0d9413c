# Bash completion for cantrip. It asks the program for its verbs, flags, packs, mods and bots, and lists none itself.
# shellcheck shell=bash

# _cantrip_offer WORDS [PREFIX]: offers those that go on from what has been typed after the prefix.
_cantrip_offer() {
  local word words
  read -rd '' -a words <<<"$1"
  for word in "${words[@]}"; do
    [[ ${2-}$word != "$typed"* ]] || COMPREPLY+=("${2-}$word")
  done
}

# Offers folders, and the files whose names match the pattern.
_cantrip_offer_paths() {
  compopt -o filenames
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -d -- "$typed"; compgen -f -X "!$1" -- "$typed")
}

# Takes a word's quotes away, without running anything that it holds.
_cantrip_unquote() {
  local word=$1
  # shellcheck disable=SC2162 # read is there to take the backslashes.
  case $word in
    \'*\' | \"*\") word=${word:1:-1} ;;
    *) read word <<<"${word/#\~\//$HOME/}" ;;
  esac
  printf '%s' "$word"
}

# Prints the names that the program suggests in place of a wrong one, from the end of its message.
_cantrip_names_after() {
  "$program" "${@:2}" '????????' 2>&1 </dev/null | sed -n "s/^cantrip: .*$1 //p" | tr -d ,
}

# Offers what can stand for a placeholder of the help.
_cantrip_offer_value() {
  case $1 in
    *PACK*)
      _cantrip_offer "$("$program" --help | sed -n 's/.*shipped pack: //p' | tr -d ,.)"
      _cantrip_offer_paths '*.rules'
      ;;
    MOD)
      _cantrip_offer "$(_cantrip_names_after mods: check "${operands[0]-}" --with)"
      _cantrip_offer_paths '*.rules'
      ;;
    A,B)
      local bots
      bots=$(_cantrip_names_after 'bots are' simulate "${operands[0]-}" --bots)
      [[ $bots ]] || bots=$("$program" simulate --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
      ! grep -q '^  --bots .*human' <<<"$help" || bots+=' human'
      _cantrip_offer "$bots" "${typed%"${typed##*,}"}"
      ;;
    FORMAT) _cantrip_offer "$(_cantrip_names_after 'formats are' import '?')" ;;
    ENGINE) _cantrip_offer 'auto vm native' ;;
    DIR) _cantrip_offer_paths '' ;;
    *FILE* | *PATH* | STORE | COPY) _cantrip_offer_paths '*' ;;
    [a-z]*) _cantrip_offer "$1" ;;
  esac
}

# Prints what the help calls a flag's value, or nothing if it takes none.
_cantrip_value_of() {
  [[ ! $1 =~ ^--[a-z-]+$ ]] || sed -n "s/^  $1 \\([^ ][^ ]*\\) .*/\\1/p" <<<"$help"
}

# Reads the words before the cursor into `operands`, and sets `wanted` if a flag is waiting for its value.
_cantrip_read_words() {
  local at word
  for ((at = 2; at < COMP_CWORD; at++)); do
    word=${COMP_WORDS[at]}
    # Bash splits a word at = and at a colon, so the word after one of those is no operand.
    if [[ $word == [=:] ]]; then
      wanted=${wanted:-nothing}
    elif [[ $wanted ]]; then
      wanted=
    elif [[ $word == -* ]]; then
      wanted=$(_cantrip_value_of "$word")
    else
      operands+=("$(_cantrip_unquote "$word")")
    fi
  done
}

_cantrip() {
  local program typed=$2 help wanted='' operands=() usage
  program=$(_cantrip_unquote "$1")
  COMPREPLY=()
  if ((COMP_CWORD == 1)) || [[ $COMP_CWORD == 2 && ${COMP_WORDS[1]} == help ]]; then
    _cantrip_offer "$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')"
    [[ $typed != -* ]] || _cantrip_offer '--help --version'
    return
  fi
  help=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null) || return 0
  _cantrip_read_words
  if [[ ! $wanted && $typed != -* ]]; then
    read -ra usage <<<"$(sed -n '1s/^Usage: cantrip [a-z]*\(.*\)\[FLAG.*/\1/p' <<<"$help")"
    wanted=${usage[${#operands[@]}]-}
    [[ $wanted || ${usage[*]} != *... ]] || wanted=${usage[-1]}
  fi
  if [[ $wanted ]]; then
    _cantrip_offer_value "$wanted"
  else
    _cantrip_offer "$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help") --help"
  fi
}

complete -F _cantrip cantrip
