/* The command line. */
#ifndef RINGTAIL_CLI_OPTIONS_H
#define RINGTAIL_CLI_OPTIONS_H

#include "runtime/instance.h"

enum { STATUS_SOURCE_ERROR = 1, STATUS_USAGE = 2, STATUS_UNCAUGHT = 70 };

struct expression {
  const char *text;
  bool prints;
};

struct command {
  struct options options;
  const char *file; /* NULL if there is none */
  struct expression *expressions;
  size_t expression_count;
  bool shows_statistics;
};

/* Exits after --help or --version, or with a message if the usage is wrong. */
void parse_command(struct command *command, int count, char **arguments);
void free_command(struct command *command);

#endif
