/* Data as the printer sees it, a graph of objects and their parts, and the search of that graph for
 * the objects that need datum labels. */
#ifndef RINGTAIL_BUILTINS_PRINTER_LABELS_H
#define RINGTAIL_BUILTINS_PRINTER_LABELS_H

#include "runtime/map.h"

/* The values that are printed inside an object, in order. */
struct parts {
  const value *next;
  size_t count;
};

struct parts parts_of(value v);

/* The word of an object's entry in the map of labels. The printer numbers the labels as it meets
 * them, by replacing LABEL_NEEDED with LABEL_FIRST plus the number. */
enum { LABEL_BEING_SEARCHED = 1, LABEL_NOT_NEEDED, LABEL_NEEDED, LABEL_FIRST };

enum label_policy { LABEL_CYCLES, LABEL_SHARING };

/* Fills `labels`, which is empty and has an arena, from the first `budget` parts that are printed.
 * Gives false if nothing needs a label. */
bool find_labels(struct map *labels, value root, enum label_policy policy, size_t budget);

#endif
