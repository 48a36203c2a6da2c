/* The output procedures of R7RS 6.13.3. */
#include "builtins/port.h"
#include "builtins/primitive.h"
#include "builtins/printer.h"
#include "builtins/sequence.h"

enum { TEXT_OUT = PORT_OUTPUT | PORT_TEXTUAL, BYTES_OUT = PORT_OUTPUT | PORT_BINARY };

static value print(instance *rt, value v, value given, enum print_style style) {
  struct port *port = port_argument(rt, given, TEXT_OUT);
  print_to_port(rt, port, v, style);
  return port_finish_writing(rt, port);
}

static value display(instance *rt, value v, value port) {
  return print(rt, v, port, PRINT_DISPLAY);
}

static value write_datum(instance *rt, value v, value port) {
  return print(rt, v, port, PRINT_WRITE);
}

static value write_shared(instance *rt, value v, value port) {
  return print(rt, v, port, PRINT_SHARED);
}

static value write_simple(instance *rt, value v, value port) {
  return print(rt, v, port, PRINT_SIMPLE);
}

static value write_char(instance *rt, value character, value given) {
  struct port *port = port_argument(rt, given, TEXT_OUT);
  port_write_character(rt, port, char_value(character));
  return port_finish_writing(rt, port);
}

static value newline(instance *rt, value given) {
  struct port *port = port_argument(rt, given, TEXT_OUT);
  port_write(rt, port, "\n", 1);
  return port_finish_writing(rt, port);
}

static value write_string(instance *rt, value string, value given, value start, value end) {
  struct port *port = port_argument(rt, given, TEXT_OUT);
  struct slice slice = checked_slice(rt, string, string_length(string), start, end);
  port_write_string(rt, port, string, slice.start, slice.start + slice.count);
  return port_finish_writing(rt, port);
}

static value write_u8(instance *rt, value number, value given) {
  if (!is_fixnum(number) || (uint64_t)fixnum_value(number) > UINT8_MAX)
    raise_expected(rt, "a byte", number);
  struct port *port = port_argument(rt, given, BYTES_OUT);
  uint8_t byte = (uint8_t)fixnum_value(number);
  port_write(rt, port, &byte, 1);
  return port_finish_writing(rt, port);
}

static value write_bytevector(instance *rt, value bytevector, value given, value start, value end) {
  struct port *port = port_argument(rt, given, BYTES_OUT);
  struct slice slice = checked_slice(rt, bytevector, bytevector_length(bytevector), start, end);
  port_write(rt, port, as_bytevector(bytevector)->bytes + slice.start, slice.count);
  return port_finish_writing(rt, port);
}

static value flush_output_port(instance *rt, value given) {
  port_flush(rt, port_argument(rt, given, PORT_OUTPUT));
  return UNSPECIFIED;
}

enum { PORT = T_PORT | OPTIONAL };

const struct primitive output_primitives[] = {
    {"display", LEAF(display), {T_ANY, PORT}, T_OTHER, 0},
    {"write", LEAF(write_datum), {T_ANY, PORT}, T_OTHER, 0},
    {"write-shared", LEAF(write_shared), {T_ANY, PORT}, T_OTHER, 0},
    {"write-simple", LEAF(write_simple), {T_ANY, PORT}, T_OTHER, 0},
    {"write-char", LEAF(write_char), {T_CHAR, PORT}, T_OTHER, P_NO_ALLOCATION},
    {"newline", LEAF(newline), {PORT}, T_OTHER, P_NO_ALLOCATION},
    {"write-string", LEAF(write_string), {T_STRING, PORT, START_AND_END}, T_OTHER, P_NO_ALLOCATION},
    {"write-u8", LEAF(write_u8), {T_ANY, PORT}, T_OTHER, P_NO_ALLOCATION},
    {"write-bytevector",
     LEAF(write_bytevector),
     {T_BYTEVECTOR, PORT, START_AND_END},
     T_OTHER,
     P_NO_ALLOCATION},
    {"flush-output-port", LEAF(flush_output_port), {PORT}, T_OTHER, P_NO_ALLOCATION},
    {0},
};
