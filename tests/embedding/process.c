/* An instance leaves its process as it found it: memory, mappings, descriptors and signals. It
 * also takes no notice of the locale, if RINGTAIL_TEST_LOCALE names one with a decimal comma. */
#include "harness.h"

#include <dirent.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 1000, WARMING_ROUNDS = 20 };

static void make_round(unsigned flags) {
  ringtail *scheme = make_instance((ringtail_options){.flags = flags});
  CHECK(ringtail_keep(scheme, value_of(scheme, "(call-back open-input-file \"data/secret.scm\")")));
  CHECK(ringtail_to_string(scheme, value_of(scheme, "(make-string 300000 #\\a)"), NULL));
  CHECK_FAILS(scheme, "(if)", RINGTAIL_ERROR, "if");
  ringtail_destroy(scheme);
}

/* From the list of mappings, since under an emulator the kernel's totals include the emulator. */
static long mapped_pages(void) {
  malloc_trim(0);
  long pages = 0;
  char *line = NULL;
  size_t capacity = 0;
  FILE *file = fopen("/proc/self/maps", "r");
  while (file && getline(&line, &capacity, file) > 0) {
    char *dash = NULL;
    unsigned long start = strtoul(line, &dash, 16), end = strtoul(dash + 1, NULL, 16);
    pages += (long)(end - start) / sysconf(_SC_PAGESIZE);
  }
  free(line);
  CHECK(file && !fclose(file) && pages > 0);
  return pages;
}

static int open_descriptors(void) {
  int count = 0;
  DIR *directory = opendir("/proc/self/fd");
  CHECK(directory);
  while (directory && readdir(directory)) count++;
  CHECK(directory && !closedir(directory));
  return count;
}

/* AddressSanitizer keeps freed memory for a while, and looks for leaks itself. Otherwise the
 * allowances are for the caches of malloc, and are less than its smallest block in each round. */
static void test_rounds(unsigned flags) {
  for (int i = 0; i < WARMING_ROUNDS; i++) make_round(flags);
  int descriptors = open_descriptors();
  __attribute__((unused)) long pages = mapped_pages();
  __attribute__((unused)) size_t bytes = mallinfo2().uordblks;
  for (int i = 0; i < ROUNDS; i++) make_round(flags);
  CHECK(open_descriptors() == descriptors);
#ifndef __SANITIZE_ADDRESS__
  CHECK(mapped_pages() - pages < ROUNDS / 2);
  CHECK(mallinfo2().uordblks < bytes + 16 * ROUNDS);
#endif
}

static void test_signals_and_locale(unsigned flags) {
  struct sigaction before[NSIG] = {0}, after[NSIG] = {0};
  for (int i = 1; i < NSIG; i++) sigaction(i, NULL, &before[i]);
  const char *locale = getenv("RINGTAIL_TEST_LOCALE");
  if (locale) {
    CHECK(setlocale(LC_NUMERIC, locale));
    CHECK_TEXT(localeconv()->decimal_point, ",");
  }
  ringtail *scheme = make_instance((ringtail_options){.flags = flags});
  CHECK_EVAL(scheme, "(list 1.5 (string->number \"1234567890.12345678901234567890e-200\") 1234567)",
             "(1.5 1.2345678901234568e-191 1234567)");
  for (int i = 1; i < NSIG; i++) {
    sigaction(i, NULL, &after[i]);
    CHECK(before[i].sa_handler == after[i].sa_handler);
  }
  ringtail_destroy(scheme);
}

void run_tests(unsigned flags) {
  test_signals_and_locale(flags);
  test_rounds(flags);
}
