/* The floating-point state: IEEE's defaults inside the library, and the host's own in its code.
 *
 * float_enter saves the host's state and sets the defaults. float_leave brings back all of it, the
 * flags of exceptions too. */
#ifndef RINGTAIL_API_HOST_FLOAT_H
#define RINGTAIL_API_HOST_FLOAT_H

#include <fenv.h>
#include <stdint.h>

#ifdef __x86_64__

/* Here <fenv.h> takes longer than all the rest of a call from the host. */
struct float_state {
  uint32_t sse;
  uint16_t x87_control, x87_status;
};

enum { SSE_DEFAULT = 0x1f80, SSE_FLAGS = 0x3f, X87_DEFAULT = 0x37f };

static inline void set_sse_state(uint32_t sse) {
  __asm__ volatile("ldmxcsr %0" : : "m"(sse) : "memory");
}

static inline void set_x87_control(uint16_t control) {
  __asm__ volatile("fldcw %0" : : "m"(control) : "memory");
}

static inline void float_enter(struct float_state *host) {
  __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                   : "=m"(host->sse), "=m"(host->x87_control), "=m"(host->x87_status)
                   :
                   : "memory");
  if ((host->sse & ~SSE_FLAGS) != SSE_DEFAULT) set_sse_state(SSE_DEFAULT | (host->sse & SSE_FLAGS));
  if (host->x87_control != X87_DEFAULT) set_x87_control(X87_DEFAULT);
}

/* Writing what a register holds already is quicker than reading it. */
static inline void float_leave(const struct float_state *host) {
  uint16_t status, control;
  __asm__ volatile("fnstsw %0; fnstcw %1" : "=&a"(status), "=m"(control) : : "memory");
  int raised = status & ~host->x87_status & FE_ALL_EXCEPT;
  if (raised) feclearexcept(raised);
  set_sse_state(host->sse);
  if (control != host->x87_control) set_x87_control(host->x87_control);
}

#else

struct float_state {
  fenv_t environment;
};

static inline void float_enter(struct float_state *host) {
  fegetenv(&host->environment);
  fesetenv(FE_DFL_ENV);
}

static inline void float_leave(const struct float_state *host) { fesetenv(&host->environment); }

#endif

#endif
