/* What the tests of typed views share. */
#ifndef CANTRIP_TESTS_TYPED_H
#define CANTRIP_TESTS_TYPED_H

#include "../support.h"

/* A member by its key, or NULL. */
const cantrip_value *member_called(const cantrip_value *value, const char *key);
int integer_called(const cantrip_value *value, const char *key);

/* Each fails unless the typed value says the same as the JSON, and all its names are the pack's. */
void assert_view_agrees(const cantrip_pack *pack, const cantrip_view *view, const json_t *json);
void assert_event_agrees(const cantrip_pack *pack, const cantrip_value *step, const json_t *json);

#endif
