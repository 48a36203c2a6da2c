/* Classifies values, and names their types. */
#include "runtime/types.h"

static type_set type_of_object(value v) {
  switch (object_kind(v)) {
  case OBJECT_FLONUM: return T_FLONUM;
  case OBJECT_BIGNUM: return T_BIGNUM;
  case OBJECT_RATIO: return T_RATIO;
  case OBJECT_COMPLEX: return T_COMPLEX;
  case OBJECT_PORT: return T_PORT;
  case OBJECT_VALUES: return T_VALUES;
  case OBJECT_CONDITION: return T_CONDITION;
  case OBJECT_ENVIRONMENT: return T_ENVIRONMENT;
  default: return object_kind(v) < OBJECT_NUMERIC_VECTOR ? T_OTHER : T_NUMERIC_VECTOR;
  }
}

type_set type_of(value v) {
  if (is_fixnum(v)) return T_FIXNUM;
  if (is_immediate_flonum(v)) return T_FLONUM;
  switch (v.bits & POINTER_MASK) {
  case TAG_PAIR: return T_PAIR;
  case TAG_CLOSURE: return T_PROCEDURE;
  case TAG_VECTOR: return T_VECTOR;
  case TAG_RECORD: return T_RECORD;
  case TAG_STRING: return T_STRING;
  case TAG_SYMBOL: return T_SYMBOL;
  case TAG_BYTEVECTOR: return T_BYTEVECTOR;
  case TAG_OBJECT: return type_of_object(v);
  default: break;
  }
  switch (v.bits & MARKER_MASK) {
  case MARKER_CHAR: return T_CHAR;
  case MARKER_BOOLEAN: return is_true(v) ? T_TRUE : T_FALSE;
  case MARKER_NULL: return T_NULL;
  case MARKER_EOF: return T_EOF;
  default: return T_OTHER;
  }
}

const char *type_description(type_set type) {
  switch (type) {
  case T_FIXNUM: return "a small exact integer";
  case T_FLONUM: return "an inexact real number";
  case T_NUMBER: return "a number";
  case T_BOOLEAN: return "a boolean";
  case T_CHAR: return "a character";
  case T_NULL: return "the empty list";
  case T_PAIR: return "a pair";
  case T_PROCEDURE: return "a procedure";
  case T_VECTOR: return "a vector";
  case T_RECORD: return "a record";
  case T_STRING: return "a string";
  case T_SYMBOL: return "a symbol";
  case T_BYTEVECTOR: return "a bytevector";
  case T_PORT: return "a port";
  case T_CONDITION: return "an error object";
  case T_ENVIRONMENT: return "an environment";
  default: return "another type";
  }
}

const char *object_kind_name(enum object_kind kind) {
  static const char *const names[] = {
#define X(kind, name, traced) name,
      OBJECT_KINDS(X)
#undef X
  };
  return names[kind < OBJECT_NUMERIC_VECTOR ? kind : OBJECT_NUMERIC_VECTOR];
}
