/* Prints values through the current output port, in order with what the program has written. */
#include "cli/repl/results.h"

#include "builtins/port.h"
#include "builtins/printer.h"
#include "cli/debug/debugger.h"
#include "cli/repl/repl.h"
#include "runtime/condition.h"
#include "runtime/symbol.h"
#include "syntax/environment.h"

#include <stdio.h>
#include <unistr.h>

enum { LINE_WIDTH = 79, KEPT_RESULTS = 100, NAMED_RESULT_LIMIT = 100000 };

static void finish_line(instance *rt, void *unused) {
  (void)unused;
  struct port *port = standard_port(rt, CURRENT_OUTPUT);
  if (!port || !(port->mode & PORT_OPEN) || port_at_line_start(port)) return;
  port_write_character(rt, port, '\n');
  if (port->coder.codec) port_encode(rt, port);
}

void end_output_line(instance *rt) {
  value raised = rt->roots[ROOT_CONDITION];
  if (!catch_conditions(rt, finish_line, NULL)) rt->roots[ROOT_CONDITION] = raised;
}

static void print_line(instance *rt, value item) {
  struct port *port = port_argument(rt, ABSENT, PORT_OUTPUT | PORT_TEXTUAL);
  finish_line(rt, NULL);
  print_to_port(rt, port, item, PRINT_WRITE);
  port_write_character(rt, port, '\n');
  port_finish_writing(rt, port);
}

/* ABSENT past the last. */
static value nth_value(value result, int64_t index) {
  if (!is_object(result, OBJECT_VALUES)) return index ? ABSENT : result;
  const struct values *several = as_object(result);
  return index < fixnum_value(several->count) ? several->items[index] : ABSENT;
}

static void print_values(instance *rt, void *context) {
  value item;
  for (int64_t i = 0; !is_absent(item = nth_value(*(value *)context, i)); i++)
    if (!same(item, UNSPECIFIED)) print_line(rt, item);
}

enum outcome print_result(instance *rt, value result) {
  rt->roots[ROOT_BACKTRACE] = FALSE_VALUE;
  return catch_conditions(rt, print_values, &result) ? OUTCOME_RETURNED : OUTCOME_UNCAUGHT;
}

/* NULL if the user has defined or imported that name. */
static struct global *result_variable(instance *rt, uint32_t number) {
  value symbol = symbol_pinned(rt, arena_format(&rt->scratch, "$%u", number));
  struct entry entry =
      environment_find(rt, interaction_environment(rt), (struct name){symbol, NULL}, LATEST);
  bool is_taken = entry.binding && (entry.imported || entry.binding->kind != BINDING_GLOBAL ||
                                    entry.binding->global->span.source);
  return is_taken ? NULL : host_variable(rt, NULL, symbol);
}

/* The name goes on a line of its own, so that a script which reads values finds them as they are.
 */
static void name_result(struct repl *repl, value item) {
  instance *rt = repl->rt;
  if (repl->result_count == NAMED_RESULT_LIMIT) return;
  uint32_t number = ++repl->result_count;
  const struct global *old =
      number > KEPT_RESULTS ? result_variable(rt, number - KEPT_RESULTS) : NULL;
  if (old) rt->slots[old->slot] = UNBOUND;
  const struct global *global = result_variable(rt, number);
  if (global) rt->slots[global->slot] = item;
  if (!global || !repl->is_interactive) return;
  repl_start_line(repl);
  printf("$%u =\n", number);
  (void)fflush(stdout);
}

static bool is_too_long(instance *rt, value item) {
  if (!is_pair(item) && !is_vector(item)) return false;
  const char *text = print_abbreviated(rt, item, PRINT_WRITE, 2 * (size_t)LINE_WIDTH);
  return u8_mbsnlen((const uint8_t *)text, strlen(text)) > LINE_WIDTH;
}

/* The result is in the debugger's slot, since the pretty printer is Scheme and may collect. */
static void present_values(instance *rt, void *context) {
  struct repl *repl = context;
  value *result = debugger_slot(repl->debugger, SLOT_VALUE), item, unused;
  for (int64_t i = 0; !is_absent(item = nth_value(*result, i)); i++) {
    if (same(item, UNSPECIFIED)) continue;
    name_result(repl, item);
    if (!(repl->is_interactive || repl->lays_out) || !is_too_long(rt, item)) {
      print_line(rt, item);
      continue;
    }
    finish_line(rt, NULL);
    value printer = evaluate_in_library(repl->debugger, "(srfi private pretty)", "pp");
    rt->arguments[0] = nth_value(*result, i);
    if (run_procedure(rt, printer, 1, &unused) != OUTCOME_RETURNED)
      raise_condition(rt, rt->roots[ROOT_CONDITION]);
  }
}

enum outcome present_result(struct repl *repl, value result) {
  instance *rt = repl->rt;
  rt->roots[ROOT_BACKTRACE] = FALSE_VALUE;
  *debugger_slot(repl->debugger, SLOT_VALUE) = result;
  bool is_printed = catch_conditions(rt, present_values, repl);
  *debugger_slot(repl->debugger, SLOT_VALUE) = FALSE_VALUE;
  return is_printed ? OUTCOME_RETURNED : OUTCOME_UNCAUGHT;
}
