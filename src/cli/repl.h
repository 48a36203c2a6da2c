/* The REPL and its comma commands. A row of the table in repl_commands.c adds a command. */
#ifndef RINGTAIL_CLI_REPL_H
#define RINGTAIL_CLI_REPL_H

#include "api/session.h"

struct repl {
  instance *rt;
  struct editor *editor; /* NULL if lines come straight from standard input */
  bool is_interactive;
  bool has_ended;
  int status;              /* once it has ended */
  bool fold_case;          /* for the reader */
  uint32_t next_line;      /* the number that the editor's next entry starts with */
  uint32_t backtrace_slot; /* a root slot with the backtrace of the latest error, or #f */
};

/* Gives the exit status. */
int run_repl(instance *rt);

/* Runs the forms that are left, and prints their values. Gives false if one did not return, having
 * reported why. */
bool repl_evaluate(struct repl *repl, struct cursor *forms);

/* Shows what the program has written, and ends its last line if that is open. */
void repl_start_line(struct repl *repl);

struct repl_command {
  const char *name;     /* without the comma */
  const char *argument; /* for ,help; NULL if it takes none */
  const char *summary;
  /* `argument` is the rest of the entry, without white space around it, and `forms` is at its
   * start. It prints to stdout. It may raise, and the REPL then reports the condition. */
  void (*run)(struct repl *repl, const char *argument, struct cursor *forms);
};

/* Ends with a row that has no name. */
extern const struct repl_command repl_commands[];

/* `entry` is at a comma. This may raise. */
void repl_run_command(struct repl *repl, struct cursor *entry);

#endif
