/* Makes the index of names from the expander's sightings. */
#include "cli/review/names.h"

#include "runtime/hash.h"
#include "runtime/symbol.h"
#include "syntax/tree_walk.h"

#include <stdlib.h>
#include <strings.h>

struct seen_source *seen_source_of(const struct name_index *index, const struct source *source) {
  return source ? map_get(&index->by_source, (uintptr_t)source) : NULL;
}

static struct seen_source *enter_source(struct name_index *index, const struct source *source) {
  struct map_entry *entry = map_enter(&index->by_source, (uintptr_t)source);
  if (entry->pointer) return entry->pointer;
  struct seen_source *seen = entry->pointer = NEW(index->arena, struct seen_source);
  seen->source = source;
  seen->number = index->sources.count;
  PUSH(index->arena, index->sources, seen);
  return seen;
}

struct entity *entity_of_subject(const struct name_index *index, const void *subject) {
  return map_get(&index->by_subject, (uintptr_t)subject);
}

struct entity *entity_with_value(const struct name_index *index, const struct node *node) {
  return map_get(&index->by_value, (uintptr_t)node);
}

static struct entity *new_entity(struct name_index *index, value symbol, struct binding *binding) {
  struct entity *entity = NEW(index->arena, struct entity);
  entity->name = symbol_name(symbol);
  entity->is_syntax = binding->kind == BINDING_MACRO || binding->kind == BINDING_KEYWORD;
  entity->binding = binding;
  PUSH(index->arena, index->entities, entity);
  entity->number = (uint32_t)index->entities.count;
  return entity;
}

static struct entity *used_entity(struct name_index *index, value symbol, struct binding *binding) {
  struct entity *entity = entity_of_subject(index, subject_of(binding));
  if (entity || binding->kind == BINDING_LOCAL || binding->kind == BINDING_PATTERN) return entity;
  entity = new_entity(index, symbol, binding);
  return map_enter(&index->by_subject, (uintptr_t)subject_of(binding))->pointer = entity;
}

static struct entity *defined_entity(struct name_index *index, const struct expander *x,
                                     const struct syntax *identifier, struct binding *binding) {
  struct span span = identifier->span;
  uint64_t key =
      hash_word(hash_word((uintptr_t)span.source, span.start), identifier->datum.bits) | 1;
  struct entity *entity = x->scope ? map_get(&index->by_definition, key)
                                   : used_entity(index, identifier->datum, binding);
  if (!entity) {
    entity = new_entity(index, identifier->datum, binding);
    entity->binding = NULL;
  }
  if (!entity->definition.source) entity->definition = span;
  map_enter(&index->by_definition, key)->pointer = entity;
  return map_enter(&index->by_subject, (uintptr_t)subject_of(binding))->pointer = entity;
}

/* A name that a macro has made up has the place of some other text. */
static bool is_spelt_there(const struct syntax *identifier) {
  const char *text = identifier->span.source->text + identifier->span.start;
  size_t length = identifier->span.end - identifier->span.start;
  const struct symbol *symbol = as_symbol(identifier->datum);
  return length == symbol->length ? !strncasecmp(text, symbol->name, length) : *text == '|';
}

static void see_name(struct observer *observer, struct expander *x, const struct syntax *identifier,
                     struct binding *binding, enum sighting_role role) {
  struct name_index *index = (struct name_index *)observer;
  const struct source *source = identifier->span.source;
  if (identifier->built_in || !source || source->built_in) return;
  /* (define-syntax new old) gives a second name to the macro that has just been sighted. */
  if (role == SIGHTED_DEFINITION && binding == index->latest && !is_variable(binding))
    role = SIGHTED_ALIAS;
  index->latest = binding;
  as_symbol(identifier->datum)->pinned = true;
  if (role == SIGHTED_TEMPLATE && binding && binding->kind != BINDING_LOCAL) binding = NULL;
  struct entity *entity = role == SIGHTED_DEFINITION ? defined_entity(index, x, identifier, binding)
                          : binding ? used_entity(index, identifier->datum, binding)
                                    : NULL;
  if (!entity && role != SIGHTED_TEMPLATE) return;
  if (entity && role != SIGHTED_DEFINITION && role != SIGHTED_ASSIGNMENT) entity->is_used = true;
  if (role != SIGHTED_TEMPLATE) index->shape = hash_word(index->shape, entity->number);
  struct seen_source *seen = enter_source(index, source);
  struct sighting sighting = {identifier->span,  identifier->datum, entity, x->environment, role,
                              identifier->origin};
  if (role == SIGHTED_ALIAS) PUSH(index->arena, index->aliases, sighting);
  if ((seen->is_own || index->wants_all) && is_spelt_there(identifier))
    PUSH(index->arena, seen->sightings, sighting);
}

static void see_import(struct observer *observer, struct expander *x,
                       const struct import_set *set) {
  struct name_index *index = (struct name_index *)observer;
  const struct seen_source *seen = seen_source_of(index, set->specification->span.source);
  if (!seen || !seen->is_own || set->specification->origin) return;
  index->environment = x->environment;
  struct seen_import import = {.span = set->specification->span, .built_in = set->rest};
  FOR_EACH (i, set->names) {
    as_symbol(set->names.items[i].symbol)->pinned = true;
    PUSH(index->arena, import.symbols, set->names.items[i].symbol);
  }
  for (uint32_t i = 0; set->rest && i < set->rest->count; i++)
    PUSH(index->arena, import.symbols, export_symbol(x->rt, first_export(set->rest) + i));
  PUSH(index->arena, index->imports, import);
}

static void see_inclusion(struct observer *observer, const struct source *includer,
                          const struct source *included) {
  struct name_index *index = (struct name_index *)observer;
  const struct seen_source *outer = seen_source_of(index, includer);
  if (outer && outer->is_own) enter_source(index, included)->is_own = true;
}

static const struct source *read_file(struct observer *observer, instance *rt, const char *path) {
  struct name_index *index = (struct name_index *)observer;
  const struct source *source =
      index->read_unsaved ? index->read_unsaved(index->context, rt, path) : NULL;
  if (!source) source = source_read_file(rt, path);
  if (source) enter_source(index, source);
  return source;
}

void names_watch(struct name_index *index, instance *rt, const struct source *own) {
  index->observer = (struct observer){see_name, see_import, see_inclusion, read_file};
  index->by_source.arena = index->by_subject.arena = index->arena;
  index->by_definition.arena = index->by_value.arena = index->arena;
  enter_source(index, own)->is_own = true;
  expansion_supervisor(rt)->observer = &index->observer;
}

static void note_value(struct name_index *index, const void *subject, const struct node *node) {
  struct entity *entity = entity_of_subject(index, subject);
  if (!entity) return;
  if (!entity->value) entity->value = node;
  if (node->kind == NODE_LAMBDA) map_enter(&index->by_value, (uintptr_t)node)->pointer = entity;
}

static void find_values(struct name_index *index, const struct node *node) {
  check_c_stack(index->arena->rt);
  if (node->kind == NODE_DEFINE_GLOBAL && !copies_import(node))
    note_value(index, node->set.global, node->set.value);
  if (node->kind == NODE_LET || node->kind == NODE_LETREC)
    FOR_EACH (i, node->let) note_value(index, node->let.variables[i], node->let.values[i]);
  FOR_EACH_CHILD (i, node) find_values(index, child_of(node, i));
}

static int compare_sightings(const void *left, const void *right) {
  const struct sighting *a = left, *b = right;
  if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
  if (a->role != b->role) return a->role < b->role ? -1 : 1;
  return a->entity && b->entity ? (int)a->entity->number - (int)b->entity->number : 0;
}

/* A name in a template that no use of its macro has reached means what it does at top level. */
static bool settle_template(struct name_index *index, instance *rt, struct sighting *sighting) {
  struct name name = {sighting->symbol, NULL};
  struct binding *binding = environment_find(rt, sighting->environment, name, LATEST).binding;
  if (!sighting->entity && binding) sighting->entity = used_entity(index, name.symbol, binding);
  if (sighting->entity) sighting->entity->is_used = true;
  return sighting->entity;
}

static void sort_sightings(struct name_index *index, instance *rt, struct seen_source *seen) {
  struct sighting *all = seen->sightings.items;
  if (!all) return;
  qsort(all, seen->sightings.count, sizeof *all, compare_sightings);
  size_t kept = 0, place = 0; /* the first that has been kept at the present place */
  FOR_EACH (i, seen->sightings) {
    if (kept && all[kept - 1].span.start != all[i].span.start) place = kept;
    bool is_new =
        all[i].role != SIGHTED_TEMPLATE || (place == kept && settle_template(index, rt, &all[i]));
    for (size_t j = kept; j > place && j + 2 > kept && is_new; j--)
      is_new = all[j - 1].entity != all[i].entity;
    if (is_new) all[kept++] = all[i];
  }
  seen->sightings.count = kept;
}

void names_finish(struct name_index *index, instance *rt) {
  expansion_supervisor(rt)->observer = NULL;
  size_t count;
  const struct toplevel_form *forms = toplevel_queued(rt, &count);
  for (size_t i = 0; i < count; i++)
    if (!forms[i].unit->built_in) find_values(index, forms[i].node);
  FOR_EACH (i, index->sources) sort_sightings(index, rt, index->sources.items[i]);
}

const struct sighting *sighting_at(const struct name_index *index, const struct source *source,
                                   uint32_t offset) {
  const struct seen_source *seen = seen_source_of(index, source);
  size_t low = 0, count = seen ? seen->sightings.count : 0;
  for (size_t high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (seen->sightings.items[middle].span.end < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < count && seen->sightings.items[low].span.start <= offset
             ? &seen->sightings.items[low]
             : NULL;
}
