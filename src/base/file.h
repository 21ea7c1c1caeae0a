/* Reading with a limit, replacing atomically, and locking. */
#ifndef SP_BASE_FILE_H
#define SP_BASE_FILE_H

#include "base/error.h"
#include "os/file.h"

#define SP_MEGABYTES(count) ((size_t)(count) << 20)

/* Reads a text file, pipes included, without its byte-order mark. The caller frees `*text`. */
sp_status sp_file_read(const char *path, size_t limit, char **text, sp_error *error);
bool sp_file_exists(const char *path);
/* Fails where the answer cannot be had, as behind a folder that may not be entered. */
sp_status sp_file_find(const char *path, bool *exists, sp_error *error);
bool sp_file_is_folder(const char *path);
/* The name as seen from the folder. An absolute one stays as it is. */
void sp_file_join(const char *folder, const char *name, char path[PATH_MAX]);
/* Follows links, also to a file that does not exist yet. */
void sp_file_resolve(const char *path, char real[PATH_MAX]);
/* Whether two paths lead to one file, or will once it is made. */
bool sp_file_same(const char *a, const char *b);
/* Fails with the cause that errno has. */
sp_status sp_fail_write(const char *path, sp_error *error);

/* A file being replaced. Until the commit succeeds, `path` keeps its old contents. */
typedef struct sp_output {
    FILE *stream;
    char path[PATH_MAX], temporary[PATH_MAX];
} sp_output;

sp_status sp_output_open(sp_output *output, const char *path, sp_error *error);
/* Commits if `status` is SP_OK and discards otherwise. Returns the status of the whole. */
sp_status sp_output_close(sp_output *output, sp_status status, sp_error *error);

/* Creates the folder and its parents, and proves that a file can be made in it. */
sp_status sp_folder_prepare(const char *folder, sp_error *error);
/* The same for the folder that a file is in, or that a link leads to. */
sp_status sp_folder_prepare_for(const char *path, sp_error *error);
/* The last part of a path. */
const char *sp_file_name(const char *path);
void sp_folder_of(const char *path, char folder[PATH_MAX]);
/* `given` if it is not NULL, else the per-user file of that name. */
sp_status sp_user_file(const char *given, const char *name, char path[PATH_MAX], sp_error *error);

/* Takes the lock `path` + `suffix`, noting `waiting` if it is held. Closing `*lock` releases it. */
sp_status sp_file_lock(const char *path, const char *suffix, const char *waiting,
                       const sp_listener *listener, FILE **lock, sp_error *error);

#endif
