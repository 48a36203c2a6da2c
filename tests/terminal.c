/* Tests the command on a pseudo-terminal: types at it, and waits for what should appear.
 *
 * Usage: terminal RINGTAIL HISTORY-FILE OPTION */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PROMPT "ringtail> "
#define UP "\033[A"
#define CONTROL_C "\003"
#define CONTROL_D "\004"
#define CONTROL_E "\005"

enum { PATIENCE = 60 * 1000 /* milliseconds: only a hang takes this long */ };

struct terminal {
  const char *ringtail, *option;
  pid_t child;
  int descriptor;
  char shown[1 << 20];
  size_t length, matched;
};

static noreturn void fail(struct terminal *t, const char *problem, const char *text) {
  printf("FAIL: %s: %s\nThe terminal showed:\n%s\n", problem, text, t->shown);
  if (t->child > 0) kill(t->child, SIGKILL);
  exit(1);
}

/* `expression` is for -e, or NULL for the REPL. */
static void start(struct terminal *t, const char *expression) {
  t->length = t->matched = 0;
  t->shown[0] = 0;
  t->child = forkpty(&t->descriptor, NULL, NULL, &(struct winsize){.ws_row = 40, .ws_col = 100});
  if (t->child < 0) fail(t, "cannot make", "a pseudo-terminal");
  if (t->child) return;
  execl(t->ringtail, t->ringtail, t->option, "--history=full", "--stack-limit=4M",
        "--heap-limit=32M", expression ? "-e" : NULL, expression, NULL);
  _exit(127);
}

static bool read_more(struct terminal *t) {
  if (poll(&(struct pollfd){.fd = t->descriptor, .events = POLLIN}, 1, PATIENCE) <= 0)
    fail(t, "the command hangs", "it shows nothing more");
  ssize_t count = read(t->descriptor, t->shown + t->length, sizeof t->shown - t->length - 1);
  if (count > 0) t->length += (size_t)count;
  t->shown[t->length] = 0;
  return count > 0;
}

/* Waits for `text`, after whatever was last waited for. */
static void expect(struct terminal *t, const char *text) {
  const char *found;
  while (!(found = strstr(t->shown + t->matched, text)))
    if (!read_more(t)) fail(t, "never shown", text);
  t->matched = (size_t)(found - t->shown) + strlen(text);
}

static void type(struct terminal *t, const char *keys) {
  if (write(t->descriptor, keys, strlen(keys)) != (ssize_t)strlen(keys)) fail(t, "not typed", keys);
}

/* Keys that come before the editor has taken the terminal would be handled by the system. */
static void await_editor(struct terminal *t) {
  expect(t, PROMPT);
  struct termios modes;
  for (int waited = 0; !tcgetattr(t->descriptor, &modes) && modes.c_lflag & ICANON; waited++) {
    if (waited == PATIENCE) fail(t, "the terminal", "stays in canonical mode");
    usleep(1000);
  }
}

static void exchange(struct terminal *t, const char *keys, const char *answer) {
  await_editor(t);
  type(t, keys);
  expect(t, answer);
}

static void expect_exit(struct terminal *t, int expected) {
  while (read_more(t)) continue;
  int status;
  if (waitpid(t->child, &status, 0) < 0) fail(t, "cannot wait for", "the command");
  t->child = 0;
  if (!WIFEXITED(status) || WEXITSTATUS(status) != expected) fail(t, "wrong", "exit status");
  close(t->descriptor);
}

static void test_editing(struct terminal *t) {
  start(t, NULL);
  exchange(t, "(* 6 7)\r", "\n42\r\n");
  exchange(t, "(define (twice x)\r(* 2 x))\r", "\n");
  exchange(t, "(twice 50)\r", "\n100\r\n");
  exchange(t, UP "\177\177\177444)\r", "\n888\r\n");
  /* Back to the line before, to add to it. */
  exchange(t, "(list 1\r2\r3" UP UP CONTROL_E " 7\033[B\033[B" CONTROL_E ")\r", "(1 7 2 3)\r\n");
  exchange(t, "(string-length \"a\rb\")\r", "\n3\r\n");
  exchange(t, "(char->integer #\\\xce\xbb)\r", "\n955\r\n");
  exchange(t, "(twi\t 4321)\r", "\n8642\r\n");
  exchange(t, "(vector-f\t", "vector-fill!  vector-for-each");
  exchange(t, "i\t (vector) 0) (* 3 37)\r", "\n111\r\n");
  exchange(t, ",hel\t\r", ",frame N");
  exchange(t, "(define (twice x) (list x x))\r", "\n");
  exchange(t, ",expl\t twice\r", "stack of twice: bounded");
  exchange(t, "(import (prefix (scheme char) c:))\r", "\n");
  exchange(t, "(twice (c:char-upc\t #\\a))\r", "(#\\A #\\A)");
  exchange(t, CONTROL_D, "\n");
  expect_exit(t, 0);

  start(t, NULL);
  exchange(t, UP "\r", "(twice (c:char-upcase #\\a))");
  expect(t, "unbound variable");
  exchange(t, "(exit 3)\r", "\n");
  expect_exit(t, 3);
}

/* Keys that come together are taken as pasted, so each Enter here is the last that is typed. */
static void test_help_with_typing(struct terminal *t) {
  start(t, NULL);
  exchange(t, "(let ((a 1)\r", "\n");
  expect(t, "\033[17G"); /* the cursor goes under (a 1) */
  type(t, "(b 2))\r");
  expect(t, "\033[13G");
  type(t, "(+ a b))\r");
  expect(t, "$1 =\r\n3\r\n");
  exchange(t, "(make-list $1 (make-string 30 #\\a))\r", "a\"\r\n \"a");
  exchange(t, "(import (only (rin\t mat\t) match))\r", "\n");
  exchange(t, "(match $2 ((a b c) (string-length c)))\r", "\n30\r\n");
  exchange(t, "(string-length \"/dev/nul\t\")\r", "\n9\r\n");
  exchange(t, CONTROL_D, "\n");
  expect_exit(t, 0);
}

static void test_survival(struct terminal *t) {
  start(t, NULL);
  exchange(t, "(define (fail x) (car x)) (define (pass y) (fail (+ y 1))) (pass 4)\r",
           "car: expected a pair, got 5");
  exchange(t, ",bt\r", "tail-called by");
  expect(t, "(pass 4)");
  exchange(t, ",frame 0\r", "^~~~~~~");
  expect(t, "argument 1: 5");
  exchange(t, "(never finished", "finished");
  type(t, CONTROL_C);
  exchange(t, "(define (spin) (spin)) (display (* 111 3)) (newline) (spin)\r", "333\r\n");
  type(t, CONTROL_C);
  expect(t, "interrupted");
  exchange(t, "(display (* 111 4)) (newline) (read-line)\r", "444\r\n");
  type(t, "typed\r");
  expect(t, "\"typed\"");
  exchange(t, "(define (down) (+ 1 (down))) (down)\r", "stack overflow");
  exchange(t, "(let grow ((kept '())) (grow (cons 0 kept)))\r", "out of memory");
  exchange(t, "(* 111 5)\r", "\n555\r\n");
  exchange(t, ",quit\r", "\n");
  expect_exit(t, 0);
}

/* The loop says when it has begun, and then has no call or allocation in it. */
static void test_interrupt(struct terminal *t) {
  start(t, "(define (spin n) (when (= n 1) (display \"begun\n\")) (spin (if (< n 9) (+ n 1) n)))"
           "(define (lead) (spin 0)) (guard (e (#t 'caught)) (lead))");
  expect(t, "begun");
  type(t, CONTROL_C);
  expect(t, "interrupted");
  expect(t, "#0 ");
  expect(t, "spin");
  expect(t, "tail-called by ");
  expect_exit(t, 70);

  start(t, "(define (again) (let ((k (call/cc (lambda (k) (display \"begun\n\") k)))) (k k)))"
           "(again)");
  expect(t, "begun");
  nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL); /* past the polls on the way in */
  type(t, CONTROL_C);
  expect(t, "interrupted");
  expect(t, "again");
  expect_exit(t, 70);
}

static void test_colour(struct terminal *t) {
  start(t, "(car 0)");
  expect(t, "\033[1;31merror:\033[0m");
  expect_exit(t, 70);
  setenv("NO_COLOR", "1", true);
  start(t, "(car 0)");
  expect(t, "error: car");
  expect_exit(t, 70);
  if (strchr(t->shown, '\033')) fail(t, "shown in spite of NO_COLOR", "an escape sequence");
}

static void test_history_in_special_file(struct terminal *t, const char *path) {
  enum { MODE = 0640 };
  unlink(path);
  if (mkfifo(path, MODE) || chmod(path, MODE)) fail(t, "not made", path);
  start(t, NULL);
  exchange(t, "(* 6 7)\r", "\n42\r\n");
  exchange(t, CONTROL_D, "\n");
  expect_exit(t, 0);
  struct stat status;
  if (stat(path, &status) || status.st_mode != (S_IFIFO | MODE)) fail(t, "changed", path);
  unlink(path);
}

int main(int count, char **arguments) {
  if (count != 4) return 2;
  static struct terminal t;
  t.ringtail = arguments[1];
  t.option = arguments[3];
  unlink(arguments[2]);
  setenv("RINGTAIL_HISTORY", arguments[2], true);
  setenv("TERM", "xterm", true);
  unsetenv("NO_COLOR");
  test_editing(&t);
  test_help_with_typing(&t);
  test_survival(&t);
  test_interrupt(&t);
  test_colour(&t);
  test_history_in_special_file(&t, arguments[2]);
  return 0;
}
