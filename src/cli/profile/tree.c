/* Adds samples to a profile.
 *
 * A procedure that calls itself is one node. Other recursion is kept as it is down to a depth, and
 * from there on goes back to the nearest node of the same procedure. */
#include "cli/profile/profile.h"

#include "runtime/hash.h"

#include <stdlib.h>

enum { UNFOLDED_DEPTH = 64 };

void profile_create(struct profile *profile, instance *rt, bool is_of_allocation) {
  *profile = (struct profile){.arena.rt = rt, .is_of_allocation = is_of_allocation};
  profile->subject_index.arena = profile->line_index.arena = profile->node_index.arena =
      &profile->arena;
}

static struct subject *find_subject(struct profile *p, const char *name, struct span span) {
  uint64_t hash = hash_word(hash_word(HASH_START, (uintptr_t)span.source), span.start);
  for (const char *at = name; *at; at++) hash = hash_word(hash, (uint8_t)*at);
  for (uintptr_t key = hash | 1;; key += 2) {
    struct subject *subject = map_get(&p->subject_index, key);
    if (subject && same_span(subject->span, span) && !strcmp(subject->name, name)) return subject;
    if (subject) continue;
    subject = NEW(&p->arena, struct subject);
    *subject = (struct subject){arena_format(&p->arena, "%s", name), span,
                                .number = (uint32_t)p->subjects.count + 1};
    PUSH(&p->arena, p->subjects, subject);
    return map_enter(&p->subject_index, key)->pointer = subject;
  }
}

static struct stack_node *descend(struct profile *p, struct stack_node *node,
                                  struct subject *subject, bool is_tail_called, uint64_t weight) {
  if (subject->last_sample != p->sample_count) subject->total += weight;
  subject->last_sample = p->sample_count;
  if (node->subject == subject) return node;
  for (struct stack_node *outer = node; node->depth >= UNFOLDED_DEPTH && outer;
       outer = outer->parent)
    if (outer->subject == subject) return outer;
  struct map_entry *entry = map_enter(&p->node_index, (uintptr_t)node->number << 32 |
                                                          subject->number << 1 | is_tail_called);
  if (entry->pointer) return entry->pointer;
  struct stack_node *child = NEW(&p->arena, struct stack_node);
  *child = (struct stack_node){subject, is_tail_called, node, .number = ++p->node_count,
                               .depth = node->depth + 1};
  PUSH(&p->arena, node->children, child);
  return entry->pointer = child;
}

static void add_line(struct profile *p, const struct subject *subject, struct span span,
                     uint64_t weight) {
  if (!span.source) return;
  uint32_t number = source_position(span.source, span.start).line;
  for (uintptr_t key = (uintptr_t)subject->number << 32 | number;; key += (uintptr_t)1 << 56) {
    struct profiled_line *line = map_get(&p->line_index, key);
    if (line && line->span.source != span.source) continue;
    if (!line) {
      line = NEW(&p->arena, struct profiled_line);
      *line = (struct profiled_line){subject, span, 0};
      PUSH(&p->arena, p->lines, line);
      map_enter(&p->line_index, key)->pointer = line;
    }
    line->weight += weight;
    return;
  }
}

static struct subject *subject_of(struct profile *p, const struct history_step *step) {
  return find_subject(p, history_step_name(step),
                      step->procedure->toplevel ? (struct span){0} : step->procedure->span);
}

static void end_sample(struct stack_node *node, uint64_t weight) {
  node->self += weight;
  node->subject->self += weight;
}

void profile_add_apart(struct profile *p, const char *name, uint64_t weight) {
  if (!weight) return;
  struct subject *subject = find_subject(p, name, (struct span){0});
  subject->is_apart = true;
  subject->last_sample = p->sample_count - 1;
  end_sample(descend(p, &p->root, subject, false, weight), weight);
}

/* The top level is left out where it only calls. */
void profile_add_stack(struct profile *p, const struct history *history, uint64_t weight) {
  const struct history_frame *frames = history->frames.items;
  p->sample_count++;
  if (!history->frames.count) {
    profile_add_apart(p, "[built in]", weight);
    return;
  }
  struct stack_node *node = &p->root;
  for (size_t i = history->frames.count; i--;) {
    bool is_tail_called = frames[i].truncated;
    if (!frames[i].at.procedure || frames[i].truncated)
      node = descend(p, node, find_subject(p, "...", (struct span){0}), false, weight);
    for (size_t k = frames[i].tail_calls.count + 1; frames[i].at.procedure && k--;) {
      const struct history_step *step = k ? &frames[i].tail_calls.items[k - 1] : &frames[i].at;
      if (step->procedure->toplevel && (i || k)) continue;
      node = descend(p, node, subject_of(p, step), is_tail_called, weight);
      is_tail_called = true;
    }
  }
  end_sample(node, weight);
  add_line(p, node->subject, frames->at.span, weight);
}

static int heavier_first(uint64_t a, uint64_t b) { return (a < b) - (a > b); }

static int compare_subjects(const void *a, const void *b) {
  const struct subject *first = *(struct subject *const *)a, *second = *(struct subject *const *)b;
  return first->self != second->self ? heavier_first(first->self, second->self)
                                     : heavier_first(first->total, second->total);
}

static int compare_lines(const void *a, const void *b) {
  return heavier_first((*(struct profiled_line *const *)a)->weight,
                       (*(struct profiled_line *const *)b)->weight);
}

static int compare_nodes(const void *a, const void *b) {
  return heavier_first((*(struct stack_node *const *)a)->total,
                       (*(struct stack_node *const *)b)->total);
}

#define SORT(array, compare)                                                                       \
  ((array).count ? qsort((void *)(array).items, (array).count, sizeof(void *), compare) : (void)0)

static uint64_t add_up(struct stack_node *node) {
  node->total = node->self;
  FOR_EACH (i, node->children) node->total += add_up(node->children.items[i]);
  SORT(node->children, compare_nodes);
  return node->total;
}

void profile_finish(struct profile *p) {
  add_up(&p->root);
  SORT(p->subjects, compare_subjects);
  SORT(p->lines, compare_lines);
}
