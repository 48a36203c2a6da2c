/* C may have been moving frames when the signal came, so nothing in the copy is taken on trust. */
#include "cli/profile/snapshot.h"

#include "runtime/backtrace.h"
#include "runtime/stack.h"
#include "runtime/trail.h"

static void copy_words(const struct stack *stack, value *to, const value *from, size_t count) {
  memcpy(to, from, count * WORD_SIZE);
  if (stack->watermark >= from && stack->watermark < from + count)
    to[stack->watermark - from] = stack->replaced;
}

void take_snapshot(const instance *rt, const void *context, struct snapshot *snapshot) {
  const struct stack *stack = rt->stack;
  snapshot->found.top = rt->stack_pointer;
  memcpy(snapshot->found.registers, rt->registers, sizeof rt->registers);
  snapshot->is_in_code = rt->engine->probe->read_context(rt, context, &snapshot->found);
  const value *top = snapshot->found.top;
  snapshot->chain = rt->roots[ROOT_CONTINUATION];
  snapshot->count = 0;
  if ((const char *)top < stack->mapping || top > stack->base) return; /* on the C stack */
  const value *first = top - WORDS_PAST_TOP;
  size_t count = (size_t)(stack->base - first);
  bool fits = count < COUNT_OF(snapshot->words);
  snapshot->count = fits ? count : COUNT_OF(snapshot->words);
  copy_words(stack, snapshot->words, first, fits ? count : LATEST_WORDS);
  if (!fits)
    copy_words(stack, snapshot->words + LATEST_WORDS, stack->base - OLDEST_WORDS, OLDEST_WORDS);
}

struct reading {
  instance *rt;
  const struct snapshot *snapshot;
  struct backtrace_entry *entries;
  size_t count;
};

static bool add_frame(struct reading *r, const struct site *site, uint64_t trail) {
  for (uint64_t rest = trail; rest; rest >>= TRAIL_CODE_BITS) {
    uint32_t code = rest & TRAIL_UNKNOWN;
    if (!code || (code > trail_code_count(r->rt) && code != TRAIL_UNKNOWN)) return false;
  }
  r->entries[r->count++] = (struct backtrace_entry){.site = site, .trail = trail};
  return true;
}

static bool add_frame_at(struct reading *r, const struct site *site, const value *slots) {
  if (site->trail_location == TRAIL_IN_SLOT) return add_frame(r, site, slots[site->trail].bits);
  if (site->trail_location == TRAIL_CONSTANT || r->count) return add_frame(r, site, 0);
  return site->trail < COUNT_OF(r->snapshot->found.registers) &&
         add_frame(r, site, r->snapshot->found.registers[site->trail]);
}

/* Reads the frames from `at` that fit before `end`. Gives where it stopped, or SIZE_MAX at what is
 * no frame. Those that the run time puts in are passed over. */
static size_t read_frames(struct reading *r, size_t at, size_t end) {
  const value *words = r->snapshot->words;
  while (at < end) {
    const struct site *site = r->rt->engine->probe->find_site(r->rt, words[at].bits);
    if (!site) return SIZE_MAX;
    if (at + 1 + site->frame_size > end) break;
    if (site->place && !add_frame_at(r, site, words + at + 1)) return SIZE_MAX;
    at += 1 + site->frame_size;
  }
  return at;
}

/* They start at the first word from which frames lead exactly to the base. Within one recursion,
 * the gap before them is not worth showing. */
static void read_oldest(struct reading *r) {
  size_t gap = r->count, end = r->snapshot->count;
  r->entries[gap] = (struct backtrace_entry){0};
  for (size_t at = LATEST_WORDS;; at++) {
    r->count = gap + 1;
    if (read_frames(r, at, end) == end) break;
  }
  for (size_t i = 0; i < gap && gap + 1 < r->count; i++)
    if (r->entries[i].site == r->entries[gap + 1].site) r->entries[gap] = r->entries[gap + 1];
}

static bool read_snapshot(struct reading *r) {
  const struct snapshot *snapshot = r->snapshot;
  bool has_gap = snapshot->count == COUNT_OF(snapshot->words);
  size_t at = WORDS_PAST_TOP, end = has_gap ? LATEST_WORDS : snapshot->count;
  if (snapshot->is_in_code) {
    const struct spot *spot = snapshot->found.spot;
    if (!spot) return false;
    if (spot->has_frame) at += spot->site.frame_size;
    if (at > end || at < spot->site.frame_size ||
        !add_frame_at(r, &spot->site, snapshot->words + at - spot->site.frame_size))
      return false;
  }
  at = read_frames(r, at, end);
  if (!r->count || at == SIZE_MAX || (!has_gap && at != end)) return false;
  if (has_gap) read_oldest(r);
  return true;
}

value snapshot_backtrace(instance *rt, const struct snapshot *snapshot) {
  struct backtrace_entry entries[COUNT_OF(snapshot->words)];
  struct reading r = {rt, snapshot, entries, 0};
  if (!snapshot->count || !read_snapshot(&r)) return backtrace_capture(rt, true);
  return backtrace_of_frames(rt,
                             (struct frames){entries, r.count, rt->stack->base, snapshot->chain});
}
