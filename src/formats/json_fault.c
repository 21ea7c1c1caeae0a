#include "formats/json_fault.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char CUT_OFF[] = "the file was cut off, or a closing bracket is missing";
static const char TOO_DEEP[] = "too deep";

/* The functions below return NULL, or the cause of a fault with `at` on the fault. */
typedef struct scanner {
    const char *at;
    const char *key; /* the opening quote of the last field's name */
    int key_length;
} scanner;

static bool is_among(char c, const char *set) {
    return c && strchr(set, c);
}

static bool starts(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static char peek(scanner *s) {
    s->at += strspn(s->at, " \t\r\n");
    return *s->at;
}

/* The cause for what can stand nowhere in JSON, or else `otherwise`. */
static const char *stray(const scanner *s, const char *otherwise) {
    static const char comment[] = "JSON has no comments; remove this one",
                      curly[] = "these quotes are typographic; write straight double quotes",
                      conflict[] = "a merge conflict is marked here; resolve it",
                      unseen[] = "there is an invisible character, such as a no-break space; "
                                 "remove it";
    static const char *const signs[][2] = {
        {"//", comment},
        {"/*", comment},
        {"#", comment},
        {"'", "text needs double quotes, not single ones"},
        {"“", curly},
        {"”", curly},
        {"‘", curly},
        {"„", curly},
        {"<<<<<<<", conflict},
        {"=======", conflict},
        {"\xC2\xA0", unseen},
        {"\xE2\x80\x8B", unseen},
        {"\xEF\xBB\xBF", unseen},
        {";", "a semicolon stands here; JSON has only commas"},
    };
    for (size_t i = 0; i < SP_COUNT(signs); i++)
        if (starts(s->at, signs[i][0]))
            return signs[i][1];
    return *s->at ? otherwise : CUT_OFF;
}

static const char *scan_text(scanner *s) {
    for (s->at++; *s->at != '"'; s->at++) {
        if (!s->at[strspn(s->at, "\r\n")])
            return CUT_OFF;
        if (is_among(*s->at, "\r\n"))
            return "a closing double quote is missing on this line";
        if (*s->at != '\\' || !s->at[1])
            continue;
        s->at++;
        size_t digits = strspn(s->at + 1, "0123456789abcdefABCDEF");
        if (*s->at == 'u' ? digits < 4 && s->at[1 + digits] : !is_among(*s->at, "\"\\/bfnrt"))
            return "a backslash in text must be doubled";
    }
    s->at++;
    return NULL;
}

static const char *scan_word(scanner *s) {
    static const char *const words[] = {"true", "false", "null", NULL};
    size_t length = 0;
    while (isalnum((unsigned char)s->at[length]) || is_among(s->at[length], "+-._"))
        length++;
    char word[64];
    sp_text_copy(word, length < sizeof word ? length + 1 : sizeof word, s->at);
    bool numeric = isdigit((unsigned char)word[is_among(*word, "+-.")]);
    int known = sp_words_find(words, word);
    if (numeric ? !is_among(*word, "+.") && sp_text_to_real(word, &(double){0})
                : known >= 0 && strcmp(word, words[known]) == 0) {
        s->at += length;
        return NULL;
    }
    if (!s->at[length])
        return CUT_OFF;
    if (numeric)
        return "write a number as in 0.5 or 12, without a unit, a + or a bare point";
    if (known >= 0 || strcmp(word, "None") == 0)
        return "write true, false and null so, in lower case";
    if (sp_words_find((const char *[]){"nan", "inf", "infinity", NULL}, word + (*word == '-')) >= 0)
        return "JSON has no NaN or infinity; write a number, or remove the entry";
    return stray(s, is_among(*s->at, ",}]") ? "a value is missing" : "text needs double quotes");
}

static const char *scan_key(scanner *s) {
    if (peek(s) != '"')
        return stray(s, is_among(*s->at, "{[")
                            ? "a field's name is missing, or the } of the object before"
                            : "a field's name needs double quotes");
    const char *key = s->at, *cause = scan_text(s);
    if (cause)
        return cause;
    const char *end = s->at;
    if (peek(s) != ':') {
        cause = stray(s, isalnum((unsigned char)*end) || end[-2] == ' ' || end[-2] == ':'
                             ? "the field's name lacks its closing double quote, or its colon"
                             : "a colon must follow the field's name");
        s->at = end;
        return cause;
    }
    s->key = key;
    s->key_length = end - key < 40 ? (int)(end - key) : 40;
    s->at++;
    return NULL;
}

/* After a value that ends at `end`, neither a comma nor the right bracket follows. */
static const char *after_value(scanner *s, const char *end, char closing) {
    if (is_among(*s->at, "]}"))
        return closing == '}' ? "a ] stands where a } must close the object"
                              : "a } stands where a ] must close the list";
    if (*s->at == ':' && closing == ']')
        return "a field stands in a list; a ] or a { is missing before it";
    const char *cause = stray(s, NULL);
    if (cause)
        return cause;
    bool same_line = strcspn(end, "\r\n") >= (size_t)(s->at - end);
    bool inner_quote =
        same_line && end[-1] == '"' && (*s->at == '"' ? s->at == end : !is_among(*s->at, "{["));
    bool unit = same_line && isdigit((unsigned char)end[-1]) && isalpha((unsigned char)*s->at);
    s->at = end;
    return inner_quote ? "double quotes inside text need a backslash, or a closing one is missing"
           : unit      ? "write a number without its unit"
                       : "a comma is missing after the value";
}

static const char *scan_value(scanner *s, int depth);

static const char *scan_items(scanner *s, int depth) {
    char closing = *s->at++ == '{' ? '}' : ']';
    if (depth > SP_JSON_DEPTH_MAX + 2)
        return TOO_DEEP;
    while (peek(s) != closing) {
        if (*s->at == ',')
            return "there is one comma too many; remove it";
        if (is_among(*s->at, "]}"))
            return after_value(s, s->at, closing);
        const char *cause = closing == '}' ? scan_key(s) : NULL;
        if (cause || (cause = scan_value(s, depth)))
            return cause;
        const char *end = s->at;
        if (peek(s) == closing)
            break;
        if (*s->at != ',')
            return after_value(s, end, closing);
        const char *comma = s->at++;
        if (closing == '}' && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)*s->at))
            return "a number has a decimal comma; write a point, and no thousands separator";
        if (peek(s) == closing) {
            s->at = comma;
            return closing == '}' ? "a trailing comma stands before }; remove it"
                                  : "a trailing comma stands before ]; remove it";
        }
    }
    s->at++;
    return NULL;
}

static const char *scan_value(scanner *s, int depth) {
    return is_among(peek(s), "{[") ? scan_items(s, depth + 1)
           : *s->at == '"'         ? scan_text(s)
                                   : scan_word(s);
}

static const char *scan_document(scanner *s) {
    if (!peek(s))
        return "the file is empty; write it again";
    if (!is_among(*s->at, "{["))
        return stray(s, *s->at == '<' ? "it is a web page or XML; download the raw file"
                                      : "it must be an object, starting with {");
    const char *cause = scan_value(s, 0);
    if (cause || !peek(s))
        return cause;
    return stray(s, *s->at == '{'            ? "a second object follows; keep one in each file"
                    : is_among(*s->at, "]}") ? "there is one closing bracket too many"
                                             : "text follows the document's closing bracket; "
                                               "remove it, or a bracket too many before it");
}

bool sp_json_is_cut_off(const char *text) {
    return scan_document(&(scanner){.at = text}) == CUT_OFF;
}

sp_status sp_json_check(const char *text, sp_error *error) {
    scanner s = {.at = text};
    const char *cause = scan_document(&s);
    if (cause == TOO_DEEP)
        return sp_fail(error, SP_BAD_INPUT, "nested deeper than the limit of %d levels",
                       SP_JSON_DEPTH_MAX);
    if (!cause)
        return SP_OK;
    while (!s.at[strspn(s.at, " \t\r\n")] && s.at > text && is_among(s.at[-1], " \t\r\n"))
        s.at--;
    size_t line = 1;
    for (const char *p = text; p < s.at; p++)
        line += *p == '\n' || (*p == '\r' && p[1] != '\n');
    return sp_fail(error, SP_BAD_INPUT, "line %zu%s%.*s: not valid JSON: %s", line,
                   s.key ? ", at or after the field " : "", s.key_length, s.key ? s.key : "",
                   cause);
}

sp_status sp_json_explain(const char *text, sp_error *error) {
    if (text[strspn(text, " \t\r\n")] == '[')
        return sp_fail(error, SP_BAD_INPUT, "it is a list; it must be an object, starting with {");
    SP_TRY(sp_json_check(text, error));
    return sp_fail(error, SP_BAD_INPUT,
                   "not valid JSON: a \\u escape is half of a character; write the character");
}
