/* Frames messages, and turns JSON into trees and templates into JSON. */
#include "cli/protocol.h"

#include "api/session.h"
#include "report/diagnostic.h"
#include "runtime/condition.h"
#include "runtime/object.h"
#include "runtime/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>
#include <unistr.h>

enum { HEADER_SIZE_LIMIT = 1 << 16, READ_SIZE = 1 << 16, FIRST_FREE_DESCRIPTOR = 3 };

static const struct json nothing;

const struct json *json_at(const struct json *json, const char *path) {
  while (*path) {
    size_t length = strcspn(path, ".");
    const struct json *member = &nothing;
    for (size_t i = 0; json->kind == JSON_OBJECT && i < json->count; i++)
      if (!strncmp(json->items[i].key, path, length) && !json->items[i].key[length])
        member = &json->items[i];
    json = member;
    path += length + (path[length] == '.');
  }
  return json;
}

const char *json_text(const struct json *json, const char *path) {
  return json_at(json, path)->text;
}

uint32_t json_count(const struct json *json, const char *path) {
  int64_t number = json_at(json, path)->number;
  return number < 0 ? 0 : number > INT32_MAX ? INT32_MAX : (uint32_t)number;
}

const struct json *json_array(const struct json *json, const char *path) {
  json = json_at(json, path);
  return json->kind == JSON_ARRAY ? json : &nothing;
}

static void put_bytes(struct writer *out, const char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) PUSH(out->arena, out->text, bytes[i]);
}

static void put_text(struct writer *out, const char *text) { put_bytes(out, text, strlen(text)); }

static void put_number(struct writer *out, const char *format, int64_t number) {
  char digits[sizeof "-9223372036854775808"];
  put_bytes(out, digits, (size_t)snprintf(digits, sizeof digits, format, number));
}

static void put_string(struct writer *out, const char *text) {
  put_text(out, text ? "\"" : "null");
  if (!text) return;
  for (const char *end = text + strlen(text); text < end;) {
    ucs4_t c;
    int size = u8_mbtouc(&c, (const uint8_t *)text, (size_t)(end - text));
    if (c < ' ' || c == '"' || c == '\\' || c == 0xfffd)
      put_number(out, "\\u%04" PRIx64, c);
    else
      put_bytes(out, text, (size_t)size);
    text += size;
  }
  put_text(out, "\"");
}

static void put_directive(struct writer *out, char directive, va_list *arguments) {
  if (directive == 's') {
    put_string(out, va_arg(*arguments, const char *));
  } else if (directive == 'u') {
    put_number(out, "%" PRId64, va_arg(*arguments, unsigned));
  } else if (directive == 'b') {
    put_text(out, va_arg(*arguments, int) ? "true" : "false");
  } else if (directive == 'w') {
    const struct writer *part = va_arg(*arguments, const struct writer *);
    put_bytes(out, part->text.items, part->text.count);
  } else {
    const struct json *json = va_arg(*arguments, const struct json *);
    if (json->kind == JSON_NUMBER)
      put_number(out, "%" PRId64, json->number);
    else
      put_string(out, json->text);
  }
}

void put_json(struct writer *out, const char *template, ...) {
  if (out->text.count && !strchr("[{:,", LAST(out->text)) && !strchr("]},", *template))
    put_text(out, ",");
  va_list arguments;
  va_start(arguments, template);
  for (; *template; template ++) {
    if (*template == '%')
      put_directive(out, *++template, &arguments);
    else
      PUSH(out->arena, out->text, *template == '\'' ? '"' : *template);
  }
  va_end(arguments);
}

static void load_reader(instance *rt, void *context) {
  static const char text[] = "(import (only (srfi 180) json-read))"
                             "(lambda (text)"
                             "  (let* ((port (open-input-string text)) (message (json-read port)))"
                             "    (if (eof-object? (json-read port)) message (eof-object))))";
  value reader;
  if (run_each_form(rt, source_create(rt, "<protocol>", text, strlen(text)), &reader) !=
      OUTCOME_RETURNED)
    raise_condition(rt, rt->roots[ROOT_CONDITION]);
  ((struct channel *)context)->reader_slot = unit_add_slot(unit_create(rt, true), reader);
}

bool channel_open(struct channel *channel, instance *rt) {
  *channel =
      (struct channel){.rt = rt,
                       .input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR),
                       .output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR)};
  int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (channel->input < 0 || channel->output < 0 || empty < 0 || dup2(empty, STDIN_FILENO) < 0 ||
      dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    report_error(rt, stderr, "cannot take over the standard streams: %s", strerror(errno));
    return false;
  }
  close(empty);
  if (catch_conditions(rt, load_reader, channel)) return true;
  report_failure(rt, stderr);
  return false;
}

void channel_close(struct channel *channel) { free(channel->buffer); }

/* Where the next message's body is, once its headers have come. */
struct frame {
  size_t start, length;
  bool has_length;
};

/* The header may follow the remains of a message whose own header was wrong. */
static bool find_frame(const struct channel *channel, struct frame *frame) {
  static const char header[] = "Content-Length:";
  const char *text = channel->buffer;
  *frame = (struct frame){.start = channel->end};
  for (size_t at = channel->start; at < channel->end; at++) {
    if (at - channel->start > HEADER_SIZE_LIMIT) {
      *frame = (struct frame){.start = at};
      return true;
    }
    if (!strncasecmp(text + at, header, strlen(header))) {
      const char *digits = text + at + strlen(header);
      digits += strspn(digits, " \t");
      frame->has_length = *digits >= '0' && *digits <= '9';
      frame->length = frame->has_length ? strtoull(digits, NULL, 10) : 0;
    }
    if (strncmp(text + at, "\n\r\n", 3) != 0 && strncmp(text + at, "\n\n", 2) != 0) continue;
    frame->start = at + (text[at + 1] == '\r' ? 3 : 2);
    return true;
  }
  return false;
}

static bool has_message(struct channel *channel) {
  size_t passed = channel->end - channel->start;
  if (passed > channel->excess) passed = channel->excess;
  channel->start += passed;
  channel->excess -= passed;
  struct frame frame;
  return find_frame(channel, &frame) &&
         (frame.length > MESSAGE_SIZE_LIMIT || frame.start + frame.length <= channel->end);
}

/* The buffer always has a zero byte after what has come. */
static void receive(struct channel *channel) {
  if (channel->start)
    memmove(channel->buffer, channel->buffer + channel->start, channel->end - channel->start);
  channel->end -= channel->start;
  channel->start = 0;
  if (channel->end + READ_SIZE >= channel->capacity) {
    char *larger = realloc(channel->buffer, channel->capacity = 2 * (channel->end + READ_SIZE));
    channel->has_ended = !larger;
    if (!larger) return;
    channel->buffer = larger;
  }
  ssize_t got = read(channel->input, channel->buffer + channel->end, READ_SIZE);
  channel->has_ended = !got || (got < 0 && errno != EINTR && errno != EAGAIN);
  if (got > 0) channel->end += (size_t)got;
  channel->buffer[channel->end] = '\0';
}

bool channel_is_ready(struct channel *channel, int milliseconds) {
  while (!has_message(channel) && !channel->has_ended) {
    if (poll(&(struct pollfd){.fd = channel->input, .events = POLLIN}, 1, milliseconds) <= 0)
      return false;
    receive(channel);
  }
  return true;
}

static struct json tree_of(instance *rt, struct arena *arena, value v) {
  check_c_stack(rt);
  if (is_boolean(v)) return (struct json){JSON_BOOLEAN, .number = is_true(v)};
  if (is_fixnum(v)) return (struct json){JSON_NUMBER, .number = fixnum_value(v)};
  if (is_flonum(v) && flonum_value(v) >= 0 && flonum_value(v) <= INT32_MAX)
    return (struct json){JSON_NUMBER, .number = (int64_t)flonum_value(v)};
  struct json json = {0};
  if (is_string(v)) {
    const char *text = string_to_utf8(rt, v, 0, string_length(v), &json.count);
    json.kind = JSON_STRING;
    json.text = arena_copy(arena, text, json.count);
  } else if (is_vector(v)) {
    json = (struct json){JSON_ARRAY, .items = NEW_ARRAY(arena, struct json, vector_length(v)),
                         .count = vector_length(v)};
    FOR_EACH (i, json) json.items[i] = tree_of(rt, arena, as_vector(v)->items[i]);
  } else if (is_pair(v) || is_null(v)) {
    json = (struct json){JSON_OBJECT, .count = (size_t)list_length(v)};
    json.items = NEW_ARRAY(arena, struct json, json.count);
    for (size_t i = 0; is_pair(v); v = cdr(v), i++) {
      json.items[i] = tree_of(rt, arena, cdr(car(v)));
      json.items[i].key = arena_format(arena, "%s", symbol_name(car(car(v))));
    }
  }
  return json;
}

const char *channel_peek(struct channel *channel, size_t *length) {
  struct frame frame = {0};
  bool is_whole = has_message(channel) && find_frame(channel, &frame) && frame.has_length &&
                  frame.length <= MESSAGE_SIZE_LIMIT;
  *length = is_whole ? frame.length : 0;
  return is_whole ? channel->buffer + frame.start : NULL;
}

void channel_pass(struct channel *channel) {
  struct frame frame;
  if (!has_message(channel) || !find_frame(channel, &frame)) return;
  channel->start = frame.start;
  channel->excess = frame.length;
}

const struct json *channel_read(struct channel *channel, struct arena *arena) {
  instance *rt = channel->rt;
  size_t length;
  const char *text = channel_peek(channel, &length);
  channel_pass(channel);
  if (!text) return NULL;
  value message;
  arena_free(&rt->scratch);
  rt->arguments[0] = string_from_utf8(rt, text, length);
  if (run_procedure(rt, rt->slots[channel->reader_slot], 1, &message) != OUTCOME_RETURNED ||
      same(message, EOF_VALUE))
    return NULL;
  struct json tree = tree_of(rt, arena, message);
  return arena_copy(arena, &tree, sizeof tree);
}

static void send_bytes(struct channel *channel, const char *bytes, size_t count) {
  while (count) {
    ssize_t sent = write(channel->output, bytes, count);
    if (sent < 0 && errno == EAGAIN)
      poll(&(struct pollfd){.fd = channel->output, .events = POLLOUT}, 1, -1);
    if (sent < 0 && errno != EINTR && errno != EAGAIN) {
      channel->has_ended = true;
      return;
    }
    if (sent < 0) continue;
    bytes += sent;
    count -= (size_t)sent;
  }
}

void channel_write(struct channel *channel, const struct writer *message) {
  char header[64];
  int length = snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", message->text.count);
  send_bytes(channel, header, (size_t)length);
  send_bytes(channel, message->text.items, message->text.count);
}
