/* The REPL and its comma commands. The debugger's console is a REPL too, with another mode. */
#ifndef RINGTAIL_CLI_REPL_REPL_H
#define RINGTAIL_CLI_REPL_REPL_H

#include "api/session.h"

enum { PROMPT_WIDTH = 10 };

struct repl {
  instance *rt;
  const struct repl_mode *mode;
  struct debugger *debugger; /* which has the latest error */
  struct editor *editor;     /* NULL if lines come straight from standard input */
  bool is_interactive;
  bool has_ended;
  int status;            /* once it has ended */
  bool fold_case;        /* for the reader */
  uint32_t next_line;    /* the number that the editor's next entry starts with */
  uint32_t result_count; /* that have been given names */
  bool lays_out;         /* long results, even if it is not interactive */
  const char *file;      /* of -i, or NULL */
};

struct repl_command {
  const char *name;     /* without the comma */
  const char *argument; /* for ,help: in brackets if it is optional, and NULL if there is none */
  const char *summary;
  /* `argument` is the rest of the entry, without white space around it, and `forms` is at its
   * start. It prints to stdout. It may raise, and the REPL then reports the condition. */
  void (*run)(struct repl *repl, const char *argument, struct cursor *forms);
};

struct repl_mode {
  const char *prompt; /* of PROMPT_WIDTH */
  /* Ends with a row that has no name. The start of a name stands for the first row that fits. */
  const struct repl_command *commands;
  /* For an entry that is no command. It may raise. */
  void (*evaluate)(struct repl *repl, struct cursor *forms);
};

/* repl.c */

/* Loads `file` first, unless that is NULL. Gives the exit status. */
int run_repl(instance *rt, const char *file);

/* The pieces of that. The second takes entries until `has_ended`. */
void repl_open(struct repl *repl, instance *rt, const struct repl_mode *mode);
void repl_take_turns(struct repl *repl);
void repl_close(struct repl *repl);

/* Runs the forms that are left, and prints their values. Gives false if one did not return, having
 * reported why. */
bool repl_evaluate(struct repl *repl, struct cursor *forms);
/* The same, without printing. */
bool repl_run(struct repl *repl, struct cursor *forms);
/* Runs the forms of a file so. May raise. */
void repl_load(struct repl *repl, const char *path);

/* Shows what the program has written, and ends its last line if that is open. */
void repl_start_line(struct repl *repl);

/* commands.c */

extern const struct repl_command repl_commands[];

/* `entry` is at a comma. This may raise. */
void repl_run_command(struct repl *repl, struct cursor *entry);
void repl_list_commands(const struct repl *repl);
/* Raises an error at a command's argument. */
noreturn void refuse_argument(instance *rt, const struct cursor *forms, const char *argument,
                              const char *expected);

/* documentation.c and reload.c: commands. */

void show_documentation(struct repl *repl, const char *argument, struct cursor *forms);
void show_names_like(struct repl *repl, const char *argument, struct cursor *forms);
void reload_libraries(struct repl *repl, const char *argument, struct cursor *forms);
/* From now on, an import takes a library as its files are. */
void watch_libraries(struct repl *repl);

/* completion.c */

struct completion {
  const char *prefix; /* the part of the last word that the names continue */
  size_t length;
  ARRAY(const char *) names; /* in order, in the scratch arena */
};

/* For an entry's text up to the cursor. May raise. */
struct completion complete_entry(const struct repl *repl, const char *text);

#endif
