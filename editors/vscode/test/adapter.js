// Drives `ringtail dap` with the client that VS Code's own debuggers are tested with.
// The variable RINGTAIL names the command.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

/** @typedef {import("@vscode/debugprotocol").DebugProtocol.SourceBreakpoint} Breakpoint */

class Session extends DebugClient {
  /**
   * @param {import("node:test").TestContext} t
   * @param {string} text
   */
  constructor(t, text) {
    super("", "", "ringtail");
    this.defaultTimeout = 60000;
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ringtail-")));
    this.program = path.join(this.folder, 'a "program" é.scm');
    fs.writeFileSync(this.program, text);
    this.process = spawn(process.env.RINGTAIL ?? "ringtail", ["dap", "--heap-limit=32M"]);
    this.connect(this.process.stdout, this.process.stdin);
    this.printed = { stdout: "", stderr: "" };
    this.thread = 1;
    this.on("output", ({ body }) => {
      this.printed[body.category === "stdout" ? "stdout" : "stderr"] += body.output;
    });
    t.after(async () => {
      const exit = once(this.process, "exit");
      await this.disconnectRequest();
      assert.equal((await exit)[0], 0);
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  /** @param {Breakpoint[]} breakpoints */
  async breakAt(breakpoints, file = this.program) {
    const response = await this.setBreakpointsRequest({ source: { path: file }, breakpoints });
    return response.body.breakpoints;
  }

  /**
   * Gives the body of the first event of that name.
   * @param {string} event
   * @param {() => Promise<unknown>} configure
   */
  async begin(event, configure = async () => {}, options = {}) {
    const configured = this.waitForEvent("initialized")
      .then(configure)
      .then(() => this.configurationDoneRequest());
    const awaited = this.waitForEvent(event);
    await Promise.all([configured, this.launch({ program: this.program, ...options })]);
    return this.note(await awaited);
  }

  /** @param {import("@vscode/debugprotocol").DebugProtocol.Event} event */
  note({ body }) {
    this.thread = body?.threadId ?? this.thread;
    return body;
  }

  /** @param {string} command */
  async move(command, event = "stopped") {
    const awaited = this.waitForEvent(event);
    await this.send(command, { threadId: this.thread });
    return this.note(await awaited);
  }

  async frames(threadId = this.thread) {
    return (await this.stackTraceRequest({ threadId })).body.stackFrames;
  }

  async stack(thread = this.thread) {
    return (await this.frames(thread)).map((frame) => `${frame.name}:${frame.line}`);
  }

  /**
   * Where each of so many steps ends.
   * @param {string} command
   * @param {number} count
   */
  async steps(command, count) {
    const places = [];
    while (places.length < count) {
      assert.equal((await this.move(command)).reason, "step");
      places.push((await this.stack())[0]);
    }
    return places;
  }

  /** @param {number} variablesReference */
  async parts(variablesReference, range = {}) {
    const { variables } = (await this.variablesRequest({ variablesReference, ...range })).body;
    return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  }

  async variables(row = 0, scope = 0, thread = this.thread) {
    const { scopes } = (await this.scopesRequest({ frameId: (await this.frames(thread))[row].id })).body;
    return this.parts(scopes[scope].variablesReference);
  }

  /** @param {string} expression */
  async evaluate(expression, row = 0) {
    return (await this.evaluateRequest({ expression, frameId: (await this.frames())[row].id })).body;
  }
}

const orders = `(import (scheme base) (scheme write))
(define rate 2)
(define (price row)
  (* rate (car row)))
(define (lookup row)
  (price row))
(define (total rows sum)
  (if (null? rows)
      sum
      (let ((amount (lookup (car rows))))
        (total (cdr rows) (+ sum amount)))))
(define (submit rows)
  (total rows 0))

(display (submit '((1) (2) (3))))
(newline)
`;

test("the client's own sequence hits a breakpoint", async (t) => {
  const s = new Session(t, orders);
  await s.hitBreakpoint({ program: s.program }, { path: s.program, line: 4 });
});

test("tail callers are marked frames, with their arguments", async (t) => {
  const s = new Session(t, orders);
  await s.begin("stopped", () => s.breakAt([{ line: 4, condition: "(equal? row '(2))" }]));
  assert.deepEqual(await s.stack(), [
    "price:4",
    "lookup [tail call] (lookup (2)):6",
    "total:10",
    "total [tail call] (total ((1) (2) (3)) 0):11",
    "submit [tail call] (submit ((1) (2) (3))):13",
    "(top level):15",
  ]);
  assert.equal((await s.frames())[1].presentationHint, "subtle");
  assert.deepEqual(await s.variables(3), { rows: "((1) (2) (3))", sum: "0", amount: "2" });
  assert.deepEqual(await s.variables(0, 1), { rate: "2" });
  assert.equal((await s.evaluate("(+ sum (lookup (car rows)))", 2)).result, "6");
  await assert.rejects(s.evaluate("(car 5)"), /car: expected a pair, got 5/);
  await assert.rejects(s.evaluate("(set! row 1)"), /cannot assign the local variable row/);
  await assert.rejects(s.evaluate("(+ 1"), /unclosed/);
  assert.equal((await s.move("continue", "exited")).exitCode, 0);
  assert.deepEqual(s.printed, { stdout: "12\n", stderr: "" });
});

test("steps follow a loop, and pass over any other tail call", async (t) => {
  const s = new Session(t, orders);
  assert.equal((await s.begin("stopped", undefined, { stopOnEntry: true })).reason, "entry");
  assert.deepEqual(await s.steps("stepIn", 4), ["submit:13", "total:8", "total:10", "lookup:6"]);
  assert.deepEqual(await s.steps("next", 4), ["total:10", "total:11", "total:8", "total:10"]);
  assert.deepEqual(await s.steps("stepIn", 2), ["lookup:6", "price:4"]);
  assert.deepEqual(await s.steps("stepOut", 2), ["total:10", "(top level):15"]);
  assert.deepEqual(await s.variables(), { "(returned)": "12" });
});

test("breakpoints move to code, name procedures and reach into libraries", async (t) => {
  const s = new Session(t, "(import (scheme base) (shapes))\r\n\r\n(area 3)\r\n(half 8)");
  const library = path.join(s.folder, "shapes.sld");
  fs.writeFileSync(
    library,
    `\ufeff(define-library (shapes) (import (scheme base)) (export area half)
      (begin (define secret 7)
             (define (area r)
               ;; Nothing here.
               (* r r))
             (define (half x) (/ x 2))))`,
  );
  const moved = s.waitForEvent("breakpoint");
  await s.begin("stopped", () => s.breakAt([{ line: 4 }], library));
  assert.equal((await moved).body.breakpoint.line, 5);
  assert.equal((await s.frames())[0].source?.path, library);
  assert.equal((await s.evaluate("(+ secret r)")).result, "10");
  assert.equal((await s.breakAt([{ line: 99 }]))[0].verified, false);
  await s.setFunctionBreakpointsRequest({ breakpoints: [{ name: "half" }] });
  assert.equal((await s.move("continue")).reason, "function breakpoint");
  assert.deepEqual(await s.variables(), { x: "8" });
});

test("an uncaught error stops before the winders run, and then ends the program", async (t) => {
  const s = new Session(
    t,
    `(define (fail n) (vector-ref (vector) n))
     (guard (e (#t 0)) (fail 1))
     (dynamic-wind list (lambda () (fail 2)) (lambda () (display "after")))`,
  );
  const stop = await s.begin("stopped");
  assert.equal(stop.reason, "exception");
  assert.match((await s.exceptionInfoRequest({ threadId: 1 })).body.description ?? "", /index 2/);
  assert.deepEqual([await s.variables(), s.printed.stdout], [{ n: "2" }, ""]);
  assert.equal((await s.move("continue", "exited")).exitCode, 70);
  assert.match(s.printed.stderr, /error: vector-ref: index 2/);
});

test("values open into their parts", async (t) => {
  const s = new Session(
    t,
    `(define-record-type point (make-point x y) point? (x point-x) (y point-y))
     (define ring (list 1))
     (set-cdr! ring ring)
     (error "look")`,
  );
  await s.begin("stopped");
  /** @param {string} text */
  const open = async (text, range = {}) => s.parts((await s.evaluate(text)).variablesReference, range);
  assert.deepEqual(await open('(make-point 1 "\\x1f600;")'), { x: "1", y: '"😀"' });
  assert.deepEqual(await open("(iota 5000)", { start: 4998, count: 9 }), { 4998: "4998", 4999: "4999" });
  assert.deepEqual(Object.keys(await open("ring")), ["car", "cdr"]);
});

test("each thread has its stack, and a step stays in its thread", async (t) => {
  const s = new Session(
    t,
    `(import (scheme base) (srfi 18))
     (define (work name)
       (thread-yield!)
       (thread-yield!)
       name)
     (define (start name) (thread-start! (make-thread (lambda () (work name)) name)))
     (for-each thread-join! (list (start 'left) (start 'right)))`,
  );
  await s.begin("stopped", () => s.breakAt([{ line: 4, condition: "(eq? name 'right)" }]));
  const { threads } = (await s.threadsRequest()).body;
  assert.deepEqual(threads.map(({ name }) => name), ["main", "left", "right"]);
  assert.equal(s.thread, threads[2].id);
  assert.deepEqual(await s.variables(0, 0, threads[1].id), { name: "left" });
  assert.deepEqual(await s.stack(1), ["(top level):7"]);
  assert.deepEqual(await s.steps("stepIn", 1), ["work:5"]);
  assert.deepEqual(await s.variables(), { name: "right" });
});

test("tail calls take constant space, also with a new closure for each", async (t) => {
  const s = new Session(
    t,
    `(define (ping n k) (if (= n 0) (k) (pong n (lambda () n))))
     (define (pong n k) (ping (- n 1) k))
     (display (ping 2000000 list))`,
  );
  assert.equal((await s.begin("exited")).exitCode, 0);
  assert.deepEqual(s.printed, { stdout: "1", stderr: "" });
});

test("a running program can be paused, and so can an evaluation", async (t) => {
  const s = new Session(t, `(define (spin n) (spin n))\n(display "begun\\n")\n(spin 1)`);
  await s.begin("output");
  assert.equal((await s.move("pause")).reason, "pause");
  const begun = s.waitForEvent("output");
  const endless = assert.rejects(s.evaluate('(begin (display "again\\n") (spin 2))'), /interrupted/);
  await begun;
  await s.pauseRequest({ threadId: 1 });
  await endless;
  await s.continueRequest({ threadId: 1 });
  await assert.rejects(s.frames(), /has not stopped/);
});

test("a program that waits is ended all the same", async (t) => {
  const s = new Session(t, `(import (scheme base) (scheme write) (srfi 18))
                            (display "begun\\n") (thread-sleep! 1000)`);
  await s.begin("output");
  await s.move("terminate", "terminated");
});

test("the program gets its arguments and its folder", async (t) => {
  const s = new Session(t, `(write (cdr (command-line))) (write (file-exists? "mark")) (exit 3)`);
  fs.writeFileSync(path.join(s.folder, "mark"), "");
  const options = { args: ["-x", 'a "b"'], cwd: s.folder, noDebug: true };
  assert.equal((await s.begin("exited", undefined, options)).exitCode, 3);
  assert.equal(s.printed.stdout, '("-x" "a \\"b\\"")#t');
});

test("bad requests are refused, and a mistake in the source is reported", async (t) => {
  const s = new Session(t, "(define)");
  s.process.stdin.write("Content-Length: 3\r\n\r\n{{{Content-Length: 2\r\n\r\n[]");
  await assert.rejects(s.send("launch", { program: s.program + "x" }), /cannot read/);
  await assert.rejects(s.send("launch", { program: s.program, args: [1] }), /array of strings/);
  await assert.rejects(s.send("stackTrace", {}), /has not stopped/);
  await assert.rejects(s.send("fly", {}), /unknown request: fly/);
  assert.equal((await s.begin("exited")).exitCode, 1);
  assert.match(s.printed.stderr, /:1:1: error: define/);
});
