/* Replacing a file atomically. The new contents go to NAME.NUMBER.tmp, which its writer keeps
 * locked. Such a file that nobody has locked was left by a writer that was killed. */
#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_temporary_of(const char *entry, const char *name) {
    size_t length = strlen(name);
    if (strncmp(entry, name, length) != 0 || entry[length] != '.')
        return false;
    size_t digits = strspn(entry + length + 1, "0123456789");
    return digits && strcmp(entry + length + 1 + digits, ".tmp") == 0;
}

static void remove_abandoned(const char *path) {
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    sp_folder_of(path, folder);
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (!is_temporary_of(entry->d_name, slash ? slash + 1 : path))
            continue;
        int file =
            openat(dirfd(entries), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0)
            continue;
        if (flock(file, LOCK_SH | LOCK_NB) == 0)
            unlinkat(dirfd(entries), entry->d_name, 0);
        close(file);
    }
    closedir(entries);
}

static FILE *create_temporary(sp_output *output) {
    for (long number = getpid();; number++) {
        if (!sp_text_format(output->temporary, PATH_MAX, "%s.%ld.tmp", output->path, number)) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *stream = fopen(output->temporary, "wxe");
        if (!stream && errno == EEXIST)
            continue;
        if (!stream)
            return NULL;
        /* Until it is locked, another writer may take the file for an abandoned one. */
        flock(fileno(stream), LOCK_EX);
        if (sp_file_exists(output->temporary))
            return stream;
        fclose(stream);
    }
}

sp_status sp_output_open(sp_output *output, const char *path, sp_error *error) {
    /* A link is followed, not replaced, and a device or pipe is written in place. */
    struct stat old;
    bool exists = stat(path, &old) == 0, in_place = exists && !S_ISREG(old.st_mode);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return sp_fail_write(path, error);
    output->temporary[0] = '\0';
    if (in_place) {
        sp_text_copy(output->path, PATH_MAX, path);
        output->stream = fopen(path, "we");
    } else {
        sp_file_resolve(path, output->path);
        remove_abandoned(output->path);
        output->stream = create_temporary(output);
    }
    if (!output->stream)
        return sp_fail_write(path, error);
    if (exists && !in_place)
        fchmod(fileno(output->stream), old.st_mode & 0777);
    return SP_OK;
}

/* Makes a rename in the folder survive a loss of power. */
static void sync_folder(const char *path) {
    char folder[PATH_MAX];
    sp_folder_of(path, folder);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

sp_status sp_output_close(sp_output *output, sp_status status, sp_error *error) {
    bool atomic = *output->temporary;
    bool written = fflush(output->stream) == 0 && !ferror(output->stream) &&
                   (!atomic || fsync(fileno(output->stream)) == 0);
    if (status == SP_OK && (!written || (atomic && rename(output->temporary, output->path) != 0)))
        status = sp_fail_write(output->path, error);
    if (atomic && status == SP_OK)
        sync_folder(output->path);
    else if (atomic)
        unlink(output->temporary);
    /* Closing releases the lock, so it comes last. */
    fclose(output->stream);
    return status;
}
