#include "base/source_file.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 64 };

typedef struct reader {
    FILE *out;
    char *seen[MOST_FILES];
    size_t count;
} reader;

static sp_status include(reader *r, const char *path, sp_error *error);

/* Tells the compiler where the next line came from, for its messages. */
static void mark_line(FILE *out, size_t line, const char *path) {
    const char *name = sp_file_name(path);
    fprintf(out, "#line %zu \"%.*s\"\n", line, (int)strcspn(name, "\"\\\n"), name);
}

static sp_status expand(reader *r, const char *path, char *text, sp_error *error) {
    char folder[PATH_MAX];
    sp_folder_of(path, folder);
    mark_line(r->out, 1, path);
    for (size_t number = 1; text; number++) {
        char *line = strsep(&text, "\n"), name[256], included[PATH_MAX];
        line[strcspn(line, "\r")] = '\0';
        bool includes = sscanf(line, " # include \"%255[^\"]\"", name) == 1;
        if (includes)
            sp_file_join(folder, name, included);
        /* A missing file is the compiler's to report: the line may be inside a comment or #if. */
        if (includes && sp_file_exists(included)) {
            SP_TRY(include(r, included, error));
            mark_line(r->out, number + 1, path);
        } else {
            fprintf(r->out, "%s\n", line);
        }
    }
    return SP_OK;
}

/* Each file is included once. */
static sp_status include(reader *r, const char *path, sp_error *error) {
    char real[PATH_MAX], *text;
    if (!sp_os_real_path(path, real))
        return sp_fail(error, SP_BAD_INPUT, "%s: no such source file", path);
    for (size_t i = 0; i < r->count; i++)
        if (strcmp(r->seen[i], real) == 0)
            return SP_OK;
    if (r->count == MOST_FILES)
        return sp_fail(error, SP_BAD_INPUT, "%s: more than the limit of %d source files", path,
                       MOST_FILES);
    if (!(r->seen[r->count] = strdup(real)))
        return sp_fail_memory(error);
    r->count++;
    SP_TRY(sp_file_read(real, SP_MEGABYTES(1), &text, error));
    sp_status status = expand(r, real, text, error);
    free(text);
    return status;
}

sp_status sp_source_file_read(const char *path, char **source, sp_error *error) {
    sp_os_memory memory;
    reader r = {.out = sp_os_memory_open(&memory)};
    if (!r.out)
        return sp_fail_memory(error);
    sp_status status = include(&r, path, error);
    if (!(*source = sp_os_memory_close(&memory)) && status == SP_OK)
        status = sp_fail_memory(error);
    while (r.count)
        free(r.seen[--r.count]);
    if (status != SP_OK) {
        free(*source);
        *source = NULL;
    }
    return status;
}
