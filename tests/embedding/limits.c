/* Whatever a script does, control comes back to the host, and the instance is still usable. */
#include "harness.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STACK_LIMIT = 1 << 16, HEAP_LIMIT = 4 << 20 };

struct watchdog {
  ringtail *scheme;
  sem_t started;
};

HOST_FUNCTION(start) {
  sem_post(data);
  return ringtail_unspecified(scheme);
}

static void *watch(void *context) {
  struct watchdog *watchdog = context;
  sem_wait(&watchdog->started);
  usleep(2000);
  ringtail_interrupt(watchdog->scheme);
  return NULL;
}

/* `code` calls (start) once. */
static void check_interrupted(ringtail *scheme, const char *code) {
  struct watchdog watchdog = {.scheme = scheme};
  pthread_t thread;
  sem_init(&watchdog.started, 0, 0);
  define_function(scheme, "start", start, 0, 0, &watchdog.started);
  CHECK(!pthread_create(&thread, NULL, watch, &watchdog));
  CHECK_FAILS(scheme, code, RINGTAIL_INTERRUPTED, "interrupted");
  pthread_join(thread, NULL);
  sem_destroy(&watchdog.started);
  CHECK_EVAL(scheme, "(list (p) (eq? output (current-output-port)))", "(outside #t)");
}

HOST_FUNCTION(interrupt) {
  ringtail_interrupt(scheme);
  return ringtail_unspecified(scheme);
}

static void test_endless_loops(ringtail *scheme) {
  value_of(scheme, "(define (spin) (spin))"
                   "(define (start-and-spin) (start) (spin))"
                   "(define p (make-parameter 'outside))"
                   "(define output (current-output-port))");
  check_interrupted(scheme, "(start-and-spin)");
  check_interrupted(scheme, "(guard (e (#t (spin))) (start-and-spin))");
  check_interrupted(scheme, "(dynamic-wind list start-and-spin spin)");
  check_interrupted(scheme, "(call/cc (lambda (k) (dynamic-wind list start-and-spin k)))");
  check_interrupted(scheme, "(dynamic-wind list exit start-and-spin)");
  check_interrupted(scheme, "(start) (let ((k (call/cc values))) (k k))");
  check_interrupted(scheme, "(start) (let ((k #f)) (call/cc (lambda (c) (set! k c))) (k 0) 0)");
  for (int i = 0; i < 20; i++) /* often comes while an error is on its way to the handler */
    check_interrupted(scheme, "(let loop ((first #t)) (when first (start))"
                              "  (guard (e (#t #f)) (string->symbol first)) (loop #f))");
  check_interrupted(scheme, "(start) (let loop () (attempt spin) (loop))");
  check_interrupted(scheme, "(start) (let loop () (eval '(+ 1 2)) (loop))");
  check_interrupted(scheme, "(parameterize ((p 1) (current-output-port (open-output-string)))"
                            "  (call-back (lambda () (parameterize ((p 2)) (start-and-spin)))))");
  define_function(scheme, "interrupt", interrupt, 0, 0, NULL);
  CHECK_FAILS(scheme, "(attempt interrupt) 'swallowed", RINGTAIL_INTERRUPTED, "interrupted");

  ringtail_interrupt(scheme);
  CHECK_FAILS(scheme, "(spin)", RINGTAIL_INTERRUPTED, "interrupted");
  ringtail_interrupt(scheme);
  ringtail_cancel_interrupt(scheme);
  CHECK_EVAL(scheme, "(length (make-list 100000))", "100000");
}

static void test_endless_recursion(ringtail *scheme) {
  value_of(scheme, "(define (deeper) (+ 1 (deeper)))");
  CHECK_FAILS(scheme, "(deeper)", RINGTAIL_LIMIT, "stack overflow");
  CHECK_FAILS(scheme, "(call-back deeper)", RINGTAIL_LIMIT, "stack overflow");
  CHECK_FAILS(scheme, "(let f () (call-back list) (+ 1 (f)))", RINGTAIL_LIMIT, "stack overflow");
  CHECK_FAILS(scheme, "(let f () (call-back f))", RINGTAIL_LIMIT, "nested more than");
  CHECK_EVAL(scheme, "(list 'before (attempt deeper) (guard (e (#t 'caught)) (call-back deeper)))",
             "(before 2 caught)");
}

static void test_endless_allocation(ringtail *scheme) {
  CHECK_FAILS(scheme, "(let loop ((kept '())) (if kept (loop (cons 1 kept))))", RINGTAIL_LIMIT,
              "heap limit of 4 MiB");
  CHECK_FAILS(scheme, "(let loop ((s \"x\")) (loop (string-append s s)))", RINGTAIL_LIMIT,
              "heap limit");
  value_of(scheme, "(define kept '())"
                   "(define (hoard make) (set! kept (cons (make) kept)) (hoard make))");
  CHECK_FAILS(scheme, "(let retry () (guard (e (#t #f)) (hoard list)) (retry))", RINGTAIL_LIMIT,
              "heap limit");
  CHECK_EVAL(scheme, "(set! kept '()) (length (make-list 100000))", "100000");
  CHECK_FAILS(scheme, "(hoard (lambda () (string->symbol (make-string 5000 (next-character)))))",
              RINGTAIL_LIMIT, "heap limit");
  CHECK_EVAL(scheme, "(set! kept '()) (length (make-list 100000))", "100000");
  CHECK_FAILS(scheme, "(hoard (lambda () (open-input-string (make-string 5000 #\\a))))",
              RINGTAIL_LIMIT, "heap limit");
  CHECK_EVAL(scheme, "(set! kept '()) (length (make-list 100000))", "100000");

  for (int i = 0; i < 100000; i++) { /* garbage of 100 MB, with no code running */
    static const char bytes[1000];
    ringtail_scope scope = ringtail_open_scope(scheme);
    CHECK(ringtail_bytevector(scheme, bytes, sizeof bytes));
    ringtail_close_scope(scheme, scope, NULL);
  }
}

/* Built-in definitions that a failed run was to make are not lost. */
static void test_abandoned_definitions(ringtail *scheme) {
  CHECK_FAILS(scheme,
              "(begin (define-library (broken) (import (scheme base)) (begin (car 1)))"
              "       (list current-error-port string-for-each))",
              RINGTAIL_ERROR, "car");
  CHECK_EVAL(scheme, "(list (port? (current-error-port)) (procedure? string-for-each))", "(#t #t)");
}

/* Keeps the lowest and the highest address of its own frame. */
HOST_FUNCTION(bounce) {
  uintptr_t *range = data, here = (uintptr_t)__builtin_frame_address(0);
  if (here < range[0]) range[0] = here;
  if (here > range[1]) range[1] = here;
  return ringtail_tail_call(scheme, arguments[0], 1, arguments + 1);
}

HOST_FUNCTION(call_and_bounce) {
  ringtail_value next;
  ringtail_call(scheme, arguments[1], 1, arguments + 2, &next);
  return ringtail_tail_call(scheme, arguments[0], 1, &next);
}

static long peak_kilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/* The instance's limits bound its stack and its heap. What remains is C's stack and C's heap. */
static void test_tail_calls(ringtail *scheme) {
  uintptr_t range[] = {UINTPTR_MAX, 0};
  define_function(scheme, "bounce", bounce, 2, 2, range);
  define_function(scheme, "call-and-bounce", call_and_bounce, 3, 3, NULL);
  value_of(scheme, "(define (up n) (if (= n 10000000) n (bounce up (+ n 1))))"
                   "(define (next n) (+ n 1))"
                   "(define (on n) (if (= n 100000) n (call-and-bounce on next n)))");
  CHECK_EVAL(scheme, "(up 9500000)", "10000000");
  long before = peak_kilobytes();
  CHECK_EVAL(scheme, "(up 0)", "10000000");
  CHECK(range[1] - range[0] < 1024);
  CHECK(peak_kilobytes() - before < 16 << 10);
  CHECK_EVAL(scheme, "(on 0)", "100000");
}

void run_tests(unsigned flags) {
  ringtail *scheme = make_instance(
      (ringtail_options){.stack_limit = STACK_LIMIT, .heap_limit = HEAP_LIMIT, .flags = flags});
  value_of(scheme, "(define next-character"
                   "  (let ((code 256)) (lambda () (set! code (+ code 1)) (integer->char code))))");
  test_abandoned_definitions(scheme);
  test_tail_calls(scheme);
  test_endless_loops(scheme);
  test_endless_recursion(scheme);
  test_endless_allocation(scheme);
  ringtail_destroy(scheme);

  scheme = make_instance((ringtail_options){
      .heap_limit = SIZE_MAX, .stack_limit = SIZE_MAX, .c_stack_limit = SIZE_MAX, .flags = flags});
  CHECK_EVAL(scheme, "(length (make-list 1000))", "1000");
  ringtail_destroy(scheme);
}
