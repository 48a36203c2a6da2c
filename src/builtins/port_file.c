/* The device behind a port on a file descriptor. */
#include "builtins/port.h"

#include "runtime/condition.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { FOR_EVER = -1 };

static int wait_for(const struct port *port, short event, int milliseconds) {
  struct pollfd request = {.fd = port->descriptor, .events = event};
  return poll(&request, 1, milliseconds);
}

/* An inherited descriptor may be non-blocking, so these two wait for it themselves. */
static ssize_t file_read(struct port *port, void *bytes, size_t size) {
  for (;;) {
    ssize_t count = read(port->descriptor, bytes, size);
    if (count >= 0 || errno != EAGAIN || wait_for(port, POLLIN, FOR_EVER) < 0) return count;
  }
}

static ssize_t file_write(struct port *port, const void *bytes, size_t size) {
  for (;;) {
    ssize_t count = write(port->descriptor, bytes, size);
    if (count >= 0 || errno != EAGAIN || wait_for(port, POLLOUT, FOR_EVER) < 0) return count;
  }
}

static int file_close(struct port *port) { return close(port->descriptor); }

static int leave_open(struct port *port) {
  (void)port;
  return 0;
}

static bool file_is_ready(struct port *port) { return wait_for(port, POLLIN, 0) > 0; }
static bool file_is_terminal(struct port *port) { return isatty(port->descriptor); }

const struct port_device file_device = {file_read, file_write, file_close, file_is_ready,
                                        file_is_terminal};
const struct port_device standard_device = {file_read, file_write, leave_open, file_is_ready,
                                            file_is_terminal};

const char *file_name_argument(instance *rt, value name) {
  if (!instance_allows(rt, "(scheme file)"))
    raise_error(rt, CONDITION_FILE, list1(rt, name), "the host does not allow files:");
  size_t length;
  const char *path = string_to_utf8(rt, name, 0, string_length(name), &length);
  if (strlen(path) != length)
    raise_error(rt, CONDITION_FILE, list1(rt, name), "a file name cannot hold a NUL character:");
  return path;
}

noreturn void raise_file_error(instance *rt, int error, value name) {
  raise_error(rt, CONDITION_FILE, list1(rt, name), "%s:", strerror(error));
}
