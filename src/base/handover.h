/* What `run` and `record` agree with the preloaded library about a program's start and end. */
#ifndef SP_BASE_HANDOVER_H
#define SP_BASE_HANDOVER_H

/* ASan refuses to start behind a preloaded library, which might replace malloc. Ours does not. */
#define SP_ASAN_OPTIONS "verify_asan_link_order=0"

/* A named pipe in the folder of SP_ENV_SEEN, whose name ends with the id of the process that `run`
 * became. When that exits it writes a byte, and waits for src/cli/watcher.c to close the pipe. */
#define SP_ENDING_PIPE "ending"

#endif
