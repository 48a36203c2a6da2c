/* A review: all that can be found wrong with a file, for `check` and the language server alike. */
#ifndef RINGTAIL_CLI_REVIEW_REVIEW_H
#define RINGTAIL_CLI_REVIEW_REVIEW_H

#include "cli/examine.h"
#include "cli/review/names.h"

struct review {
  struct examination *e;
  struct name_index names;
  struct findings findings;
  bool is_unreadable; /* the first finding is a mistake that stopped the reader */
  struct map excused; /* symbols that a form with a mistake in it may have been meant to bind */
  bool excuses_all;
};

/* Expands the examination's source, and fills in its graph. The review is zero but for `e`, and any
 * settings of the index. */
void review_program(struct review *review);

/* The rest add warnings, about the file's own source. */

/* doubts.c: code that must fail, or that changes a literal. */
void find_doubtful_code(struct review *review);
/* unused.c: imports and variables. */
void find_unused_names(struct review *review);

bool is_own_span(const struct review *review, struct span span);
struct finding *add_warning(struct review *review, struct span span, const char *hint,
                            const char *format, ...) __attribute__((format(printf, 4, 5)));

#endif
