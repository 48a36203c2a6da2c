/* Instances on several threads are independent, and one instance may move between threads. */
#include "harness.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREAD_COUNT = 4, THREAD_STACK_SIZE = 2 << 20 };

struct worker {
  pthread_t thread;
  unsigned flags;
  ringtail *scheme;
  atomic_bool is_spinning;
};

HOST_FUNCTION(announce) {
  atomic_store((atomic_bool *)data, true);
  return ringtail_unspecified(scheme);
}

static void *work(void *context) {
  struct worker *worker = context;
  ringtail *scheme = worker->scheme = make_instance((ringtail_options){.flags = worker->flags});
  define_function(scheme, "announce", announce, 0, 0, &worker->is_spinning);
  CHECK_EVAL(scheme,
             "(define (mix n)"
             "  (list (string->symbol (number->string (expt 7 n))) (string-upcase \"straße\")"
             "        (string->number (number->string (/ n 3.))) (eval `(call-back + ,n 1))))"
             "(do ((i 0 (+ i 1))) ((= i 100) (mix 3)) (mix i) (make-list 5000))",
             "(|343| \"STRASSE\" 1.0 4)");
  CHECK_FAILS(scheme, "(vector-ref (vector) 0)", RINGTAIL_ERROR, "out of range");
  CHECK_FAILS(scheme, "(announce) (let spin () (spin))", RINGTAIL_INTERRUPTED, "interrupted");
  return NULL;
}

/* The guard on the C stack must follow the instance to whichever stack it is used from. */
static void *use_again(void *scheme) {
  value_of(scheme, "(define (nest n) (if (= n 0) 0 (list '- (nest (- n 1)))))");
  CHECK_EVAL(scheme, "(eval (nest 20))", "0");
  CHECK_FAILS(scheme, "(eval (nest 100000))", RINGTAIL_LIMIT, "deep");
  return NULL;
}

void run_tests(unsigned flags) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
  struct worker workers[THREAD_COUNT] = {0};
  for (struct worker *worker = workers; worker < workers + THREAD_COUNT; worker++) {
    worker->flags = flags;
    CHECK(!pthread_create(&worker->thread, &attributes, work, worker));
  }
  for (struct worker *worker = workers; worker < workers + THREAD_COUNT; worker++) {
    while (!atomic_load(&worker->is_spinning)) sched_yield();
    ringtail_interrupt(worker->scheme);
    pthread_join(worker->thread, NULL);
  }
  use_again(workers[0].scheme);
  CHECK(!pthread_create(&workers[0].thread, &attributes, use_again, workers[0].scheme));
  pthread_join(workers[0].thread, NULL);
  for (int i = 0; i < THREAD_COUNT; i++) ringtail_destroy(workers[i].scheme);
  pthread_attr_destroy(&attributes);
}
