# Completion of the ringtail command for bash.
# shellcheck shell=bash

# Bash splits --option=value into three words, so `previous` is the option in both spellings.
_ringtail() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  COMPREPLY=()
  case $previous in
  -I | -A) mapfile -t COMPREPLY < <(compgen -d -- "$word") && return ;;
  -e | -p | -D | --replace | --stack-limit | --heap-limit | --macro-time-limit | --max-stack | --disable) return ;;
  --engine) choices='native portable' ;;
  --history) choices='on off full' ;;
  --error-format) choices='text json' ;;
  --format) [[ ${COMP_WORDS[1]} == profile ]] && choices='text folded svg' || choices='text json dot' ;;
  --dump) choices='terms flow low registers' ;;
  *)
    if [[ $word == -* ]]; then
      choices='-e -p -i -I -A -D -O0 --engine= --history= --error-format= --stack-limit= --heap-limit=
               --macro-time-limit= --show-variables
               --replace= --stats --help --version --verify --gc-stress --perf-map --dump= --disable='
      case ${COMP_WORDS[1]} in
      check) choices+=' --no-recursion --max-stack=' ;;
      explain) choices+=' --format=' ;;
      profile) choices+=' --allocation --format= -o' ;;
      build) choices+=' -o' ;;
      emit-c) choices+=' -o --freestanding' ;;
      esac
    else
      mapfile -t COMPREPLY < <(compgen -f -- "$word")
      ((COMP_CWORD > 1)) || choices='check explain disasm test debug profile lsp dap build emit-c'
    fi
    ;;
  esac
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$word")
  if [[ ${COMPREPLY[0]-} == --*= ]]; then compopt -o nospace +o filenames 2>/dev/null || true; fi
}

complete -o filenames -F _ringtail ringtail
