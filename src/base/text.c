#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define SPACES " \t\r\n\f\v"

bool sp_text_format(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length >= 0 && (size_t)length < size;
}

bool sp_text_append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
    return length >= 0 && (size_t)length < size - used;
}

bool sp_text_copy(char *text, size_t size, const char *source) {
    size_t length = strnlen(source, size - 1);
    memcpy(text, source, length);
    text[length] = '\0';
    return source[length] == '\0';
}

bool sp_text_append_word(char *text, size_t size, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@" SP_OS_UNQUOTED;
    if (*word && !word[strspn(word, plain)])
        return sp_text_append(text, size, " %s", word);
    sp_text_append(text, size, " " SP_OS_QUOTE);
    for (; *word; word++)
        if (*word == *SP_OS_QUOTE)
            sp_text_append(text, size, SP_OS_QUOTED_QUOTE);
        else
            sp_text_append(text, size, "%c", *word);
    return sp_text_append(text, size, SP_OS_QUOTE);
}

char *sp_text_trim(char *text) {
    const char *start = text + strspn(text, SPACES);
    size_t length = strlen(start);
    while (length > 0 && strchr(SPACES, start[length - 1]))
        length--;
    memmove(text, start, length);
    text[length] = '\0';
    return text;
}

bool sp_text_is_identifier(const char *text) {
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS;
    return *text && !strchr(DIGITS, *text) && text[strspn(text, allowed)] == '\0';
}

bool sp_text_to_count(const char *text, uint32_t *value) {
    if (!*text || text[strspn(text, DIGITS)] != '\0')
        return false;
    unsigned long long number = strtoull(text, NULL, 10);
    *value = (uint32_t)number;
    return number <= UINT32_MAX;
}

bool sp_text_to_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value) && !text[strspn(text, DIGITS "+-.eE")];
}

double sp_text_round(double value, int decimals) {
    char text[400];
    sp_text_format(text, sizeof text, "%.*f", decimals, value);
    return strtod(text, NULL);
}

size_t sp_text_line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    return length + (strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0');
}

int sp_words_find(const char *const *words, const char *text) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], text) == 0)
            return i;
    return -1;
}

/* Edits between the first bytes of two words; swapping two neighbours counts as one. */
static int distance(const char *a, const char *b) {
    enum { LONGEST = 40 };
    int rows = (int)strnlen(a, LONGEST), columns = (int)strnlen(b, LONGEST);
    int edits[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i && j) {
                best = edits[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
                int gap =
                    1 + (edits[i - 1][j] < edits[i][j - 1] ? edits[i - 1][j] : edits[i][j - 1]);
                if (gap < best)
                    best = gap;
                bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                if (swapped && edits[i - 2][j - 2] + 1 < best)
                    best = edits[i - 2][j - 2] + 1;
            }
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

const char *sp_words_nearest(const char *const *words, const char *text) {
    const char *nearest = words[0];
    for (size_t i = 0; words[i]; i++)
        if (distance(words[i], text) < distance(nearest, text))
            nearest = words[i];
    if (!nearest)
        return NULL;
    size_t typed = strlen(text), known = strlen(nearest);
    return (size_t)distance(nearest, text) * 3 <= (typed > known ? typed : known) ? nearest : NULL;
}

sp_status sp_words_parse(const char *const *words, const char *what, const char *text,
                         uint32_t *index, sp_error *error) {
    int found = sp_words_find(words, text);
    if (found >= 0) {
        *index = (uint32_t)found;
        return SP_OK;
    }
    char list[512] = "";
    for (size_t i = 0; words[i]; i++)
        sp_text_append(list, sizeof list, "%s%s", i ? ", " : "", words[i]);
    const char *near = sp_words_nearest(words, text);
    return sp_fail(error, SP_BAD_INPUT, "unknown %s '%.80s'%s%s%s; use one of %s", what, text,
                   near ? " (nearest: '" : "", near ? near : "", near ? "')" : "", list);
}
