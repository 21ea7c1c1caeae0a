#include "base/file.h"

#include "base/clock.h"
#include "base/text.h"
#include "os/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LINKS_MAX = 40 };

static sp_status read_stream(FILE *stream, size_t limit, char **text, sp_error *error) {
    sp_os_about about;
    sp_os_inspect_stream(stream, &about);
    size_t size = about.size < SIZE_MAX ? (size_t)about.size : SIZE_MAX;
    if (size <= limit) {
        /* A pipe has no size to refuse it by. */
        size_t capacity = about.regular ? size + 1 : limit + 1;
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
        return sp_fail(error, SP_BAD_INPUT,
                       "holds NUL bytes, so it is an archive, a spreadsheet, UTF-16 or damaged; "
                       "unpack it, or save it as UTF-8 text or CSV");
    if (strncmp(*text, "\xEF\xBB\xBF", 3) == 0)
        memmove(*text, *text + 3, size - 2);
    return SP_OK;
}

sp_status sp_file_read(const char *path, size_t limit, char **text, sp_error *error) {
    *text = NULL;
    FILE *stream = sp_os_open(path, SP_OS_READ);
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
    return sp_os_inspect(path, &(sp_os_about){0});
}

bool sp_file_is_folder(const char *path) {
    sp_os_about about;
    return sp_os_inspect(path, &about) && about.folder;
}

sp_status sp_file_find(const char *path, bool *exists, sp_error *error) {
    *exists = sp_file_exists(path);
    if (*exists || errno == ENOENT)
        return SP_OK;
    return sp_fail(error, SP_FAILED, "cannot reach %s: %s; check the folders on the way to it",
                   path, strerror(errno));
}

void sp_file_join(const char *folder, const char *name, char path[PATH_MAX]) {
    bool absolute = sp_os_is_absolute(name);
    sp_text_format(path, PATH_MAX, "%s%s%s", absolute ? "" : folder, absolute ? "" : "/", name);
}

void sp_file_resolve(const char *path, char real[PATH_MAX]) {
    char name[PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
    sp_text_copy(name, sizeof name, path);
    /* realpath fails on a link whose target does not exist. */
    for (int links = 0; links < LINKS_MAX && sp_os_read_link(name, target); links++) {
        sp_folder_of(name, folder);
        sp_file_join(folder, target, name);
    }
    if (!sp_os_real_path(name, real))
        sp_text_copy(real, PATH_MAX, name);
}

static bool same_inode(const char *a, const char *b) {
    sp_os_about x, y;
    return sp_os_inspect(a, &x) && sp_os_inspect(b, &y) && x.volume == y.volume &&
           x.number == y.number && x.number;
}

bool sp_file_same(const char *a, const char *b) {
    char real[2][PATH_MAX], folders[2][PATH_MAX];
    for (int i = 0; i < 2; i++) {
        sp_file_resolve(i ? b : a, real[i]);
        sp_folder_of(real[i], folders[i]);
    }
    return same_inode(a, b) || strcmp(real[0], real[1]) == 0 ||
           (same_inode(folders[0], folders[1]) &&
            !strcmp(sp_file_name(real[0]), sp_file_name(real[1])));
}

sp_status sp_fail_write(const char *path, sp_error *error) {
    return sp_fail(error, SP_FAILED, "cannot write %s: %s; %s", path, strerror(errno),
                   sp_os_lacks_space(errno) ? "free some space"
                                            : "choose a place that you can write to");
}

static bool make_folders(const char *folder) {
    char parent[PATH_MAX];
    sp_folder_of(folder, parent);
    if (sp_file_exists(folder))
        return true;
    if (strcmp(parent, folder) != 0 && !make_folders(parent))
        return false;
    if (sp_os_make_folder(folder))
        return true;
    /* Another process may have made it meanwhile. */
    return errno == EEXIST && sp_file_exists(folder);
}

sp_status sp_folder_prepare(const char *folder, sp_error *error) {
    char path[PATH_MAX];
    if (!*folder || !sp_text_format(path, sizeof path, "%s/.switchpoint-%ld-%.0f", folder,
                                    sp_os_process_id(), sp_clock_ms() * 1e6))
        return sp_fail(error, SP_BAD_INPUT, "the folder's name is empty or too long");
    FILE *probe = make_folders(folder) ? sp_os_open(path, SP_OS_CREATE_NEW) : NULL;
    if (!probe)
        return sp_fail_write(folder, error);
    fclose(probe);
    sp_os_remove(path);
    return SP_OK;
}

sp_status sp_folder_prepare_for(const char *path, sp_error *error) {
    char real[PATH_MAX], folder[PATH_MAX];
    sp_file_resolve(path, real);
    sp_folder_of(real, folder);
    return sp_folder_prepare(folder, error);
}

static bool is_separator(char c) {
    return c && strchr(SP_OS_SEPARATORS, c);
}

const char *sp_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

void sp_folder_of(const char *path, char folder[PATH_MAX]) {
    size_t end = strnlen(path, PATH_MAX - 1);
    while (end > 1 && is_separator(path[end - 1]))
        end--;
    while (end > 0 && !is_separator(path[end - 1]))
        end--;
    /* The root keeps its separator, as in "/" and "C:/". */
    size_t root = sp_os_is_absolute(path) ? strcspn(path, SP_OS_SEPARATORS) + 1 : 0;
    while (end > root && is_separator(path[end - 1]))
        end--;
    memmove(folder, end ? path : ".", end ? end : 1);
    folder[end ? end : 1] = '\0';
}

sp_status sp_user_file(const char *given, const char *name, char path[PATH_MAX], sp_error *error) {
    char folder[PATH_MAX];
    if (!given && !sp_os_user_folder(SP_OS_DATA, folder))
        return sp_fail(error, SP_BAD_INPUT, "no place for %s: set XDG_DATA_HOME or HOME", name);
    bool fits = given ? *given && sp_text_copy(path, PATH_MAX, given)
                      : sp_text_format(path, PATH_MAX, "%s/switchpoint/%s", folder, name);
    return fits ? SP_OK
                : sp_fail(error, SP_BAD_INPUT, "the path for %s is empty or too long", name);
}

sp_status sp_file_lock(const char *path, const char *suffix, const char *waiting,
                       const sp_listener *listener, FILE **lock, sp_error *error) {
    char real[PATH_MAX], name[PATH_MAX];
    sp_file_resolve(path, real);
    sp_text_format(name, sizeof name, "%s%s", real, suffix);
    if (!(*lock = sp_os_open(name, SP_OS_KEEP)))
        return sp_fail_write(name, error);
    for (bool told = false; !sp_os_lock(*lock, SP_OS_TRY_ALONE); told = true) {
        sp_status status =
            errno == EWOULDBLOCK ? sp_poll(listener, error) : sp_fail_write(name, error);
        if (status != SP_OK) {
            fclose(*lock);
            *lock = NULL;
            return status;
        }
        if (!told && waiting)
            sp_note(listener, "%s", waiting);
        sp_clock_sleep(10);
    }
    return SP_OK;
}
