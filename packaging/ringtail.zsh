#compdef ringtail
# Completion of the ringtail command for zsh.

local -a own
case $words[2] in
check)
  own=('--no-recursion[refuse recursion that is not in tail position]'
       '*--max-stack=[bound the stack that a procedure needs]:NAME\:BYTES: ') ;;
explain) own=('--format=[form of the output]:format:(text json dot)') ;;
profile)
  own=('--allocation[sample allocation, not time]' '-o[the file to write]:file:_files'
       '--format=[form of the output]:format:(text folded svg)') ;;
build) own=('-o[the executable to write]:file:_files') ;;
emit-c) own=('-o[the C file to write]:file:_files' '--freestanding[need no library and no heap]') ;;
esac

_arguments $own \
  '*-e[evaluate an expression]:expression: ' \
  '*-p[evaluate an expression and print its value]:expression: ' \
  '-i[load the file into the REPL, and stay there]' \
  '*-I[put a directory at the start of the library path]:directory:_files -/' \
  '*-A[put a directory at the end of the library path]:directory:_files -/' \
  '*--replace=[take a built-in library from the library path]:library: ' \
  '*-D[add a feature for cond-expand]:feature: ' \
  '-O0[do not optimise]' \
  '--engine=[how to run code]:engine:(native portable)' \
  '--history=[tail calls in backtraces]:mode:(on off full)' \
  '--error-format=[form of error reports]:format:(text json)' \
  '--show-variables[list live variables in error reports]' \
  '--stack-limit=[limit the stack]:size: ' \
  '--heap-limit=[limit the heap]:size: ' \
  '--macro-time-limit=[limit the time of procedural macros]:seconds: ' \
  '--stats[print time, allocation, collections and peak stack]' \
  '--verify[check the output of each compiler pass]' \
  '--gc-stress[collect at every allocation]' \
  '--perf-map[name native code for perf]' \
  '*--dump=[print a stage of the compiler]:stage:(terms flow low registers)' \
  '*--disable=[switch off an optimisation]:name: ' \
  '(- *)--help[print the usage]' \
  '(- *)--version[print the version]' \
  '1: : _alternative "commands:command:(check explain disasm test debug profile lsp dap build emit-c)" "files:file:_files"' \
  '*:file:_files'
