/* Replacing a file atomically. The new contents go to NAME.NUMBER.tmp, which its writer keeps
 * locked. Such a file that nobody has locked was left by a writer that was killed. */
#include "base/file.h"
#include "base/text.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

static bool is_temporary_of(const char *entry, const char *name) {
    size_t length = strlen(name);
    if (strncmp(entry, name, length) != 0 || entry[length] != '.')
        return false;
    size_t digits = strspn(entry + length + 1, "0123456789");
    return digits && strcmp(entry + length + 1 + digits, ".tmp") == 0;
}

static bool remove_if_abandoned(void *target, const char *entry) {
    const char *name = sp_file_name(target);
    char path[PATH_MAX], link[PATH_MAX];
    sp_os_about about;
    if (!is_temporary_of(entry, name) ||
        !sp_text_format(path, sizeof path, "%s%s", (const char *)target, entry + strlen(name)) ||
        sp_os_read_link(path, link) || !sp_os_inspect(path, &about) || !about.regular)
        return true;
    FILE *file = sp_os_open(path, SP_OS_READ);
    if (file && sp_os_lock(file, SP_OS_TRY_SHARED))
        sp_os_remove(path);
    if (file)
        fclose(file);
    return true;
}

static FILE *create_temporary(sp_output *output) {
    for (long number = sp_os_process_id();; number++) {
        if (!sp_text_format(output->temporary, PATH_MAX, "%s.%ld.tmp", output->path, number)) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *stream = sp_os_open(output->temporary, SP_OS_CREATE_NEW);
        if (!stream && errno == EEXIST)
            continue;
        if (!stream)
            return NULL;
        /* Until it is locked, another writer may take the file for an abandoned one. */
        sp_os_lock(stream, SP_OS_WAIT_ALONE);
        if (sp_file_exists(output->temporary))
            return stream;
        fclose(stream);
    }
}

sp_status sp_output_open(sp_output *output, const char *path, sp_error *error) {
    /* A link is followed, not replaced, and a device or pipe is written in place. */
    char folder[PATH_MAX];
    sp_os_about old;
    bool exists = sp_os_inspect(path, &old), in_place = exists && !old.regular;
    if (exists ? !sp_os_may_write(path) : errno != ENOENT)
        return sp_fail_write(path, error);
    output->temporary[0] = '\0';
    if (in_place) {
        sp_text_copy(output->path, PATH_MAX, path);
        output->stream = sp_os_open(path, SP_OS_WRITE);
    } else {
        sp_file_resolve(path, output->path);
        sp_folder_of(output->path, folder);
        sp_os_list(folder, remove_if_abandoned, output->path);
        output->stream = create_temporary(output);
    }
    if (!output->stream)
        return sp_fail_write(path, error);
    if (exists && !in_place)
        sp_os_set_permissions(output->stream, old.permissions);
    return SP_OK;
}

sp_status sp_output_close(sp_output *output, sp_status status, sp_error *error) {
    char folder[PATH_MAX];
    bool atomic = *output->temporary;
    bool written = fflush(output->stream) == 0 && !ferror(output->stream) &&
                   (!atomic || sp_os_sync(output->stream));
    if (status == SP_OK && (!written || (atomic && !sp_os_rename(output->temporary, output->path))))
        status = sp_fail_write(output->path, error);
    sp_folder_of(output->path, folder);
    /* That makes the rename survive a loss of power. */
    if (atomic && status == SP_OK)
        sp_os_sync_folder(folder);
    else if (atomic)
        sp_os_remove(output->temporary);
    /* Closing releases the lock, so it comes last. */
    fclose(output->stream);
    return status;
}
