/* Advice about an unbound name: the library to import, or the name that was probably meant. */
#include "syntax/library.h"

enum { LONGEST_COMPARED = 64, LETTERS_PER_SLIP = 3, MOST_SLIPS = 3 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other.
 */
static size_t edit_distance(const struct symbol *a, const struct symbol *b) {
  uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
  for (size_t i = 0; i <= a->length; i++) {
    for (size_t j = 0; j <= b->length; j++) {
      size_t best = i + j;
      if (i && j) {
        best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
        best = smaller(best, cost[i - 1][j - 1] + (a->name[i - 1] != b->name[j - 1]));
      }
      if (i > 1 && j > 1 && a->name[i - 1] == b->name[j - 2] && a->name[i - 2] == b->name[j - 1])
        best = smaller(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[a->length][b->length];
}

/* Among names that are equally near, the program's own come first, and then the alphabet decides.
 */
static const char *nearest_name(instance *rt, const struct global *global) {
  const struct symbol *wanted = as_symbol(global->name);
  if (wanted->length > LONGEST_COMPARED) return NULL;
  size_t allowed = smaller(wanted->length / LETTERS_PER_SLIP, MOST_SLIPS);
  const char *nearest = NULL;
  size_t best = SIZE_MAX;
  for (value names = environment_names(rt, global->environment); is_pair(names);
       names = cdr(names)) {
    const struct symbol *candidate = as_symbol(car(names));
    if (candidate == wanted || candidate->length > LONGEST_COMPARED) continue;
    size_t distance = edit_distance(wanted, candidate);
    if (distance > allowed) continue;
    struct name name = {car(names), NULL};
    size_t rank = 2 * distance + environment_find(rt, global->environment, name, LATEST).imported;
    if (!nearest || rank < best || (rank == best && strcmp(candidate->name, nearest) < 0)) {
      nearest = candidate->name;
      best = rank;
    }
  }
  return nearest;
}

const char *unbound_name_hint(instance *rt, const struct global *global) {
  if (global->unit) return NULL;
  const char *name = symbol_name(global->name);
  const char *library = standard_library_exporting(rt, global->name);
  if (library) return arena_format(&rt->scratch, "%s is in %s: import that library", name, library);
  const char *nearest = nearest_name(rt, global);
  return nearest ? arena_format(&rt->scratch, "did you mean %s?", nearest) : NULL;
}
