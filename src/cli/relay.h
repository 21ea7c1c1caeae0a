/* Standing between a program and whoever sends it signals. */
#ifndef SP_CLI_RELAY_H
#define SP_CLI_RELAY_H

#include <stdbool.h>
#include <sys/types.h>

/* Passes on the signals that the child has not had itself, stops when the job is stopped, and
 * returns the child's wait status. All signals must be blocked. `words` are the child's arguments,
 * which end this process's own. Unless the limit is 0, the child is asked to end after it, and is
 * killed if it does not. */
int relay_until_end(pid_t child, char **words, double limit_s, bool *timed_out);

#endif
