#include "clblast/identity.h"

#include "base/text.h"

#include <string.h>

const char *const sp_device_types[5] = {"GPU", "CPU", "accelerator", "default", NULL};

int sp_name_compare(const char *a, const char *b) {
    return strncmp(a, b, SP_NAME_COMPARED);
}

static size_t product_length(const char *name) {
    const char *versions = strstr(name, " (");
    size_t length = strlen(name);
    return versions && name[length - 1] == ')' ? (size_t)(versions - name) : length;
}

bool sp_name_same_product(const char *a, const char *b) {
    size_t length = product_length(a);
    return length == product_length(b) && strncmp(a, b, length) == 0;
}

bool sp_is_adreno(const char *vendor, const char *type) {
    return strcmp(vendor, "QUALCOMM") == 0 && strcmp(type, "GPU") == 0;
}

bool sp_identity_overlaps(const sp_identity *a, const sp_identity *b) {
    bool generic = sp_is_adreno(a->vendor, a->type) && (!*a->architecture || !*b->architecture);
    return !sp_name_compare(a->name, b->name) && !strcmp(a->vendor, b->vendor) &&
           !strcmp(a->type, b->type) && (generic || !strcmp(a->architecture, b->architecture));
}

static void take(char part[SP_LABEL_SIZE], const char *start, const char *end) {
    sp_text_format(part, SP_LABEL_SIZE, "%.*s", (int)(end - start), start);
    sp_text_trim(part);
}

/* The length of the device type that stands at `at` between a space and the end of the vendor. */
static size_t type_length(const char *at) {
    const char *const *types = sp_device_types;
    for (size_t i = 0; types[i] && at[-1] == ' '; i++) {
        size_t length = strlen(types[i]);
        if (!strncmp(at, types[i], length) &&
            (!strcmp(at + length, ")") || !strncmp(at + length, ", ", 2)))
            return length;
    }
    return 0;
}

/* Names and architectures hold parentheses and commas too, so this reads from the end. */
void sp_identity_parse(const char *text, sp_identity *identity) {
    const char *end = text + strlen(text), *type = end;
    *identity = (sp_identity){0};
    while (type > text && !type_length(type))
        type--;
    const char *opening = type;
    while (opening > text && strncmp(opening, " (", 2) != 0)
        opening--;
    if (type == text || strncmp(opening, " (", 2) != 0 || end[-1] != ')') {
        take(identity->name, text, end);
        return;
    }
    const char *after = type + type_length(type);
    take(identity->name, text, opening);
    take(identity->vendor, opening + 2, type);
    take(identity->type, type, after);
    if (*after == ',')
        take(identity->architecture, after + 2, end - 1);
}

static bool compare_texts(const char *a, const char *b, bool or_generic) {
    sp_identity x, y;
    sp_identity_parse(a, &x);
    sp_identity_parse(b, &y);
    return sp_identity_overlaps(&x, &y) && (or_generic || !strcmp(x.architecture, y.architecture));
}

bool sp_identity_text_same(const char *a, const char *b) {
    return compare_texts(a, b, false);
}

bool sp_identity_text_overlaps(const char *a, const char *b) {
    return compare_texts(a, b, true);
}
