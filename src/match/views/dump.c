/* Writes typed values and steps as text, for the checks that compare what a seat receives. */
#include "base/json.h"
#include "match/views/picture.h"

void ct_write_typed(Buffer *out, const cantrip_value *value, bool with_own_handles) {
  bool has_handle = value->type >= CANTRIP_TYPE_ENTITY;
  ct_write_char(out, '{');
  ct_json_integer(out, "type", value->type);
  ct_json_text(out, "text", value->text);
  ct_json_integer(out, "integer",
                  has_handle && !with_own_handles && ct_is_own_handle(value->integer) ? 0 : value->integer);
  if (value->base) {
    ct_json_key(out, "base");
    ct_write_typed(out, value->base, with_own_handles);
  }
  bool has_keys = value->count && cantrip_value_at(value, 0)->key;
  ct_json_open(out, has_keys ? "members" : "items", has_keys ? '{' : '[');
  for (uint32_t i = 0; i < value->count; i++) {
    if (has_keys) {
      ct_json_key(out, value->items[i].key);
    } else {
      ct_json_next(out);
    }
    ct_write_typed(out, cantrip_value_at(value, (int)i), with_own_handles);
  }
  ct_write(out, has_keys ? "}}" : "]}");
}

bool ct_write_steps(Buffer *out, cantrip_view *view) {
  const cantrip_value *step = NULL;
  cantrip_status status = CANTRIP_OK;
  ct_write(out, "{\"steps\":[");
  while (view && (status = cantrip_view_next(view, &step)) == CANTRIP_OK) {
    ct_json_next(out);
    ct_write_typed(out, step, true);
    if (step->integer == CANTRIP_STEP_ADDED || step->integer == CANTRIP_STEP_TURNED ||
        step->integer == CANTRIP_STEP_RESET) {
      ct_json_next(out);
      ct_write_typed(out, cantrip_view_get(view, step->count ? (int)step->items[0].integer : CANTRIP_ROOT), true);
    }
  }
  ct_write(out, "]}");
  return status != CANTRIP_NO_MEMORY && !out->failed;
}
