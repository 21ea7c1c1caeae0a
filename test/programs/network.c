/* Preloaded, it makes every folder look as if it were on NFS, and the file that NETWORK_MOUNTS
 * names the table of mounts. */
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>

int statfs(const char *file, struct statfs *buf) {
    (void)file;
    *buf = (struct statfs){.f_type = NFS_SUPER_MAGIC};
    return 0;
}

FILE *setmntent(const char *file, const char *mode) {
    const char *mounts = getenv("NETWORK_MOUNTS");
    return fopen(mounts ? mounts : file, mode);
}
