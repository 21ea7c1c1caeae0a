/* How `run` and `record` instruct the preloaded library. */
#ifndef SP_PRELOAD_ENVIRONMENT_H
#define SP_PRELOAD_ENVIRONMENT_H

#define SP_ENV_DB "SWITCHPOINT_DB"
/* The profile to apply, by its name. Without one, it is that of the program which SP_ENV_PROGRAM
 * identifies, or else that of the process's own executable. */
#define SP_ENV_PROFILE "SWITCHPOINT_PROFILE"
#define SP_ENV_PROGRAM "SWITCHPOINT_PROGRAM"
/* The command that tunes for the program. */
#define SP_ENV_REDO "SWITCHPOINT_REDO"
#define SP_ENV_VERBOSE "SWITCHPOINT_VERBOSE"
/* A folder in which to leave the file SP_SEEN_FILE at the first CLBlast call. */
#define SP_ENV_SEEN "SWITCHPOINT_SEEN"
#define SP_SEEN_FILE "seen"
/* Another file there, left by the first process that has given advice. */
#define SP_ADVISED_FILE "advised"
/* And one with the path of the CLBlast that a recorded program uses. */
#define SP_LIBRARY_FILE "library"
/* A folder in which each process keeps an array of sp_recorded, in a file named SP_CALLS_FILE... */
#define SP_ENV_RECORD "SWITCHPOINT_RECORD"
#define SP_CALLS_FILE "calls"

#endif
