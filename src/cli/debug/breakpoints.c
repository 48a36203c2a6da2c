/* Keeps the breakpoints, and matches them with points. One may be set before its code is loaded. */
#include "cli/debug/debugger.h"

#include <limits.h>
#include <stdlib.h>

const char *absolute_path(struct arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return arena_format(arena, "%s", realpath(path, resolved) ? resolved : path);
}

const char *source_path(struct debugger *d, const struct source *source) {
  d->paths.arena = d->arena;
  struct map_entry *entry = map_enter(&d->paths, (uintptr_t)source);
  if (!entry->pointer) entry->pointer = (void *)absolute_path(d->arena, source->name);
  return entry->pointer;
}

static bool enters(const struct point *point, const char *name) {
  return name && point->entered && !strcmp(point->entered, name);
}

static bool is_in_file(const struct breakpoint *breakpoint, const struct point *point) {
  size_t length = strlen(point->path), wanted = strlen(breakpoint->path);
  return length >= wanted && !strcmp(point->path + length - wanted, breakpoint->path) &&
         (length == wanted || point->path[length - wanted - 1] == '/');
}

bool breakpoint_is_at(const struct breakpoint *breakpoint, const struct point *point) {
  if (point->is_return || !breakpoint->found) return false;
  if (!breakpoint->path) return enters(point, breakpoint->name);
  return point->line == breakpoint->found->line && is_in_file(breakpoint, point);
}

/* Gives whether it has found a better point. */
static bool search(struct debugger *d, struct breakpoint *breakpoint, size_t first) {
  const struct point *before = breakpoint->found;
  for (size_t i = first; i < d->points.count; i++) {
    const struct point *point = d->points.items[i], *found = breakpoint->found;
    if (!breakpoint->path) {
      if (!found && enters(point, breakpoint->name)) breakpoint->found = point;
    } else if (is_in_file(breakpoint, point)) {
      breakpoint->file_is_known = true;
      if (point->line >= breakpoint->line && (!found || point->line < found->line))
        breakpoint->found = point;
    }
  }
  d->generation += breakpoint->found != before;
  return breakpoint->found != before;
}

void offer_points(struct debugger *d, size_t first) {
  for (struct breakpoint *breakpoint = d->breakpoints; breakpoint; breakpoint = breakpoint->next)
    if (search(d, breakpoint, first) && d->on_found) d->on_found(d, breakpoint);
}

struct breakpoint *add_breakpoint(struct debugger *d, struct breakpoint wanted) {
  struct breakpoint *breakpoint = NEW(d->arena, struct breakpoint), **link = &d->breakpoints;
  *breakpoint = (struct breakpoint){.id = ++d->last_id, .line = wanted.line};
  if (wanted.path)
    breakpoint->path = absolute_path(d->arena, wanted.path);
  else
    breakpoint->name = arena_format(d->arena, "%s", wanted.name);
  if (wanted.condition && wanted.condition[strspn(wanted.condition, " \t\r\n")])
    breakpoint->condition = arena_format(d->arena, "%s", wanted.condition);
  while (*link) link = &(*link)->next;
  search(d, *link = breakpoint, 0);
  return breakpoint;
}

void remove_breakpoint(struct debugger *d, const struct breakpoint *breakpoint) {
  struct breakpoint **link = &d->breakpoints;
  while (*link != breakpoint) link = &(*link)->next;
  *link = breakpoint->next;
  d->generation++;
}

bool point_is_marked(struct debugger *d, struct point *point) {
  if (point->generation == d->generation) return point->is_marked;
  point->generation = d->generation;
  point->is_marked = false;
  for (const struct breakpoint *b = d->breakpoints; b && !point->is_marked; b = b->next)
    point->is_marked = breakpoint_is_at(b, point);
  return point->is_marked;
}
