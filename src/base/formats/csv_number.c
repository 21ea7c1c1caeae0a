#include "base/formats/csv_number.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

bool sp_cell_is_numeric(const char *text) {
    return isdigit((unsigned char)text[strspn(text, "+-.,")]) &&
           !text[strspn(text, DIGITS "+-.,' eEkKM")];
}

bool sp_cell_is_digits(const char *text) {
    return *text && !text[strspn(text, DIGITS)];
}

/* How many groups of three digits follow the first digits, as in 1,250,000.5, and what is left. */
static size_t count_groups(const char *text, const char **rest) {
    text += *text == '+';
    size_t lead = strspn(text, DIGITS), groups = 0;
    *rest = text + lead;
    if (lead == 0 || lead > 3 || *text == '0')
        return 0;
    for (; **rest && strchr(".,' ", **rest) && strspn(*rest + 1, DIGITS) == 3; *rest += 4)
        groups++;
    return groups;
}

static sp_status ambiguous(const char *name, const char *text, sp_error *error) {
    return sp_fail(error, SP_BAD_INPUT,
                   "%s '%s' is ambiguous; write it without thousands separators, and any decimals "
                   "with more or fewer than three digits",
                   name, text);
}

/* `*doubtful` becomes the mark that could be a thousands separator, or 0. */
static sp_status parse(sp_numbers *numbers, const char *name, const char *text, double *value,
                       char *doubtful, sp_error *error) {
    char copy[SP_CELL_SIZE];
    sp_text_copy(copy, sizeof copy, text);
    const char *rest, *mark = strpbrk(text, ".,");
    size_t groups = count_groups(text, &rest);
    if (mark)
        copy[mark - text] = '.';
    if (!sp_text_to_real(copy, value))
        return groups && sp_cell_is_numeric(text)
                   ? sp_fail(error, SP_BAD_INPUT,
                             "%s '%s' is ambiguous; write it without thousands separators", name,
                             text)
                   : sp_fail(error, SP_BAD_INPUT, "%s '%s' is not a number", name, text);
    *doubtful = 0;
    if (!mark)
        return SP_OK;
    if (groups && !*rest) {
        *doubtful = *mark;
        return SP_OK;
    }
    if (numbers->decimal_mark && numbers->decimal_mark != *mark)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s '%s' is ambiguous, since earlier numbers have a '%c'; use one decimal "
                       "mark and no thousands separators",
                       name, text, numbers->decimal_mark);
    numbers->decimal_mark = *mark;
    return SP_OK;
}

sp_status sp_number_real(sp_numbers *numbers, const char *name, const char *text, double *value,
                         sp_error *error) {
    char doubtful;
    SP_TRY(parse(numbers, name, text, value, &doubtful, error));
    numbers->unmarked |= sp_cell_is_digits(text);
    struct sp_doubt *doubt = &numbers->doubts[doubtful == ','];
    if (doubtful && !doubt->name) {
        *doubt = (struct sp_doubt){numbers->line, name, ""};
        sp_text_copy(doubt->text, sizeof doubt->text, text);
    }
    return SP_OK;
}

sp_status sp_number_whole(sp_numbers *numbers, const char *name, const char *text, double least,
                          double *value, sp_error *error) {
    char doubtful;
    SP_TRY(parse(numbers, name, text, value, &doubtful, error));
    if (doubtful)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s '%s' is ambiguous; write it without thousands separators or decimals",
                       name, text);
    if (*value < least || *value != floor(*value))
        return sp_fail(error, SP_BAD_INPUT, "%s '%s' is not a whole number from %.0f up", name,
                       text, least);
    return SP_OK;
}

/* If nothing else decides, a table in which every number has three digits after the mark is read as
 * having three decimals. For a comma, that holds only if semicolons separate the cells, which is
 * how spreadsheets write such tables. */
static bool is_decimal(const sp_numbers *numbers, char mark) {
    if (numbers->decimal_mark)
        return numbers->decimal_mark == mark;
    bool both = numbers->doubts[0].name && numbers->doubts[1].name;
    return !numbers->unmarked && !both && (mark == '.' || numbers->separator == ';');
}

sp_status sp_numbers_settle(sp_numbers *numbers, sp_error *error) {
    for (size_t i = SP_COUNT(numbers->doubts); i-- > 0;) {
        const struct sp_doubt *doubt = &numbers->doubts[i];
        if (doubt->name && !is_decimal(numbers, i ? ',' : '.')) {
            numbers->line = doubt->line;
            return ambiguous(doubt->name, doubt->text, error);
        }
    }
    return SP_OK;
}
