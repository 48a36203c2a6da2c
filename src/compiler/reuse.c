/* Reads each part of an object once, and does not make an object only to take it apart.
 *
 * What a path has read, stored or made is *at hand* until a call, or a store that may change it. A
 * second (car x) is then the first one's temporary, with all that has been learnt of its type. An
 * object that is only ever read is at hand for good, so that nothing is left to need it.
 *
 * A loop starts with nothing at hand, as it may be waiting for another thread. The libraries count
 * on what another thread did at an allocation's poll being seen afterwards.
 *
 * Takes: a flow graph.  Gives: the same, with fewer reads and tests, and objects to be dropped. */
#include "compiler/rules.h"

#include "compiler/term.h"

/* More would only be saved in the frame. */
enum { AT_HAND_LIMIT = 8 };

/* A part of an object or, with no index, all that `maker` put in it. */
struct part {
  enum area area;
  struct operand object, index;
  uintptr_t kind; /* what else two reads must agree in, such as a record's type */
  struct operand content;
  const struct instruction *maker;
};

struct hand {
  const struct part *items[AT_HAND_LIMIT]; /* the oldest first */
  size_t count;
  bool is_reached;
};

struct temporary {
  const struct global *type; /* that it was loaded from, if that is a constant */
  const struct part *made;   /* if it is a new object */
  bool escapes;
  bool is_moved; /* as it is round a loop. One that only hoards should end, when memory does. */
  bool is_moved_to;
};

struct reuse {
  instance *rt;
  struct graph *graph;
  struct temporary *temporaries;
  struct operand *names;
  struct hand hand;
  bool shares_time;
};

static const struct rule *rule_of(const struct reuse *r, const struct instruction *instruction) {
  bool is_primitive = operation_properties(instruction->operation) & FLOW_ONLY;
  return is_primitive && !instruction->spread ? find_rule(r->rt, instruction->primitive) : NULL;
}

static uintptr_t type_kind(const struct reuse *r, struct operand type) {
  const struct global *global = is_temporary(type) ? r->temporaries[type.index].type : NULL;
  return global ? (uintptr_t)global : type.index;
}

static struct part part_of(const struct reuse *r, const struct rule *rule,
                           const struct instruction *access) {
  const struct operand *x = access->operands;
  struct part part = {rule->area, x[0], .index = immediate(0)};
  if (rule->effect == EFFECT_READS && rule->area == AREA_PAIR) {
    part.object = x[access->count - 1];
    part.index = fixnum_operand(path_letter(rule, access) == 'd');
  } else if (rule->area == AREA_PAIR) {
    part.index = fixnum_operand(rule->detail != FIELD(pair, car, TAG_PAIR));
  } else if (rule->area == AREA_VECTOR) {
    part.index = x[1];
  } else if (rule->area == AREA_RECORD) {
    part.index = without_rank(x[2]);
    part.kind = type_kind(r, x[1]);
  } else {
    part.kind = (uintptr_t)rule;
  }
  return part;
}

static struct operand part_made(const struct part *made, const struct part *wanted) {
  if (made->area != wanted->area || made->kind != wanted->kind || !is_immediate(wanted->index) ||
      !is_fixnum((value){(uint64_t)wanted->index.bits}))
    return NO_OPERAND;
  uint64_t index = (uint64_t)(wanted->index.bits >> FIXNUM_SHIFT),
           first = made->area == AREA_RECORD;
  return index < made->maker->count - first ? made->maker->operands[first + index] : NO_OPERAND;
}

static struct operand find_content(const struct reuse *r, const struct part *wanted) {
  const struct temporary *object =
      is_temporary(wanted->object) ? &r->temporaries[wanted->object.index] : NULL;
  if (object && object->made && !object->escapes) return part_made(object->made, wanted);
  for (size_t i = r->hand.count; i--;) {
    const struct part *part = r->hand.items[i];
    if (part->area != wanted->area || !same_operand(part->object, wanted->object)) continue;
    if (part->maker) return part_made(part, wanted);
    if (part->kind == wanted->kind && same_operand(part->index, wanted->index))
      return part->content;
  }
  return NO_OPERAND;
}

static const struct part *remember(struct reuse *r, struct part part) {
  struct hand *hand = &r->hand;
  if (hand->count == AT_HAND_LIMIT)
    memmove((void *)hand->items, (const void *)(hand->items + 1), --hand->count * sizeof(void *));
  return hand->items[hand->count++] = arena_copy(r->graph->arena, &part, sizeof part);
}

/* Any two objects may be the same one. */
static void note_store(struct reuse *r, struct part stored) {
  size_t kept = 0;
  FOR_EACH (i, r->hand) {
    const struct part *part = r->hand.items[i];
    if (part->area != stored.area || (is_immediate(part->index) && is_immediate(stored.index) &&
                                      part->index.bits != stored.index.bits))
      r->hand.items[kept++] = part;
  }
  r->hand.count = kept;
}

/* Gives whether the instruction is still needed. */
static bool note_read(struct reuse *r, struct instruction *read, struct part part) {
  struct operand content = find_content(r, &part);
  if (content.kind == OPERAND_NONE) {
    part.content = read->result;
    remember(r, part);
    return true;
  }
  /* A loop's jump sets its variables one by one, so one that is read there needs its copy. */
  if (is_immediate(content) ||
      (r->temporaries[read->result.index].is_moved && r->temporaries[content.index].is_moved_to)) {
    read->operands[0] = content;
    *read = (struct instruction){
        .operation = OP_MOVE, .count = 1, .result = read->result, .operands = read->operands};
    return true;
  }
  rename_temporary(r->graph, r->names, read->result, content);
  return false;
}

/* A global, or the box of a variable. A record's type is compared where it lies. */
static bool note_word(struct reuse *r, struct instruction *access) {
  struct part part = {AREA_WORD, access->operands[0], .index = immediate(access->offset)};
  bool is_variable = access->offset >= slot_offset(0) || access->offset == -TAG_PAIR;
  if (access->operation != OP_LOAD) {
    note_store(r, part);
    part.content = access->operands[2];
    if (is_variable) remember(r, part);
    return true;
  }
  r->temporaries[access->result.index].type = access->global;
  part.kind = access->types == T_ANY ? 0 : access->types;
  return !is_variable || access->types == T_OTHER || note_read(r, access, part);
}

static void note_making(struct reuse *r, const struct rule *rule, struct instruction *maker) {
  if (r->shares_time) r->hand.count = 0;
  maker->is_optional = !r->temporaries[maker->result.index].is_moved;
  struct part part = {rule->area, .object = maker->result};
  part.maker = arena_copy(r->graph->arena, maker, sizeof *maker);
  if (rule->area == AREA_RECORD) part.kind = type_kind(r, maker->operands[0]);
  r->temporaries[maker->result.index].made = remember(r, part);
}

static void decide_test(const struct reuse *r, const struct rule *rule, struct block *block,
                        struct instruction *test) {
  struct operand object = test->operands[0];
  const struct part *made = is_temporary(object) ? r->temporaries[object.index].made : NULL;
  if (!made || (rule->area == AREA_RECORD && made->area == AREA_RECORD &&
                made->kind != type_kind(r, test->operands[1])))
    return;
  type_set sought = rule->area == AREA_RECORD ? T_RECORD : (type_set)rule->detail;
  block->successors[0] = block->successors[!(made->maker->primitive->result & sought)];
  block->successors[1] = NULL;
  *test = (struct instruction){.operation = OP_JUMP};
}

/* Gives whether the instruction is still needed. */
static bool go_over(struct reuse *r, struct block *block, struct instruction *instruction) {
  apply_names(r->names, instruction);
  enum operation operation = instruction->operation;
  if (operation == OP_LOAD || operation == OP_STORE || operation == OP_STORE_VALUE)
    return note_word(r, instruction);
  const struct rule *rule = rule_of(r, instruction);
  switch (rule ? rule->effect : EFFECT_UNKNOWN) {
  case EFFECT_READS: return note_read(r, instruction, part_of(r, rule, instruction));
  case EFFECT_WRITES: {
    struct part part = part_of(r, rule, instruction);
    part.content =
        instruction->operands[1 + (rule->area != AREA_PAIR) + (rule->area == AREA_RECORD)];
    note_store(r, part);
    remember(r, part);
    break;
  }
  case EFFECT_MAKES: note_making(r, rule, instruction); break;
  case EFFECT_TESTS_TYPE: decide_test(r, rule, block, instruction); break;
  case EFFECT_NONE: break;
  default: {
    bool is_harmless = rule
                           ? rule->is_test || rule->on_fixnums || rule->on_floats
                           : !(operation_properties(operation) & HAS_SITE) || operation == OP_CHECK;
    if (!is_harmless || (operation == OP_ALLOCATE && r->shares_time)) r->hand.count = 0;
  }
  }
  return true;
}

static void find_escapes(struct reuse *r, const struct instruction *instruction) {
  const struct rule *rule = rule_of(r, instruction);
  if (rule && (rule->effect == EFFECT_READS || rule->effect == EFFECT_TESTS_TYPE)) return;
  if (instruction->operation == OP_MOVE)
    r->temporaries[instruction->result.index].is_moved_to = true;
  for (uint32_t i = 0; i < instruction->count; i++) {
    if (!is_temporary(instruction->operands[i])) continue;
    struct temporary *used = &r->temporaries[instruction->operands[i].index];
    used->escapes = true;
    used->is_moved = used->is_moved || instruction->operation == OP_MOVE;
  }
}

static void pass_on(const struct hand *from, struct hand *to) {
  if (!to->is_reached) {
    *to = *from;
    return;
  }
  size_t kept = 0;
  FOR_EACH (i, *to)
    FOR_EACH (k, *from)
      if (from->items[k] == to->items[i]) to->items[kept++] = to->items[i];
  to->count = kept;
}

void reuse_values(instance *rt, struct graph *graph) {
  struct reuse r = {rt, graph, NEW_ARRAY(graph->arena, struct temporary, graph->classes.count),
                    NEW_ARRAY(graph->arena, struct operand, graph->classes.count),
                    .shares_time = !rt->has_whole_program || primitives_may_preempt(rt)};
  FOR_EACH (b, graph->blocks)
    FOR_EACH (i, graph->blocks.items[b]->instructions)
      find_escapes(&r, &graph->blocks.items[b]->instructions.items[i]);
  struct hand *hands = NEW_ARRAY(graph->arena, struct hand, graph->blocks.count);
  hands[0].is_reached = true;
  FOR_EACH (b, graph->blocks) {
    struct block *block = graph->blocks.items[b];
    r.hand = hands[b];
    if (block->is_loop_head) r.hand.count = 0;
    size_t kept = 0;
    FOR_EACH (i, block->instructions)
      if (go_over(&r, block, &block->instructions.items[i]))
        block->instructions.items[kept++] = block->instructions.items[i];
    block->instructions.count = kept;
    for (size_t s = 0; s < 2 && block->successors[s] && r.hand.is_reached; s++)
      pass_on(&r.hand, &hands[block->successors[s]->index]);
  }
}
