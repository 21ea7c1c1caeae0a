/* How `run` and `record` instruct the preloaded library. */
#ifndef SP_PRELOAD_ENVIRONMENT_H
#define SP_PRELOAD_ENVIRONMENT_H

#define SP_ENV_DB "SWITCHPOINT_DB"
/* The profile to apply, by its name. Without one, it is the program's own. */
#define SP_ENV_PROFILE "SWITCHPOINT_PROFILE"
/* The identity and the fingerprint of the command that the user typed, and its resolved words. */
#define SP_ENV_PROGRAM "SWITCHPOINT_PROGRAM"
#define SP_ENV_FINGERPRINT "SWITCHPOINT_FINGERPRINT"
#define SP_ENV_COMMAND "SWITCHPOINT_COMMAND"
/* The command that tunes for the program. */
#define SP_ENV_REDO "SWITCHPOINT_REDO"
#define SP_ENV_VERBOSE "SWITCHPOINT_VERBOSE"
/* A folder in which to leave the file SP_SEEN_FILE at the first CLBlast call. */
#define SP_ENV_SEEN "SWITCHPOINT_SEEN"
#define SP_SEEN_FILE "seen"
/* One with the name of a module whose CLBlast calls cannot be seen. */
#define SP_HIDDEN_FILE "hidden"
/* A recorded program leaves the path of its CLBlast, and a copy whose name has this start. */
#define SP_LIBRARY_FILE "library"
#define SP_LIBRARY_COPY "copy-of-"
/* Each program that it runs leaves an sp_program, in a file whose name has this start. */
#define SP_PROGRAM_FILE "program-"
/* A process that loses calls removes this file, which takes no room on a full disk. */
#define SP_WHOLE_FILE "whole"
/* A folder in which each process keeps an array of sp_recorded, in a file named SP_CALLS_FILE... */
#define SP_ENV_RECORD "SWITCHPOINT_RECORD"
#define SP_CALLS_FILE "calls"

#endif
