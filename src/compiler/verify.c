/* Checks that a graph keeps the rules of its stage, for --verify. */
#include "compiler/graph.h"

#include "runtime/condition.h"

static const char *operand_fault(const struct graph *graph, const struct instruction *instruction,
                                 struct operand operand, enum stage stage) {
  switch (operand.kind) {
  case OPERAND_TEMPORARY:
    if (stage == STAGE_REGISTERS) return "a temporary is left after allocation";
    if (operand.index >= graph->classes.count) return "a temporary does not exist";
    return operand.is_float != (graph->classes.items[operand.index] == CLASS_FLOAT)
               ? "a temporary is used in the wrong class"
               : NULL;
  case OPERAND_SLOT:
    if (instruction->operation != OP_MOVE) return "an instruction other than a move uses a slot";
    return operand.index >= graph->frame_size ? "a slot is outside the frame" : NULL;
  case OPERAND_REGISTER:
    if (stage != STAGE_REGISTERS) return "a register is used before allocation";
    return operand.index >= 2 * REGISTER_LIMIT ? "a register does not exist" : NULL;
  default: return NULL;
  }
}

static const char *block_fault(const struct graph *graph, const struct block *block,
                               enum stage stage) {
  if (!block->instructions.count) return "a block is empty";
  for (size_t s = 0; s < 2 && block->successors[s]; s++) {
    uint32_t index = block->successors[s]->index;
    if (index >= graph->blocks.count || graph->blocks.items[index] != block->successors[s])
      return "a successor is not in the graph";
  }
  FOR_EACH (i, block->instructions) {
    const struct instruction *instruction = &block->instructions.items[i];
    unsigned properties = operation_properties(instruction->operation);
    if (!(properties & ENDS_BLOCK) == (i + 1 == block->instructions.count))
      return "a block does not end with its one terminator";
    if (properties & FLOW_ONLY && stage != STAGE_FLOW) return "a primitive has not been lowered";
    if (properties & HAS_SITE && stage == STAGE_REGISTERS && !instruction->site)
      return "a call of the run time has no site";
    const char *fault = operand_fault(graph, instruction, instruction->result, stage);
    for (uint32_t k = 0; k < instruction->count && !fault; k++)
      fault = operand_fault(graph, instruction, instruction->operands[k], stage);
    if (fault) return fault;
  }
  return NULL;
}

void verify_graph(instance *rt, const struct graph *graph, enum stage stage) {
  const char *fault =
      graph->blocks.items[0]->live_count ? "a temporary is used before it is set" : NULL;
  for (size_t i = 0; i < graph->blocks.count && !fault; i++)
    fault = block_fault(graph, graph->blocks.items[i], stage);
  if (fault)
    raise_at(rt, CONDITION_ERROR, (struct span){0}, NULL,
             "a fault in Ringtail: the compiler's output is malformed: %s", fault);
}
