/* eqv? and equal?. The latter handles cycles and any depth. */
#ifndef RINGTAIL_BUILTINS_EQUIVALENCE_H
#define RINGTAIL_BUILTINS_EQUIVALENCE_H

#include "runtime/value.h"

bool is_eqv(value a, value b);
bool is_equal(instance *rt, value a, value b);

#endif
