/* Makes extents. */
#include "runtime/extent.h"

#include "runtime/object.h"
#include "runtime/stack.h"

#define LENGTH_OF(type) (sizeof(struct type) / WORD_SIZE - 1)

value extent_make_root(instance *rt, value parameters) {
  return extent_fill_root(heap_allocate(rt, sizeof(struct extent), CONTENTS_TRACED), parameters);
}

void extents_create(instance *rt) {
  value parameters = make_vector(rt, LENGTH_OF(parameterization), NULL_VALUE);
  struct parameterization *fields = untag(parameters, TAG_VECTOR);
  for (size_t i = 0; i < CURRENT_PORT_COUNT; i++)
    fields->port_cells[i] = cons(rt, FALSE_VALUE, make_fixnum(0));
  rt->roots[ROOT_EXTENT] = rt->roots[ROOT_RUN] = extent_make_root(rt, parameters);
}

value extent_enter(instance *rt, value tag, value datum, value is_handler, value is_winder,
                   value is_prompt) {
  value entered = make_vector(rt, LENGTH_OF(extent), FALSE_VALUE);
  struct extent *extent = as_extent(entered);
  *extent = *current_extent(rt);
  extent->outer = rt->roots[ROOT_EXTENT];
  extent->position = stack_position(rt);
  extent->weight = make_fixnum(fixnum_value(extent->weight) + extent_weight(is_true(is_handler)));
  extent->frames = make_fixnum(0);
  extent->tag = tag;
  extent->datum = datum;
  if (is_true(is_handler)) extent->handler = entered;
  if (is_true(is_winder)) extent->winder = entered;
  if (is_true(is_prompt)) extent->prompt = entered;
  return rt->roots[ROOT_EXTENT] = entered;
}
