/* Decodes a backtrace. It is one sequence of places, the most recent first: each site's chain, and
 * then the chains of its trail. A place that is not a tail call starts a frame. */
#include "report/history.h"

#include "builtins/printer.h"
#include "runtime/backtrace.h"
#include "runtime/instance.h"
#include "runtime/trail.h"

struct decoder {
  instance *rt;
  struct arena *arena;
  struct history history;
  bool frame_is_hidden; /* so its last visible caller stands in for it */
};

static void add_place(struct decoder *d, const struct place *place, bool is_tail_call) {
  if (!is_tail_call) d->frame_is_hidden = true;
  if (place->procedure->hidden) return;
  if (!d->history.span.source) d->history.span = place->span;
  if (place->procedure->toplevel) return;
  struct history_step step = {
      .procedure = place->procedure, .span = place->span, .loop = place->in_cycle};
  if (d->frame_is_hidden) {
    step.loop = false;
    PUSH(d->arena, d->history.frames, (struct history_frame){.at = step, .count = 1});
    d->frame_is_hidden = false;
    return;
  }
  struct history_frame *frame = &LAST(d->history.frames);
  if (frame->truncated || (step.loop && frame->tail_calls.count && LAST(frame->tail_calls).loop))
    return;
  PUSH(d->arena, frame->tail_calls, step);
}

static void add_trail(struct decoder *d, uint64_t trail) {
  bool truncated = trail >> (TRAIL_LENGTH - 1) * TRAIL_CODE_BITS;
  for (; trail; trail >>= TRAIL_CODE_BITS) {
    const struct place *place = trail_place(d->rt, trail & TRAIL_UNKNOWN);
    if (!place) {
      truncated = true;
      break;
    }
    for (; place; place = place->outer) add_place(d, place, true);
  }
  if (truncated && !d->frame_is_hidden) LAST(d->history.frames).truncated = true;
}

/* The most recent site is where something failed, even if that was to be a tail call. */
static void add_entry(struct decoder *d, const struct backtrace_entry *entry, bool is_first) {
  if (!entry->site->place) d->frame_is_hidden = true;
  for (const struct place *place = entry->site->place; place; place = place->outer)
    add_place(d, place, place->is_tail_call && !(is_first && place == entry->site->place));
  add_trail(d, entry->trail);
}

/* A site that gives one frame is repeated by its count. One that gives several, by being inlined,
 * is written out a number of times, and the rest are a gap. */
static void add_repeats(struct decoder *d, const struct backtrace_entry *entry) {
  enum { WRITTEN_OUT_LIMIT = 1024 };
  for (uint64_t done = 1; done < entry->count; done++) {
    size_t before = d->history.frames.count;
    add_entry(d, entry, false);
    size_t added = d->history.frames.count - before;
    uint64_t left = entry->count - done - 1;
    if (!added || !left) return;
    if (added == 1 && !entry->site->place->is_tail_call) {
      LAST(d->history.frames).count += left;
      return;
    }
    if (done == WRITTEN_OUT_LIMIT) {
      PUSH(d->arena, d->history.frames, (struct history_frame){.count = left * added});
      d->frame_is_hidden = true;
      return;
    }
  }
}

struct history read_history(instance *rt, struct arena *arena, value backtrace) {
  struct decoder d = {.rt = rt, .arena = arena, .frame_is_hidden = true};
  const struct backtrace *recorded = as_object(backtrace);
  for (size_t i = 0; i < recorded->count; i++) {
    const struct backtrace_entry *entry = &recorded->entries[i];
    if (entry->site) {
      add_entry(&d, entry, i == 0);
      add_repeats(&d, entry);
    } else {
      PUSH(arena, d.history.frames, (struct history_frame){.count = entry->count});
      d.frame_is_hidden = true;
    }
  }
  return d.history;
}

uint64_t history_depth(const struct history *history) {
  uint64_t depth = 0;
  FOR_EACH (i, history->frames) depth += history->frames.items[i].count;
  return depth;
}

static bool steps_agree(const struct history_step *a, const struct history_step *b) {
  return a->procedure && b->procedure && same(a->procedure->name, b->procedure->name) &&
         a->span.source == b->span.source && a->span.start == b->span.start &&
         a->span.end == b->span.end && a->loop == b->loop;
}

bool history_frames_agree(const struct history_frame *a, const struct history_frame *b) {
  if (!steps_agree(&a->at, &b->at) || a->tail_calls.count != b->tail_calls.count) return false;
  FOR_EACH (i, a->tail_calls)
    if (!steps_agree(&a->tail_calls.items[i], &b->tail_calls.items[i])) return false;
  return a->truncated == b->truncated;
}

/* A call that is common at all is among the most recent frames, so only those are candidates. */
const struct history_step *history_commonest_call(const struct history *history) {
  enum { CANDIDATES = 256 };
  const struct history_frame *frames = history->frames.items;
  const struct history_step *commonest = NULL;
  uint64_t most = 0;
  for (size_t i = 0; i < history->frames.count && i < CANDIDATES; i++) {
    uint64_t count = 0;
    FOR_EACH (k, history->frames)
      if (steps_agree(&frames[i].at, &frames[k].at)) count += frames[k].count;
    if (count <= most) continue;
    most = count;
    commonest = &frames[i].at;
  }
  return commonest;
}

const char *history_step_name(const struct history_step *step) {
  return is_symbol(step->procedure->name) ? symbol_name(step->procedure->name) : "lambda";
}

const char *history_argument_text(instance *rt, value argument) {
  enum { ARGUMENT_LENGTH = 60 };
  return print_abbreviated(rt, argument, PRINT_WRITE, ARGUMENT_LENGTH);
}
