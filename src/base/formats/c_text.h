/* Outside text inside C and C++ string literals. */
#ifndef SP_BASE_FORMATS_C_TEXT_H
#define SP_BASE_FORMATS_C_TEXT_H

#include <stdio.h>

/* Writes the literal with its quotes. Whatever the bytes, the compiler gives the same back. */
void sp_c_text_write(FILE *out, const char *text);
/* Reads the literal that starts at the first quote of `source`. Returns what follows, or NULL. */
const char *sp_c_text_read(const char *source, char *text, size_t size);

#endif
