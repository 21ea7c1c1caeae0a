#include "os/file.h"

#include "os/posix/posix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

FILE *sp_os_open(const char *path, sp_os_mode mode) {
    static const int flags[] = {[SP_OS_READ] = O_RDONLY,
                                [SP_OS_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [SP_OS_CREATE_NEW] = O_WRONLY | O_CREAT | O_EXCL,
                                [SP_OS_KEEP] = O_RDWR | O_CREAT};
    int file = open(path, flags[mode] | O_CLOEXEC, 0666);
    FILE *stream = file < 0 ? NULL : fdopen(file, mode == SP_OS_READ ? "rb" : "wb");
    if (file >= 0 && !stream)
        close(file);
    return stream;
}

static void take(const struct stat *found, sp_os_about *about) {
    *about = (sp_os_about){.regular = S_ISREG(found->st_mode),
                           .folder = S_ISDIR(found->st_mode),
                           .own = found->st_uid == geteuid(),
                           .permissions = found->st_mode & 0777,
                           .size = (uint64_t)found->st_size,
                           .volume = (uint64_t)found->st_dev,
                           .number = found->st_ino};
    sp_posix_file_times(found, &about->modified, &about->changed);
}

bool sp_os_inspect(const char *path, sp_os_about *about) {
    struct stat found = {0};
    bool exists = stat(path, &found) == 0;
    take(&found, about);
    return exists;
}

bool sp_os_inspect_stream(FILE *stream, sp_os_about *about) {
    struct stat found = {0};
    bool known = fstat(fileno(stream), &found) == 0;
    take(&found, about);
    return known;
}

bool sp_os_may_write(const char *path) {
    return access(path, W_OK) == 0;
}

bool sp_os_may_write_bytes(size_t size) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= size;
}

bool sp_os_lacks_space(int cause) {
    return cause == ENOSPC || cause == EFBIG || cause == EDQUOT;
}

void sp_os_set_permissions(FILE *stream, unsigned permissions) {
    fchmod(fileno(stream), (mode_t)permissions);
}

bool sp_os_real_path(const char *path, char real[PATH_MAX]) {
    return realpath(path, real) != NULL;
}

bool sp_os_read_link(const char *path, char target[PATH_MAX]) {
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[length < 0 ? 0 : length] = '\0';
    return length >= 0;
}

bool sp_os_is_absolute(const char *path) {
    return *path == '/';
}

bool sp_os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool sp_os_remove(const char *path) {
    return remove(path) == 0;
}

bool sp_os_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool sp_os_sync(FILE *stream) {
    return fsync(fileno(stream)) == 0;
}

void sp_os_sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

bool sp_os_list(const char *folder, bool (*visit)(void *context, const char *name), void *context) {
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    for (const struct dirent *entry; (entry = readdir(entries)) && visit(context, entry->d_name);)
        continue;
    closedir(entries);
    return true;
}

bool sp_os_lock(FILE *stream, sp_os_lock_kind kind) {
    static const int operations[] = {LOCK_SH | LOCK_NB, LOCK_EX | LOCK_NB, LOCK_EX};
    return flock(fileno(stream), operations[kind]) == 0;
}

/* The file is not kept open: a program may close descriptors that it does not know. */
void *sp_os_map(const char *path, size_t size) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    int cause = sp_posix_reserve(file, size);
    void *memory =
        cause ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cause = cause ? cause : errno;
    close(file);
    errno = cause;
    return memory == MAP_FAILED ? NULL : memory;
}

void sp_os_unmap(void *memory, size_t size) {
    munmap(memory, size);
}

FILE *sp_os_memory_open(sp_os_memory *memory) {
    memory->text = NULL;
    return memory->stream = open_memstream(&memory->text, &memory->size);
}

char *sp_os_memory_close(sp_os_memory *memory) {
    if (!memory->stream)
        return NULL;
    bool whole = !ferror(memory->stream);
    if (fclose(memory->stream) == 0 && whole)
        return memory->text;
    free(memory->text);
    return NULL;
}

bool sp_os_user_folder(sp_os_place place, char path[PATH_MAX]) {
    const char *named = getenv(place == SP_OS_DATA ? "XDG_DATA_HOME" : "XDG_CACHE_HOME"),
               *home = getenv("HOME");
    if (named && (place == SP_OS_DATA ? *named : *named == '/'))
        return snprintf(path, PATH_MAX, "%s", named) < PATH_MAX;
    return home && *home &&
           snprintf(path, PATH_MAX, "%s/%s", home, sp_posix_user_folders[place]) < PATH_MAX;
}

bool sp_os_temporary_folder(char path[PATH_MAX]) {
    const char *named = getenv("TMPDIR");
    char real[PATH_MAX];
    snprintf(path, PATH_MAX, "%s/switchpoint-XXXXXX", named && *named ? named : "/tmp");
    return mkdtemp(path) && realpath(path, real) && snprintf(path, PATH_MAX, "%s", real) > 0;
}
