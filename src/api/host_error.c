/* Describes the latest failure to the host. That is done only when the host asks. */
#include "api/host.h"

#include "api/handles.h"
#include "report/diagnostic.h"

#include <stdlib.h>

enum { FRAME_LIMIT = 1000 };

static ringtail_frame frame_at(const char *procedure, struct span span, bool is_tail_call) {
  if (!span.source) return (ringtail_frame){procedure, NULL, 0, 0, is_tail_call};
  struct position position = source_position(span.source, span.start);
  return (ringtail_frame){procedure, span.source->name, position.line, position.column,
                          is_tail_call};
}

/* A procedure's name may go with its code at the next collection, so it is copied. */
static ringtail_frame frame_of(struct arena *arena, const struct history_step *step,
                               bool is_tail_call) {
  return frame_at(arena_format(arena, "%s", history_step_name(step)), step->span, is_tail_call);
}

static void list_frames(ringtail *host, const struct history *history) {
  struct arena *arena = &host->error_arena;
  ARRAY(ringtail_frame) frames = {0};
  for (size_t i = 0; i < history->frames.count && frames.count < FRAME_LIMIT; i++) {
    const struct history_frame *frame = &history->frames.items[i];
    for (uint64_t n = 0; frame->at.procedure && n < frame->count && frames.count < FRAME_LIMIT;
         n++) {
      PUSH(arena, frames, frame_of(arena, &frame->at, false));
      FOR_EACH (k, frame->tail_calls)
        PUSH(arena, frames, frame_of(arena, &frame->tail_calls.items[k], true));
    }
  }
  host->error.frames = frames.items;
  host->error.frame_count = frames.count;
}

static struct diagnostic diagnose(ringtail *host) {
  instance *rt = host->rt;
  value raised = rt->slots[host->raised];
  switch (host->status) {
  case RINGTAIL_OK: return (struct diagnostic){.message = "nothing has failed"};
  case RINGTAIL_ESCAPED:
    return (struct diagnostic){.message = "control is leaving the host function"};
  case RINGTAIL_EXITED:
    host->error.exit_status = (int)fixnum_value(raised);
    return (struct diagnostic){.message = arena_format(&host->error_arena, "exited with status %d",
                                                       host->error.exit_status)};
  default: return diagnostic_of_raised(rt, &host->error_arena, raised, rt->slots[host->backtrace]);
  }
}

static void describe(instance *rt, void *unused) {
  (void)unused;
  ringtail *host = rt->host;
  struct diagnostic diagnostic = diagnose(host);
  ringtail_frame place = frame_at(NULL, diagnostic.span, false);
  host->error.message = diagnostic.message;
  host->error.file = place.file;
  host->error.line = place.line;
  host->error.column = place.column;
  list_frames(host, &diagnostic.history);

  size_t size;
  FILE *stream = open_memstream(&host->report, &size);
  if (!stream) return;
  diagnostic_write(rt, &diagnostic, stream);
  if (fclose(stream) == 0 && host->report) host->error.report = host->report;
}

void host_forget_error(ringtail *host) {
  arena_free(&host->error_arena);
  free(host->report);
  host->report = NULL;
}

const ringtail_error *ringtail_last_error(ringtail *scheme) {
  static const ringtail_error busy = {.status = RINGTAIL_ERROR,
                                      .message = "the instance is busy",
                                      .report = "ringtail: error: the instance is busy\n"};
  if (scheme->is_busy) return &busy;
  if (scheme->is_described) return &scheme->error;
  host_forget_error(scheme);
  scheme->error = (ringtail_error){.status = scheme->status,
                                   .message = "out of memory",
                                   .report = "ringtail: error: out of memory\n"};
  float_enter(&scheme->floats);
  catch_conditions(scheme->rt, describe, NULL);
  float_leave(&scheme->floats);
  scheme->is_described = true;
  return &scheme->error;
}

ringtail_value ringtail_last_raised(ringtail *scheme) {
  bool was_raised = scheme->status == RINGTAIL_ERROR || scheme->status == RINGTAIL_LIMIT;
  if (scheme->is_busy || !was_raised) return NULL;
  return handle_make(scheme, scheme->rt->slots[scheme->raised]);
}
