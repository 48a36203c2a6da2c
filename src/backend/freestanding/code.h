/* The C that is being made, before it has names or text: typed expressions and structured
 * statements, in functions.
 *
 * Invariants: the parts of one expression may be evaluated in any order, since that can change only
 * which of two traps comes first. An array is always a variable, a table or a storage, and stands
 * for both a pointer and a length. Only atoms (literals, variables, constants) are shared between
 * trees. */
#ifndef RINGTAIL_BACKEND_FREESTANDING_CODE_H
#define RINGTAIL_BACKEND_FREESTANDING_CODE_H

#include "syntax/tree.h"

/* X(type, its letter in a signature, how messages name it, its C type or that of its elements) */
#define C_TYPES(X)                                                                                 \
  X(NEVER, 'n', "nothing", "void") /* of what does not return */                                   \
  X(VOID, 'v', "no value", "void") /* also of what could have either of two types */               \
  X(INT, 'i', "an int", "int64_t")                                                                 \
  X(UINT64, 'u', "a uint64", "uint64_t")                                                           \
  X(DOUBLE, 'd', "a double", "double")                                                             \
  X(BOOL, 'b', "a bool", "bool")                                                                   \
  X(CHAR, 'c', "a character", "int64_t")                                                           \
  X(SYMBOL, 's', "a symbol", "int")                                                                \
  X(BYTES, 'B', "an array of bytes", "uint8_t")                                                    \
  X(INTS, 'I', "an array of ints", "int64_t")                                                      \
  X(DOUBLES, 'D', "an array of doubles", "double")                                                 \
  X(PROCEDURE, 'p', "a procedure", "void") /* known while translating, and absent from the C */

enum c_type {
#define X(type, letter, description, spelling) C_##type,
  C_TYPES(X)
#undef X
      C_TYPE_COUNT
};

static inline bool is_scalar(enum c_type type) { return type >= C_INT && type <= C_SYMBOL; }
static inline bool is_integer_type(enum c_type type) { return type == C_INT || type == C_UINT64; }
static inline bool is_array(enum c_type type) { return type >= C_BYTES && type <= C_DOUBLES; }
static inline bool is_storable(enum c_type type) { return is_scalar(type) || is_array(type); }

char c_type_letter(enum c_type type);
const char *c_type_description(enum c_type type);
const char *c_type_spelling(enum c_type type);

struct c_store {
  struct c_variable *variable;
  const struct c_expression *expression;
};

struct c_variable {
  const char *hint; /* its name in Scheme */
  enum c_type type;
  bool is_assigned;          /* by set! */
  bool is_pointer;           /* to an assigned variable of the procedure around this one */
  bool is_unnamed;           /* the source has yet to give it a name */
  struct c_expression *held; /* its value, if it only keeps an operand for one use */

  /* Of an array. */
  bool is_written, is_declared_const;
  ARRAY(struct c_expression *) sources; /* the arrays that it may be */

  /* Found by needs.c. Times count the statements of a function. */
  bool is_used, is_length_used, is_stored, is_saved;
  uint32_t declared_at, last_used_at;

  /* Found by signs.c. */
  bool may_be_negative;
  ARRAY(struct c_store) readers;

  const char *name, *length_name; /* in C */
};
typedef ARRAY(struct c_variable *) c_variables;

/* A named number, a table or a symbol. */
struct c_constant {
  const char *hint;
  enum c_type type;
  struct span span;
  struct c_expression **items; /* literals: one for a number, none for a symbol */
  size_t count;
  bool is_used;
  bool is_passed; /* a table that is only ever indexed may have narrower elements */
  const char *name;
};

/* The elements of a local array. */
struct c_storage {
  enum c_type type;
  size_t count;
  size_t number; /* among those of its function */
  struct span span;
  const struct c_variable *variable; /* the first to point to it */
  const char *text;
};

/* A lambda of the program, or else a built-in procedure. */
struct c_procedure {
  const struct node *lambda;
  const char *built_in;
  struct attributes attributes; /* of that */
};

enum c_expression_kind {
  EXPRESSION_LITERAL,
  EXPRESSION_VARIABLE,
  EXPRESSION_ADDRESS, /* of a variable */
  EXPRESSION_CONSTANT,
  EXPRESSION_STORAGE,
  EXPRESSION_OPERATION,
  EXPRESSION_CALL,
  EXPRESSION_PROCEDURE,
  EXPRESSION_NOTHING, /* has type C_VOID */
};

enum c_behaviour {
  MAY_TRAP = 1 << 0,
  MAY_READ = 1 << 1,  /* an array or an assigned variable */
  MAY_WRITE = 1 << 2, /* one of those, or the world */
};

struct c_expression {
  enum c_expression_kind kind;
  enum c_type type;
  struct span span;
  unsigned behaviour; /* with that of its operands */
  uint32_t size;      /* in nodes */
  struct c_expression **operands;
  uint32_t count;
  union {
    struct {
      int64_t integer; /* also a bool, a character, or the bits of a uint64 */
      double real;
      bool is_hexadecimal;
    };
    struct c_variable *variable;
    struct c_constant *constant;
    struct c_storage *storage;
    const struct c_operation *operation;
    struct c_function *function;
    struct c_procedure procedure;
    const char *mixture; /* why there is no value, if it is that two types met */
  };
};

/* One meaning of a Scheme procedure. In `text`, $1 is the first operand, #1 the same in parentheses
 * unless it is a primary expression, @1 the length of that array, $I the second operand checked as
 * an index into the first, and $L the source line. */
struct c_operation {
  const char *name;
  const char *signature; /* the letters of the operands' types, then that of the result */
  const char *text;
  unsigned behaviour;
};

/* A type of C that is narrower than an int. */
struct c_boundary {
  const char *name, *spelling;
  struct c_operation narrowing;
};

struct c_block {
  struct c_statement *first, *last;
};

struct c_loop {
  const char *hint;
  c_variables variables;
  size_t first_storage; /* the number of the first that is made inside it */
  bool is_left;
  bool is_continued_from_inside, is_left_from_inside; /* another loop, so that it needs a label */
  const char *again_label, *done_label;
};

enum c_statement_kind {
  STATEMENT_DECLARE,  /* variable, with expression or else zero */
  STATEMENT_ASSIGN,   /* variable, expression */
  STATEMENT_EVALUATE, /* expression */
  STATEMENT_IF,       /* expression, body, otherwise */
  STATEMENT_LOOP,     /* loop, body */
  STATEMENT_CONTINUE, /* loop */
  STATEMENT_BREAK,    /* loop */
  STATEMENT_RETURN,   /* expression or NULL; in a bounded cycle, to the newest frame if any */
  STATEMENT_GOTO,     /* function, in the same cycle */
  STATEMENT_RECUR,    /* pushes a frame, runs body, which ends in a goto, and resumes here */
  STATEMENT_STOP,     /* expression, which does not return */
};

struct c_statement {
  enum c_statement_kind kind;
  struct span span;
  struct c_statement *next;
  struct c_variable *variable;
  struct c_expression *expression;
  struct c_block body, otherwise;
  struct c_loop *loop;
  struct c_function *function;
  c_variables unmoved; /* of STATEMENT_GOTO: the arguments that are already in place */
  /* Of STATEMENT_RECUR. */
  uint32_t time, number;
  c_variables saved;
  const char *label;
};

/* The type of something that can be given a value in several places. */
struct c_outcome {
  enum c_type type;
  const char *mixture;
};

enum c_linkage { LINKAGE_HELPER, LINKAGE_EXPORTED, LINKAGE_IMPORTED };

struct c_parameter {
  const struct variable *source; /* a parameter of the lambda, or a variable that it captures */
  enum c_type type;
  bool is_pointer, is_declared_const;
  const struct c_boundary *boundary; /* or NULL */
  struct c_procedure procedure;      /* of C_PROCEDURE */
  struct c_variable *variable;       /* of any other type */
};

struct c_call {
  struct c_function *callee;
  struct span span;
  bool is_tail;
};

/* A lambda, for one list of argument types. */
struct c_function {
  uint32_t index;
  const struct node *lambda;
  const char *hint;
  enum c_linkage linkage;
  ARRAY(struct c_parameter) parameters;
  struct c_outcome result;
  const struct c_boundary *result_boundary; /* or NULL */
  ARRAY(struct c_storage *) storages;
  unsigned behaviour;
  int64_t max_depth; /* zero unless it declares one */
  struct c_block body;
  ARRAY(struct c_call) calls;
  ARRAY(struct c_function *) callers;
  bool is_started, is_stale;
  struct c_group *group; /* NULL while types are being found */
  bool is_entry;         /* called from outside its group */
  const char *name, *label;
  const char *wrapper_name; /* by which C calls it, if it has narrow types; see needs_wrapper */
  const char *cycle_name;   /* for the function of its group, if that has several entries */
};

/* A cycle of functions, or one function that is in none. It becomes one function in C. */
struct c_group {
  ARRAY(struct c_function *) members; /* the entries come first */
  size_t entry_count;
  bool is_cycle;
  int64_t max_depth;      /* zero unless the cycle has a call that is not a tail call */
  c_variables parameters; /* members share those that have the same name and type */
  uint64_t array_bytes;   /* of its local arrays, and the most for anything that it calls */
  /* Of a bounded cycle. */
  struct c_variable *results[C_TYPE_COUNT];
  ARRAY(struct c_statement *) recursions;
  c_variables saved;
};

#endif
