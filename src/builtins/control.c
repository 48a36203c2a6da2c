/* The primitives under calls: argument lists, multiple values, and the traits of procedures. */
#include "builtins/primitive.h"
#include "runtime/condition.h"
#include "runtime/object.h"
#include "runtime/procedure.h"

/* Puts the arguments of `apply` where a call takes them from, and gives their number. */
static value spread(instance *rt, value list) {
  int64_t count = 0;
  value rest = list;
  for (; is_pair(rest) && count < ARGUMENT_LIMIT; rest = cdr(rest))
    rt->arguments[count++] = car(rest);
  if (is_null(rest)) return make_fixnum(count);
  if (list_length(rest) < 0)
    raise_error(rt, CONDITION_ERROR, list1(rt, list), "apply: expected a list of arguments, got");
  raise_error(rt, CONDITION_LIMIT, NULL_VALUE, "apply: a call is limited to %d arguments",
              ARGUMENT_LIMIT);
}

static value list_of(instance *rt, const value *items, int64_t start, int64_t end) {
  value list = NULL_VALUE;
  while (end > start) list = cons(rt, items[--end], list);
  return list;
}

/* The list for a rest parameter. */
static value gather(instance *rt, value start, value end) {
  return list_of(rt, rt->arguments, fixnum_value(start), fixnum_value(end));
}

static value values(instance *rt, value list) {
  size_t count = (size_t)list_length(list);
  if (count == 1) return car(list);
  value result = make_object(rt, OBJECT_VALUES, sizeof(struct values) + count * WORD_SIZE);
  struct values *object = as_object(result);
  object->count = make_fixnum((int64_t)count);
  for (size_t i = 0; i < count; i++, list = cdr(list)) object->items[i] = car(list);
  return result;
}

static int64_t count_values(value v) {
  return is_object(v, OBJECT_VALUES) ? fixnum_value(((struct values *)as_object(v))->count) : 1;
}

static noreturn void raise_value_count(instance *rt, value v, const char *bound, value wanted) {
  raise_error(rt, CONDITION_ERROR, NULL_VALUE, "expected %s%lld value%s, got %lld", bound,
              (long long)fixnum_value(wanted), fixnum_value(wanted) == 1 ? "" : "s",
              (long long)count_values(v));
}

static value expect_values(instance *rt, value v, value wanted) {
  if (count_values(v) != fixnum_value(wanted)) raise_value_count(rt, v, "", wanted);
  return UNSPECIFIED;
}

static value values_to_list(instance *rt, value v, value least) {
  if (count_values(v) < fixnum_value(least)) raise_value_count(rt, v, "at least ", least);
  if (!is_object(v, OBJECT_VALUES)) return list1(rt, v);
  return list_of(rt, ((struct values *)as_object(v))->items, 0, count_values(v));
}

/* The same mistake reads the same when the consumer has not been inlined. */
static value values_for(instance *rt, value consumer, value v) {
  const struct procedure *procedure = is_closure(consumer) ? closure_procedure(consumer) : NULL;
  if (procedure && !accepts_count(procedure, (uint32_t)count_values(v)))
    raise_error(rt, CONDITION_ERROR, NULL_VALUE, "expected %s, got %lld",
                describe_counts(rt, procedure, "value"), (long long)count_values(v));
  return values_to_list(rt, v, make_fixnum(0));
}

#define TRAIT_TEST(name, trait)                                                                    \
  static value name(instance *rt, value v) {                                                       \
    (void)rt;                                                                                      \
    return make_boolean(is_closure(v) &&                                                           \
                        has_trait(closure_procedure(v)->info->attributes, trait));                 \
  }
TRAIT_TEST(parameter_p, TRAIT_PARAMETER)
TRAIT_TEST(resumption_p, TRAIT_RESUMES)
TRAIT_TEST(tracer_p, TRAIT_TRACER)

static value awaits_more_p(instance *rt, value v, value count) {
  (void)rt;
  return make_boolean(is_closure(v) &&
                      closure_procedure(v)->info->curried_count > fixnum_value(count));
}

static value has_shape_p(instance *rt, value v, value shape) {
  (void)rt;
  return make_boolean(is_closure(v) && closure_procedure(v)->shape == fixnum_value(shape));
}

/* The poll that follows does the collecting. */
static value collect(instance *rt) {
  heap_request_major_collection(rt);
  return UNSPECIFIED;
}

const struct primitive control_primitives[] = {
    /* (%apply procedure list) is a tail call, which the compiler makes: it has no leaf. */
    {"%apply", NULL, {T_ANY, T_ANY}, T_ANY, P_CONTROL},
    {"%spread", LEAF(spread), {T_ANY}, T_FIXNUM, P_NO_ALLOCATION | P_NAMELESS},
    {"%gather", LEAF(gather), {T_FIXNUM, T_FIXNUM}, T_LIST, P_NAMELESS},
    {"values", LEAF(values), {REST}, T_ANY, P_REMOVABLE},
    {"%expect-values",
     LEAF(expect_values),
     {T_ANY, T_FIXNUM},
     T_OTHER,
     P_NO_ALLOCATION | P_NAMELESS},
    {"%values->list", LEAF(values_to_list), {T_ANY, T_FIXNUM}, T_LIST, P_NAMELESS},
    {"%values-for", LEAF(values_for), {T_ANY, T_ANY}, T_LIST, P_NAMELESS},
    {"%parameter?", LEAF(parameter_p), {T_ANY}, T_BOOLEAN, P_NO_ALLOCATION},
    {"%resumption?", LEAF(resumption_p), {T_ANY}, T_BOOLEAN, P_NO_ALLOCATION},
    {"%tracer?", LEAF(tracer_p), {T_ANY}, T_BOOLEAN, P_NO_ALLOCATION},
    {"%awaits-more?", LEAF(awaits_more_p), {T_ANY, T_FIXNUM}, T_BOOLEAN, P_NO_ALLOCATION},
    {"%has-shape?", LEAF(has_shape_p), {T_ANY, T_FIXNUM}, T_BOOLEAN, P_NO_ALLOCATION},
    {"%collect", LEAF(collect), {0}, T_OTHER, 0},
    {0},
};
