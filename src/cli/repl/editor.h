/* The REPL's line editor, on libedit. It edits a whole entry at once, however many lines it has. */
#ifndef RINGTAIL_CLI_REPL_EDITOR_H
#define RINGTAIL_CLI_REPL_EDITOR_H

#include "runtime/value.h"

struct editor;
struct repl;

/* Loads libedit, which is not linked because every run would pay for it. Gives NULL if it cannot be
 * loaded. */
struct editor *editor_create(instance *rt);
void editor_destroy(struct editor *editor);

/* The next entry, ending in a newline, in the scratch arena; NULL at the end of the input. Raises
 * the interrupt condition at Ctrl-C. */
const char *editor_read(struct editor *editor, const struct repl *repl);

#endif
