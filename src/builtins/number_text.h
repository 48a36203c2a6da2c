/* Numbers as text, whatever the locale. */
#ifndef RINGTAIL_BUILTINS_NUMBER_TEXT_H
#define RINGTAIL_BUILTINS_NUMBER_TEXT_H

#include "runtime/value.h"

/* A radix is from 2 to this. */
enum { RADIX_LIMIT = 36 };

/* The number that `text` spells, or #f. Raises only if the number is beyond a limit. */
value number_parse(instance *rt, const char *text, size_t length, int radix);

/* The shortest text that reads back as `number`, in the scratch arena, with a zero byte after it.
 * `length`, unless NULL, receives the number of bytes. */
const char *number_format(instance *rt, value number, int radix, size_t *length);

#endif
