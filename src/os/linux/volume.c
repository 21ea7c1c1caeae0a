#include "os/file.h"

#include <mntent.h>
#include <string.h>
#include <sys/vfs.h>

/* FUSE does not tell whether its files are remote, so they count as such. */
static const uint32_t network_types[] = {
    0x00006969 /* NFS */,      0x0000517B /* SMB */,    0xFF534D42 /* CIFS */,
    0xFE534D42 /* SMB2 */,     0x5346414F /* AFS */,    0x6B414653 /* kAFS */,
    0x73757245 /* Coda */,     0x00C36400 /* Ceph */,   0x01021997 /* 9P */,
    0x0BD00BD0 /* Lustre */,   0x47504653 /* GPFS */,   0x19830326 /* BeeGFS */,
    0xAAD7AAEA /* PanFS */,    0x01161970 /* GFS2 */,   0x7461636F /* OCFS2 */,
    0x20030528 /* OrangeFS */, 0x786F4256 /* vboxsf */, 0x65735546 /* FUSE */};

static bool is_on_network(const char *folder) {
    struct statfs about;
    if (statfs(folder, &about) != 0)
        return false;
    for (size_t i = 0; i < sizeof network_types / sizeof *network_types; i++)
        if ((uint32_t)about.f_type == network_types[i])
            return true;
    return false;
}

static bool keeps_locks_local(const struct mntent *mount) {
    static const char *const types[] = {
        "afs", "fuse.sshfs", "fuse.rclone", "fuse.s3fs", "fuse.gcsfuse", "fuse.gvfsd-fuse", NULL};
    static const char *const options[] = {"nolock", "local_lock=all", "local_lock=posix",
                                          "nobrl",  "localflock",     "noflock"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (hasmntopt(mount, options[i]))
            return true;
    for (const char *const *type = types; *type; type++)
        if (strcmp(*type, mount->mnt_type) == 0)
            return true;
    return false;
}

sp_volume sp_os_volume(const char *folder, const char *path) {
    char line[2 * PATH_MAX];
    if (!is_on_network(folder))
        return SP_VOLUME_LOCAL;
    sp_volume volume = SP_VOLUME_SHARED;
    FILE *mounts = setmntent("/proc/self/mounts", "r");
    if (!mounts)
        return volume;
    /* The deepest mount holds the file, and of two in one place the later. */
    size_t deepest = 0;
    for (struct mntent mount; getmntent_r(mounts, &mount, line, sizeof line);) {
        size_t length = strcmp(mount.mnt_dir, "/") == 0 ? 0 : strlen(mount.mnt_dir);
        if (length < deepest || strncmp(path, mount.mnt_dir, length) != 0 || path[length] != '/')
            continue;
        deepest = length;
        volume = keeps_locks_local(&mount) ? SP_VOLUME_UNLOCKED : SP_VOLUME_SHARED;
    }
    endmntent(mounts);
    return volume;
}
