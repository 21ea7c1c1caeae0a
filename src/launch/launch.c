#include "launch/launch.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
#include "launch/program.h"
#include "os/system.h"
#include "preload/environment.h"

#include <errno.h>
#include <string.h>

sp_status launch_find(const char *name, char found[PATH_MAX], sp_error *error) {
    char self[PATH_MAX] = "", folder[PATH_MAX], path[PATH_MAX];
    if (sp_os_own_executable(self))
        sp_folder_of(self, folder);
    for (size_t i = 0; *self && i < 2; i++) {
        sp_text_format(path, sizeof path, "%s/%s/%s", folder, i ? SP_LIBRARY_FROM_PROGRAM : ".",
                       name);
        if (sp_os_real_path(path, found))
            return SP_OK;
    }
    return sp_fail(error, SP_FAILED,
                   "%s is neither beside %s nor in its library folder; install switchpoint again",
                   name, self);
}

sp_status launch_set(launch *l, const char *name, const char *value, sp_error *error) {
    sp_map_put(&l->environment, name, "%s", value ? value : "");
    return l->environment.incomplete ? sp_fail_memory(error) : SP_OK;
}

sp_status launch_prepare(launch *l, sp_error *error) {
    return launch_find(SP_PRELOAD_NAME, l->library, error);
}

sp_status launch_make_folder(launch *l, sp_error *error) {
    char folder[PATH_MAX];
    if (*l->folder || !*l->library)
        return SP_OK;
    if (!sp_os_temporary_folder(folder))
        return sp_fail(error, SP_FAILED, "cannot make the folder %s: %s; set TMPDIR", folder,
                       strerror(errno));
    sp_text_copy(l->folder, sizeof l->folder, folder);
    return launch_set(l, SP_ENV_SEEN, l->folder, error);
}

sp_status launch_prepare_tuned(launch *l, const arguments *args, const char *profile,
                               sp_error *error) {
    char path[PATH_MAX], absolute[PATH_MAX], redo[SP_COMMAND_TEXT];
    char resolved[SP_COMMAND_TEXT] = "";
    sp_program p;
    SP_TRY(sp_database_path(args->values[OPT_DB], path, error));
    program_identify(args->operands, &p, resolved);
    program_command(args, "tune", profile, args->operands, redo);
    /* The program may change its folder or its environment before it calls CLBlast. */
    SP_TRY(launch_set(l, SP_ENV_DB, sp_os_real_path(path, absolute) ? absolute : path, error));
    SP_TRY(launch_set(l, SP_ENV_PROGRAM, p.identity, error));
    SP_TRY(launch_set(l, SP_ENV_FINGERPRINT, p.fingerprint, error));
    SP_TRY(launch_set(l, SP_ENV_COMMAND, resolved, error));
    SP_TRY(launch_set(l, SP_ENV_REDO, redo, error));
    if (profile)
        SP_TRY(launch_set(l, SP_ENV_PROFILE, profile, error));
    if (args->values[OPT_VERBOSE])
        SP_TRY(launch_set(l, SP_ENV_VERBOSE, "1", error));
    return launch_prepare(l, error);
}

bool launch_file(const launch *l, const char *name, char path[PATH_MAX]) {
    return *l->folder && sp_text_format(path, PATH_MAX, "%s/%s", l->folder, name);
}

/* This message is enough, so the warning that the program made no call is suppressed. */
static void refuse(void *context, const char *cause) {
    const launch *l = context;
    char seen[PATH_MAX];
    sp_note(&terminal, "switchpoint: cannot run %s: %s", l->run.argv[0], cause);
    FILE *mark = launch_file(l, SP_SEEN_FILE, seen) ? sp_os_open(seen, SP_OS_KEEP) : NULL;
    if (mark)
        fclose(mark);
}

static void describe(launch *l, char **argv) {
    sp_os_launch *run = &l->run;
    run->argv = argv;
    run->library = *l->library ? l->library : NULL;
    run->folder = l->folder;
    run->refused = refuse;
    run->context = l;
    run->variable_count = l->environment.count;
    for (size_t i = 0; i < l->environment.count; i++) {
        const struct sp_map_entry *entry = &l->environment.entries[i];
        run->variables[i] = (struct sp_os_setting){entry->key, *entry->value ? entry->value : NULL};
    }
}

static void remove_folder(launch *l) {
    sp_names files = {0};
    char path[PATH_MAX];
    if (*l->folder)
        sp_folder_list(l->folder, &files);
    for (size_t i = 0; i < files.count; i++)
        if (launch_file(l, files.names[i], path))
            sp_os_remove(path);
    sp_names_free(&files);
    if (*l->folder)
        sp_os_remove(l->folder);
    *l->folder = '\0';
}

void launch_become(launch *l, char **argv) {
    describe(l, argv);
    sp_os_launch_become(&l->run);
}

sp_status launch_run(launch *l, char **argv, sp_error *error) {
    SP_TRY(launch_make_folder(l, error));
    describe(l, argv);
    return sp_os_launch_run(&l->run)
               ? SP_OK
               : sp_fail(error, SP_FAILED, "cannot start %s: %s", argv[0], strerror(errno));
}

bool launch_describe_failure(const launch *l, char *text, size_t size) {
    const sp_os_launch *run = &l->run;
    if (run->interrupted)
        sp_text_copy(text, size, "was interrupted");
    else if (run->signal)
        sp_text_format(text, size, "died of signal %d", run->signal);
    else
        sp_text_format(text, size, "ended with status %d", run->status);
    return !run->timed_out && (run->signal || run->status);
}

void launch_note_unseen(const launch *l) {
    char seen[PATH_MAX];
    if (launch_file(l, SP_SEEN_FILE, seen) && !sp_file_exists(seen))
        sp_note(&terminal, "switchpoint: no CLBlast call was seen; the program made none, is "
                           "wholly static, or cleared its environment");
}

void launch_clean(launch *l) {
    remove_folder(l);
    *l->library = '\0';
    sp_map_free(&l->environment);
    sp_os_launch_release();
}

_Noreturn void launch_exit(launch *l) {
    remove_folder(l);
    sp_os_launch_exit(&l->run);
}
