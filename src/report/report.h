/* Reports of errors. */
#ifndef RINGTAIL_REPORT_REPORT_H
#define RINGTAIL_REPORT_REPORT_H

#include "runtime/value.h"

#include <stdio.h>

/* Describes ROOT_CONDITION, with ROOT_BACKTRACE unless that is #f. */
void report_failure(instance *rt, FILE *stream);

#endif
