/* Diagnostics as JSON, for programs to read. */
#ifndef RINGTAIL_REPORT_JSON_H
#define RINGTAIL_REPORT_JSON_H

#include "report/diagnostic.h"

/* One object on one line. */
void json_write_diagnostic(instance *rt, const struct diagnostic *diagnostic, FILE *stream);

/* A quoted string, or null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void json_write_string(const char *text, FILE *stream);

#endif
