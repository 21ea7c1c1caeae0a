/* Bounded strings, strict numbers and spelling suggestions. */
#ifndef SP_BASE_TEXT_H
#define SP_BASE_TEXT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Both cut the text at `size` and return false if they had to. */
SP_PRINTF(3) bool sp_text_format(char *text, size_t size, const char *format, ...);
SP_PRINTF(3) bool sp_text_append(char *text, size_t size, const char *format, ...);
bool sp_text_copy(char *text, size_t size, const char *source);

/* Appends a space and the word, quoted if a shell would not take it as it is. */
bool sp_text_append_word(char *text, size_t size, const char *word);
/* The ending of a noun after that count. */
static inline const char *sp_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Removes white space from both ends, in place. */
char *sp_text_trim(char *text);
/* Whether the text can name a C macro. */
bool sp_text_is_identifier(const char *text);

/* The whole text must be the number: decimal digits, or a finite decimal fraction. */
bool sp_text_to_count(const char *text, uint32_t *value);
bool sp_text_to_real(const char *text, double *value);

/* Rounds exactly as printf does, and so as CLBlast's files are rounded. */
double sp_text_round(double value, int decimals);
/* The length of the first line with its line end, which may be LF, CR LF or CR. */
size_t sp_text_line_length(const char *text);

/* `words` ends with NULL. Finding ignores letter case and returns -1 for no match. */
int sp_words_find(const char *const *words, const char *text);
/* The most similar word, or NULL if more than a third of the letters would have to change. */
const char *sp_words_nearest(const char *const *words, const char *text);
/* Finds a word, or fails with a message about `what` that lists the words. */
sp_status sp_words_parse(const char *const *words, const char *what, const char *text,
                         uint32_t *index, sp_error *error);

#endif
