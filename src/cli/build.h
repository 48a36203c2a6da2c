/* The other side of `ringtail build`: the command as a program that it has made. */
#ifndef RINGTAIL_CLI_BUILD_H
#define RINGTAIL_CLI_BUILD_H

#include "api/shipping.h"

bool is_built_program(void);
/* Gives the exit status. */
int run_built_program(struct launch launch);

#endif
