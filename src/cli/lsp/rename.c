/* Renames an entity in the whole workspace.
 *
 * No rule says which new names are safe. The programs are expanded again with the edits made, and
 * the rename is refused unless every name then means what it did before. */
#include "cli/lsp/server.h"

#include <stdlib.h>

struct edit {
  struct page *page; /* a copy that outlives its study */
  uint32_t start, end;
};

/* What must stay the same. */
struct proof {
  const char *path;
  uint64_t shape;
  size_t error_count;
};

struct renaming {
  struct search search;
  struct sought sought;
  const char *old, *new;
  ARRAY(struct page *) pages;
  ARRAY(struct edit) edits;
  ARRAY(struct proof) proofs;
};

static struct proof proof_of(struct server *s, const struct study *study) {
  struct proof proof = {arena_format(&s->arena, "%s", study->e.path), study->review.names.shape, 0};
  FOR_EACH (i, study->review.findings)
    proof.error_count += !study->review.findings.items[i].is_warning;
  return proof;
}

static bool is_alias(const struct study *study, const struct sighting *name) {
  FOR_EACH (i, study->review.names.aliases) {
    const struct sighting *alias = &study->review.names.aliases.items[i];
    if (alias->entity == name->entity && same(alias->symbol, name->symbol)) return true;
  }
  return false;
}

static struct page *lasting_page(struct server *s, struct renaming *r, const struct page *page) {
  FOR_EACH (i, r->pages)
    if (!strcmp(r->pages.items[i]->path, page->path)) return r->pages.items[i];
  if (memchr(page->text, INSERTED, page->length))
    REFUSE(s, "%s has a list that is not closed", page->path);
  struct page *copy = make_page(s, &s->arena, arena_format(&s->arena, "%s", page->path),
                                arena_copy(&s->arena, page->text, page->length), page->length);
  PUSH(&s->arena, r->pages, copy);
  return copy;
}

/* A spelling that ends in the old name, and that no rename has given, has a prefix from an import.
 */
static void gather_edits(struct server *s, struct study *study, struct search *search) {
  struct renaming *r = (struct renaming *)search;
  size_t old_length = strlen(r->old);
  FOR_EACH (i, study->pages) {
    const struct seen_source *seen = study->review.names.sources.items[i];
    FOR_EACH (j, seen->sightings) {
      const struct sighting *name = &seen->sightings.items[j];
      size_t length = as_symbol(name->symbol)->length;
      if (length < old_length || !is_sought(study, name->entity, &r->sought) ||
          strcmp(symbol_name(name->symbol) + length - old_length, r->old) != 0 ||
          (length > old_length && is_alias(study, name)))
        continue;
      uint32_t prefix = (uint32_t)(length - old_length);
      PUSH(&s->arena, r->edits,
           (struct edit){lasting_page(s, r, study->pages.items[i]), name->span.start + prefix,
                         name->span.end});
    }
  }
  PUSH(&s->arena, r->proofs, proof_of(s, study));
}

static int compare_edits(const void *left, const void *right) {
  const struct edit *a = left, *b = right;
  int order = strcmp(a->page->path, b->page->path);
  return order ? order : (a->start > b->start) - (a->start < b->start);
}

/* Writes the edits of one page, and makes them in a text that stands in for its file. */
static void put_edits(struct server *s, const struct renaming *r, struct page *page) {
  char *text = arena_allocate(&s->arena, page->length + r->edits.count * strlen(r->new) + 1),
       *end = text;
  uint32_t copied = 0;
  put_json(&s->out, "%s:[", page->uri);
  FOR_EACH (i, r->edits) {
    const struct edit *edit = &r->edits.items[i];
    if (edit->page != page || edit->start < copied) continue;
    end = stpcpy(mempcpy(end, page->text + copied, edit->start - copied), r->new);
    copied = edit->end;
    put_json(&s->out, "{'newText':%s", r->new);
    put_range(&s->out, "range", page, edit->start, edit->end);
    put_json(&s->out, "}");
  }
  put_json(&s->out, "]");
  end = mempcpy(end, page->text + copied, page->length - copied);
  PUSH(&s->arena, s->stand_ins, (struct stand_in){page->path, text, (size_t)(end - text), NULL});
}

static const struct sighting *renamed_sighting(struct server *s, const struct view *view) {
  const struct sighting *name = wanted_sighting(s, view);
  if (!name) REFUSE(s, "there is no variable or macro here to rename");
  const char *spelling = symbol_name(name->symbol);
  if (is_alias(view->study, name)) return name;
  if (!name->entity->definition.source)
    REFUSE(s, "%s is %s, and cannot be renamed", spelling,
           is_unbound(name->entity) ? "unbound" : "built in");
  if (strcmp(spelling, name->entity->name) != 0)
    REFUSE(s, "%s has a prefix: rename %s where it is defined", spelling, name->entity->name);
  return name;
}

void prepare_rename(struct server *s) {
  struct view view = view_document(s, wanted_document(s));
  const struct sighting *name = renamed_sighting(s, &view);
  put_range(&s->out, NULL, view.page, name->span.start, name->span.end);
}

static bool is_one_word(struct server *s, const char *text) {
  struct outline outline = make_outline(&s->arena, text, strlen(text));
  const struct piece *word = outline.pieces.items;
  return outline.pieces.count == 1 && word->kind == PIECE_WORD && !word->is_unfinished &&
         word->end - word->start == outline.length;
}

void rename_entity(struct server *s) {
  struct view view = view_document(s, wanted_document(s));
  const struct sighting *name = renamed_sighting(s, &view);
  struct renaming r = {.search.visit = gather_edits,
                       .sought = sought_of(s, view.study, name->entity),
                       .old = symbol_name(name->symbol),
                       .new = json_text(s->parameters, "newName")};
  if (!r.new || !is_one_word(s, r.new)) REFUSE(s, "expected one name to change it to");
  gather_edits(s, view.study, &r.search);
  seek_names(s, view.study, &r.sought, &r.search);
  PUSH(&s->arena, r.search.words, r.new);
  if (name->entity->binding) search_workspace(s, &r.search);

  if (r.edits.count) qsort(r.edits.items, r.edits.count, sizeof *r.edits.items, compare_edits);
  put_json(&s->out, "{'changes':{");
  FOR_EACH (i, r.pages) put_edits(s, &r, r.pages.items[i]);
  put_json(&s->out, "}}");
  FOR_EACH (i, r.proofs) {
    const struct proof *before = &r.proofs.items[i];
    const struct study *study = study_file(s, before->path, false);
    struct proof after = study ? proof_of(s, study) : (struct proof){0};
    if (after.shape != before->shape || after.error_count > before->error_count)
      REFUSE(s, "with %s for %s, some name in %s, or in what it imports, would mean something else",
             r.new, r.old, before->path);
  }
}
