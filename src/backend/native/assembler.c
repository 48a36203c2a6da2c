#include "backend/native/assembler.h"

#include "backend/native/machine.h"

enum { REACH_LOST_AT_RETRY = 16 };

void begin_second_pass(struct assembler *a, uint8_t *bytes, const uint8_t *origin) {
  if (!a->bytes)
    a->first_labels = arena_copy(a->arena, a->labels.items, a->labels.count * sizeof(uint32_t));
  a->bytes = bytes;
  a->origin = origin;
  a->size = a->last_bound = a->use_count = a->fixups.count = a->label_count = 0;
}

bool finish_second_pass(struct assembler *a) {
  FOR_EACH (i, a->fixups) {
    struct fixup fixup = a->fixups.items[i];
    int32_t distance = (int32_t)(a->labels.items[fixup.target] - fixup.end);
    if (!machine_resolve(a->bytes + fixup.end, fixup.kind, distance)) {
      a->retries++;
      return false;
    }
  }
  return true;
}

label new_label(struct assembler *a) {
  if (!a->bytes) PUSH(a->arena, a->labels, 0);
  return a->label_count++;
}

void bind_label(struct assembler *a, label target) {
  a->last_bound = a->labels.items[target] = (uint32_t)a->size;
}

/* But for the slack, no distance is greater in the second pass than it was in the first. */
bool label_is_near(struct assembler *a, label target, int64_t reach) {
  if (!a->bytes) {
    PUSH(a->arena, a->uses, (uint32_t)a->size);
    return false;
  }
  int64_t distance = (int64_t)a->first_labels[target] - a->uses.items[a->use_count++];
  reach -= (int64_t)a->retries * REACH_LOST_AT_RETRY;
  return distance > -reach && distance < reach;
}

void refer_to_label(struct assembler *a, label target, int kind) {
  if (a->bytes) PUSH(a->arena, a->fixups, (struct fixup){(uint32_t)a->size, target, (uint8_t)kind});
}

void align_code(struct assembler *a, size_t alignment) {
  if (a->bytes)
    machine_pad(a, -(uintptr_t)next_address(a) % alignment);
  else
    a->size += alignment - 1;
}
