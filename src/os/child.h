/* A second process of this program, and the pipes to it. It dies with its parent, takes no Ctrl-C,
 * holds none of the parent's files, and has its standard output on standard error. */
#ifndef SP_OS_CHILD_H
#define SP_OS_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Either side's ends. A zeroed struct means that there is no child. */
typedef struct sp_os_child {
    intptr_t process, to, from, spare;
} sp_os_child;

/* Starts this executable with one argument. A failure leaves its cause in errno. */
bool sp_os_child_start(sp_os_child *child, const char *argument);
/* The child calls this first. */
sp_os_child sp_os_child_begin(void);
/* Discards all that the child prints from now on. */
void sp_os_child_mute(void);

/* Returns false if the other side is gone. */
bool sp_os_child_write(const sp_os_child *other, const void *bytes, size_t size);
/* Gives the number of bytes, 0 if none came in that time, or -1 if the other side is gone. A
 * negative time waits for good. */
long sp_os_child_read(const sp_os_child *other, void *bytes, size_t size, int ms);
/* Kills it, and says how it ended, as in "died of signal 11". `how` may be NULL. One that is stuck
 * in a driver is not waited for beyond half a second. */
void sp_os_child_end(sp_os_child *child, char *how, size_t size);

#endif
