/* For a process that is a Scheme program: the command, or a program that it has shipped. */
#ifndef RINGTAIL_API_PROCESS_H
#define RINGTAIL_API_PROCESS_H

#include "runtime/instance.h"

enum { STATUS_SOURCE_ERROR = 1, STATUS_USAGE = 2, STATUS_UNCAUGHT = 70 };

/* Raises the limit on the C stack, and creates a session that may use it. Gives NULL, having said
 * why, if the system refuses memory. */
instance *process_session(struct options options);

/* Flushes the ports, reports any failure, and gives the exit status. */
int conclude(instance *rt, enum outcome outcome);

#endif
