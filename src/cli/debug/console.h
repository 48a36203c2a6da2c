/* The debugger's console. */
#ifndef RINGTAIL_CLI_DEBUG_CONSOLE_H
#define RINGTAIL_CLI_DEBUG_CONSOLE_H

#include "cli/repl/repl.h"

/* Opens it on the REPL's latest error, until the user leaves. */
void debug_latest_error(struct repl *repl);

#endif
