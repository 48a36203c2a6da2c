/* What a machine gives the native engine. One folder, x86_64/ or aarch64/, defines all of it.
 *
 * A call either pushes its return address, or leaves it in a *link register*. In the second case
 * the top of the stack is the word where that address belongs, and whatever needs it in memory puts
 * it there: entering a frame, or a stub. So with a frame, the top is one word past the slots.
 *
 * Code reaches C only through the shared stubs. */
#ifndef RINGTAIL_BACKEND_NATIVE_MACHINE_H
#define RINGTAIL_BACKEND_NATIVE_MACHINE_H

#include "backend/native/emitter.h"

struct machine {
  /* The arguments of a leaf are where C has them, after the instance. A call of C loses the general
   * registers 0 to 5. */
  struct target target;
  size_t code_limit; /* a direct call reaches that far */
  size_t loop_alignment;
};

extern const struct machine native_machine;

/* The number that instructions have for one of the compiler's registers, or of sequences.h. */
int machine_register(uint32_t number);

/* For the assembler. */

void machine_pad(struct assembler *a, size_t size);
/* Completes an instruction with the distance from its end. Gives false if that does not fit. */
bool machine_resolve(uint8_t *end, int kind, int32_t distance);
/* What the last four bytes of a direct call or jump become, to lead to another place. */
uint32_t machine_redirect(const uint8_t *end, const uint8_t *target);

/* Moves, memory and arithmetic. An instruction that can fail jumps to the second successor. Gives
 * how many it has done, of the `count` that are there. */
size_t machine_compute(struct emitter *e, const struct instruction *first, size_t count);

/* Control. */

enum transfer { BY_JUMP, BY_CALL };

void machine_jump(struct emitter *e, struct test test, label target);
/* These two can be redirected. */
void machine_transfer(struct emitter *e, enum transfer how, const void *address);
void machine_transfer_to_label(struct emitter *e, enum transfer how, label target);
void machine_transfer_through(struct emitter *e, enum transfer how, struct operand address);
/* One to another continuation would be sure to be mispredicted, so it is made as a jump. */
void machine_return(struct emitter *e, bool is_to_caller);
void machine_enter_frame(struct emitter *e, size_t slots);
void machine_leave_frame(struct emitter *e, size_t slots);
/* With no frame: between the link register, if there is one, and the top of the stack. */
void machine_store_link(struct emitter *e);
void machine_load_link(struct emitter *e);

/* The border with C. The tops of the stack and the heap are in the instance on C's side. */

/* Starts a C function of the instance. Its other arguments stay in the registers 1 and 2. */
void machine_come_from_c(struct emitter *e);
/* Ends it, with the result in RESULT_REGISTER. */
void machine_return_to_c(struct emitter *e);
/* Calls the function in SCRATCH, which gets its result. The link register is lost. */
void machine_call_c(struct emitter *e);

#endif
