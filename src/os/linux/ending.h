/* How a program under `run` tells linux/watcher.c that it is ending. */
#ifndef SP_OS_LINUX_ENDING_H
#define SP_OS_LINUX_ENDING_H

/* The variable names a folder with a named pipe, whose name ends with the id of the process that
 * `run` became. When that exits it writes a byte, and waits for the watcher to close the pipe. */
#define SP_ENDING_VARIABLE "SWITCHPOINT_ENDING"
#define SP_ENDING_PIPE "ending"

#endif
