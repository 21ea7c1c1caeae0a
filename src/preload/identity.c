/* Which program this process is, and which profile that has. workload/program.h has the rule. */
#include "base/text.h"
#include "database/profile.h"
#include "os/file.h"
#include "os/platform.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <string.h>

enum { MOST_WORDS = 256 };

/* A program may change its folder and its title before it calls CLBlast. */
static struct {
    char folder[PATH_MAX], text[SP_COMMAND_TEXT];
    char *words[MOST_WORDS + 1];
} started;

/* It has no name if only the typed command can tell. */
static sp_program own;
static char commands[SP_COMMAND_TEXT];

__attribute__((constructor)) static void note_start(void) {
    FILE *file = sp_os_open(SP_OS_COMMAND_FILE, SP_OS_READ);
    if (!file)
        return;
    size_t size = fread(started.text, 1, sizeof started.text - 1, file), count = 0;
    fclose(file);
    for (char *at = started.text; at < started.text + size && count < MOST_WORDS;
         at += strlen(at) + 1)
        started.words[count++] = at;
    sp_os_real_path(".", started.folder);
}

static const char *variable(const char *name) {
    const char *value = sp_os_variable(name);
    return value ? value : "";
}

/* An interpreter loads the code that calls CLBlast later, or gets there through CLBlast's own CBLAS
 * interface. So any other caller shows that the executable is the program. */
void preload_identify(const void *caller) {
    char executable[PATH_MAX] = "", name[64];
    sp_os_own_executable(executable);
    sp_text_copy(commands, sizeof commands, variable(SP_ENV_COMMAND));
    sp_command_resolve(executable, started.words, started.folder, commands);
    if (sp_os_module_came_at_start(caller) && !preload_is_served(caller))
        sp_program_of_executable(executable, &own);
    else if (!*started.words ||
             !sp_program_of_command(executable, started.words, started.folder, &own))
        *own.name = '\0';
    sp_text_format(name, sizeof name, SP_PROGRAM_FILE "%s", *own.name ? own.fingerprint : "");
    FILE *out = preload_is_recording() ? preload_leave_word(name) : NULL;
    if (!out)
        return;
    fwrite(&own, sizeof own, 1, out);
    fclose(out);
}

sp_profile *preload_own_profile(const sp_db *db) {
    sp_program typed;
    sp_text_copy(typed.identity, sizeof typed.identity, variable(SP_ENV_PROGRAM));
    sp_text_copy(typed.fingerprint, sizeof typed.fingerprint, variable(SP_ENV_FINGERPRINT));
    sp_profile *found = sp_db_profile_for(db, &own);
    found = found ? found : sp_db_profile_for(db, &typed);
    for (sp_profile *profile = db->profiles; profile && !found; profile = profile->next)
        if (!*profile->fingerprint && sp_command_runs(commands, profile->program))
            found = profile;
    return found;
}
