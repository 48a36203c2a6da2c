/* Makes a unit's tables, and settles whether it expects floats.
 *
 * A program and the libraries that arrive with it expect them if one of them has an inexact
 * literal. The code of an `eval`, and a primitive that is passed as a value, cannot tell who will
 * call them, and always do. */
#include "compiler/unit_facts.h"

struct unit_facts *unit_facts(struct unit *unit) {
  if (unit->facts) return unit->facts;
  struct compiler *compiler = unit->arena.rt->compiler;
  struct unit_facts *facts = unit->facts = NEW(&unit->arena, struct unit_facts);
  facts->routines.arena = facts->uses.arena = facts->joined_calls.arena = &unit->arena;
  facts->cons_calls.arena = &unit->arena;
  if (!is_of_program(unit) || unit == compiler->unit) {
    facts->expects_floats = true;
  } else {
    facts->unit = unit;
    facts->next_arriving = compiler->arriving;
    compiler->arriving = facts;
  }
  return facts;
}

void compiler_end_program(instance *rt) {
  bool expects_floats = false;
  for (const struct unit_facts *facts = rt->compiler->arriving; facts; facts = facts->next_arriving)
    expects_floats = expects_floats || (facts->unit->has_flonum && !facts->unit->built_in);
  for (struct unit_facts *facts = rt->compiler->arriving; facts; facts = facts->next_arriving)
    facts->expects_floats = expects_floats;
  rt->compiler->arriving = NULL;
}
