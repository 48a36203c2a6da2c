/* Lowers calls: chooses the callee's version, and works out the trail that it gets. */
#include "compiler/lowering.h"

#include "compiler/term.h"
#include "runtime/call_record.h"
#include "runtime/trail.h"

struct hop {
  struct operand trail;
  enum trail_state state;
};

/* Tail calls inside the built-in libraries leave no mark. */
static bool is_recorded(const struct place *place) {
  for (; place; place = place->outer)
    if (!place->procedure->hidden) return true;
  return false;
}

static bool stays_in_cycle(const struct place *place) {
  for (; place; place = place->outer)
    if (!place->in_cycle) return false;
  return true;
}

static struct hop make_full_hop(struct lowering *l, const struct place *place) {
  value code = make_fixnum(trail_code(l->rt, place));
  value loop = make_fixnum(place->in_cycle || place->is_self_call ? LOOP_OF_PROCEDURES : NO_LOOP);
  struct operand trail = new_temporary(l->low, CLASS_VALUE);
  emit(l, OP_CALL_LEAF, trail,
       OPERANDS(l->low->trail, immediate_value(code), immediate_value(loop)))
      ->primitive = primitive_find(l->rt, "%note-tail-call");
  return (struct hop){trail, TRAIL_ANY};
}

static struct hop make_hop(struct lowering *l) {
  const struct place *place = l->source->place;
  struct operand trail = l->low->trail;
  if (l->source->operation == OP_CALL || l->rt->options.history == HISTORY_OFF)
    return (struct hop){immediate(0), TRAIL_EMPTY};
  if (is_recorded(place) && l->rt->options.history == HISTORY_FULL) return make_full_hop(l, place);
  if (!is_recorded(place) || place->is_self_call)
    return (struct hop){trail, is_temporary(trail) ? TRAIL_ANY : TRAIL_EMPTY};

  struct operand code = immediate(trail_code(l->rt, place));
  enum trail_state state = stays_in_cycle(place) ? TRAIL_IN_CYCLE : TRAIL_ANY;
  if (!is_temporary(trail)) return (struct hop){code, state};
  struct operand room =
      state == TRAIL_IN_CYCLE && l->version->signature.trail_state == TRAIL_IN_CYCLE
          ? emit_binary(l, OP_AND, trail, immediate(~(int64_t)TRAIL_UNKNOWN))
          : emit_binary(l, OP_SHIFT_LEFT, trail, immediate(TRAIL_CODE_BITS));
  return (struct hop){emit_binary(l, OP_OR, room, code), state};
}

static struct version *choose_version(struct lowering *l, enum trail_state trail_state) {
  const struct instruction *call = l->source;
  struct signature signature = {.clause = (uint32_t)call->offset,
                                .trail_state = (uint8_t)trail_state};
  if (!optimises(l->rt, OPTIMISE_FUNCTION_VERSIONS))
    return function_version(call->function, signature);
  for (uint32_t i = 0; i < ARGUMENT_REGISTERS && CALL_ARGUMENTS + i < call->count; i++) {
    type_set types = fact_of(l, call->operands[CALL_ARGUMENTS + i]).types;
    if (types == T_FIXNUM) signature.arguments[i] = ARGUMENT_FIXNUM;
    if (types == T_FLONUM) signature.arguments[i] = ARGUMENT_FLOAT;
  }
  return function_version(call->function, signature);
}

void lower_call(struct lowering *l) {
  const struct instruction *source = l->source;
  if (!source->function && !require_type(l, source->operands[CALL_CLOSURE], T_PROCEDURE)) return;
  struct hop hop = make_hop(l);
  struct version *version = source->function ? choose_version(l, hop.state) : NULL;

  struct operand *operands =
      arena_copy(l->low->arena, source->operands, source->count * sizeof *operands);
  if (l->rt->options.history != HISTORY_OFF && (!version || hop.state != TRAIL_EMPTY))
    operands[CALL_TRAIL] = hop.trail;
  for (uint32_t i = 0; CALL_ARGUMENTS + i < source->count; i++) {
    bool as_float =
        version && i < ARGUMENT_REGISTERS && version->signature.arguments[i] == ARGUMENT_FLOAT;
    struct operand *argument = &operands[CALL_ARGUMENTS + i];
    *argument = as_float ? unboxed(l, *argument) : boxed(l, *argument);
  }
  struct instruction *call = emit(l, source->operation, source->result, 0, NULL);
  call->operands = operands;
  call->count = source->count;
  call->version = version;
  call->needs_poll = source->needs_poll;
  define_result(l, UNKNOWN_FACT);
  if (source->operation == OP_TAIL_CALL) l->block = NULL;
}
