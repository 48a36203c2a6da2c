/* Fuzzes the framing of the language server's and the debug adapter's messages. The same messages
 * must come out however the bytes are divided among reads. */
#include "fuzz.h"

#include "cli/protocol.h"

#include <unistd.h>

enum { LONGEST_INPUT = 1 << 12 }; /* which any pipe holds */

/* Gives a hash of the messages. */
static uint64_t receive_in_pieces(instance *rt, struct input input, size_t piece) {
  int ends[2];
  if (pipe(ends)) fuzz_fail("no pipe", "for the input");
  struct channel channel = {.rt = rt, .input = ends[0]};
  uint64_t hash = 0;
  for (size_t at = 0; at < input.length; at += piece) {
    size_t size = input.length - at < piece ? input.length - at : piece;
    if (write(ends[1], input.text + at, size) != (ssize_t)size) fuzz_fail("a full pipe", "");
    for (size_t count = 0; channel_is_ready(&channel, 0); count++) {
      if (count > input.length) fuzz_fail("the channel is stuck", "at a message");
      size_t length;
      const char *text = channel_peek(&channel, &length);
      hash = hash * 31 + (text != NULL) + 1;
      for (size_t i = 0; text && i < length; i++) hash = hash * 31 + (uint8_t)text[i];
      channel_pass(&channel);
    }
  }
  channel_close(&channel);
  close(ends[0]);
  close(ends[1]);
  return hash;
}

void fuzz_one(instance *rt, struct input input) {
  if (!input.length || input.length > LONGEST_INPUT) return;
  size_t piece = 1 + (uint8_t)input.text[input.length - 1] % 32;
  if (receive_in_pieces(rt, input, input.length) != receive_in_pieces(rt, input, piece))
    fuzz_fail("the messages depend on", "how the bytes come");
}
