/* Mergesort of a linked list, in place: tail calls that store pointers. */
#include "input.h"

struct cell {
  long item;
  struct cell *next;
};

static void link_cells(struct cell *last, struct cell *a, struct cell *b) {
  if (!a || !b) {
    last->next = a ? a : b;
  } else if (b->item < a->item) {
    last->next = b;
    link_cells(b, a, b->next);
  } else {
    last->next = a;
    link_cells(a, a->next, b);
  }
}

static struct cell *merge(struct cell *a, struct cell *b) {
  struct cell head;
  link_cells(&head, a, b);
  return head.next;
}

/* Ends the list after `count` items, and gives the rest. */
static struct cell *cut(struct cell *items, long count) {
  if (!items) return NULL;
  struct cell *rest = items->next;
  if (count > 1) return cut(rest, count - 1);
  items->next = NULL;
  return rest;
}

static struct cell *sort(struct cell *items, long count) {
  if (count < 2) return items;
  long half = count / 2;
  struct cell *rest = cut(items, half);
  struct cell *left = sort(items, half);
  return merge(left, sort(rest, count - half));
}

static long checksum(const struct cell *items, long sum) {
  return items ? checksum(items->next, (sum * 31 + items->item) % 1000000007) : sum;
}

int main(void) {
  long count = read_size();
  struct cell *cells = calloc(count, sizeof *cells), *items = NULL;
  if (!cells) return 1;
  for (long i = 0, seed = 1; i < count; i++, seed = seed * 48271 % 2147483647) {
    cells[i] = (struct cell){seed, items};
    items = &cells[i];
  }
  printf("%ld\n", checksum(sort(items, count), 0));
  free(cells);
}
