/* Tries append_parallel_move on every parallel move among six locations, in several orders.
 *
 * Each location is left alone, or gets the value of any location or an immediate. The plain moves
 * that come out are run on a model of the machine. */
#include "compiler/moves.h"

#include "runtime/instance.h"

#include <stdio.h>

/* Registers and slots share indices, so that confusing the kinds would show. */
static const struct operand locations[] = {
    {.kind = OPERAND_REGISTER, .index = 0},
    {.kind = OPERAND_REGISTER, .index = 1},
    {.kind = OPERAND_REGISTER, .index = FIRST_FLOAT_REGISTER},
    {.kind = OPERAND_SLOT, .index = 0},
    {.kind = OPERAND_SLOT, .index = 1},
    {.kind = OPERAND_SLOT, .index = SCRATCH_REGISTER},
    {.kind = OPERAND_REGISTER, .index = SCRATCH_REGISTER},
};

/* A source is a location or one of these. Location i starts with the value i. */
enum { LOCATIONS = COUNT_OF(locations) - 1, IMMEDIATE = LOCATIONS, UNTOUCHED, SOURCES };
enum { IMMEDIATE_BASE = 100 };

static size_t index_of(struct operand operand) {
  size_t i = 0;
  while (i < LOCATIONS && !same_operand(operand, locations[i])) i++;
  return i;
}

/* The fewest moves that will do: one for each change, and one for each cycle. */
static size_t moves_needed(const size_t *sources) {
  size_t count = 0;
  for (size_t start = 0; start < LOCATIONS; start++) {
    if (sources[start] == UNTOUCHED || sources[start] == start) continue;
    size_t at = sources[start];
    for (size_t step = 0; step < LOCATIONS && at < LOCATIONS && at > start; step++)
      at = sources[at];
    count += 1 + (at == start);
  }
  return count;
}

static const char *judge(const struct block *block, const size_t *sources) {
  int64_t machine[LOCATIONS + 1] = {[LOCATIONS] = -1};
  for (size_t i = 0; i < LOCATIONS; i++) machine[i] = (int64_t)i;
  bool after_immediate = false;
  FOR_EACH (i, block->instructions) {
    const struct instruction *move = &block->instructions.items[i];
    struct operand from = move->operands[0];
    size_t to = index_of(move->result);
    if (move->operation != OP_MOVE || !same_operand(move->result, locations[to]))
      return "an instruction is not a move to one of the locations";
    if (after_immediate && !is_immediate(from)) return "an immediate is not last";
    after_immediate = is_immediate(from);
    machine[to] = is_immediate(from) ? from.bits : machine[index_of(from)];
  }
  for (size_t i = 0; i < LOCATIONS; i++) {
    size_t expected = sources[i] == UNTOUCHED   ? i
                      : sources[i] == IMMEDIATE ? IMMEDIATE_BASE + i
                                                : sources[i];
    if (machine[i] != (int64_t)expected) return "a location ends with the wrong value";
  }
  return block->instructions.count > moves_needed(sources) ? "there are too many moves" : NULL;
}

static const char *try_moves(struct arena *arena, const size_t *sources, size_t stride) {
  struct move moves[LOCATIONS];
  size_t count = 0;
  for (size_t k = 1; k <= LOCATIONS; k++) {
    size_t i = k * stride % (LOCATIONS + 1) - 1; /* a permutation, since seven is prime */
    struct operand constant = immediate((int64_t)(IMMEDIATE_BASE + i));
    if (sources[i] != UNTOUCHED)
      moves[count++] =
          (struct move){locations[i], sources[i] == IMMEDIATE ? constant : locations[sources[i]]};
  }
  arena_reset(arena);
  struct graph *graph = graph_create(arena);
  struct block *block = block_create(graph);
  append_parallel_move(graph, block, moves, count);
  return judge(block, sources);
}

static bool advance(size_t *sources) {
  for (size_t i = 0; i < LOCATIONS; i++) {
    if (++sources[i] < SOURCES) return true;
    sources[i] = 0;
  }
  return false;
}

int main(void) {
  struct options options = default_options();
  instance *rt = instance_create(&options);
  if (!rt) return 1;
  size_t sources[LOCATIONS] = {0}, tried = 0;
  const char *fault = NULL;
  do {
    for (size_t stride = 1; stride <= LOCATIONS && !fault; stride++, tried++)
      fault = try_moves(&rt->scratch, sources, stride);
  } while (!fault && advance(sources));
  printf("%zu parallel moves tried\n", tried);
  for (size_t i = 0; fault && i < LOCATIONS; i++) printf("%zu from %zu\n", i, sources[i]);
  if (fault) puts(fault);
  instance_destroy(rt);
  return fault != NULL;
}
