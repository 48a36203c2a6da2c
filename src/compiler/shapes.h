/* A *shape* is a positive number that stands for the counts of arguments in a chain of calls, as in
 * ((f a b) c), or in lambdas that are nothing but each other: (lambda (a b) (lambda (c) ...)). */
#ifndef RINGTAIL_COMPILER_SHAPES_H
#define RINGTAIL_COMPILER_SHAPES_H

#include "syntax/tree.h"

/* The first adds a link to a shape, or to zero. Both give zero if there is no such shape. */
int32_t extend_shape(int32_t shape, uint32_t count);
int32_t chain_shape(const struct node *node);
/* How many arguments there are in all. */
uint32_t shape_total(int32_t shape);

#endif
