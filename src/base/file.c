#include "base/file.h"

#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static sp_status read_stream(FILE *stream, size_t limit, char **text, sp_error *error) {
    struct stat about = {0};
    fstat(fileno(stream), &about);
    size_t size = (size_t)about.st_size;
    if (size <= limit) {
        /* A pipe has no size to refuse it by. */
        size_t capacity = S_ISREG(about.st_mode) ? size + 1 : limit + 1;
        *text = malloc(capacity + 1);
        if (!*text)
            return sp_fail_memory(error);
        size = fread(*text, 1, capacity, stream);
        (*text)[size] = '\0';
    }
    if (size > limit)
        return sp_fail(error, SP_BAD_INPUT, "larger than the limit of %zu MB", limit >> 20);
    if (ferror(stream))
        return sp_fail(error, SP_BAD_INPUT, "cannot be read: %s", strerror(errno));
    if (strlen(*text) != size)
        return sp_fail(
            error, SP_BAD_INPUT,
            "holds NUL bytes, so it is UTF-16, binary or damaged; save it as UTF-8 text");
    if (strncmp(*text, "\xEF\xBB\xBF", 3) == 0)
        memmove(*text, *text + 3, size - 2);
    return SP_OK;
}

sp_status sp_file_read(const char *path, size_t limit, char **text, sp_error *error) {
    *text = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return sp_fail(error, SP_BAD_INPUT, "%s: %s; check the name and its permissions", path,
                       strerror(errno));
    sp_status status = read_stream(stream, limit, text, error);
    fclose(stream);
    if (status != SP_OK) {
        sp_error_prefix(error, "%s", path);
        free(*text);
        *text = NULL;
    }
    return status;
}

bool sp_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool sp_file_is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

static sp_status cannot_write(const char *path, sp_error *error) {
    return sp_fail(error, SP_FAILED, "cannot write %s: %s; %s", path, strerror(errno),
                   errno == ENOSPC || errno == EFBIG || errno == EDQUOT
                       ? "free some space"
                       : "choose a place that you can write to");
}

sp_status sp_output_open(sp_output *output, const char *path, sp_error *error) {
    /* A link is followed, not replaced, and a device or pipe is written in place. */
    if (!realpath(path, output->path))
        sp_text_copy(output->path, PATH_MAX, path);
    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    output->temporary[0] = '\0';
    if (!exists || S_ISREG(old.st_mode))
        sp_text_format(output->temporary, PATH_MAX, "%s.%ld.tmp", output->path, (long)getpid());
    if (exists && access(output->path, W_OK) != 0)
        return cannot_write(path, error);
    output->stream = fopen(*output->temporary ? output->temporary : output->path, "we");
    if (!output->stream)
        return cannot_write(path, error);
    if (exists && *output->temporary)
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
    if (status == SP_OK && !written)
        status = cannot_write(output->path, error);
    if (fclose(output->stream) != 0 && status == SP_OK)
        status = cannot_write(output->path, error);
    if (!atomic)
        return status;
    if (status == SP_OK && rename(output->temporary, output->path) != 0)
        status = cannot_write(output->path, error);
    if (status == SP_OK)
        sync_folder(output->path);
    else
        unlink(output->temporary);
    return status;
}

sp_status sp_folder_prepare(const char *folder, sp_error *error) {
    char path[PATH_MAX];
    if (!*folder || !sp_text_format(path, sizeof path, "%s/.switchpoint-XXXXXX", folder))
        return sp_fail(error, SP_BAD_INPUT, "the folder's name is empty or too long");
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && !sp_file_exists(path))
            return cannot_write(folder, error);
        *slash = '/';
    }
    int probe = mkstemp(path);
    if (probe < 0)
        return cannot_write(folder, error);
    close(probe);
    unlink(path);
    return SP_OK;
}

void sp_folder_of(const char *path, char folder[PATH_MAX]) {
    char copy[PATH_MAX];
    sp_text_copy(copy, sizeof copy, path);
    sp_text_copy(folder, PATH_MAX, dirname(copy));
}

sp_status sp_user_file(const char *given, const char *name, char path[PATH_MAX], sp_error *error) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    bool fits;
    if (given)
        fits = *given && sp_text_copy(path, PATH_MAX, given);
    else if (data && *data)
        fits = sp_text_format(path, PATH_MAX, "%s/switchpoint/%s", data, name);
    else if (home && *home)
        fits = sp_text_format(path, PATH_MAX, "%s/.local/share/switchpoint/%s", home, name);
    else
        return sp_fail(error, SP_BAD_INPUT, "no place for %s: set XDG_DATA_HOME or HOME", name);
    return fits ? SP_OK
                : sp_fail(error, SP_BAD_INPUT, "the path for %s is empty or too long", name);
}

sp_status sp_file_lock(const char *path, const char *suffix, const char *waiting,
                       const sp_listener *listener, int *lock, sp_error *error) {
    char real[PATH_MAX], name[PATH_MAX];
    sp_text_format(name, sizeof name, "%s%s", realpath(path, real) ? real : path, suffix);
    *lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return cannot_write(name, error);
    for (bool told = false; flock(*lock, LOCK_EX | LOCK_NB) != 0; told = true) {
        sp_status status =
            errno == EWOULDBLOCK ? sp_poll(listener, error) : cannot_write(name, error);
        if (status != SP_OK) {
            close(*lock);
            *lock = -1;
            return status;
        }
        if (!told && waiting)
            sp_note(listener, "%s", waiting);
        sp_clock_sleep(10);
    }
    return SP_OK;
}
