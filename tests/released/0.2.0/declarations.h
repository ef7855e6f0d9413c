/* What this release added to cantrip.h. A header that disagrees with any of it does not compile beside it. */
#include <cantrip.h>

_Static_assert(CANTRIP_NOT_ENDED == 0 && CANTRIP_BY_RULES == 1 && CANTRIP_BY_RESIGNATION == 2 &&
                   CANTRIP_BY_TIME_LIMIT == 3 && CANTRIP_BY_HALT == 4,
               "the values of cantrip_ending");
_Static_assert(CANTRIP_TYPE_NONE == 0 && CANTRIP_TYPE_INTEGER == 1 && CANTRIP_TYPE_BOOLEAN == 2 &&
                   CANTRIP_TYPE_NAME == 3 && CANTRIP_TYPE_STRING == 4 && CANTRIP_TYPE_LIST == 5 &&
                   CANTRIP_TYPE_RECORD == 6 && CANTRIP_TYPE_ENTITY == 7 && CANTRIP_TYPE_BACK == 8 &&
                   CANTRIP_TYPE_MECHANIC == 9 && CANTRIP_TYPE_ZONE == 10 && CANTRIP_TYPE_HANDLE == 11 &&
                   CANTRIP_TYPE_PLACE == 12,
               "the values of cantrip_type");
_Static_assert(CANTRIP_STEP_EVENT == 1 && CANTRIP_STEP_ADDED == 2 && CANTRIP_STEP_REMOVED == 3 &&
                   CANTRIP_STEP_MOVED == 4 && CANTRIP_STEP_RENAMED == 5 && CANTRIP_STEP_TURNED == 6 &&
                   CANTRIP_STEP_CHANGED == 7 && CANTRIP_STEP_UNDONE == 8 && CANTRIP_STEP_RESET == 9 &&
                   CANTRIP_STEP_STALLED == 10,
               "the values of cantrip_step");
_Static_assert(CANTRIP_ROOT == -1 && CANTRIP_GAME == -2, "the handles that never change");

int cantrip_match_resigned(const cantrip_match *match, int seat);
cantrip_ending cantrip_match_ending(const cantrip_match *match);
cantrip_status cantrip_replay_migrate(cantrip_replay *replay, cantrip_match *match);
cantrip_status cantrip_match_record_hashed(cantrip_match *match);
cantrip_status cantrip_replay_set_rules(cantrip_replay *replay, const cantrip_pack *rules);
cantrip_status cantrip_debugger_set_rules(cantrip_debugger *debugger, const cantrip_pack *rules);
cantrip_status cantrip_pack_use_native(cantrip_pack *pack, const cantrip_native *native);
cantrip_status cantrip_match_save(cantrip_match *match, const void **bytes, size_t *size);
cantrip_status cantrip_match_save_image(cantrip_match *match, const void **bytes, size_t *size);
cantrip_status cantrip_match_restore(cantrip_match *match, const void *bytes, size_t size);
cantrip_status cantrip_match_restore_trusted(cantrip_match *match, const void *bytes, size_t size);
cantrip_status cantrip_match_keep_history(cantrip_match *match, int commands);
cantrip_status cantrip_match_undo(cantrip_match *match, int viewer);
cantrip_status cantrip_match_back_out(cantrip_match *match, int viewer);
int cantrip_match_can_undo(cantrip_match *match, int viewer);
int cantrip_match_can_back_out(cantrip_match *match, int viewer);
cantrip_status cantrip_match_aim(cantrip_match *match, int index, int64_t x, int64_t y);
int64_t cantrip_pack_name(const cantrip_pack *pack, const char *name);
cantrip_type cantrip_value_type(const cantrip_value *value);
int64_t cantrip_value_integer(const cantrip_value *value);
const char *cantrip_value_text(const cantrip_value *value);
int64_t cantrip_value_name(const cantrip_value *value);
int cantrip_value_count(const cantrip_value *value);
const cantrip_value *cantrip_value_at(const cantrip_value *value, int index);
const cantrip_value *cantrip_value_member(const cantrip_value *value, int64_t name);
const char *cantrip_value_key(const cantrip_value *value);
const cantrip_value *cantrip_value_base(const cantrip_value *value);
cantrip_status cantrip_view_new(cantrip_match *match, int viewer, cantrip_view **view);
void cantrip_view_free(cantrip_view *view);
cantrip_status cantrip_view_update(cantrip_view *view);
const cantrip_value *cantrip_view_get(const cantrip_view *view, int handle);
cantrip_status cantrip_view_follow(cantrip_view *view, cantrip_follower follower, void *user);
cantrip_status cantrip_view_next(cantrip_view *view, const cantrip_value **step);
cantrip_status cantrip_view_explain(cantrip_view *view, int handle, int64_t field, const cantrip_value **answer);
cantrip_expression *cantrip_expression_new(const cantrip_pack *pack);
void cantrip_expression_free(cantrip_expression *expression);
cantrip_status cantrip_expression_compile(cantrip_expression *expression, const char *text, const char *subject);
const char *cantrip_expression_message(const cantrip_expression *expression);
cantrip_status cantrip_view_evaluate(cantrip_view *view, const cantrip_expression *expression, int subject,
                                     const cantrip_value **answer);
cantrip_status cantrip_match_imagine(cantrip_match *match, int viewer, uint64_t seed, cantrip_match **copy);
cantrip_status cantrip_search_new(cantrip_match *match, int seat, int playouts, uint64_t seed, cantrip_search **search);
void cantrip_search_free(cantrip_search *search);
cantrip_status cantrip_search_run(cantrip_search *search, int work);
int cantrip_search_playouts(const cantrip_search *search);
int cantrip_search_move_count(const cantrip_search *search);
int cantrip_search_best(const cantrip_search *search);
int cantrip_search_visits(const cantrip_search *search, int index);
double cantrip_search_value(const cantrip_search *search, int index);
const char *cantrip_search_move_text(const cantrip_search *search, int index);

_Static_assert(CANTRIP_OUTCOME_GOES_ON == 0 && CANTRIP_OUTCOME_FINISHED == 1 && CANTRIP_OUTCOME_CUT_SHORT == 2 &&
                   CANTRIP_OUTCOME_STUCK == 3 && CANTRIP_OUTCOME_BROKEN == 4,
               "the values of cantrip_outcome");
cantrip_environment *cantrip_environment_new(const cantrip_match *settings);
void cantrip_environment_free(cantrip_environment *environment);
cantrip_status cantrip_environment_set(cantrip_environment *environment, const char *name, int64_t value);
cantrip_status cantrip_environment_set_bot(cantrip_environment *environment, int seat, const char *bot);
cantrip_status cantrip_environment_open(cantrip_environment *environment, int games);
const char *cantrip_environment_message(const cantrip_environment *environment, int game);
int cantrip_environment_players(const cantrip_environment *environment);
int cantrip_environment_action_count(const cantrip_environment *environment);
int cantrip_environment_feature_count(const cantrip_environment *environment);
const char *cantrip_environment_action_name(const cantrip_environment *environment, int action);
const char *cantrip_environment_feature_name(const cantrip_environment *environment, int feature);
cantrip_status cantrip_environment_reset(cantrip_environment *environment, int first, int count, uint64_t seed,
                                         float *observations, uint8_t *masks, int32_t *seats);
cantrip_status cantrip_environment_check(cantrip_environment *environment, int first, int count,
                                         const int32_t *actions);
cantrip_status cantrip_environment_step(cantrip_environment *environment, int first, int count, const int32_t *actions,
                                        float *observations, uint8_t *masks, float *rewards, int32_t *seats,
                                        uint8_t *outcomes);
cantrip_status cantrip_environment_observe(cantrip_environment *environment, int game, int seat, float *observation,
                                           uint8_t *mask);
uint64_t cantrip_environment_seed(const cantrip_environment *environment, int game);
cantrip_match *cantrip_environment_clone_match(const cantrip_environment *environment, int game);
cantrip_status cantrip_environment_pose(cantrip_environment *environment, int game, const cantrip_match *match,
                                        int seat);
cantrip_status cantrip_environment_translate(cantrip_environment *environment, int game, int action, const char **move);
