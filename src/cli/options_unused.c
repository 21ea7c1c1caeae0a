/* Options that have no effect beside others. They get a note and no refusal, since scripts pass one
 * set of options to many commands. */
#include "cli/options.h"
#include "cli/terminal.h"

#include <string.h>
#include <strings.h>

static const struct rule {
    const char *command; /* NULL for any */
    option given;
    const char *value; /* NULL for any */
    option idle[10];
} rules[] = {
    {"tune",
     OPT_REPLAY,
     NULL,
     {OPT_PLATFORM, OPT_DEVICE, OPT_TIMEOUT, OPT_CALL_LIMIT, OPT_FRESH, OPT_DB, OPT_STORE,
      OPT_NO_SAVE, OPT_SAVE_INCOMPLETE}},
    {"tune", OPT_DRY_RUN, NULL, {OPT_OUT_FOLDER, OPT_STORE, OPT_FRESH, OPT_SAVE_INCOMPLETE}},
    {"tune", OPT_REPLAY, NULL, {OPT_NO_SURFACE}},
    {"tune", OPT_WORKLOAD, NULL, {OPT_NO_SURFACE}},
    {"tune", OPT_SHAPE, NULL, {OPT_NO_SURFACE}},
    {"tune", OPT_NO_SAVE, NULL, {OPT_SAVE_INCOMPLETE}},
    {"tune", OPT_ROUTINE, "trsv", {OPT_FROM, OPT_TO, OPT_STEP, OPT_OBJECTIVE, OPT_HOST}},
    {"validate", OPT_CASE, NULL, {OPT_MAX_SIZE}},
    {"validate", OPT_NO_SAVE, NULL, {OPT_STORE}},
    {"report", OPT_SVG, NULL, {OPT_DB}},
    {"db lookup", OPT_VENDOR, NULL, {OPT_PLATFORM, OPT_DEVICE}},
    {NULL, OPT_NAME, NULL, {OPT_DEVICE_NAME}},
    {NULL, OPT_KERNEL, NULL, {OPT_FAMILY}},
    {NULL, OPT_PARAMETER, NULL, {OPT_PARAMETER_NAME}},
    {NULL, OPT_DEFAULT, NULL, {OPT_VALUE}},
};

void option_note_repeat(const arguments *args, option which, const char *value) {
    const char *earlier = args->values[which], *name = option_table[which].name;
    bool lists = strcmp(option_table[which].argument, "LIST") == 0;
    if (earlier && strcmp(earlier, value) != 0)
        sp_note(&terminal, "--%s %.80s has no effect, since --%s %.80s follows it%s", name, earlier,
                name, value, lists ? "; put commas between the values of a list" : "");
}

void options_note_unused(const command *cmd, const arguments *args) {
    for (const struct rule *rule = rules; rule < rules + SP_COUNT(rules); rule++) {
        const char *given = args->values[rule->given];
        if (!given || (rule->command && strcmp(rule->command, cmd->name) != 0) ||
            (rule->value && strcasecmp(rule->value, given) != 0))
            continue;
        for (const option *idle = rule->idle; *idle; idle++)
            if (args->values[*idle])
                sp_note(&terminal, "--%s has no effect with --%s%s%s", option_table[*idle].name,
                        option_table[rule->given].name, rule->value ? " " : "",
                        rule->value ? rule->value : "");
    }
}
