/* The process that stays behind when `run` becomes the program. */
#ifndef SP_CLI_WATCHER_H
#define SP_CLI_WATCHER_H

#include "cli/launch.h"

/* Starts a process that waits for this one to end, says if no CLBlast call was seen, and removes
 * the folder. False if none could be started, as before Linux 5.3. */
bool watcher_start(launch *l);

#endif
