/* Looks up First Position in the endgame tables, with no Python. See docs/embedding.md. */
#include <gamechest.h>
#include <stdio.h>

#define SQUARE(number) (UINT32_C(1) << ((number) - 1))

int main(int count, char** arguments) {
  static const char* const outcomes[] = {"loss", "draw", "win"};
  const uint32_t black = SQUARE(12) | SQUARE(28), white = SQUARE(19) | SQUARE(23);
  const uint32_t kings = SQUARE(28) | white;
  int outcome, plies, status;

  gamechest_tables* tables = gamechest_open("checkers", count > 1 ? arguments[1] : NULL, 0);
  status = gamechest_probe(tables, black, white, kings, 1, &outcome, &plies);
  gamechest_close(tables);

  if (status == GAMECHEST_FOUND) {
    printf("%s in %d plies\n", outcomes[outcome + 1], plies);
  } else if (status == GAMECHEST_NOT_HELD) {
    fputs("not in the tables: run `gamechest tables build checkers 4`\n", stderr);
  } else {
    fprintf(stderr, "error %d\n", status);
  }
  return status != GAMECHEST_FOUND;
}
