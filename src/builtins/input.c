/* The input procedures of R7RS 6.13.2, but for `read`.
 *
 * An operation gathers all that it needs in the port's buffer before it consumes any, so one that
 * is interrupted loses nothing. Bytes that are not UTF-8 are a read error, which consumes up to and
 * including the first such byte so that a handler can carry on. */
#include "builtins/port.h"
#include "builtins/primitive.h"
#include "builtins/sequence.h"

#include <unistr.h>

enum { TEXT_IN = PORT_INPUT | PORT_TEXTUAL, BYTES_IN = PORT_INPUT | PORT_BINARY };
enum { TRUNCATED_SEQUENCE = -2 }; /* from u8_mbtoucr */

static noreturn void raise_not_utf8(instance *rt, struct port *port, size_t offset) {
  port->read_at += offset + 1;
  raise_error(rt, CONDITION_READ, NULL_VALUE, "%s, line %zu: the byte 0x%02X is not UTF-8",
              port->name, port_line(port, 0), port->read_at[-1]);
}

/* Decodes the character at `offset` among the unread bytes. Gives its size, or 0 at the end. */
static size_t decode(instance *rt, struct port *port, size_t offset, ucs4_t *character) {
  if (offset == port_unread(port) && !port_fill(rt, port)) return 0;
  int size;
  do {
    size = u8_mbtoucr(character, port->read_at + offset, port_unread(port) - offset);
  } while (size == TRUNCATED_SEQUENCE && port_fill(rt, port));
  if (size < 0) raise_not_utf8(rt, port, offset);
  return size;
}

static value read_char(instance *rt, value given) {
  struct port *port = port_argument(rt, given, TEXT_IN);
  if (port_unread(port) > 0 && *port->read_at < 0x80) return make_char(*port->read_at++);
  ucs4_t character;
  size_t size = decode(rt, port, 0, &character);
  if (size == 0) return port_take_end(port);
  port->read_at += size;
  return make_char(character);
}

static value peek_char(instance *rt, value given) {
  struct port *port = port_argument(rt, given, TEXT_IN);
  if (port_unread(port) > 0 && *port->read_at < 0x80) return make_char(*port->read_at);
  ucs4_t character;
  return decode(rt, port, 0, &character) ? make_char(character) : EOF_VALUE;
}

/* Consumes `size` bytes as a string. */
static value take_string(instance *rt, struct port *port, size_t size) {
  const uint8_t *bytes = port->read_at;
  size_t ascii = ascii_prefix(bytes, size);
  value string;
  if (ascii == size) {
    string = make_string(rt, size, false);
    memcpy(string_narrow(string), bytes, size);
  } else {
    const uint8_t *invalid = u8_check(bytes + ascii, size - ascii);
    if (invalid) raise_not_utf8(rt, port, invalid - bytes);
    string = string_from_utf8(rt, (const char *)bytes, size);
  }
  port->read_at += size;
  return string;
}

/* The offset of the first CR or LF in [start, end), or `end`. It looks a stretch at a time, so that
 * text with only one of the two is not searched to its end for the other at every line. */
static size_t find_line_end(const uint8_t *bytes, size_t start, size_t end) {
  enum { STRETCH = 256 };
  for (; start < end; start += STRETCH) {
    size_t size = end - start < STRETCH ? end - start : STRETCH;
    const uint8_t *feed = memchr(bytes + start, '\n', size);
    const uint8_t *ret = memchr(bytes + start, '\r', feed ? (size_t)(feed - bytes) - start : size);
    if (ret || feed) return (ret ? ret : feed) - bytes;
  }
  return end;
}

static value read_line(instance *rt, value given) {
  struct port *port = port_argument(rt, given, TEXT_IN);
  size_t size = 0;
  do {
    size = find_line_end(port->read_at, size, port_unread(port));
  } while (size == port_unread(port) && port_fill(rt, port));
  if (port_unread(port) == 0) return port_take_end(port);

  value line = take_string(rt, port, size);
  if (port_unread(port) > 0 && *port->read_at++ == '\r') {
    /* Waiting to see whether a LF follows would hold up an interactive port. */
    if (port_unread(port) == 0)
      port->after_return = true;
    else if (*port->read_at == '\n')
      port->read_at++;
  }
  return line;
}

/* A count beyond the fixnums is more than any port holds. */
static size_t count_argument(instance *rt, value count) {
  if (is_fixnum(count) && fixnum_value(count) >= 0) return fixnum_value(count);
  if (is_object(count, OBJECT_BIGNUM) && ((struct bignum *)as_object(count))->size > 0)
    return SIZE_MAX;
  raise_expected(rt, "a non-negative exact integer", count);
}

static value read_string(instance *rt, value count, value given) {
  size_t wanted = count_argument(rt, count);
  struct port *port = port_argument(rt, given, TEXT_IN);
  if (wanted == 0) return make_string(rt, 0, false);
  size_t size = 0;
  while (wanted > 0 && (size < port_unread(port) || port_fill(rt, port))) {
    size_t at_hand = port_unread(port) - size;
    size_t ascii = ascii_prefix(port->read_at + size, wanted < at_hand ? wanted : at_hand);
    ucs4_t character;
    size += ascii ? ascii : decode(rt, port, size, &character);
    wanted -= ascii ? ascii : 1;
  }
  return size ? take_string(rt, port, size) : port_take_end(port);
}

static bool next_is_at_hand(const struct port *port) {
  if (port_unread(port) == 0) return false;
  ucs4_t character;
  return port->mode & PORT_BINARY ||
         u8_mbtoucr(&character, port->read_at, port_unread(port)) != TRUNCATED_SEQUENCE;
}

static value is_ready(instance *rt, struct port *port) {
  while (port->device && !port->at_end && !next_is_at_hand(port))
    if (!port_fill_if_ready(rt, port)) return FALSE_VALUE;
  return TRUE_VALUE;
}

static value char_ready(instance *rt, value given) {
  return is_ready(rt, port_argument(rt, given, TEXT_IN));
}

static value u8_ready(instance *rt, value given) {
  return is_ready(rt, port_argument(rt, given, BYTES_IN));
}

/* Brings `wanted` bytes to hand, or as many as there are, and gives their number. */
static size_t gather(instance *rt, struct port *port, size_t wanted) {
  while (port_unread(port) < wanted)
    if (!port_fill(rt, port)) return port_unread(port);
  return wanted;
}

static value read_u8(instance *rt, value given) {
  struct port *port = port_argument(rt, given, BYTES_IN);
  return gather(rt, port, 1) ? make_fixnum(*port->read_at++) : port_take_end(port);
}

static value peek_u8(instance *rt, value given) {
  struct port *port = port_argument(rt, given, BYTES_IN);
  return gather(rt, port, 1) ? make_fixnum(*port->read_at) : EOF_VALUE;
}

static void take_bytes(struct port *port, uint8_t *target, size_t size) {
  memcpy(target, port->read_at, size);
  port->read_at += size;
}

static value read_bytevector(instance *rt, value count, value given) {
  size_t wanted = count_argument(rt, count);
  struct port *port = port_argument(rt, given, BYTES_IN);
  if (wanted == 0) return make_bytevector(rt, 0);
  size_t size = gather(rt, port, wanted);
  if (size == 0) return port_take_end(port);
  value result = make_bytevector(rt, size);
  take_bytes(port, as_bytevector(result)->bytes, size);
  return result;
}

static value read_into_bytevector(instance *rt, value bytevector, value given, value start,
                                  value end) {
  struct port *port = port_argument(rt, given, BYTES_IN);
  struct slice slice = checked_slice(rt, bytevector, bytevector_length(bytevector), start, end);
  if (slice.count == 0) return make_fixnum(0);
  size_t size = gather(rt, port, slice.count);
  if (size == 0) return port_take_end(port);
  take_bytes(port, as_bytevector(bytevector)->bytes + slice.start, size);
  return make_fixnum((int64_t)size);
}

static value eof_object(instance *rt) {
  (void)rt;
  return EOF_VALUE;
}

static value is_eof_object(instance *rt, value v) {
  (void)rt;
  return make_boolean(same(v, EOF_VALUE));
}

enum { PORT = T_PORT | OPTIONAL };

const struct primitive input_primitives[] = {
    {"read-char", LEAF(read_char), {PORT}, T_CHAR | T_EOF, P_NO_ALLOCATION},
    {"peek-char", LEAF(peek_char), {PORT}, T_CHAR | T_EOF, P_NO_ALLOCATION},
    {"read-line", LEAF(read_line), {PORT}, T_STRING | T_EOF, 0},
    {"read-string", LEAF(read_string), {T_ANY, PORT}, T_STRING | T_EOF, 0},
    {"char-ready?", LEAF(char_ready), {PORT}, T_BOOLEAN, P_NO_ALLOCATION},
    {"read-u8", LEAF(read_u8), {PORT}, T_FIXNUM | T_EOF, P_NO_ALLOCATION},
    {"peek-u8", LEAF(peek_u8), {PORT}, T_FIXNUM | T_EOF, P_NO_ALLOCATION},
    {"u8-ready?", LEAF(u8_ready), {PORT}, T_BOOLEAN, P_NO_ALLOCATION},
    {"read-bytevector", LEAF(read_bytevector), {T_ANY, PORT}, T_BYTEVECTOR | T_EOF, 0},
    {"read-bytevector!",
     LEAF(read_into_bytevector),
     {T_BYTEVECTOR, PORT, START_AND_END},
     T_FIXNUM | T_EOF,
     P_NO_ALLOCATION},
    {"eof-object", LEAF(eof_object), {0}, T_EOF, P_PURE},
    {"eof-object?", LEAF(is_eof_object), {T_ANY}, T_BOOLEAN, P_PURE},
    {0},
};
