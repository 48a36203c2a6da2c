/* What the files that write the C's text share. */
#ifndef RINGTAIL_BACKEND_FREESTANDING_PRINTER_H
#define RINGTAIL_BACKEND_FREESTANDING_PRINTER_H

#include "backend/freestanding/translator.h"

/* A set of C names. No name in one is given out again in it or in those inside it. */
struct c_scope {
  const struct c_scope *outer;
  struct map names; /* by symbol: the last number that was put after it */
  bool has_functions;
};

struct c_printer {
  struct translator *t;
  ARRAY(char) text;
  int indentation;
  struct span quoted; /* the source line in the latest comment */
  struct c_scope file_scope, function_scope;
  uint64_t support; /* the functions of support.c that are needed, a bit for each */
};

/* names.c */

/* A new identifier as much like the Scheme name `hint` as C allows. */
const char *claim_c_name(struct translator *t, struct c_scope *scope, const char *hint);
/* Names the functions and the constants. Refuses an external name that C cannot have. */
void name_globals(struct c_printer *p);
/* Starts the scope of a group's function afresh. */
void enter_function_scope(struct c_printer *p);
/* Names a variable in that scope, unless it has a name. */
void name_variable(struct c_printer *p, struct c_variable *variable);

/* lines.c */

#define FORMAT(p, ...) arena_format((p)->t->arena, __VA_ARGS__)

/* Adds text as it is. */
void put_text(struct c_printer *p, const char *text);
/* Adds a line of code, indented, and broken up if it is long. */
void put_line(struct c_printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds a comment with the line on which `span` starts, unless that was the latest. */
void put_source_line(struct c_printer *p, struct span span);
/* Gives all that has been added, and starts again. */
const char *take_text(struct c_printer *p);
uint32_t line_number(struct c_printer *p, struct span span);

/* print_expression.c */

const char *expression_text(struct c_printer *p, const struct c_expression *expression);
const char *length_text(struct c_printer *p, const struct c_expression *array);
/* Adds an item to a list that has commas. */
const char *list_text(struct c_printer *p, const char *list, const char *item);

/* print_function.c */

/* "int64_t add(int64_t a, int64_t b)". Names the parameters if need be. */
const char *prototype_text(struct c_printer *p, const struct c_function *function);
void put_group(struct c_printer *p, struct c_group *group);
/* After its group. */
void put_wrapper(struct c_printer *p, struct c_function *function);

/* support.c */

/* Notes the rt_ functions that some code, which holds no text of the user's, calls. */
void require_support(struct c_printer *p, const char *code);
void put_support(struct c_printer *p);

/* print_file.c */

const char *code_text(struct c_printer *p, const char *header_name);
/* After code_text, which names the parameters. */
const char *header_text(struct c_printer *p);

#endif
