/* The one-line formats: problems, shapes, settings and C literals. Kernel sources are read from a
 * file, which the other parsers are spared. */
#include "base/file.h"
#include "base/formats/c_text.h"
#include "base/source_file.h"
#include "base/text.h"
#include "blas/problem.h"
#include "clblast/parameters.h"
#include "support/fuzz.h"

static void fuzz_line(const char *line) {
    sp_problem problem = {0}, again;
    sp_settings settings;
    sp_error error;
    char text[SP_SETTINGS_TEXT];
    sp_problem_parse_shape(&problem, line, &error);
    if (sp_problem_parse(line, &problem, &error) == SP_OK) {
        sp_problem_format(&problem, text);
        fuzz_require(sp_problem_parse(text, &again, NULL) == SP_OK &&
                     memcmp(&problem, &again, sizeof again) == 0);
    }
    if (sp_settings_parse(&settings, line, &error) == SP_OK)
        sp_settings_format(&settings, text);
    sp_c_text_read(line, text, 16);
}

static void fuzz_source(const char *text) {
    char folder[PATH_MAX], path[PATH_MAX], *source;
    if (!strstr(text, "include") || strchr(text, '/'))
        return;
    fuzz_require(sp_os_temporary_folder(folder));
    sp_file_join(folder, "kernel.cl", path);
    FILE *file = sp_os_open(path, SP_OS_WRITE);
    fuzz_require(file && fputs(text, file) >= 0 && fclose(file) == 0);
    if (sp_source_file_read(path, &source, NULL) == SP_OK)
        free(source);
    sp_os_remove(path);
    sp_os_remove(folder);
}

void fuzz_text(const char *text) {
    char *copy = strdup(text), *rest = copy;
    for (int line = 0; rest && line < 4; line++)
        fuzz_line(strsep(&rest, "\n"));
    free(copy);
    fuzz_source(text);
}
