/* Drivers report names as bytes, in UTF-8 or in Latin-1. Such text is kept as it came, and made
 * UTF-8 only where it is shown: a byte that is not part of a UTF-8 character is read as Latin-1. */
#ifndef SP_BASE_UTF8_H
#define SP_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Gives the next character and moves past it. At the end it gives 0 and stays. */
uint32_t sp_utf8_next(const char **text);
void sp_utf8_put(FILE *out, uint32_t character);
bool sp_utf8_is_valid(const char *text);
/* Whether the two read the same, whichever encoding each is in. */
bool sp_utf8_same(const char *a, const char *b);
/* The text as UTF-8. The caller frees it. It is NULL if memory runs out. */
char *sp_utf8_copy(const char *text);

#endif
