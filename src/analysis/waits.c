/* Puts into words what waits for a call, and what can be done about it. */
#include "analysis/calls.h"

#define ACCUMULATE "pass the result so far along in an extra parameter, an accumulator"

/* A reason or a subject has at most one %s, for the name. */
static const struct {
  const char *reason, *subject, *remedy;
} words[] = {
    [WAIT_NONE] = {"it is in tail position", "nothing", NULL},
    [WAIT_ARGUMENT] = {"its result is used by %s", "%s", ACCUMULATE},
    [WAIT_OPERATOR] = {"its result is called", "a call of its result", ACCUMULATE},
    [WAIT_TEST] = {"its result is tested", "a test",
                   "only the branches of a conditional, and the last operand of and or or, are in "
                   "tail position: make the other tests first"},
    [WAIT_BINDING] = {"its result is bound to %s", "the binding of %s", ACCUMULATE},
    [WAIT_ASSIGNMENT] = {"its result is assigned to %s", "the assignment to %s", ACCUMULATE},
    [WAIT_VALUES] = {"its values are bound", "the binding of its values", ACCUMULATE},
    [WAIT_SEQUENCE] = {"its caller carries on afterwards", "the next expression",
                       "do that work before the call, or carry it along in a list of things to do"},
    [WAIT_BODY] = {"the body of %s is not in tail position", "%s",
                   "let the body return a value and make the call after it, or put the whole loop "
                   "inside the body"},
    [WAIT_HANDED] = {"%s waits for the procedure that it is handed", "%s",
                     "keep the work that is left in a list, and loop over that"},
    [WAIT_TOPLEVEL] = {"it is at top level, outside any procedure", "the top level",
                       "only a call inside a procedure can be a tail call"},
};

static const char *with_name(struct arena *arena, const char *text, struct wait wait) {
  const char *hole = strstr(text, "%s");
  if (!hole) return text;
  const char *name = wait.name                ? arena_format(arena, "`%s`", wait.name)
                     : wait.kind == WAIT_BODY ? "a macro"
                                              : "another call";
  return arena_format(arena, "%.*s%s%s", (int)(hole - text), text, name, hole + 2);
}

const char *wait_reason(struct arena *arena, struct wait wait) {
  return with_name(arena, words[wait.kind].reason, wait);
}

const char *wait_subject(struct arena *arena, struct wait wait) {
  return with_name(arena, words[wait.kind].subject, wait);
}

const char *wait_remedy(struct wait wait) { return words[wait.kind].remedy; }
