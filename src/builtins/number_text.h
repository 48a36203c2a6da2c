/* Numbers as text, whatever the locale. */
#ifndef RINGTAIL_BUILTINS_NUMBER_TEXT_H
#define RINGTAIL_BUILTINS_NUMBER_TEXT_H

#include "runtime/value.h"

/* The number that `text` spells, or #f. Raises only if the number is beyond a limit. */
value number_parse(instance *rt, const char *text, size_t length, int radix);

/* The shortest text that reads back as `number`, in the scratch arena, with a zero byte after it. */
const char *number_format(instance *rt, value number, int radix, size_t *length);

#endif
