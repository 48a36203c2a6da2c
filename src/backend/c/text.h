/* Puts users' text into C, so that it stays text whatever it holds.
 *
 * What these give is printable ASCII on one line, in `arena`. It holds no trigraph, and means the
 * same to every C compiler. */
#ifndef RINGTAIL_BACKEND_C_TEXT_H
#define RINGTAIL_BACKEND_C_TEXT_H

#include "runtime/arena.h"

/* A string literal, with its quotes, that has exactly these bytes. */
const char *c_string_literal(struct arena *arena, const char *text, size_t length);

/* The text for the inside of a block comment, to be written with a space on each side. White space
 * becomes spaces, other bytes that are not printable become \xNN, and a space breaks up whatever
 * would open or close a comment. */
const char *c_comment_text(struct arena *arena, const char *text, size_t length);

#endif
