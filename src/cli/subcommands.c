/* The table of subcommands. Each is defined in a file of its own. */
#include "cli/subcommands.h"

/* X(name) stands for `const struct subcommand name_subcommand`, in the order of --help. */
#define SUBCOMMANDS(X)                                                                             \
  X(check) X(explain) X(disasm) X(test) X(debug) X(profile) X(lsp) X(dap) X(build) X(emit)

#define DECLARE(name) extern const struct subcommand name##_subcommand;
#define ADDRESS(name) &name##_subcommand,

SUBCOMMANDS(DECLARE)

const struct subcommand *const subcommands[] = {SUBCOMMANDS(ADDRESS) NULL};
