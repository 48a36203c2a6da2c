/* An entry: the lines that the REPL takes together, up to one that leaves no form unfinished. */
#ifndef RINGTAIL_CLI_REPL_ENTRY_H
#define RINGTAIL_CLI_REPL_ENTRY_H

#include "runtime/value.h"

/* How far an entry has been scanned. Starts as zero. */
struct entry_scan {
  size_t offset;
  size_t depth;
  bool awaits_datum; /* as after a quote */
};

/* `text` extends what `scan` last saw, by whole lines. Mistakes are left for the reader to report.
 * This never raises. */
bool entry_is_complete(instance *rt, struct entry_scan *scan, const char *text, size_t length);

#endif
