/* `ringtail emit-c`: a program as C, for libringtail or freestanding. */
#include "api/shipping.h"
#include "backend/freestanding/freestanding.h"
#include "cli/output.h"
#include "cli/subcommands.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"
#include "syntax/bundle.h"

#include <stdlib.h>

static void emit_whole_language(instance *rt, struct translation *translation) {
  const struct bundle *bundle = gather_bundle(rt, translation->source);
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out) raise_out_of_memory(rt);
  translation->status = emit_bundle(bundle, out);
  bool complete = !ferror(out);
  complete = !fclose(out) && complete;
  if (complete && !translation->status) {
    struct output output = {translation->path, text, length, false};
    translation->status = write_outputs(rt, &output, 1, translation->command->operands[0]);
  }
  free(text);
  if (!complete) raise_out_of_memory(rt);
}

static void emit_for_firmware(instance *rt, struct translation *translation) {
  if (is_stream(translation->path)) {
    report_error(rt, stderr,
                 "--freestanding writes a header beside its output, so %s must be a file",
                 translation->path);
    translation->status = STATUS_USAGE;
    return;
  }
  bundle_start(rt, translation->source); /* to learn which files are sources */
  struct freestanding_output made = emit_freestanding(rt, translation->source, translation->path);
  struct output outputs[] = {{translation->path, made.code, strlen(made.code), false},
                             {made.header_path, made.header, strlen(made.header), false}};
  translation->status =
      write_outputs(rt, outputs, COUNT_OF(outputs), translation->command->operands[0]);
}

static int run_emit(instance *rt, const struct command *command) {
  for (size_t i = 0; i < command->own_option_count; i++)
    if (command->own_options[i].key == 'f') return translate_file(rt, command, emit_for_firmware);
  return translate_file(rt, command, emit_whole_language);
}

const struct subcommand emit_subcommand = {
    .name = "emit-c",
    .usage = "[--freestanding] FILE -o OUT.c",
    .summary = "compile to C",
    .least_operands = 1,
    .most_operands = 1,
    .short_options = "o:",
    .long_options = (const struct option[]){{"freestanding", no_argument, NULL, 'f'}, {0}},
    .run = run_emit,
};
