/* What SQLite can rely on in the file system that holds a store. */
#ifndef SP_STORE_VOLUME_H
#define SP_STORE_VOLUME_H

typedef enum sp_volume {
    SP_VOLUME_LOCAL,
    /* Other machines may use the file too. They share its locks, but no memory. */
    SP_VOLUME_SHARED,
    /* Other machines may use the file too, and would not see this machine's locks. */
    SP_VOLUME_UNLOCKED
} sp_volume;

/* `path` is absolute and without links. The file need not exist, but its folder must. */
sp_volume sp_volume_of(const char *path);

#endif
