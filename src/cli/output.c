/* Writes output files whole or not at all. */
#include "cli/output.h"

#include "cli/subcommands.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"
#include "syntax/bundle.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that is written but not yet in place. `temporary` is NULL for a device or a pipe, which
 * cannot be replaced and is written directly. */
struct draft {
  char *target, *temporary;
};

static bool write_and_close(FILE *file, const struct output *output) {
  if (!file) return false;
  bool written = fwrite(output->bytes, 1, output->length, file) == output->length;
  return !fclose(file) && written;
}

bool is_stream(const char *path) {
  struct stat status;
  return !strcmp(path, "-") ||
         (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool write_draft(struct draft *draft, const struct output *output) {
  if (!strcmp(output->path, "-")) return write_and_close(fdopen(dup(STDOUT_FILENO), "w"), output);
  struct stat old;
  bool exists = !stat(output->path, &old);
  if (exists && !S_ISREG(old.st_mode)) return write_and_close(fopen(output->path, "we"), output);
  draft->target = exists ? realpath(output->path, NULL) : strdup(output->path);
  char *temporary;
  if (!draft->target || asprintf(&temporary, "%s.XXXXXX", draft->target) < 0) return false;
  sigset_t all; /* these wait for as long as there is a temporary file */
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  int descriptor = mkstemp(temporary);
  if (descriptor < 0) {
    free(temporary);
    return false;
  }
  draft->temporary = temporary;
  mode_t mask = umask(0);
  umask(mask);
  return write_and_close(fdopen(descriptor, "w"), output) &&
         !chmod(temporary, (output->executable ? 0777 : 0666) & ~mask);
}

static bool put_in_place(struct draft *draft) {
  if (draft->temporary && rename(draft->temporary, draft->target)) return false;
  free(draft->temporary);
  draft->temporary = NULL;
  return true;
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool is_source(instance *rt, const char *path, const char *program) {
  if (is_stream(path)) return false;
  const struct bundle *bundle = rt->options.bundle;
  if (!bundle) return is_same_file(path, program);
  const char **files = NEW_ARRAY(&rt->scratch, const char *, bundle_record_count(bundle));
  for (size_t i = bundle_list_files(bundle, files); i--;)
    if (is_same_file(path, files[i])) return true;
  return is_same_file(path, program);
}

/* Gives the index of the output that failed, with errno set, or `count`. */
static size_t write_all(struct draft *drafts, const struct output *outputs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!write_draft(&drafts[i], &outputs[i])) return i;
  for (size_t i = 0; i < count; i++)
    if (!put_in_place(&drafts[i])) return i;
  return count;
}

int write_outputs(instance *rt, const struct output *outputs, size_t count, const char *source) {
  for (size_t i = 0; i < count; i++) {
    if (!is_source(rt, outputs[i].path, source)) continue;
    report_error(rt, stderr, "the output %s is the program's own source", outputs[i].path);
    return STATUS_USAGE;
  }
  (void)signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error */
  sigset_t before;
  sigprocmask(SIG_SETMASK, NULL, &before);

  struct draft *drafts = calloc(count + 1, sizeof *drafts);
  size_t failed = drafts ? write_all(drafts, outputs, count) : 0;
  if (failed < count)
    report_error(rt, stderr, "cannot write %s: %s", outputs[failed].path, strerror(errno));
  for (size_t i = 0; drafts && i < count; i++) {
    if (drafts[i].temporary) unlink(drafts[i].temporary);
    free(drafts[i].temporary);
    free(drafts[i].target);
  }
  free(drafts);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return failed < count ? STATUS_UNCAUGHT : 0;
}

struct job {
  struct translation translation;
  void (*translate)(instance *, struct translation *);
};

static void read_and_translate(instance *rt, void *context) {
  struct job *job = context;
  const char *file = job->translation.command->operands[0];
  job->translation.source = source_read_file(rt, file);
  if (job->translation.source) {
    job->translate(rt, &job->translation);
    return;
  }
  report_error(rt, stderr, "cannot read %s: %s", file, strerror(errno));
  job->translation.status = STATUS_USAGE;
}

int translate_file(instance *rt, const struct command *command,
                   void (*translate)(instance *, struct translation *)) {
  struct job job = {{.command = command}, translate};
  for (size_t i = 0; i < command->own_option_count; i++)
    if (command->own_options[i].key == 'o') job.translation.path = command->own_options[i].argument;
  if (!job.translation.path)
    refuse_usage("expected: ringtail %s %s", command->subcommand->name, command->subcommand->usage);
  /* No program is running that would notice them, and there is nothing to save. */
  process_on_interrupt(SIG_DFL);
  (void)signal(SIGTERM, SIG_DFL);
  if (catch_conditions(rt, read_and_translate, &job)) return job.translation.status;
  rt->roots[ROOT_BACKTRACE] = FALSE_VALUE;
  return conclude(rt, OUTCOME_REFUSED);
}
