/* The last stage: the files of one precision's result. */
#include "base/text.h"
#include "clblast/files/tuner_file.h"
#include "database/extents.h"
#include "database/files/header.h"
#include "database/files/user_files.h"
#include "database/submission.h"
#include "pipeline/pipeline.h"
#include "report/result_table.h"

#include <errno.h>
#include <string.h>

typedef struct destination {
    const sp_pipeline *pipeline;
    const char *folder;
    const sp_listener *files;
} destination;

static sp_status open_in(const destination *to, const char *name, sp_output *output,
                         sp_error *error) {
    char path[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/%s", to->folder, name);
    const sp_pipeline *p = to->pipeline;
    if (p->input && sp_file_same(path, p->input))
        return sp_fail(error, SP_BAD_INPUT,
                       "writing %s would replace the file that was read; choose another folder",
                       path);
    SP_TRY(sp_user_files_spare(path, p->database, p->store, error));
    SP_TRY(sp_output_open(output, path, error));
    sp_note(to->files, "%s", path);
    return SP_OK;
}

static sp_status write_tables(const destination *to, const sp_results *results, sp_error *error) {
    for (const sp_result *result = results->first; result; result = result->next) {
        char name[SP_TABLE_NAME];
        sp_output output;
        if (!sp_result_table_name(result, results, name))
            continue;
        SP_TRY(open_in(to, name, &output, error));
        sp_result_table_write(output.stream, result);
        SP_TRY(sp_output_close(&output, SP_OK, error));
    }
    return SP_OK;
}

/* The files of CLBlast's routine tuners, under their names. Its database has no place for a T from
 * a workload. */
static sp_status write_tuner_files(const destination *to, const sp_db *sections, sp_error *error) {
    for (size_t i = 0; i < sections->count; i++) {
        const sp_section *section = &sections->sections[i];
        const sp_kernel *kernel = sp_kernel_find(section->family);
        if ((kernel ? kernel->budget > 0 : !sp_section_is_single_size(section)) ||
            section->own.shape_count)
            continue;
        char name[128];
        sp_text_format(name, sizeof name, "clblast_%s_%s.json",
                       kernel ? kernel->files->stem : section->family,
                       sp_precision_names[section->precision]);
        sp_output output;
        SP_TRY(open_in(to, name, &output, error));
        SP_TRY(sp_output_close(
            &output, sp_tuner_file_write(output.stream, section, section->family, error), error));
    }
    return SP_OK;
}

/* A file of CLBlast's own tuner may have taken an hour to measure. */
static sp_status set_aside(const destination *to, const char *name, sp_error *error) {
    char path[PATH_MAX], old[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/%s", to->folder, name);
    if (!sp_file_exists(path) || sp_tuner_file_is_ours(path))
        return SP_OK;
    SP_TRY(sp_user_files_spare(path, to->pipeline->database, to->pipeline->store, error));
    sp_text_format(old, sizeof old, "%s.old", path);
    for (int number = 2; sp_file_exists(old); number++)
        sp_text_format(old, sizeof old, "%s.old%d", path, number);
    if (!sp_os_rename(path, old))
        return sp_fail(error, SP_FAILED, "cannot rename %s: %s", path, strerror(errno));
    sp_note(to->pipeline->listener, "the earlier %s is now %s", name, old);
    return SP_OK;
}

static sp_status write_kernel_files(const destination *to, const sp_db *sections, sp_error *error) {
    for (const sp_section *s = sections->sections; s < sections->sections + sections->count; s++) {
        const sp_kernel *kernel = sp_kernel_find(s->family);
        if (!sp_section_is_standard(s) || !kernel->budget)
            continue;
        const struct sp_family_file *file = kernel->files;
        file += file->tuned && strcmp(file->tuned, s->kernel) != 0;
        char name[128];
        sp_text_format(name, sizeof name, "clblast_%s_%s.json", file->stem,
                       sp_precision_names[s->precision]);
        sp_output output;
        SP_TRY(set_aside(to, name, error));
        SP_TRY(open_in(to, name, &output, error));
        SP_TRY(sp_output_close(&output, sp_tuner_file_write(output.stream, s, file->stem, error),
                               error));
    }
    return SP_OK;
}

static sp_status write_header(const destination *to, const sp_db *db, sp_error *error) {
    sp_db copy;
    sp_output output;
    sp_status status = sp_db_select(db, &(sp_db_filter){.precision = -1}, &copy, error);
    if (status == SP_OK)
        status = open_in(to, "switchpoint_db.h", &output, error);
    if (status == SP_OK)
        status =
            sp_output_close(&output, sp_header_write(output.stream, &copy, NULL, error), error);
    sp_db_free(&copy);
    return status;
}

sp_status sp_pipeline_write(const sp_pipeline *p, const sp_tuned *tuned, const char *folder,
                            const sp_listener *files, sp_error *error) {
    const destination to = {p, folder, files};
    SP_TRY(write_tables(&to, &tuned->tuning.results, error));
    if (tuned->sections.count == 0)
        return SP_OK;
    if (tuned->posts_kernels)
        SP_TRY(write_kernel_files(&to, &tuned->sections, error));
    SP_TRY(write_tuner_files(&to, &tuned->sections, error));
    SP_TRY(write_tuner_files(&to, &tuned->single_size, error));
    return write_header(&to, &p->db, error);
}
