/* Files and folders. Paths are UTF-8 on every system, and a failure leaves its cause in errno. */
#ifndef SP_OS_FILE_H
#define SP_OS_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

typedef enum sp_os_mode { SP_OS_READ, SP_OS_WRITE, SP_OS_CREATE_NEW, SP_OS_KEEP } sp_os_mode;
/* The stream is binary, and no child inherits it. SP_OS_KEEP creates the file if need be, and keeps
 * what it holds. */
FILE *sp_os_open(const char *path, sp_os_mode mode);

typedef struct sp_os_about {
    bool regular, folder;
    bool own; /* it belongs to this user */
    unsigned permissions;
    uint64_t size, volume, number; /* the last two identify the file */
    struct timespec modified;
    struct timespec changed; /* in any way; no program can set this back */
} sp_os_about;
/* Follows links. */
bool sp_os_inspect(const char *path, sp_os_about *about);
bool sp_os_inspect_stream(FILE *stream, sp_os_about *about);
bool sp_os_may_write(const char *path);
/* Whether a file of that size is within this process's limit. */
bool sp_os_may_write_bytes(size_t size);
/* Whether the error number means that the disk, a quota or a limit is full. */
bool sp_os_lacks_space(int cause);
void sp_os_set_permissions(FILE *stream, unsigned permissions);

/* Of a file that exists: absolute, without links, and with '/' between its parts. */
bool sp_os_real_path(const char *path, char real[PATH_MAX]);
/* Returns false if the path is no link that can point to a missing file. */
bool sp_os_read_link(const char *path, char target[PATH_MAX]);
bool sp_os_is_absolute(const char *path);

bool sp_os_make_folder(const char *path);
/* A file, or an empty folder. */
bool sp_os_remove(const char *path);
/* Replaces `to` in one step. */
bool sp_os_rename(const char *from, const char *to);
/* Puts what was written on the disk. For a folder, that is its renames. */
bool sp_os_sync(FILE *stream);
void sp_os_sync_folder(const char *path);
/* Calls `visit` with each name in the folder, in no order, until it returns false. */
bool sp_os_list(const char *folder, bool (*visit)(void *context, const char *name), void *context);

/* Locks are advisory, and end when the stream is closed or the process dies. errno is EWOULDBLOCK
 * if another holds the lock. */
typedef enum sp_os_lock_kind {
    SP_OS_TRY_SHARED,
    SP_OS_TRY_ALONE,
    SP_OS_WAIT_ALONE
} sp_os_lock_kind;
bool sp_os_lock(FILE *stream, sp_os_lock_kind kind);

/* Lengthens the file with zeros that are sure to fit on the disk, and maps it for writing. */
void *sp_os_map(const char *path, size_t size);
void sp_os_unmap(void *memory, size_t size);

/* A stream into memory. Closing gives its text, which the caller frees, or NULL after a failure. */
typedef struct sp_os_memory {
    FILE *stream;
    char *text;
    size_t size;
} sp_os_memory;
FILE *sp_os_memory_open(sp_os_memory *memory);
char *sp_os_memory_close(sp_os_memory *memory);

/* The folder under which programs keep this user's files of that kind. */
typedef enum sp_os_place { SP_OS_DATA, SP_OS_CACHE } sp_os_place;
bool sp_os_user_folder(sp_os_place place, char path[PATH_MAX]);
/* Makes a new folder for this user alone, among the temporary files. `path` names it even after a
 * failure. */
bool sp_os_temporary_folder(char path[PATH_MAX]);

/* What SQLite can rely on in the file system that holds a store. */
typedef enum sp_volume {
    SP_VOLUME_LOCAL,
    /* Other machines may use the file too. They share its locks, but no memory. */
    SP_VOLUME_SHARED,
    /* Other machines may use the file too, and would not see this machine's locks. */
    SP_VOLUME_UNLOCKED
} sp_volume;
/* Both are absolute and without links. The file need not exist, but its folder must. */
sp_volume sp_os_volume(const char *folder, const char *path);

#endif
