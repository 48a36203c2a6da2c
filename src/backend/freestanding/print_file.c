/* Writes the two files: the header with what the firmware calls and supplies, and the code. */
#include "backend/c/text.h"
#include "backend/freestanding/freestanding.h"
#include "backend/freestanding/printer.h"

#include <inttypes.h>

static const char trap_declarations[] =
    "#ifndef RINGTAIL_TRAP_KINDS\n"
    "#define RINGTAIL_TRAP_KINDS\n"
    "enum {\n"
    "  RINGTAIL_TRAP_OVERFLOW = 1,         /* a result does not fit in int64_t */\n"
    "  RINGTAIL_TRAP_DIVISION_BY_ZERO = 2,\n"
    "  RINGTAIL_TRAP_BAD_INDEX = 3,\n"
    "  RINGTAIL_TRAP_DEPTH = 4,            /* recursion went past its max-depth */\n"
    "  RINGTAIL_TRAP_BAD_VALUE = 5,        /* not of the type that it must become */\n"
    "  RINGTAIL_TRAP_ERROR = 6             /* the program called error or raise */\n"
    "};\n"
    "\n"
    "/* The firmware supplies this. `line` is in the Scheme source. It should not return: if it\n"
    " * does, the function that trapped waits for ever. */\n"
    "void ringtail_trap(int kind, int line);\n"
    "#endif\n";

static const char floating_point_rules[] =
    "/* Scheme rounds after each operation. GCC does under -std=c99 or -ffp-contract=off. */\n"
    "#if defined(__clang__) || !defined(__GNUC__)\n"
    "#pragma STDC FP_CONTRACT OFF\n"
    "#endif\n";

static void put_banner(struct c_printer *p) {
  const char *name = p->t->source->name, *slash = strrchr(name, '/');
  if (slash) name = slash + 1;
  put_text(p, FORMAT(p, "/* Made from %s " FREESTANDING_SIGNATURE " */\n",
                     c_comment_text(p->t->arena, name, strlen(name))));
}

/* The narrowest type that holds every element, if nothing else needs to agree with it. */
static const char *element_type(const struct c_constant *table) {
  static const struct {
    const char *name;
    int64_t low, high;
  } types[] = {{"uint8_t", 0, UINT8_MAX},   {"int8_t", INT8_MIN, INT8_MAX},
               {"uint16_t", 0, UINT16_MAX}, {"int16_t", INT16_MIN, INT16_MAX},
               {"uint32_t", 0, UINT32_MAX}, {"int32_t", INT32_MIN, INT32_MAX}};
  for (size_t i = 0; i < COUNT_OF(types) && table->type == C_INTS && !table->is_passed; i++) {
    bool fits = true;
    FOR_EACH (j, *table)
      fits &= table->items[j]->integer >= types[i].low && table->items[j]->integer <= types[i].high;
    if (fits) return types[i].name;
  }
  return c_type_spelling(table->type);
}

/* C has no empty arrays, so an empty table gets one element, which its length hides. */
static void put_table(struct c_printer *p, const struct c_constant *table) {
  enum { ROW_WIDTH = 72 };
  put_line(p, "static const %s %s[%zu] = {", element_type(table), table->name,
           table->count ? table->count : 1);
  const char *row = table->count ? "" : "0";
  FOR_EACH (i, *table) {
    const struct c_expression *item = table->items[i];
    if (strlen(row) > ROW_WIDTH) {
      put_text(p, FORMAT(p, "  %s,\n", row));
      row = "";
    }
    bool is_plain = item->type == C_INT && item->integer != INT64_MIN;
    row = list_text(p, row,
                    is_plain ? FORMAT(p, "%" PRId64, item->integer) : expression_text(p, item));
  }
  put_text(p, FORMAT(p, "  %s\n};\n", row));
}

static void put_constants(struct c_printer *p) {
  FOR_EACH (i, p->t->constants) {
    const struct c_constant *constant = p->t->constants.items[i];
    if (!constant->is_used) continue;
    put_text(p, "\n");
    if (constant->type == C_SYMBOL) {
      put_line(p, "static const int %s = %zu;", constant->name, i);
      continue;
    }
    put_source_line(p, constant->span);
    if (is_array(constant->type))
      put_table(p, constant);
    else
      put_line(p, "static const %s %s = %s;", c_type_spelling(constant->type), constant->name,
               expression_text(p, constant->items[0]));
  }
}

const char *code_text(struct c_printer *p, const char *header_name) {
  put_constants(p);
  FOR_EACH (i, p->t->groups) put_group(p, p->t->groups.items[i]);
  FOR_EACH (i, p->t->functions)
    if (p->t->functions.items[i]->wrapper_name) put_wrapper(p, p->t->functions.items[i]);
  const char *definitions = take_text(p);
  put_banner(p);
  put_text(p, FORMAT(p, "#include \"%s\"\n\n#include <float.h>\n\n", header_name));
  put_text(p, floating_point_rules);
  put_support(p);
  put_text(p, definitions);
  return take_text(p);
}

static void put_prototypes(struct c_printer *p, enum c_linkage linkage, const char *heading) {
  FOR_EACH (i, p->t->functions) {
    const struct c_function *function = p->t->functions.items[i];
    if (function->linkage != linkage) continue;
    if (heading) put_text(p, FORMAT(p, "\n/* %s */\n", heading));
    heading = NULL;
    enter_function_scope(p);
    if (function->group->array_bytes)
      put_line(
          p, "/* Local arrays, its own and its callees', take up to %" PRIu64 " bytes of stack. */",
          function->group->array_bytes);
    put_line(p, "%s;", prototype_text(p, function));
  }
}

/* Two headers may have the same name, in different folders, but no two export the same function. */
const char *header_text(struct c_printer *p) {
  const struct c_function *first = p->t->functions.items[0];
  const char *guard =
      FORMAT(p, "RINGTAIL_DECLARES_%s", first->wrapper_name ? first->wrapper_name : first->name);
  put_banner(p);
  put_text(p, FORMAT(p, "#ifndef %s\n#define %s\n\n", guard, guard));
  put_text(p, "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n");
  put_text(p, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
  put_text(p, trap_declarations);
  put_prototypes(p, LINKAGE_IMPORTED, "The firmware supplies these too.");
  put_prototypes(p, LINKAGE_EXPORTED, "The length of an array counts its elements.");
  put_text(p, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
  return take_text(p);
}
