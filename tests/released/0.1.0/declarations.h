/* What cantrip.h declared in this release. C lets each be declared again only with the same type. */
#include <cantrip.h>

_Static_assert(CANTRIP_OK == 0, "a released value");
_Static_assert(CANTRIP_CANCELLED == 1, "a released value");
_Static_assert(CANTRIP_FAULT == 2, "a released value");
_Static_assert(CANTRIP_REFUSED == 3, "a released value");
_Static_assert(CANTRIP_INVALID == 4, "a released value");
_Static_assert(CANTRIP_FAILED == 5, "a released value");
_Static_assert(CANTRIP_END == 6, "a released value");
_Static_assert(CANTRIP_MISUSE == 7, "a released value");
_Static_assert(CANTRIP_NO_MEMORY == 8, "a released value");
_Static_assert(CANTRIP_TEXT == 0, "a released value");
_Static_assert(CANTRIP_JSON == 1, "a released value");
_Static_assert(CANTRIP_NEW == 0, "a released value");
_Static_assert(CANTRIP_PLAYING == 1, "a released value");
_Static_assert(CANTRIP_ASKING == 2, "a released value");
_Static_assert(CANTRIP_OVER == 3, "a released value");
_Static_assert(CANTRIP_HALTED == 4, "a released value");
_Static_assert(CANTRIP_HOST == 0, "a released value");
_Static_assert(CANTRIP_SPECTATOR == -1, "a released value");
_Static_assert(sizeof(cantrip_status) == sizeof(int) && sizeof(cantrip_format) == sizeof(int) &&
                   sizeof(cantrip_phase) == sizeof(int),
               "an FFI passes enums as ints");

typedef struct cantrip_pack cantrip_pack;
typedef struct cantrip_match cantrip_match;
typedef struct cantrip_command cantrip_command;
typedef struct cantrip_event cantrip_event;
typedef struct cantrip_replay cantrip_replay;
typedef struct cantrip_debugger cantrip_debugger;
typedef struct cantrip_explorer cantrip_explorer;
typedef void *(*cantrip_allocator)(void *user, void *block, size_t size);
typedef void (*cantrip_observer)(void *user, const cantrip_event *event);
typedef int (*cantrip_property)(void *user, cantrip_match *match);

const char *cantrip_version(void);
const char *cantrip_status_name(cantrip_status status);
cantrip_pack *cantrip_pack_new(cantrip_allocator allocator, void *user);
void cantrip_pack_free(cantrip_pack *pack);
cantrip_status cantrip_pack_add(cantrip_pack *pack, const char *name, const char *text, size_t length);
cantrip_status cantrip_pack_load(cantrip_pack *pack);
const char *cantrip_pack_report(cantrip_pack *pack, cantrip_format format);
const char *cantrip_pack_describe(cantrip_pack *pack);
int cantrip_pack_test_count(const cantrip_pack *pack);
const char *cantrip_pack_test_name(const cantrip_pack *pack, int index);
cantrip_match *cantrip_match_new(const cantrip_pack *pack);
void cantrip_match_free(cantrip_match *match);
cantrip_status cantrip_match_set_players(cantrip_match *match, int players);
cantrip_status cantrip_match_set_seed(cantrip_match *match, uint64_t seed);
cantrip_status cantrip_match_set_option(cantrip_match *match, const char *name, const char *value);
cantrip_status cantrip_match_set_position(cantrip_match *match, const char *text, size_t length);
cantrip_status cantrip_match_record(cantrip_match *match);
cantrip_status cantrip_match_start(cantrip_match *match);
cantrip_match *cantrip_match_clone(const cantrip_match *match);
const char *cantrip_match_message(const cantrip_match *match);
cantrip_status cantrip_match_list_moves(cantrip_match *match, int viewer, int *count);
int cantrip_match_move_seat(const cantrip_match *match, int index);
const char *cantrip_match_move_text(cantrip_match *match, int index);
cantrip_status cantrip_match_choose(cantrip_match *match, int index);
cantrip_status cantrip_match_apply(cantrip_match *match, int viewer, const char *text);
cantrip_status cantrip_match_advance(cantrip_match *match, int ticks);
cantrip_status cantrip_match_suggest(cantrip_match *match, int seat, const char *bot, uint64_t *random, int *index);
cantrip_status cantrip_match_prepare(cantrip_match *match, const char *text, cantrip_command **command);
cantrip_status cantrip_match_run(cantrip_match *match, const cantrip_command *command);
void cantrip_command_free(cantrip_command *command);
cantrip_phase cantrip_match_phase(const cantrip_match *match);
int cantrip_match_players(const cantrip_match *match);
int64_t cantrip_match_clock(const cantrip_match *match);
int cantrip_match_won(const cantrip_match *match, int seat);
cantrip_status cantrip_match_view(cantrip_match *match, int viewer, const char **json);
cantrip_status cantrip_match_evaluate(cantrip_match *match, const char *expression, const char **json);
cantrip_status cantrip_match_position(cantrip_match *match, const char **text);
const char *cantrip_match_journal(cantrip_match *match);
uint64_t cantrip_match_checksum(const cantrip_match *match);
cantrip_status cantrip_match_check(cantrip_match *match);
cantrip_status cantrip_match_test(cantrip_match *match, int index);
cantrip_status cantrip_match_observe(cantrip_match *match, int viewer, cantrip_format format, cantrip_observer observer,
                                     void *user);
int64_t cantrip_event_number(const cantrip_event *event);
int64_t cantrip_event_cause(const cantrip_event *event);
const char *cantrip_event_type(const cantrip_event *event);
const char *cantrip_event_rule(const cantrip_event *event);
const char *cantrip_event_text(const cantrip_event *event);
cantrip_replay *cantrip_replay_new(cantrip_allocator allocator, void *user);
void cantrip_replay_free(cantrip_replay *replay);
cantrip_status cantrip_replay_open(cantrip_replay *replay, const char *name, const char *text, size_t length);
cantrip_pack *cantrip_replay_pack(cantrip_replay *replay);
cantrip_match *cantrip_replay_match(cantrip_replay *replay);
cantrip_status cantrip_replay_step(cantrip_replay *replay);
const char *cantrip_replay_command(const cantrip_replay *replay);
cantrip_status cantrip_replay_outcome(const cantrip_replay *replay);
const char *cantrip_replay_message(const cantrip_replay *replay);
cantrip_debugger *cantrip_debugger_new(cantrip_allocator allocator, void *user);
void cantrip_debugger_free(cantrip_debugger *debugger);
cantrip_status cantrip_debugger_open(cantrip_debugger *debugger, const char *name, const char *text, size_t length);
cantrip_status cantrip_debugger_ask(cantrip_debugger *debugger, const char *request, cantrip_format format,
                                    const char **answer);
const char *cantrip_debugger_message(const cantrip_debugger *debugger);
cantrip_status cantrip_pack_impact(cantrip_pack *pack, const char *name, const char *journal, size_t length,
                                   cantrip_format format, const char **report);
cantrip_explorer *cantrip_explorer_new(const cantrip_match *settings);
void cantrip_explorer_free(cantrip_explorer *explorer);
cantrip_status cantrip_explorer_add_property(cantrip_explorer *explorer, const char *name, cantrip_property holds,
                                             void *user);
cantrip_status cantrip_explorer_skip(cantrip_explorer *explorer, const char *name);
cantrip_status cantrip_explorer_run(cantrip_explorer *explorer, int games);
const char *cantrip_explorer_report(cantrip_explorer *explorer, cantrip_format format);
const char *cantrip_explorer_journal(const cantrip_explorer *explorer, int failure);
