/* Sets of run-time types: what a primitive takes and gives, and what the compiler has proved. */
#ifndef RINGTAIL_RUNTIME_TYPES_H
#define RINGTAIL_RUNTIME_TYPES_H

#include "runtime/value.h"

typedef uint32_t type_set;

enum {
  T_FIXNUM = 1 << 0,
  T_FLONUM = 1 << 1,
  T_BIGNUM = 1 << 2,
  T_RATIO = 1 << 3,
  T_COMPLEX = 1 << 4,
  T_FALSE = 1 << 5,
  T_TRUE = 1 << 6,
  T_CHAR = 1 << 7,
  T_NULL = 1 << 8,
  T_EOF = 1 << 9,
  T_PAIR = 1 << 10,
  T_PROCEDURE = 1 << 11,
  T_VECTOR = 1 << 12,
  T_RECORD = 1 << 13,
  T_STRING = 1 << 14,
  T_SYMBOL = 1 << 15,
  T_BYTEVECTOR = 1 << 16,
  T_PORT = 1 << 17,
  T_VALUES = 1 << 18,
  T_CONDITION = 1 << 19,
  T_ENVIRONMENT = 1 << 20,
  T_NUMERIC_VECTOR = 1 << 21, /* but for a bytevector; no parameter has this type */
  T_OTHER = 1 << 22, /* the unspecified value, record types, and the run time's own objects */

  T_ANY = (1 << 23) - 1,
  T_BOOLEAN = T_FALSE | T_TRUE,
  T_LIST = T_PAIR | T_NULL,
  T_EXACT_INTEGER = T_FIXNUM | T_BIGNUM,
  T_REAL = T_EXACT_INTEGER | T_RATIO | T_FLONUM,
  T_NUMBER = T_REAL | T_COMPLEX,
  T_SEQUENCE = T_PAIR | T_VECTOR | T_STRING | T_BYTEVECTOR | T_NUMERIC_VECTOR,
};

/* The one type that `v` has. */
type_set type_of(value v);

/* "a pair", "a character": for T_BOOLEAN, T_NUMBER or a single type. */
const char *type_description(type_set type);

/* The name that an object with a header is printed by. */
const char *object_kind_name(enum object_kind kind);

#endif
