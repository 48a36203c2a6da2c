/* The Scheme files of the workspace. They are listed afresh for each request that needs them. */
#include "cli/lsp/server.h"

#include <dirent.h>
#include <sys/stat.h>

enum { ENTRY_LIMIT = 100000, DEPTH_LIMIT = 32, TEXT_LIMIT = 1 << 26 };

/* In the order in which they are studied: the first kind reads most of the others. */
enum file_kind { FILE_PROGRAM, FILE_LIBRARY, FILE_PART, FILE_KIND_COUNT };

struct workspace_file {
  const char *path, *text;
  enum file_kind kind;
  bool includes, is_covered;
};

struct workspace_files {
  ARRAY(struct workspace_file) list;
  size_t entry_count, byte_count;
};

static bool is_scheme_file(const char *name) {
  static const char *const extensions[] = {".scm", ".sld", ".sls", ".sps", ".ss"};
  const char *dot = strrchr(name, '.');
  for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
    if (!strcmp(dot, extensions[i])) return true;
  return false;
}

static enum file_kind kind_of_text(const char *text) {
  if (strstr(text, "(define-library") || strstr(text, "(library")) return FILE_LIBRARY;
  return strstr(text, "(import") ? FILE_PROGRAM : FILE_PART;
}

static void add_file(struct server *s, const char *path, const char *text) {
  PUSH(&s->arena, s->files->list,
       (struct workspace_file){path, text, kind_of_text(text), strstr(text, "(include"), false});
}

static void read_file(struct server *s, const char *path) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode) ||
      s->files->byte_count + (size_t)status.st_size > TEXT_LIMIT)
    return;
  s->files->byte_count += (size_t)status.st_size;
  char *text = arena_allocate(&s->arena, (size_t)status.st_size + 1);
  FILE *file = fopen(path, "re");
  if (!file) return;
  text[fread(text, 1, (size_t)status.st_size, file)] = '\0';
  (void)fclose(file);
  add_file(s, path, text);
}

/* Links to folders are not followed, and hidden ones are left out. */
static void list_folder(struct server *s, const char *folder, int depth) {
  ARRAY(const char *) inner = {0};
  DIR *directory = opendir(folder);
  for (const struct dirent *entry;
       directory && s->files->entry_count++ < ENTRY_LIMIT && (entry = readdir(directory));) {
    if (*entry->d_name == '.' || !strcmp(entry->d_name, "node_modules")) continue;
    const char *path = arena_format(&s->arena, "%s/%s", folder, entry->d_name);
    if (is_scheme_file(entry->d_name) && entry->d_type != DT_DIR) {
      path = canonical_path(&s->arena, path);
      if (!find_document(s, path)) read_file(s, path);
    } else if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) {
      PUSH(&s->arena, inner, path);
    }
  }
  if (directory) closedir(directory);
  for (size_t i = 0; depth && i < inner.count; i++) list_folder(s, inner.items[i], depth - 1);
}

/* With no workspace, it is the folder of the latest document. */
static struct workspace_files *list_files(struct server *s) {
  if (s->files) return s->files;
  s->files = NEW(&s->arena, struct workspace_files);
  for (const struct document *each = s->documents; each; each = each->next)
    add_file(s, each->path, each->text);
  FOR_EACH (i, s->folders) list_folder(s, s->folders.items[i], DEPTH_LIMIT);
  const char *folder =
      s->documents && !s->folders.count ? directory_of(&s->arena, s->documents->path) : "";
  if (*folder == '/') list_folder(s, folder, 0);
  return s->files;
}

static bool includes(struct server *s, const struct workspace_file *file, const char *path) {
  const char *name = strrchr(path, '/');
  if (!file->includes || !name || !strstr(file->text, name + 1)) return false;
  struct outline outline = make_outline(&s->arena, file->text, strlen(file->text));
  FOR_EACH (i, outline.pieces) {
    const struct piece *piece = &outline.pieces.items[i];
    if (piece->kind != PIECE_STRING || piece->is_unfinished ||
        !(list_starts_with(&outline, piece->parent, "include") ||
          list_starts_with(&outline, piece->parent, "include-ci") ||
          list_starts_with(&outline, piece->parent, "include-library-declarations")))
      continue;
    const char *named =
        arena_format(&s->arena, "%s%.*s", directory_of(&s->arena, file->path),
                     (int)(piece->end - piece->start - 2), file->text + piece->start + 1);
    if (!strcmp(canonical_path(&s->arena, named), path)) return true;
  }
  return false;
}

const char *find_root(struct server *s, const char *path) {
  const struct document *document = find_document(s, path);
  if (document && kind_of_text(document->text) == FILE_LIBRARY) return path;
  const struct workspace_files *files = list_files(s);
  for (size_t i = 0, depth = 0; i < files->list.count && depth < DEPTH_LIMIT; i++) {
    if (!includes(s, &files->list.items[i], path)) continue;
    path = files->list.items[i].path;
    depth++;
    i = SIZE_MAX;
  }
  return path;
}

static bool has_any(const char *text, const struct search *search) {
  FOR_EACH (i, search->words)
    if (strcasestr(text, search->words.items[i])) return true;
  return false;
}

void search_workspace(struct server *s, struct search *search) {
  struct workspace_files *files = list_files(s);
  for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
    FOR_EACH (i, files->list) {
      const struct workspace_file *file = &files->list.items[i];
      if (file->kind != kind || file->is_covered || !has_any(file->text, search)) continue;
      struct study *study =
          study_file(s, kind == FILE_PART ? find_root(s, file->path) : file->path, true);
      if (!study) continue;
      FOR_EACH (j, files->list)
        FOR_EACH (k, study->pages)
          files->list.items[j].is_covered |=
              !strcmp(files->list.items[j].path, study->pages.items[k]->path);
      search->visit(s, study, search);
    }
  }
}
