#include "clblast/files/tree_runtime.h"

#include "base/embedded.h"
#include "base/file.h"
#include "database/files/table_source.h"
#include "runtime/interface.h"

#include <stdlib.h>
#include <string.h>

#define BUILD_FILE "CMakeLists.txt"
#define BUILD_LINE "include(${CMAKE_CURRENT_LIST_DIR}/src/switchpoint/switchpoint.cmake)"
#define MOST_BYTES SP_MEGABYTES(256)

typedef struct writer {
    const char *root;
    bool dry_run;
    cJSON *files;
} writer;

bool sp_tree_has_library(const char *root) {
    char path[PATH_MAX];
    sp_file_join(root, "src/clblast.cpp", path);
    return sp_file_exists(path);
}

static sp_status read_build(const char *root, char **text, sp_error *error) {
    char path[PATH_MAX];
    sp_file_join(root, BUILD_FILE, path);
    *text = NULL;
    if (sp_file_exists(path))
        SP_TRY(sp_file_read(path, MOST_BYTES, text, error));
    if (*text && strstr(*text, "add_library(clblast"))
        return SP_OK;
    free(*text);
    *text = NULL;
    return sp_fail(
        error, SP_BAD_INPUT,
        "%s does not build the target clblast, so the runtime cannot be added to it; use "
        "'switchpoint db header' for a CLBlast with another build, or --rows-only",
        path);
}

sp_status sp_tree_check_build(const char *root, sp_error *error) {
    char *text;
    SP_TRY(read_build(root, &text, error));
    free(text);
    return SP_OK;
}

static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\n");
    return length + (text[length] != '\0');
}

/* Lists the lines that lie between what the two texts share at their start and at their end. */
static void list_changes(cJSON *changes, const char *old, const char *new) {
    size_t line = 1;
    for (size_t length;
         *old && !strncmp(old, new, length = line_length(old)) && length == line_length(new);
         line++) {
        old += length;
        new += length;
    }
    const char *old_end = old + strlen(old), *new_end = new + strlen(new);
    for (const char *a = old_end, *b = new_end; a > old && b > new && * --a == *--b;) {
        if ((a == old || a[-1] == '\n') && (b == new || b[-1] == '\n')) {
            old_end = a;
            new_end = b;
        }
    }
    for (; old < old_end || new < new_end; line++) {
        cJSON *change = sp_json_append(changes);
        cJSON_AddNumberToObject(change, "line", (double)line);
        if (old < old_end)
            sp_json_put_text(change, "old", "%.*s", (int)strcspn(old, "\r\n"), old);
        if (new < new_end)
            sp_json_put_text(change, "new", "%.*s", (int)strcspn(new, "\r\n"), new);
        old += line_length(old);
        new += line_length(new);
    }
}

static sp_status put(const writer *w, const char *name, const char *text, sp_error *error) {
    char path[PATH_MAX], *old = NULL;
    sp_file_join(w->root, name, path);
    if (sp_file_exists(path))
        SP_TRY(sp_file_read(path, MOST_BYTES, &old, error));
    bool same = old && strcmp(old, text) == 0;
    if (!same) {
        cJSON *file = sp_json_append(w->files);
        cJSON_AddStringToObject(file, "file", path);
        cJSON_AddBoolToObject(file, "added", !old);
        list_changes(cJSON_AddArrayToObject(file, "changes"), old ? old : "", text);
    }
    free(old);
    if (same || w->dry_run)
        return SP_OK;
    sp_output output;
    SP_TRY(sp_folder_prepare_for(path, error));
    SP_TRY(sp_output_open(&output, path, error));
    fputs(text, output.stream);
    return sp_output_close(&output, SP_OK, error);
}

static void write_cmake(FILE *out) {
#define CXX_NAME(P, T, R, prefix, name, Name, ...) "    " #Name "\n"
    const char *mark = "# @routines\n", *at = strstr(sp_embedded_tree_cmake, mark);
    fprintf(out, "%.*s%s%s", (int)(at - sp_embedded_tree_cmake), sp_embedded_tree_cmake,
            SP_IN_ALL(CXX_NAME, , , , , , ) SP_IN_ALL_BUT_HALF(CXX_NAME, , , , )
                SP_IN_REAL(CXX_NAME, , , , ) SP_IN_COMPLEX(CXX_NAME, , , , )
                    SP_BY_REAL_TYPE(CXX_NAME, , , , ) SP_BY_BOTH_TYPES(CXX_NAME, , , , ),
            at + strlen(mark));
}

/* The line gets the file's own line end. */
static sp_status write_build(FILE *out, const char *root, sp_error *error) {
    char *text;
    SP_TRY(read_build(root, &text, error));
    const char *end = strstr(text, "\r\n") ? "\r\n" : "\n";
    fputs(text, out);
    if (!strstr(text, "\n" BUILD_LINE))
        fprintf(out, "%s%s%s", text[strlen(text) - 1] == '\n' ? "" : end, BUILD_LINE, end);
    free(text);
    return SP_OK;
}

sp_status sp_tree_add_runtime(const sp_db *db, const char *root, bool dry_run, cJSON *files,
                              const sp_listener *listener, sp_error *error) {
    enum { TABLES, CMAKE, BUILD, MADE };
    static const char *const names[MADE] = {"src/switchpoint/tables.inc",
                                            "src/switchpoint/switchpoint.cmake", BUILD_FILE};
    const writer w = {root, dry_run, files};
    SP_TRY(put(&w, "include/clblast_switchpoint.h", sp_embedded_tree_interface, error));
    sp_status status = put(&w, "src/switchpoint/runtime.cpp", sp_embedded_tree_runtime, error);
    for (int i = 0; i < MADE && status == SP_OK; i++) {
        sp_os_memory memory;
        FILE *out = sp_os_memory_open(&memory);
        if (out && i == TABLES) {
            fputs("/* Generated by `switchpoint db export`: a table for each device and precision. "
                  "*/\n",
                  out);
            status = sp_tables_write_c(out, db, listener, error);
        } else if (out && i == CMAKE) {
            write_cmake(out);
        } else if (out) {
            status = write_build(out, root, error);
        }
        char *text = sp_os_memory_close(&memory);
        if (status == SP_OK)
            status = text ? put(&w, names[i], text, error) : sp_fail_memory(error);
        free(text);
    }
    return status;
}
