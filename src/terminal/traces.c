/* Remembers what has just happened to each body, so that a live frame can show its wounds and its end. */
#include "terminal/body.h"

/* A trace lasts for so many tenths of a second. */
enum { TRACE_TENTHS = 6 };

static bool is_recent(const Scene *scene, const json_t *trace, const char *time) {
  json_int_t clock = json_integer_value(json_object_get(scene->view, "clock"));
  return (clock - json_integer_value(json_object_get(trace, time))) * 10 <= TRACE_TENTHS * scene_tick_rate(scene);
}

/* Blows that come close together are added up. */
static json_t *trace_body(const Scene *scene, json_t *entity, const json_t *former) {
  json_t *clock = json_object_get(scene->view, "clock");
  json_int_t loss = is_recent(scene, former, "hurt") ? json_integer_value(json_object_get(former, "loss")) : 0;
  json_int_t before = body_of(scene, json_object_get(former, "entity")).health;
  Body body = body_of(scene, entity);
  json_t *hurt = loss ? json_object_get(former, "hurt") : clock;
  loss += body.health_field && before > body.health && body.health >= 0 ? before - body.health : 0;
  return json_pack("{sO sO sI sO}", "entity", entity, "seen", clock, "loss", loss, "hurt", hurt);
}

void note_traces(Scene *scene) {
  json_t *bodies = list_bodies(scene);
  json_t *traces = json_object();
  const char *id = NULL;
  json_t *trace = NULL;
  json_object_foreach(scene->traces, id, trace) {
    if (is_recent(scene, trace, "seen")) {
      json_object_set(traces, id, trace);
    }
  }
  for (size_t i = 0; i < json_array_size(bodies); i++) {
    id = text_at(json_array_get(bodies, i), "id");
    json_object_set_new(traces, id, trace_body(scene, json_array_get(bodies, i), json_object_get(scene->traces, id)));
  }
  json_decref(scene->traces);
  scene->traces = traces;
  json_decref(bodies);
}
