/* The relay, which stands between the client and the adapter: see adapter.h. */
#include "cli/dap/adapter.h"

#include "cli/subcommands.h"
#include "report/diagnostic.h"
#include "runtime/engine.h"
#include "system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unistr.h>

enum {
  READ_SIZE = 1 << 16, /* all that a pipe holds */
  WANTED_PIPE_SIZE = 1 << 20,
  HEADER_SIZE = 32,
  GRACE_MILLISECONDS = 500, /* for the program to end by itself */
  SIGNAL_STATUS = 128,
};

enum { REQUESTS, MESSAGES, OUTPUT, ERRORS, PIPE_COUNT };

/* A request that the adapter has yet to answer. */
struct pending {
  unsigned seq;
  size_t size;
  char command[32];
};

struct stream {
  int descriptor; /* -1 once it has ended */
  const char *category;
  char held[4]; /* the start of a character */
  size_t held_count;
};

struct relay {
  instance *rt;
  struct arena lasting, arena;
  struct channel client, adapter;
  struct stream streams[2];
  atomic_bool *attention; /* in memory that both processes have */
  pid_t process;          /* zero once it has ended */
  ARRAY(struct pending) pending;
  size_t room; /* in the pipe of requests: the relay must never have to wait for it */
  unsigned seq;
  uint64_t deadline; /* for the adapter to end, or zero */
  bool is_disconnected;
};

/* `members` are those of an object, with its closing brace. */
static void send_members(struct relay *r, const char *members, size_t length) {
  struct writer message = {.arena = &r->arena};
  put_json(&message, "{'seq':%u,%w", ++r->seq,
           &(struct writer){.text = {(char *)members, length, 0}});
  channel_write(&r->client, &message);
}

#define SEND(r, ...)                                                                               \
  do {                                                                                             \
    struct writer members = {.arena = &(r)->arena};                                                \
    put_json(&members, __VA_ARGS__);                                                               \
    send_members(r, members.text.items, members.text.count);                                       \
  } while (0)

static bool asks_to_end(const char *command) {
  return !strcmp(command, "disconnect") || !strcmp(command, "terminate");
}

static void answer_alone(struct relay *r, unsigned seq, const char *command, const char *reason) {
  struct writer members = {.arena = &r->arena};
  put_json(&members, "'type':'response','request_seq':%u,'command':%s", seq, command);
  if (!r->process && asks_to_end(command))
    put_json(&members, "'success':true}");
  else if (!r->process && !strcmp(command, "threads"))
    put_json(&members, "'success':true,'body':{'threads':[]}}");
  else
    put_json(&members, "'success':false,'message':%s}", reason);
  send_members(r, members.text.items, members.text.count);
}

static void relay_output(struct relay *r, struct stream *stream) {
  if (stream->descriptor < 0) return;
  char *text = arena_allocate(&r->arena, sizeof stream->held + READ_SIZE + 1);
  memcpy(text, stream->held, stream->held_count);
  ssize_t got = read(stream->descriptor, text + stream->held_count, READ_SIZE);
  if (!got) {
    close(stream->descriptor);
    stream->descriptor = -1;
  }
  if (got <= 0) return;
  size_t end = stream->held_count + (size_t)got, last = end - 1;
  while (last && end - last < sizeof stream->held && (text[last] & 0xc0) == 0x80) last--;
  ucs4_t c;
  bool is_cut = u8_mbtoucr(&c, (const uint8_t *)text + last, end - last) == -2;
  stream->held_count = is_cut ? end - last : 0;
  memcpy(stream->held, text + last, stream->held_count);
  end -= stream->held_count;
  for (size_t i = 0; i < end; i++)
    if (!text[i]) text[i] = '\xff'; /* which is written as U+FFFD */
  text[end] = '\0';
  if (end)
    SEND(r, "'type':'event','event':'output','body':{'category':%s,'output':%s}}", stream->category,
         text);
}

static void relay_all_output(struct relay *r) {
  for (size_t i = 0; i < COUNT_OF(r->streams); i++) relay_output(r, &r->streams[i]);
}

static void end_adapter(struct relay *r) {
  int status = 0;
  if (r->deadline && !r->adapter.has_ended) kill(-r->process, SIGKILL);
  while (waitpid(r->process, &status, 0) < 0 && errno == EINTR) continue;
  if (r->deadline) kill(-r->process, SIGKILL);
  r->process = 0;
  relay_all_output(r);
  FOR_EACH (i, r->pending)
    answer_alone(r, r->pending.items[i].seq, r->pending.items[i].command, "the program has ended");
  SEND(r, "'type':'event','event':'exited','body':{'exitCode':%u}}",
       (unsigned)(WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status)));
  SEND(r, "'type':'event','event':'terminated'}");
}

/* What the program printed before a message comes before it. */
static void relay_message(struct relay *r) {
  size_t length;
  const char *text = channel_peek(&r->adapter, &length);
  if (!text) {
    end_adapter(r);
    return;
  }
  relay_all_output(r);
  send_members(r, text + 1, length - 1);
  if (!strncmp(text, RESPONSE_START, strlen(RESPONSE_START)) && r->pending.count) {
    r->room += r->pending.items->size;
    memmove(r->pending.items, r->pending.items + 1, --r->pending.count * sizeof(struct pending));
  }
  channel_pass(&r->adapter);
}

static void begin_ending(struct relay *r) {
  if (!r->deadline) r->deadline = nanoseconds_now() + GRACE_MILLISECONDS * (uint64_t)1000000;
}

static void relay_request(struct relay *r) {
  size_t length, unread = r->client.start;
  const char *text = channel_peek(&r->client, &length);
  struct writer copy = {.text = {text ? arena_copy(&r->arena, text, length) : NULL, length, 0}};
  const struct json *request = channel_read(&r->client, &r->arena);
  const char *command = request ? json_text(request, "command") : NULL;
  r->is_disconnected = command ? !strcmp(command, "disconnect") : r->client.start == unread;
  if (r->is_disconnected || (command && asks_to_end(command))) begin_ending(r);
  if (!command) return;
  struct pending pending = {json_count(request, "seq"), length + HEADER_SIZE, ""};
  if (!r->process || pending.size > r->room) {
    answer_alone(r, pending.seq, command,
                 r->process ? "too much is waiting for the program" : "the program has ended");
    return;
  }
  bool is_evaluating = r->pending.count && !strcmp(r->pending.items->command, "evaluate");
  if (is_evaluating && !strcmp(command, "pause")) kill(r->process, SIGINT);
  (void)snprintf(pending.command, sizeof pending.command, "%s", command);
  PUSH(&r->lasting, r->pending, pending);
  r->room -= pending.size;
  channel_write(&r->adapter, &copy);
  atomic_store(r->attention, true);
}

static void take_turn(instance *rt, void *context) {
  (void)rt;
  struct relay *r = context;
  uint64_t now = nanoseconds_now();
  if (r->process && channel_is_ready(&r->adapter, 0)) {
    relay_message(r);
  } else if (r->process && r->deadline && now >= r->deadline) {
    end_adapter(r);
  } else if (!r->is_disconnected && channel_is_ready(&r->client, 0)) {
    relay_request(r);
  } else {
    struct pollfd polled[] = {{r->is_disconnected ? -1 : r->client.input, POLLIN, 0},
                              {r->process ? r->adapter.input : -1, POLLIN, 0},
                              {r->streams[0].descriptor, POLLIN, 0},
                              {r->streams[1].descriptor, POLLIN, 0}};
    poll(polled, COUNT_OF(polled),
         r->process && r->deadline ? (int)((r->deadline - now) / 1000000 + 1) : -1);
    relay_all_output(r);
  }
}

/* It has a group of its own, so that what the program starts can be ended with it. */
static int become_adapter(struct relay *r, int pipes[PIPE_COUNT][2]) {
  setpgid(0, 0);
  process_end_with_parent();
  (void)signal(SIGINT, SIG_DFL);
  engine_survive_fork(r->rt);
  dup2(pipes[OUTPUT][1], STDOUT_FILENO);
  dup2(pipes[ERRORS][1], STDERR_FILENO);
  close(r->client.input);
  close(r->client.output);
  r->client.input = pipes[REQUESTS][0];
  r->client.output = pipes[MESSAGES][1];
  close(pipes[REQUESTS][1]);
  for (size_t i = MESSAGES; i < PIPE_COUNT; i++) close(pipes[i][0]);
  int status = run_adapter(&r->client, r->attention);
  channel_close(&r->client);
  return status;
}

static void become_relay(struct relay *r, int pipes[PIPE_COUNT][2]) {
  setpgid(r->process, r->process);
  (void)signal(SIGPIPE, SIG_IGN);
  for (size_t i = 0; i < PIPE_COUNT; i++) close(pipes[i][i != REQUESTS]);
  r->adapter = (struct channel){.input = pipes[MESSAGES][0], .output = pipes[REQUESTS][1]};
  fcntl(r->adapter.output, F_SETPIPE_SZ, WANTED_PIPE_SIZE);
  r->room = (size_t)fcntl(r->adapter.output, F_GETPIPE_SZ) / 2;
  for (size_t i = 0; i < COUNT_OF(r->streams); i++) {
    r->streams[i] = (struct stream){pipes[OUTPUT + i][0], .category = i ? "stderr" : "stdout"};
    fcntl(r->streams[i].descriptor, F_SETFL, O_NONBLOCK);
  }
}

static int run_relay(instance *rt, const struct command *command) {
  (void)command;
  struct relay relay = {.rt = rt, .lasting.rt = rt, .arena.rt = rt}, *r = &relay;
  process_on_interrupt(SIG_DFL);
  if (!channel_open(&r->client, rt)) return STATUS_UNCAUGHT;
  r->attention =
      mmap(NULL, sizeof *r->attention, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int pipes[PIPE_COUNT][2];
  size_t made = 0;
  while (made < PIPE_COUNT && !pipe2(pipes[made], O_CLOEXEC)) made++;
  if (r->attention == MAP_FAILED || made < PIPE_COUNT || (r->process = fork()) < 0) {
    report_error(rt, stderr, "cannot start a process for the program: %s", strerror(errno));
    return STATUS_UNCAUGHT;
  }
  if (!r->process) return become_adapter(r, pipes);
  become_relay(r, pipes);
  while (r->process || !r->is_disconnected) {
    catch_conditions(rt, take_turn, r);
    arena_free(&r->arena);
  }
  arena_free(&r->lasting);
  channel_close(&r->adapter);
  channel_close(&r->client);
  return 0;
}

const struct subcommand dap_subcommand = {
    .name = "dap",
    .usage = "",
    .summary = "debug for an editor, by the Debug Adapter Protocol",
    .yields = true,
    .run = run_relay,
};
