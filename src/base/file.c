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

enum { LINKS_MAX = 40 };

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

sp_status sp_file_find(const char *path, bool *exists, sp_error *error) {
    *exists = sp_file_exists(path);
    if (*exists || errno == ENOENT)
        return SP_OK;
    return sp_fail(error, SP_FAILED, "cannot reach %s: %s; check the folders on the way to it",
                   path, strerror(errno));
}

void sp_file_resolve(const char *path, char real[PATH_MAX]) {
    char name[PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
    sp_text_copy(name, sizeof name, path);
    /* realpath fails on a link whose target does not exist. */
    for (int links = 0; links < LINKS_MAX; links++) {
        ssize_t length = readlink(name, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';
        sp_folder_of(name, folder);
        sp_text_format(name, sizeof name, "%s%s%s", *target == '/' ? "" : folder,
                       *target == '/' ? "" : "/", target);
    }
    if (!realpath(name, real))
        sp_text_copy(real, PATH_MAX, name);
}

static bool same_inode(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool sp_file_same(const char *a, const char *b) {
    char real[2][PATH_MAX], folders[2][PATH_MAX];
    for (int i = 0; i < 2; i++) {
        sp_file_resolve(i ? b : a, real[i]);
        sp_folder_of(real[i], folders[i]);
    }
    return same_inode(a, b) || strcmp(real[0], real[1]) == 0 ||
           (same_inode(folders[0], folders[1]) && !strcmp(basename(real[0]), basename(real[1])));
}

sp_status sp_fail_write(const char *path, sp_error *error) {
    return sp_fail(error, SP_FAILED, "cannot write %s: %s; %s", path, strerror(errno),
                   errno == ENOSPC || errno == EFBIG || errno == EDQUOT
                       ? "free some space"
                       : "choose a place that you can write to");
}

sp_status sp_folder_prepare(const char *folder, sp_error *error) {
    char path[PATH_MAX];
    if (!*folder || !sp_text_format(path, sizeof path, "%s/.switchpoint-XXXXXX", folder))
        return sp_fail(error, SP_BAD_INPUT, "the folder's name is empty or too long");
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && !sp_file_exists(path))
            return sp_fail_write(folder, error);
        *slash = '/';
    }
    int probe = mkstemp(path);
    if (probe < 0)
        return sp_fail_write(folder, error);
    close(probe);
    unlink(path);
    return SP_OK;
}

sp_status sp_folder_prepare_for(const char *path, sp_error *error) {
    char real[PATH_MAX], folder[PATH_MAX];
    sp_file_resolve(path, real);
    sp_folder_of(real, folder);
    return sp_folder_prepare(folder, error);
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
    sp_file_resolve(path, real);
    sp_text_format(name, sizeof name, "%s%s", real, suffix);
    *lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return sp_fail_write(name, error);
    for (bool told = false; flock(*lock, LOCK_EX | LOCK_NB) != 0; told = true) {
        sp_status status =
            errno == EWOULDBLOCK ? sp_poll(listener, error) : sp_fail_write(name, error);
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
