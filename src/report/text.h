/* Diagnostics as text, for people to read. It has colour on a terminal, unless NO_COLOR is set. */
#ifndef RINGTAIL_REPORT_TEXT_H
#define RINGTAIL_REPORT_TEXT_H

#include "report/diagnostic.h"

enum { BACKTRACE_LINE_LIMIT = 200 };

void text_write_diagnostic(instance *rt, const struct diagnostic *diagnostic, FILE *stream);

/* The line on which a span starts, with marks under the span. Nothing if it has no source. */
void text_write_excerpt(struct span span, FILE *stream);

/* Repeats are folded, and if that leaves more than `line_limit` lines, the middle is left out. */
void text_write_backtrace(instance *rt, const struct history *history, size_t line_limit,
                          FILE *stream);

/* A frame with its tail calls. */
void text_write_frame(instance *rt, const struct history_frame *frame, uint64_t number,
                      FILE *stream);

#endif
