/* The parts of a node, for passes that treat most kinds of node alike. */
#ifndef RINGTAIL_SYNTAX_TREE_WALK_H
#define RINGTAIL_SYNTAX_TREE_WALK_H

#include "syntax/tree.h"

static inline size_t child_count(const struct node *node) {
  switch (node->kind) {
  case NODE_SET_LOCAL:
  case NODE_SET_GLOBAL:
  case NODE_DEFINE_GLOBAL: return 1;
  case NODE_IF: return 3;
  case NODE_SEQUENCE: return node->sequence.count;
  case NODE_LAMBDA: return node->lambda.clause_count;
  case NODE_CALL: return node->call.count + 1;
  case NODE_LET:
  case NODE_LETREC: return node->let.count + 1;
  case NODE_RECEIVE: return 2;
  default: return 0;
  }
}

/* They are numbered in the order in which they would run. */
static inline struct node **child_slot(struct node *node, size_t i) {
  switch (node->kind) {
  case NODE_IF:
    return i == 0 ? &node->branch.test : i == 1 ? &node->branch.then : &node->branch.otherwise;
  case NODE_SEQUENCE: return &node->sequence.items[i];
  case NODE_LAMBDA: return &node->lambda.clauses[i].body;
  case NODE_CALL: return i ? &node->call.arguments[i - 1] : &node->call.callee;
  case NODE_LET:
  case NODE_LETREC: return i < node->let.count ? &node->let.values[i] : &node->let.body;
  case NODE_RECEIVE: return i ? &node->receive.clause.body : &node->receive.producer;
  default: return &node->set.value;
  }
}

static inline const struct node *child_of(const struct node *node, size_t i) {
  return *child_slot((struct node *)node, i);
}

#define FOR_EACH_CHILD(index, node) for (size_t index = 0; (index) < child_count(node); (index)++)

struct variables {
  struct variable *const *items;
  size_t count;
};

static inline struct variables clause_variables(const struct clause *clause) {
  return (struct variables){clause->parameters, clause->required + clause->has_rest};
}

/* Those that the node binds around that child. */
static inline struct variables variables_around(const struct node *node, size_t i) {
  if (node->kind == NODE_LAMBDA) return clause_variables(&node->lambda.clauses[i]);
  if (node->kind == NODE_RECEIVE && i) return clause_variables(&node->receive.clause);
  if (node->kind == NODE_LETREC || (node->kind == NODE_LET && i == node->let.count))
    return (struct variables){node->let.variables, node->let.count};
  return (struct variables){0};
}

#endif
