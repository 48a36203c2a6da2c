/* Turns a long chain of comparisons with constants, as `case` makes, into a binary search.
 *
 * Characters and fixnums are searched by their bits. Symbols are searched by their hashes, which
 * unlike their addresses are the same in every run.
 *
 * Takes: low IR.  Gives: the same, with blocks added and others left unreachable. */
#include "compiler/graph.h"

#include <stdlib.h>

/* Below these, testing in the order written is as good, as the likely cases tend to come first. */
enum { SHORTEST_CHAIN = 6, SHORTEST_SYMBOL_CHAIN = 12, LONGEST_LEAF = 3 };

struct arm {
  int64_t key;
  size_t position;
  struct operand constant;
  struct block *target;
};

struct chain {
  struct graph *graph;
  const struct block *head;
  struct operand subject, key;
  bool has_symbols;
  ARRAY(struct arm) arms;
  struct block *otherwise;
};

static bool is_empty(const struct block *block) {
  return block->instructions.items[0].operation == OP_JUMP;
}

/* Gives up, somewhere, on a loop that does nothing. */
static struct block *destination(struct block *block) {
  for (int i = 0; i < 8 && is_empty(block); i++) block = block->successors[0];
  return block;
}

static bool is_symbol_operand(struct operand constant) {
  return is_symbol((value){(uint64_t)constant.bits});
}

/* The bits of a raw integer may look like a symbol's. */
static bool compares_value(const struct graph *graph, const struct operand *operands) {
  return is_temporary(operands[0]) && is_immediate(operands[1]) &&
         (graph->classes.items[operands[0].index] == CLASS_VALUE ||
          !is_symbol_operand(operands[1]));
}

static bool is_link(const struct graph *graph, const struct block *block) {
  const struct instruction *test = terminator(block);
  return test->operation == OP_BRANCH && test->comparison == IF_EQUAL && !block->marked &&
         compares_value(graph, test->operands) && is_empty(block->successors[0]) &&
         is_empty(block->successors[1]);
}

static void collect_arms(struct chain *chain, struct block *block) {
  do {
    block->marked = true;
    struct operand constant = terminator(block)->operands[1];
    int64_t key =
        chain->has_symbols ? as_symbol((value){(uint64_t)constant.bits})->hash : constant.bits;
    PUSH(chain->graph->arena, chain->arms,
         (struct arm){key, chain->arms.count, constant, destination(block->successors[0])});
    chain->otherwise = block = destination(block->successors[1]);
  } while (block->instructions.count == 1 && is_link(chain->graph, block) &&
           same_operand(terminator(block)->operands[0], chain->subject) &&
           is_symbol_operand(terminator(block)->operands[1]) == chain->has_symbols);
}

static int compare_arms(const void *first, const void *second) {
  const struct arm *a = first, *b = second;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

static struct block *add_block(const struct chain *chain) {
  struct block *block = block_create(chain->graph);
  block->cold = chain->head->cold;
  block->loop_depth = chain->head->loop_depth;
  block->marked = true;
  graph_add_block(chain->graph, block);
  return block;
}

/* Each edge has a block of its own, as only a jump may go back. */
static struct block *edge_to(const struct chain *chain, struct block *target) {
  struct block *edge = add_block(chain);
  append_jump(chain->graph, edge, target);
  return edge;
}

static void end_in_branch(const struct chain *chain, struct block *block, struct operand a,
                          enum comparison comparison, struct operand b, struct block *then,
                          struct block *otherwise) {
  append(chain->graph, block, OP_BRANCH, NO_OPERAND, OPERANDS(a, b))->comparison =
      (uint8_t)comparison;
  block->successors[0] = then;
  block->successors[1] = otherwise;
}

static struct block *build_search(const struct chain *chain, size_t start, size_t end) {
  if (start == end) return edge_to(chain, chain->otherwise);
  const struct arm *arms = chain->arms.items;
  struct block *block = add_block(chain);
  size_t middle = start + (end - start) / 2;
  while (middle > start && arms[middle - 1].key == arms[middle].key) middle--;
  if (end - start <= LONGEST_LEAF || middle == start)
    end_in_branch(chain, block, chain->subject, IF_EQUAL, arms[start].constant,
                  edge_to(chain, arms[start].target), build_search(chain, start + 1, end));
  else
    end_in_branch(chain, block, chain->key, IF_LESS, immediate(arms[middle].key),
                  build_search(chain, start, middle), build_search(chain, middle, end));
  return block;
}

/* Of arms with the same constant, only the first can be taken. */
static void sort_arms(struct chain *chain) {
  struct arm *arms = chain->arms.items;
  qsort(arms, chain->arms.count, sizeof *arms, compare_arms);
  size_t kept = 1;
  for (size_t i = 1; i < chain->arms.count; i++)
    if (!same_operand(arms[i].constant, arms[kept - 1].constant)) arms[kept++] = arms[i];
  chain->arms.count = kept;
}

static void replace_chain(struct chain *chain, struct block *head) {
  struct graph *graph = chain->graph;
  sort_arms(chain);
  head->instructions.count--;
  head->successors[1] = NULL;
  if (!chain->has_symbols) {
    append_jump(graph, head, build_search(chain, 0, chain->arms.count));
    return;
  }
  struct block *hashing = add_block(chain);
  chain->key = new_temporary(graph, CLASS_RAW);
  struct instruction *load =
      append(graph, hashing, OP_LOAD, chain->key, OPERANDS(chain->subject, NO_OPERAND));
  load->offset = (int32_t)offsetof(struct symbol, hash) - TAG_SYMBOL;
  load->size = sizeof(uint32_t);
  append_jump(graph, hashing, build_search(chain, 0, chain->arms.count));
  end_in_branch(chain, head, chain->subject, IF_TAGGED, immediate(TAG_SYMBOL), hashing,
                edge_to(chain, chain->otherwise));
  terminator(head)->offset = POINTER_MASK;
}

void make_searches(struct graph *graph) {
  for (size_t i = 0, count = graph->blocks.count; i < count; i++) {
    struct block *head = graph->blocks.items[i];
    if (!head->instructions.count || !is_link(graph, head)) continue;
    const struct operand *operands = terminator(head)->operands;
    struct chain chain = {.graph = graph,
                          .head = head,
                          .subject = operands[0],
                          .key = operands[0],
                          .has_symbols = is_symbol_operand(operands[1])};
    collect_arms(&chain, head);
    if (chain.arms.count >= (chain.has_symbols ? SHORTEST_SYMBOL_CHAIN : SHORTEST_CHAIN))
      replace_chain(&chain, head);
  }
  FOR_EACH (i, graph->blocks) graph->blocks.items[i]->marked = false;
}
