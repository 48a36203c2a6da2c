/* Gives Scheme names their spellings in C.
 *
 * No name hides another, and none is a keyword or something that the included headers define. A
 * name that would be gets a number, unless other C code must know it: then it is refused. */
#include "backend/freestanding/library_names.h"
#include "backend/freestanding/printer.h"
#include "runtime/symbol.h"

/* C99 leaves a compiler free to ignore what follows in a name that is not external. */
enum { SIGNIFICANT_LENGTH = 63, ROOM_FOR_A_NUMBER = 16 };

/* Keywords of C and, since it may read the header, of C++; macros; and what a compiler may call. */
static const char reserved_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl"
    " concept const const_cast consteval constexpr constinit continue decltype default delete do"
    " double dynamic_cast else enum explicit export extern false float for friend goto i386 if"
    " inline int linux long main memcmp memcpy memmove memset mutable namespace new noexcept not"
    " not_eq NULL nullptr offsetof operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof typeof_unqual union unix unreachable unsigned using virtual void volatile while xor"
    " xor_eq"
    /* Macros of headers that a caller may have included before this one. */
    " assert complex EOF errno I imaginary noreturn stderr stdin stdout ";

static const char *const own_prefixes[] = {"rt_", "RT_", "ringtail_", "RINGTAIL_"};

/* Of the standard headers' macros, which have no small letters. */
static const char *const macro_prefixes[] = {"INT",  "UINT", "PTRDIFF", "SIG_",  "SIZE_",   "WCHAR",
                                             "WINT", "DBL_", "FLT",     "LDBL_", "DECIMAL_"};

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
static bool is_alphanumeric(char c) { return is_letter(c) || (c >= '0' && c <= '9'); }

static bool is_listed(struct translator *t, const char *words, const char *name) {
  return strstr(words, arena_format(t->arena, " %s ", name));
}

static bool has_reserved_prefix(const char *name) {
  for (size_t i = 0; i < COUNT_OF(own_prefixes); i++)
    if (!strncmp(name, own_prefixes[i], strlen(own_prefixes[i]))) return true;
  if (strpbrk(name, "abcdefghijklmnopqrstuvwxyz")) return false;
  for (size_t i = 0; i < COUNT_OF(macro_prefixes); i++)
    if (!strncmp(name, macro_prefixes[i], strlen(macro_prefixes[i]))) return true;
  return false;
}

static bool is_reserved(struct translator *t, const char *name) {
  size_t length = strlen(name);
  bool is_like_a_type = length > 2 && !strcmp(name + length - 2, "_t") &&
                        (strstr(name, "int") || strstr(name, "size") || strstr(name, "char") ||
                         strstr(name, "ptr") || strstr(name, "align"));
  return is_like_a_type || is_listed(t, reserved_words, name);
}

/* list->vector is list_to_vector, empty? is empty_p, and sort! is sort. */
static char *spell(struct translator *t, const char *hint) {
  char *name = arena_allocate(t->arena, 2 * strlen(hint) + 1), *end = name;
  for (const char *at = hint; *at; at++) {
    if (is_alphanumeric(*at) || (*at == '_' && end > name)) {
      *end++ = *at;
    } else if (end > name && *at != '!') {
      if (end[-1] != '_') *end++ = '_';
      if (*at == '?') *end++ = 'p';
      if (*at == '>' && at[-1] == '-') end = stpcpy(end, "to_");
    }
  }
  if (end > name && end[-1] == '_' && hint[strlen(hint) - 1] != '_') end--;
  *end = '\0';
  return name;
}

static uintptr_t key_of(struct translator *t, const char *name) {
  return symbol_pinned(t->rt, name).bits;
}

static bool is_taken(struct translator *t, const struct c_scope *scope, const char *name) {
  for (; scope; scope = scope->outer)
    if (map_find(&scope->names, key_of(t, name))) return true;
  return is_reserved(t, name);
}

const char *claim_c_name(struct translator *t, struct c_scope *scope, const char *hint) {
  const char *stem = spell(t, hint), *numbered = arena_format(t->arena, "%s_", stem);
  if (!is_letter(*stem) || has_reserved_prefix(numbered) ||
      (scope->has_functions && has_c_library_prefix(numbered)))
    stem = *stem ? arena_format(t->arena, "v_%s", stem) : "v";
  stem = arena_format(t->arena, "%.*s", SIGNIFICANT_LENGTH - ROOM_FOR_A_NUMBER, stem);
  const char *name = stem;
  while (is_taken(t, scope, name) || (scope->has_functions && is_c_library_name(name))) {
    size_t number = ++map_enter(&scope->names, key_of(t, stem))->word;
    name = arena_format(t->arena, "%s_%zu", stem, number + 1);
  }
  map_enter(&scope->names, key_of(t, name));
  return name;
}

static const char *claim_external_name(struct c_printer *p, const struct c_function *function) {
  struct translator *t = p->t;
  const char *name = spell(t, function->hint);
  struct span span = function->lambda->span;
  /* The firmware's own functions may have such names as __disable_irq. */
  if (function->linkage == LINKAGE_IMPORTED && *name && strspn(function->hint, "_"))
    name = FORMAT(p, "%.*s%s", (int)strspn(function->hint, "_"), function->hint, name);
  else if (!is_letter(*name))
    REFUSE(t, span, NULL, "%s cannot name a C function: it must start with a letter of ASCII",
           function->hint);
  if (is_reserved(t, name) || has_reserved_prefix(name))
    REFUSE(t, span, NULL, "%s cannot name a C function: %s is reserved", function->hint, name);
  if (function->linkage != LINKAGE_IMPORTED && is_c_library_name(name))
    REFUSE(t, span, "a C compiler may put its own code in the place of a call: choose another name",
           "%s cannot name a C function: %s belongs to the C library", function->hint, name);
  if (is_taken(t, &p->file_scope, name))
    REFUSE(t, span, NULL, "%s cannot name a C function: another is also spelt %s", function->hint,
           name);
  map_enter(&p->file_scope.names, key_of(t, name));
  return name;
}

void name_globals(struct c_printer *p) {
  struct translator *t = p->t;
  p->file_scope = (struct c_scope){.names.arena = t->arena, .has_functions = true};
  FOR_EACH (i, t->functions) {
    struct c_function *function = t->functions.items[i];
    if (function->linkage == LINKAGE_HELPER) continue;
    *(needs_wrapper(function) ? &function->wrapper_name : &function->name) =
        claim_external_name(p, function);
  }
  FOR_EACH (i, t->functions) {
    struct c_function *function = t->functions.items[i];
    if (!function->name && function->is_entry)
      function->name = claim_c_name(
          t, &p->file_scope, FORMAT(p, function->wrapper_name ? "%s-body" : "%s", function->hint));
    if (function->group->entry_count > 1 && function->is_entry)
      function->cycle_name = claim_c_name(t, &p->file_scope, FORMAT(p, "%s-cycle", function->name));
  }
  FOR_EACH (i, t->constants) {
    struct c_constant *constant = t->constants.items[i];
    if (constant->is_used) constant->name = claim_c_name(t, &p->file_scope, constant->hint);
  }
}

void enter_function_scope(struct c_printer *p) {
  p->function_scope = (struct c_scope){.outer = &p->file_scope, .names.arena = p->t->arena};
}

void name_variable(struct c_printer *p, struct c_variable *variable) {
  if (variable->name) return;
  variable->name = claim_c_name(p->t, &p->function_scope, variable->hint);
  if (is_array(variable->type))
    variable->length_name =
        claim_c_name(p->t, &p->function_scope, FORMAT(p, "%s_length", variable->name));
}
