/* Probes the packed rows on standard input. Prints the sum of their outcomes, and then millions of
 * warm probes a second, without and with distances. */
#include <gamechest.h>
#include <stdio.h>
#include <time.h>

enum { MOST_ROWS = 1000000, PASSES = 4 };

static uint32_t rows[MOST_ROWS][4];

int main(void) {
  const size_t count = fread(rows, sizeof rows[0], MOST_ROWS, stdin);
  for (int with_plies = 0; with_plies < 2; ++with_plies) {
    gamechest_tables* tables = gamechest_open("checkers", NULL, 0);
    double best = 0;
    for (int pass = 0; pass < PASSES; ++pass) {
      const clock_t began = clock();
      long sum = 0;
      for (size_t at = 0; at < count; ++at) {
        const uint32_t* row = rows[at];
        int outcome, plies;
        if (gamechest_probe(tables, row[0], row[1], row[2], (int)row[3], &outcome,
                            with_plies ? &plies : NULL) != GAMECHEST_FOUND) {
          return 1;
        }
        sum += outcome;
      }
      const double rate = count / 1e6 * CLOCKS_PER_SEC / (double)(clock() - began);
      if (rate > best) best = rate;
      if (!with_plies && !pass) printf("%ld\n", sum);
    }
    printf("%f\n", best);
    gamechest_close(tables);
  }
  return 0;
}
