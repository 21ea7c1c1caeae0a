/* How `run` and `record` instruct the preloaded library. */
#ifndef SP_PRELOAD_ENVIRONMENT_H
#define SP_PRELOAD_ENVIRONMENT_H

#define SP_ENV_DB "SWITCHPOINT_DB"
#define SP_ENV_VERBOSE "SWITCHPOINT_VERBOSE"
/* With the value "overrides", paths are switched by those alone. */
#define SP_ENV_SWITCHING "SWITCHPOINT_SWITCHING"
/* A folder in which to leave the file SP_SEEN_FILE at the first CLBlast call. */
#define SP_ENV_SEEN "SWITCHPOINT_SEEN"
#define SP_SEEN_FILE "seen"
/* A folder in which each process keeps an array of sp_call, in a file named SP_CALLS_FILE... */
#define SP_ENV_RECORD "SWITCHPOINT_RECORD"
#define SP_CALLS_FILE "calls"

/* ASan refuses to start behind a preloaded library, which might replace malloc. Ours does not. */
#define SP_ASAN_OPTIONS "verify_asan_link_order=0"

/* A named pipe in the folder of SP_ENV_SEEN, whose name ends with the id of the process that `run`
 * became. When that exits it writes a byte, and waits for src/cli/watcher.c to close the pipe. */
#define SP_ENDING_PIPE "ending"

#endif
