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
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct destination {
    const sp_pipeline *pipeline;
    const char *folder;
    const sp_listener *files;
} destination;

/* Tells from a file's text whether `tune` wrote it for this device, and so may replace it. */
typedef bool recogniser(const destination *to, const char *text);

static bool is_foreign(const destination *to, const char *path, recogniser *is_ours) {
    char *text = NULL;
    bool foreign = sp_file_exists(path) && !sp_file_is_folder(path) &&
                   (sp_file_read(path, SP_MEGABYTES(64), &text, NULL) != SP_OK ||
                    (*text && !is_ours(to, text)));
    free(text);
    return foreign;
}

/* Where another's file has the name, ours gets the first free number before its ending. */
static sp_status open_in(const destination *to, const char *name, recogniser *is_ours,
                         sp_output *output, sp_error *error) {
    char wanted[PATH_MAX], path[PATH_MAX];
    sp_text_format(wanted, sizeof wanted, "%s/%s", to->folder, name);
    const sp_pipeline *p = to->pipeline;
    if (p->input && sp_file_same(wanted, p->input))
        return sp_fail(error, SP_BAD_INPUT,
                       "writing %s would replace the file that was read; choose another folder",
                       wanted);
    SP_TRY(sp_user_files_spare(wanted, p->database, p->store, error));
    const char *ending = strrchr(wanted, '.');
    sp_text_copy(path, sizeof path, wanted);
    for (int number = 2;
         is_foreign(to, path, is_ours) || (p->input && sp_file_same(path, p->input)); number++)
        sp_text_format(path, sizeof path, "%.*s.%d%s", (int)(ending - wanted), wanted, number,
                       ending);
    if (strcmp(path, wanted) != 0)
        sp_note(
            p->listener,
            "%s is left as it is, since 'tune' did not write it for this device; the new one is %s",
            wanted, sp_file_name(path));
    SP_TRY(sp_output_open(output, path, error));
    sp_note(to->files, "%s", path);
    return SP_OK;
}

static const sp_identity *identity_of(const destination *to) {
    const sp_backend *backend = to->pipeline->backend;
    return &(backend ? backend->info : &sp_replayed_device)->identity;
}

static bool is_table(const destination *to, const char *text) {
    (void)to;
    return sp_result_table_is_ours(text);
}

static bool is_tuner_file(const destination *to, const char *text) {
    return sp_tuner_file_is_ours(text, identity_of(to));
}

/* The first line of the header names the device and the profile by a hash. */
static void mark_header(const destination *to, char mark[SP_LABEL_SIZE]) {
    const sp_pipeline *p = to->pipeline;
    char whose[SP_IDENTITY_TEXT + SP_LABEL_SIZE];
    sp_identity_format(identity_of(to), whose);
    sp_text_append(whose, sizeof whose, "%s", p->profile ? p->profile->name : "");
    sp_text_format(
        mark, SP_LABEL_SIZE,
        "/* `switchpoint tune` replaces this file for as long as it has this line (%08" PRIx32
        "). */\n",
        (uint32_t)sp_hash(SP_HASH_START, whose, strlen(whose)));
}

static bool is_header(const destination *to, const char *text) {
    char mark[SP_LABEL_SIZE];
    mark_header(to, mark);
    return sp_starts_with(text, mark);
}

static sp_status write_tables(const destination *to, const sp_results *results, sp_error *error) {
    for (const sp_result *result = results->first; result; result = result->next) {
        char name[SP_TABLE_NAME];
        sp_output output;
        if (!sp_result_table_name(result, results, name))
            continue;
        SP_TRY(open_in(to, name, is_table, &output, error));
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
            section->extras.shape_count)
            continue;
        char name[128];
        sp_text_format(name, sizeof name, "clblast_%s_%s.json",
                       kernel ? kernel->files->stem : section->family,
                       sp_precision_names[section->precision]);
        sp_output output;
        SP_TRY(open_in(to, name, is_tuner_file, &output, error));
        SP_TRY(sp_output_close(
            &output, sp_tuner_file_write(output.stream, section, section->family, error), error));
    }
    return SP_OK;
}

/* A file of CLBlast's own tuner may have taken an hour to measure. It cannot keep its name, since
 * the next `tune` would measure with its parameters. */
static sp_status set_aside(const destination *to, const char *name, sp_error *error) {
    char path[PATH_MAX], old[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/%s", to->folder, name);
    if (!is_foreign(to, path, is_tuner_file))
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
        SP_TRY(open_in(to, name, is_tuner_file, &output, error));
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
        status = open_in(to, "switchpoint_db.h", is_header, &output, error);
    if (status == SP_OK) {
        char mark[SP_LABEL_SIZE];
        mark_header(to, mark);
        fputs(mark, output.stream);
        status =
            sp_output_close(&output, sp_header_write(output.stream, &copy, NULL, error), error);
    }
    sp_db_free(&copy);
    return status;
}

sp_status sp_pipeline_write(const sp_pipeline *p, const sp_tuned *tuned, const char *folder,
                            const sp_listener *files, sp_error *error) {
    const destination to = {p, folder, files};
    if (tuned->header_only)
        return tuned->sections.count ? write_header(&to, &p->db, error) : SP_OK;
    SP_TRY(write_tables(&to, &tuned->tuning.results, error));
    if (tuned->sections.count == 0)
        return SP_OK;
    if (tuned->posts_kernels)
        SP_TRY(write_kernel_files(&to, &tuned->sections, error));
    SP_TRY(write_tuner_files(&to, &tuned->sections, error));
    SP_TRY(write_tuner_files(&to, &tuned->single_size, error));
    return write_header(&to, &p->db, error);
}
