/* Gives instructions their spots, as registers are allocated: see runtime/sampler.h.
 *
 * A signal comes just after the instruction that took the time, so a spot has the place of the one
 * before. An instruction has no spot while the trail is nowhere to be found. */
#include "compiler/allocator.h"

#include "runtime/sampler.h"

void start_spots(struct allocator *a, const struct instructions *instructions) {
  while (a->spot_place && a->spot_place->outer) a->spot_place = a->spot_place->outer;
  for (size_t i = instructions->count; i--;)
    if (instructions->items[i].place) a->spot_place = instructions->items[i].place;
}

static uint32_t spot_number(struct allocator *a, const struct spot *spot) {
  const struct spot *last = a->graph->spots.count ? LAST(a->graph->spots) : NULL;
  if (!last || last->has_frame != spot->has_frame || last->site.place != spot->site.place ||
      last->site.trail_location != spot->site.trail_location ||
      last->site.trail != spot->site.trail) {
    struct spot *copy = arena_copy(&a->unit->arena, spot, sizeof *spot);
    PUSH(a->graph->arena, a->graph->spots, copy);
    PUSH(a->graph->arena, a->framed_sites, &copy->site);
  }
  return (uint32_t)a->graph->spots.count;
}

static bool holds_trail(const struct site *site, struct operand operand) {
  return site->trail_location == TRAIL_IN_REGISTER && operand.kind == OPERAND_REGISTER &&
         operand.index == site->trail;
}

void mark_spots(struct allocator *a, const struct instruction *source, size_t first,
                struct spot spot) {
  struct site *site = &spot.site;
  site->place = a->spot_place;
  if (source->place) a->spot_place = source->place;
  bool is_known = site->place && source->operation != OP_PARAMETER;
  for (size_t i = first; i < a->block->instructions.count; i++) {
    struct instruction *made = &a->block->instructions.items[i];
    if (made->operation == OP_CALL_LEAF && made->site->trail_location != TRAIL_CONSTANT) {
      site->trail_location = made->site->trail_location;
      site->trail = made->site->trail;
      is_known = site->place;
    }
    bool redirects = made->operation == OP_CALL_LEAF && made->primitive->flags & P_CONTROL;
    made->spot = is_known && !redirects ? spot_number(a, &spot) : 0;
    if (made->operation == OP_ENTER_FRAME || made->operation == OP_LEAVE_FRAME)
      spot.has_frame = made->operation == OP_ENTER_FRAME;
    if (made->result.kind == OPERAND_SLOT && holds_trail(site, made->operands[0])) {
      site->trail_location = TRAIL_IN_SLOT;
      site->trail = made->result.index;
    }
    /* The callee's trail tells the same story, with one more step. */
    bool is_passed_on =
        source->operation == OP_TAIL_CALL && site->trail == (uint64_t)a->trail_register;
    if (holds_trail(site, made->result) && !is_passed_on) is_known = false;
  }
}
