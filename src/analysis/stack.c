/* Bounds the stack, by following calls from version to version of the compiled code.
 *
 * A call adds the callee's need to the caller's frame, and a tail call takes the larger of the two.
 * Each frame is counted with one more word: the return address of a call, or what code pushes for
 * a moment to reach the run time or to divide. However many calls are made while the stack is
 * shallow, they leave it no deeper than that and one frame, so they count as tail calls, and that
 * depth is added once. The frame that holds marks is also added once, to a loop that goes through
 * it, since the later turns find it there.
 *
 * Takes: procedures that need not have run.  Gives: a frame for each version, with its verdict. */
#include "analysis/stack.h"

#include "analysis/findings.h"
#include "compiler/components.h"
#include "compiler/term.h"
#include "runtime/stack.h"
#include "syntax/toplevel.h"

#include <inttypes.h>

struct stack_path {
  struct stack_step *items;
  size_t count, capacity;
};

struct edge {
  struct frame *from, *to; /* `to` is NULL if the callee is not known */
  const struct place *place;
  bool is_tail;
  uint64_t shallow_bytes; /* of a call on a shallow stack: how deep that can be when it is made */
};

/* A version, or with no version, several ways into one source procedure. */
struct frame {
  struct version *version;
  uint32_t index;
  uint64_t bytes;
  ARRAY(struct edge) edges;
  struct verdict *verdict;
};

/* Shared by the frames of one strongly connected group. */
struct verdict {
  ARRAY(struct frame *) members;
  enum stack_kind kind;
  uint64_t bytes, shallow_bytes, marks_bytes;
  const struct frame *deepest; /* the member that needs them */
  const struct edge *edge;     /* the call by which it does, or that spoils the bound */
  struct verdict *cause;       /* whose own edge spoils it */
  struct span call;
  size_t step_count;            /* of the path to its deepest point */
  const struct verdict *holder; /* of the first of those steps; NULL if there is none */
  struct stack_path cycle;      /* once it has been asked for */
};

/* Of a source procedure. */
struct summary {
  struct frame *compiled; /* leads to its versions, and its calls inlined in a top-level form */
  struct frame *inlined;  /* has its calls inlined elsewhere, and the biggest of those frames */
  bool has_version;
};

struct stack_study {
  instance *rt;
  struct arena *arena;
  ARRAY(struct frame *) frames;
  struct map frame_index;    /* by version */
  struct map summaries;      /* by procedure_info */
  struct map compiled_calls; /* by where their text starts */
  struct map searched;       /* the functions whose inner functions have been found */
  uint64_t toplevel_bytes;
  size_t compiled_bytes; /* what compiling has added to the program's units */
};

static const struct procedure_info *info_of(const struct frame *frame) {
  return version_procedure(frame->version)->info;
}

static struct frame *add_frame(struct stack_study *study, struct version *version) {
  struct frame *frame = NEW(study->arena, struct frame);
  *frame = (struct frame){.version = version, .index = (uint32_t)study->frames.count};
  PUSH(study->arena, study->frames, frame);
  return frame;
}

static struct frame *frame_of(struct stack_study *study, struct version *version) {
  struct map_entry *entry = map_enter(&study->frame_index, (uintptr_t)version);
  if (!entry->pointer) entry->pointer = add_frame(study, version);
  return entry->pointer;
}

static struct summary *summary_of(struct stack_study *study, const struct procedure_info *info) {
  struct map_entry *entry = map_enter(&study->summaries, (uintptr_t)info);
  if (entry->pointer) return entry->pointer;
  struct summary *summary = entry->pointer = NEW(study->arena, struct summary);
  summary->compiled = add_frame(study, NULL);
  summary->inlined = add_frame(study, NULL);
  return summary;
}

static void add_edge(struct stack_study *study, struct frame *from, struct edge edge) {
  edge.from = from;
  PUSH(study->arena, from->edges, edge);
}

/* A curried procedure is measured when it has all its arguments. */
static void add_root(struct stack_study *study, struct function *function) {
  bool is_curried = function->routine->node->lambda.self;
  frame_of(study, function_version(function, (struct signature){.is_entry = !is_curried}));
}

/* Nothing calls these by name, so following calls would not find them. */
static void add_escaping_functions(struct stack_study *study, const struct function *outer) {
  ARRAY(const struct term *) work = {0};
  for (uint32_t i = 0; i < outer->procedure.arity_count; i++)
    PUSH(study->arena, work, outer->clauses[i].body);
  while (work.count) {
    const struct term *term = POP(work);
    for (uint32_t i = 0; i < term->count; i++) PUSH(study->arena, work, term->parts[i]);
    for (struct function *f = term->kind == TERM_FIX ? term->function : NULL; f; f = f->sibling) {
      if (f->local->escapes) add_root(study, f);
      for (uint32_t i = 0; i < f->procedure.arity_count; i++)
        PUSH(study->arena, work, f->clauses[i].body);
    }
  }
}

static uintptr_t span_key(struct span span) { return (uintptr_t)span.source->text + span.start; }

/* Charges an instruction, which makes the call `edge` unless that is NULL, to the procedures that
 * were inlined around it. The frame of a top-level form is counted already. */
static void charge_inlined(struct stack_study *study, const struct frame *host,
                           const struct place *place, const struct edge *edge) {
  bool in_form = info_of(host)->toplevel;
  for (; place && place->outer; place = place->outer) {
    if (place->procedure->hidden) continue;
    const struct summary *summary = summary_of(study, place->procedure);
    if (!in_form && summary->inlined->bytes < host->bytes) summary->inlined->bytes = host->bytes;
    if (edge)
      add_edge(study, in_form ? summary->compiled : summary->inlined,
               (struct edge){NULL, edge->to, edge->place, edge->is_tail || in_form,
                             edge->shallow_bytes});
  }
}

static void survey_instruction(struct stack_study *study, struct frame *frame,
                               const struct instruction *instruction) {
  const struct place *place = instruction->place;
  bool is_call = instruction->operation == OP_CALL || instruction->operation == OP_TAIL_CALL;
  if (instruction->role == ROLE_JOINED) return; /* only an unknown call leads there */
  if (instruction->is_deferred)
    is_call = primitives_may_defer(study->rt);
  else if (is_call && place && place->span.source)
    map_enter(&study->compiled_calls, span_key(place->span));
  struct version *callee = is_call ? instruction->version : NULL;
  if (!is_call || (callee && never_returns(callee->function->routine))) {
    charge_inlined(study, frame, place, NULL);
    return;
  }
  bool is_shallow = instruction->role == ROLE_SHALLOW;
  struct edge edge = {frame, callee ? frame_of(study, callee) : NULL, place,
                      instruction->operation == OP_TAIL_CALL || is_shallow,
                      is_shallow ? stack_shallow_size(study->rt) + frame->bytes : 0};
  add_edge(study, frame, edge);
  charge_inlined(study, frame, place, &edge);
}

static void survey(struct stack_study *study, struct frame *frame) {
  const struct version *version = frame->version;
  const struct function *function = version->function;
  const struct arena *kept = &function->procedure.unit->arena;
  size_t kept_before = kept->size;
  const struct graph *graph = compile_version(study->rt, frame->version, study->rt->engine->target);
  study->compiled_bytes += kept->size - kept_before;
  check_analysis_memory(study->rt, study->arena->size + study->compiled_bytes);
  frame->bytes = ((uint64_t)graph->frame_size + 1) * WORD_SIZE;
  FOR_EACH (b, graph->blocks) {
    const struct block *block = graph->blocks.items[b];
    FOR_EACH (i, block->instructions)
      survey_instruction(study, frame, &block->instructions.items[i]);
  }
  if (info_of(frame)->hidden) return;
  if (!function->local && !map_enter(&study->searched, (uintptr_t)function)->word++)
    add_escaping_functions(study, function);
  if (info_of(frame)->curried_count && (version->signature.is_entry || version->signature.clause))
    return;
  struct summary *summary = summary_of(study, info_of(frame));
  summary->has_version = true;
  add_edge(study, summary->compiled, (struct edge){.to = frame, .is_tail = true});
}

/* Of the user's calls that were inlined into one, the innermost; or for a cycle, the innermost that
 * keeps a frame, if one does. */
static struct span visible_span(const struct place *place, enum stack_kind kind) {
  struct span innermost = {0};
  for (; place; place = place->outer) {
    if (place->procedure->hidden) continue;
    if (kind == STACK_UNKNOWN || !place->is_tail_call) return place->span;
    if (!innermost.source) innermost = place->span;
  }
  return innermost;
}

static void weigh_edge(struct verdict *verdict, const struct edge *edge) {
  const struct verdict *callee = edge->to ? edge->to->verdict : NULL;
  if (verdict->shallow_bytes < edge->shallow_bytes) verdict->shallow_bytes = edge->shallow_bytes;
  if (callee && verdict->shallow_bytes < callee->shallow_bytes)
    verdict->shallow_bytes = callee->shallow_bytes;
  if (callee == verdict && edge->is_tail) return;
  if (callee == verdict && edge->from->version &&
      has_trait(info_of(edge->from)->attributes, TRAIT_HOLDS_MARKS)) {
    if (verdict->marks_bytes < edge->from->bytes) verdict->marks_bytes = edge->from->bytes;
    return;
  }
  enum stack_kind kind = !callee             ? STACK_UNKNOWN
                         : callee == verdict ? STACK_RECURSIVE
                                             : callee->kind;
  if (kind > verdict->kind) {
    bool is_own = !callee || callee == verdict;
    verdict->kind = kind;
    verdict->edge = edge;
    verdict->cause = is_own ? verdict : callee->cause;
    verdict->call = !is_own && callee->call.source ? callee->call : visible_span(edge->place, kind);
  }
  if (!callee || verdict->kind != STACK_BOUNDED) return;
  uint64_t bytes = (edge->is_tail ? 0 : edge->from->bytes) + callee->bytes;
  if (bytes <= verdict->bytes) return;
  verdict->bytes = bytes;
  verdict->deepest = edge->from;
  verdict->edge = edge;
}

static const struct verdict *rest_of_path(const struct verdict *verdict) {
  return verdict->edge ? verdict->edge->to->verdict : NULL;
}

/* A frame that is left by a tail call is no step. */
static void count_steps(struct verdict *verdict) {
  const struct verdict *rest = rest_of_path(verdict);
  bool is_step = verdict->deepest->bytes && !(verdict->edge && verdict->edge->is_tail);
  verdict->step_count = is_step + (rest ? rest->step_count : 0);
  verdict->holder = is_step ? verdict : rest ? rest->holder : NULL;
}

/* No edge leads to a group with a higher number, so callees are judged first. */
static void judge(struct stack_study *study) {
  struct arena *arena = study->arena;
  struct digraph graph = {0};
  FOR_EACH (i, study->frames) {
    const struct frame *frame = study->frames.items[i];
    struct vertex vertex = {0};
    FOR_EACH (e, frame->edges)
      if (frame->edges.items[e].to) PUSH(arena, vertex.edges, frame->edges.items[e].to->index);
    PUSH(arena, graph.vertices, vertex);
  }
  uint32_t count;
  const uint32_t *groups = find_components(arena, &graph, &count);
  struct verdict *verdicts = NEW_ARRAY(arena, struct verdict, count);
  FOR_EACH (i, study->frames) {
    struct frame *frame = study->frames.items[i];
    struct verdict *verdict = frame->verdict = &verdicts[groups[i]];
    PUSH(arena, verdict->members, frame);
    if (verdict->deepest && frame->bytes <= verdict->bytes) continue;
    verdict->bytes = frame->bytes;
    verdict->deepest = frame;
  }
  for (struct verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
    FOR_EACH (m, verdict->members) {
      const struct frame *frame = verdict->members.items[m];
      FOR_EACH (e, frame->edges) weigh_edge(verdict, &frame->edges.items[e]);
    }
    verdict->bytes += verdict->marks_bytes;
    if (verdict->kind == STACK_BOUNDED) count_steps(verdict);
  }
}

/* The frame of the procedure that runs the forms, and the biggest of the forms' own. */
static uint64_t measure_toplevel(const struct stack_study *study, const struct function *driver) {
  uint64_t driver_bytes = 0, form_bytes = WORD_SIZE;
  FOR_EACH (i, study->frames) {
    const struct frame *frame = study->frames.items[i];
    if (!frame->version) continue;
    if (frame->version->function == driver && frame->bytes > driver_bytes)
      driver_bytes = frame->bytes;
    if (info_of(frame)->toplevel && frame->bytes > form_bytes) form_bytes = frame->bytes;
  }
  return driver_bytes + form_bytes;
}

struct stack_study *study_stack(struct arena *arena, struct procedure *const *roots, size_t count) {
  struct stack_study *study = NEW(arena, struct stack_study);
  study->rt = arena->rt;
  study->arena = study->frame_index.arena = study->summaries.arena = arena;
  study->compiled_calls.arena = study->searched.arena = arena;
  const struct global *global = core_global(study->rt, "%run-forms");
  struct function *driver = toplevel_function(routine_of(global->constant, global->unit));
  add_root(study, driver);
  /* The forms go first, so that the versions that are made are those that a run would make. */
  for (size_t surveyed = 0, pass = 0; pass < 2; pass++) {
    for (size_t i = 0; i < count; i++)
      if (roots[i]->info->toplevel == !pass) add_root(study, (struct function *)roots[i]);
    for (; surveyed < study->frames.count; surveyed++)
      if (study->frames.items[surveyed]->version) survey(study, study->frames.items[surveyed]);
  }
  study->toplevel_bytes = measure_toplevel(study, driver);
  judge(study);
  return study;
}

static const char *procedure_name(const struct procedure_info *info) {
  return is_symbol(info->name) ? symbol_name(info->name) : "lambda";
}

/* Adds the procedures that a place is in, the outermost first. */
static void add_names(struct arena *arena, struct stack_path *path, const struct place *place) {
  if (!place) return;
  add_names(arena, path, place->outer);
  const char *name = procedure_name(place->procedure);
  if (!place->procedure->hidden && (!path->count || LAST(*path).name != name))
    PUSH(arena, *path, (struct stack_step){name, 0});
}

/* The shortest way round through the edge that makes a group recursive. */
static struct stack_path find_cycle(struct arena *arena, const struct verdict *verdict) {
  const struct edge *first = verdict->edge;
  struct map arrivals = {.arena = arena};
  ARRAY(const struct edge *) queue = {0};
  PUSH(arena, queue, first);
  map_enter(&arrivals, (uintptr_t)first->to)->pointer = (void *)first;
  FOR_EACH (i, queue) {
    const struct frame *frame = queue.items[i]->to;
    FOR_EACH (e, frame->edges) {
      struct edge *edge = &frame->edges.items[e];
      if (!edge->to || edge->to->verdict != verdict || map_find(&arrivals, (uintptr_t)edge->to))
        continue;
      map_enter(&arrivals, (uintptr_t)edge->to)->pointer = edge;
      PUSH(arena, queue, edge);
    }
  }
  ARRAY(const struct edge *) back = {0};
  for (const struct edge *edge = map_get(&arrivals, (uintptr_t)first->from); edge != first;
       edge = map_get(&arrivals, (uintptr_t)edge->from))
    PUSH(arena, back, edge);
  struct stack_path path = {0};
  add_names(arena, &path, first->place);
  while (back.count) add_names(arena, &path, POP(back)->place);
  if (path.count == 1 || (path.count && LAST(path).name != path.items[0].name)) {
    struct stack_step start = path.items[0];
    PUSH(arena, path, start);
  }
  return path;
}

static void add_step(struct stack_use *use, struct stack_step step) {
  use->steps[use->shown_count++] = step;
}

static void find_deepest_path(const struct stack_study *study, const struct verdict *verdict,
                              const char *name, struct stack_use *use) {
  use->step_count = 1 + (verdict ? verdict->step_count : 0);
  add_step(use, (struct stack_step){"top level", study->toplevel_bytes});
  if (verdict && verdict->shallow_bytes) {
    add_step(use, (struct stack_step){"first levels", verdict->shallow_bytes});
    use->step_count++;
  }
  while (verdict && verdict->holder && use->shown_count < SHOWN_STEP_LIMIT) {
    const struct frame *frame = verdict->holder->deepest;
    add_step(use, (struct stack_step){frame->version ? procedure_name(info_of(frame)) : name,
                                      frame->bytes});
    verdict = rest_of_path(verdict->holder);
  }
}

struct stack_use stack_use_of(struct stack_study *study, const struct node *lambda) {
  const struct routine *routine = find_routine(study->rt, lambda);
  const struct summary *summary =
      routine ? map_get(&study->summaries, (uintptr_t)&routine->info) : NULL;
  const struct verdict *verdict = summary ? summary->compiled->verdict : NULL;
  if (summary && !summary->has_version) {
    const struct verdict *other = summary->inlined->verdict;
    if (other->kind > verdict->kind ||
        (other->kind == verdict->kind && other->bytes > verdict->bytes))
      verdict = other;
  }
  struct stack_use use = {.kind = verdict ? verdict->kind : STACK_BOUNDED};
  if (use.kind == STACK_BOUNDED) {
    use.bytes = study->toplevel_bytes + (verdict ? verdict->bytes + verdict->shallow_bytes : 0);
    find_deepest_path(study, verdict, summary ? procedure_name(&routine->info) : NULL, &use);
    return use;
  }
  struct verdict *cause = verdict->cause;
  use.call = verdict->call;
  if (use.kind == STACK_RECURSIVE && !cause->cycle.count)
    cause->cycle = find_cycle(study->arena, cause);
  use.step_count = cause->cycle.count;
  for (size_t i = 0; i < use.step_count && i < SHOWN_STEP_LIMIT; i++)
    add_step(&use, cause->cycle.items[i]);
  return use;
}

const char *stack_kind_name(enum stack_kind kind) {
  static const char *const names[] = {"bounded", "unknown", "recursive"};
  return names[kind];
}

static const char *describe_path(struct arena *arena, const struct stack_use *use) {
  const char *text = "", *joint = use->kind == STACK_BOUNDED ? " + " : " -> ";
  for (size_t i = 0; i < use->shown_count; i++) {
    const struct stack_step *step = &use->steps[i];
    text = arena_format(arena, "%s%s%s", text, i ? joint : "", step->name);
    if (use->kind == STACK_BOUNDED) text = arena_format(arena, "%s %" PRIu64, text, step->bytes);
  }
  size_t more = use->step_count - use->shown_count;
  return more ? arena_format(arena, "%s%s%zu more", text, joint, more) : text;
}

const char *describe_stack_use(struct arena *arena, const struct stack_use *use,
                               const struct source *home) {
  const char *path = describe_path(arena, use), *call = "a call";
  if (use->kind == STACK_BOUNDED)
    return arena_format(arena, "bounded, %" PRIu64 " bytes: %s", use->bytes, path);
  if (use->call.source) {
    struct position at = source_position(use->call.source, use->call.start);
    call = use->call.source == home ? arena_format(arena, "the call on line %u", at.line)
                                    : arena_format(arena, "the call at %s:%u:%u",
                                                   use->call.source->name, at.line, at.column);
  }
  if (use->kind == STACK_UNKNOWN)
    return arena_format(arena, "unknown: %s leads to a procedure that is not known until it runs",
                        call);
  if (!*path)
    return arena_format(arena, "recursive: %s is of a library procedure that recurses", call);
  return arena_format(arena, "recursive: %s, where %s keeps a frame", path, call);
}

bool is_compiled_call(const struct stack_study *study, struct span span) {
  return !span.source || map_find(&study->compiled_calls, span_key(span));
}

struct versions versions_within(const struct stack_study *study, const struct node *lambda) {
  struct versions versions = {0};
  FOR_EACH (i, study->frames) {
    struct version *version = study->frames.items[i]->version;
    const struct routine *routine = version ? version->function->routine : NULL;
    while (routine && routine->node != lambda) routine = routine->parent;
    if (routine) PUSH(study->arena, versions, version);
  }
  return versions;
}
