/* Editing, history and completion.
 *
 * Enter in an unfinished entry inserts a line break and a margin as wide as the prompt, so that the
 * lines align, and then indents. The margin is taken off again before anything reads the text. */
#include "cli/repl/editor.h"

#include "builtins/port.h"
#include "cli/repl/entry.h"
#include "cli/repl/repl.h"
#include "cli/text/outline.h"
#include "runtime/condition.h"

#include <dlfcn.h>
#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

enum { MARGIN = PROMPT_WIDTH, HISTORY_LENGTH = 1000, LISTED_LIMIT = 200, LIST_WIDTH = 78 };

#define FUNCTIONS(X)                                                                               \
  X(el_init)                                                                                       \
  X(el_end)                                                                                        \
  X(el_set)                                                                                        \
  X(el_wset)                                                                                       \
  X(el_gets)                                                                                       \
  X(el_line)                                                                                       \
  X(el_wline)                                                                                      \
  X(el_insertstr)                                                                                  \
  X(el_cursor)                                                                                     \
  X(el_push)                                                                                       \
  X(history_init)                                                                                  \
  X(history_end)                                                                                   \
  X(history)

struct editor {
  instance *rt;
  const struct repl *repl; /* that is reading */
  EditLine *line;
  History *entries;
  char *history_path; /* NULL if history is not kept in a file */
  size_t steps_back;  /* in history, during this entry */
#define X(name) __typeof__(name) *name;
  FUNCTIONS(X)
#undef X
};

/* For libedit's callbacks: its own way to their context is a function that only this has. */
static struct editor *active;

static char *prompt(EditLine *line) {
  (void)line;
  return (char *)active->repl->mode->prompt;
}

/* A plain read would miss a Ctrl-C that came just before it. */
static bool await_input(void) {
  sigset_t blocked, usual;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  for (int ready = 0; ready <= 0;) {
    sigprocmask(SIG_BLOCK, &blocked, &usual);
    bool interrupted = atomic_load(&active->rt->interrupt_requested);
    if (!interrupted)
      ready = ppoll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, NULL, &usual);
    bool failed = ready < 0 && errno != EINTR;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (interrupted || failed) return false;
  }
  return true;
}

/* Gives 1, 0 at the end of the input, or -1. */
static int read_character(EditLine *line, wchar_t *character) {
  (void)line;
  mbstate_t state = {0};
  for (char byte;;) {
    ssize_t got = await_input() ? read(STDIN_FILENO, &byte, 1) : -1;
    if (got <= 0) return (int)got;
    size_t status = mbrtowc(character, &byte, 1, &state);
    if (status == (size_t)-1) *character = 0xfffd;
    if (status != (size_t)-2) return 1;
  }
}

/* Enter. */

static void remove_margins(char *text) {
  for (const char *from = text; (*text++ = *from);)
    if (*from++ == '\n')
      for (int i = 0; i < MARGIN && *from == ' '; i++) from++;
}

static const char *text_before_cursor(instance *rt) {
  const LineInfo *line = active->el_line(active->line);
  char *text = arena_copy(&rt->scratch, line->buffer, (size_t)(line->cursor - line->buffer));
  remove_margins(text);
  return text;
}

/* Text that is being pasted has its own indentation. */
static void make_line_break(instance *rt, void *result) {
  const char *text = text_before_cursor(rt);
  struct outline outline = make_outline(&rt->scratch, text, strlen(text));
  bool is_pasted = poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
  bool is_in_token = outline.pieces.count && LAST(outline.pieces).is_unfinished;
  uint32_t spaces = is_pasted || is_in_token ? 0 : next_indentation(&rt->scratch, &outline);
  *(const char **)result = arena_format(&rt->scratch, "\n%*s", MARGIN + (int)spaces, "");
}

static unsigned char enter(EditLine *line, int key) {
  (void)key;
  const LineInfo *text = active->el_line(line);
  size_t length = (size_t)(text->lastchar - text->buffer);
  if (entry_is_complete(active->rt, &(struct entry_scan){0}, text->buffer, length)) {
    active->el_push(line, "\030\r");
    return CC_NORM;
  }
  const char *line_break = NULL;
  struct arena_mark mark = arena_mark(&active->rt->scratch);
  bool is_inserted = catch_conditions(active->rt, make_line_break, (void *)&line_break) &&
                     !active->el_insertstr(line, line_break);
  arena_release(&active->rt->scratch, mark);
  return is_inserted ? CC_REFRESH : CC_ERROR;
}

/* Moves among the lines of the entry. Past its first or last line, they go through history. */

static const wchar_t *line_start(const LineInfoW *text, const wchar_t *at) {
  while (at > text->buffer && at[-1] != '\n') at--;
  return at;
}

static unsigned char move_to_line(EditLine *line, const wchar_t *start) {
  const LineInfoW *text = active->el_wline(line);
  const wchar_t *here = line_start(text, text->cursor), *at = start;
  ptrdiff_t column = text->cursor - here;
  if (here == text->buffer) column += MARGIN;
  if (start == text->buffer) column -= MARGIN;
  while (at - start < column && at < text->lastchar && *at != '\n') at++;
  active->el_cursor(line, (int)(at - text->cursor));
  return CC_CURSOR;
}

static unsigned char move_up(EditLine *line, int key) {
  (void)key;
  const LineInfoW *text = active->el_wline(line);
  const wchar_t *start = line_start(text, text->cursor);
  if (start > text->buffer) return move_to_line(line, line_start(text, start - 1));
  active->steps_back++;
  active->el_push(line, "\020");
  return CC_NORM;
}

static unsigned char move_down(EditLine *line, int key) {
  (void)key;
  const LineInfoW *text = active->el_wline(line);
  const wchar_t *end = wmemchr(text->cursor, '\n', (size_t)(text->lastchar - text->cursor));
  if (end) return move_to_line(line, end + 1);
  if (!active->steps_back) return CC_ERROR; /* libedit would drop what has been typed */
  active->steps_back--;
  active->el_push(line, "\016");
  return CC_NORM;
}

static unsigned char move_to_start(EditLine *line, int key) {
  (void)key;
  const LineInfoW *text = active->el_wline(line);
  const wchar_t *at = line_start(text, text->cursor);
  for (int i = at > text->buffer ? MARGIN : 0; i && at < text->lastchar && *at == ' '; i--) at++;
  active->el_cursor(line, (int)(at - text->cursor));
  return CC_CURSOR;
}

static unsigned char move_to_end(EditLine *line, int key) {
  (void)key;
  const LineInfoW *text = active->el_wline(line);
  const wchar_t *end = wmemchr(text->cursor, '\n', (size_t)(text->lastchar - text->cursor));
  active->el_cursor(line, (int)((end ? end : text->lastchar) - text->cursor));
  return CC_CURSOR;
}

/* Completion. */

static void find_names(instance *rt, void *completion) {
  *(struct completion *)completion = complete_entry(active->repl, text_before_cursor(rt));
}

static void list_names(const struct completion *completion) {
  size_t column = LIST_WIDTH;
  for (size_t i = 0; i < completion->names.count && i < LISTED_LIMIT; i++) {
    size_t width = strlen(completion->names.items[i]) + 2;
    column = column + width > LIST_WIDTH ? 0 : column;
    printf("%s%s", column ? "  " : "\n", completion->names.items[i]);
    column += width;
  }
  if (completion->names.count > LISTED_LIMIT)
    printf("\n... and %zu more", completion->names.count - LISTED_LIMIT);
  printf("\n");
}

/* Adds what all the names that fit have in common, or lists them. With no word, it indents. */
static unsigned char complete(EditLine *line, int key) {
  (void)key;
  struct completion completion;
  if (!catch_conditions(active->rt, find_names, &completion)) return CC_ERROR;
  if (!completion.names.count)
    return completion.length || active->el_insertstr(line, "  ") ? CC_ERROR : CC_REFRESH;
  const char *first = completion.names.items[0], *last = LAST(completion.names);
  size_t common = completion.length;
  while (first[common] && first[common] == last[common]) common++;
  while ((first[common] & 0xc0) == 0x80) common--;
  if (common == completion.length) {
    if (completion.names.count > 1) list_names(&completion);
    return completion.names.count > 1 ? CC_REDISPLAY : CC_NORM;
  }
  char *rest = strndup(first + completion.length, common - completion.length);
  bool inserted = rest && !active->el_insertstr(line, rest);
  free(rest);
  return inserted ? CC_REFRESH : CC_ERROR;
}

/* Setting up. */

static bool load_functions(struct editor *editor) {
  void *library = dlopen(LIBEDIT_SONAME, RTLD_NOW);
  if (!library) return false;
#define X(name)                                                                                    \
  if (!(editor->name = dlsym(library, #name))) return false;
  FUNCTIONS(X)
#undef X
  return true;
}

static char *find_history_path(void) {
  const char *named = getenv("RINGTAIL_HISTORY"), *home = getenv("HOME");
  if (named) return *named ? strdup(named) : NULL;
  char *path;
  return home && asprintf(&path, "%s/.ringtail_history", home) >= 0 ? path : NULL;
}

/* libedit would change the mode of a device, and wait for ever on a FIFO. */
static bool history_has_file(const struct editor *editor) {
  struct stat status;
  return editor->history_path &&
         (stat(editor->history_path, &status) != 0 || S_ISREG(status.st_mode));
}

static void bind_keys(struct editor *editor) {
  static const struct {
    const wchar_t *name, *help;
    unsigned char (*run)(EditLine *, int);
    const wchar_t *keys[3];
  } actions[] = {
      {L"ringtail-enter", L"Run the entry if it is complete", enter, {L"^J", L"^M"}},
      {L"ringtail-up", L"Go up a line, or back in history", move_up, {L"\\e[A", L"\\eOA"}},
      {L"ringtail-down", L"Go down a line, or on in history", move_down, {L"\\e[B", L"\\eOB"}},
      {L"ringtail-start", L"Go to the start of the line", move_to_start, {L"^A"}},
      {L"ringtail-end", L"Go to the end of the line", move_to_end, {L"^E"}},
      {L"ringtail-complete", L"Complete a name", complete, {L"^I"}},
  };
  editor->el_set(editor->line, EL_EDITOR, "emacs");
  editor->el_set(editor->line, EL_BIND, "^X^M", "ed-newline", NULL);
  editor->el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
  /* el_set would make wide copies of the names, and never free them. */
  for (size_t i = 0; i < COUNT_OF(actions); i++) {
    editor->el_wset(editor->line, EL_ADDFN, actions[i].name, actions[i].help, actions[i].run);
    for (const wchar_t *const *key = actions[i].keys; *key; key++)
      editor->el_wset(editor->line, EL_BIND, *key, actions[i].name, NULL);
  }
}

struct editor *editor_create(instance *rt) {
  struct editor *editor = active = calloc(1, sizeof *editor);
  if (!editor) return NULL;
  editor->rt = rt;
  /* Source is UTF-8, whatever the locale. */
  if (!setlocale(LC_CTYPE, "C.UTF-8")) (void)setlocale(LC_CTYPE, "");
  if (!load_functions(editor) || !(editor->entries = editor->history_init()) ||
      !(editor->line = editor->el_init("ringtail", stdin, stdout, stderr))) {
    editor_destroy(editor);
    return NULL;
  }
  HistEvent event;
  editor->history(editor->entries, &event, H_SETSIZE, HISTORY_LENGTH);
  editor->history(editor->entries, &event, H_SETUNIQUE, 1);
  editor->history_path = find_history_path();
  if (history_has_file(editor))
    editor->history(editor->entries, &event, H_LOAD, editor->history_path);
  editor->el_set(editor->line, EL_HIST, editor->history, editor->entries);
  editor->el_set(editor->line, EL_PROMPT, prompt);
  editor->el_set(editor->line, EL_GETCFN, read_character);
  editor->el_set(editor->line, EL_SIGNAL, 1);
  bind_keys(editor);
  return editor;
}

void editor_destroy(struct editor *editor) {
  if (editor->line) editor->el_end(editor->line);
  if (editor->entries) editor->history_end(editor->entries);
  free(editor->history_path);
  free(editor);
  active = NULL;
}

const char *editor_read(struct editor *editor, const struct repl *repl) {
  int count;
  editor->repl = repl;
  editor->steps_back = 0;
  const char *typed = editor->el_gets(editor->line, &count);
  port_poll_interrupt(editor->rt);
  if (!typed || count <= 0) return NULL;
  char *text = arena_format(&editor->rt->scratch, "%s", typed);
  if (text[strspn(text, " \n")]) {
    HistEvent event;
    editor->history(editor->entries, &event, H_ENTER, text);
    if (history_has_file(editor))
      editor->history(editor->entries, &event, H_SAVE, editor->history_path);
  }
  remove_margins(text);
  return text;
}
