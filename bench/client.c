/* Does one of a client's jobs again and again, for the seat to move in a match that is half way through a random game.
 * Prints its CPU seconds. */
#include <jansson.h>
#include <string.h>

#include "harness.h"
#include "load.h"

typedef struct {
  cantrip_pack *pack;
  cantrip_match *match;
  int seat;
  cantrip_view *view;
  uint64_t sum; /* Of all that has been read, so that no reading can be left out. */
} Client;

static void read_json(Client *client) {
  const char *text = NULL;
  require_sound(client->match, cantrip_match_view(client->match, client->seat, &text));
  json_t *view = json_loads(text, 0, NULL);
  require(view, "the view is no JSON");
  client->sum += json_object_size(view);
  json_decref(view);
}

static uint64_t read_all(const cantrip_value *value) {
  uint64_t sum =
      cantrip_value_type(value) + (uint64_t)cantrip_value_integer(value) + (uint8_t)*cantrip_value_text(value);
  for (int i = 0, count = cantrip_value_count(value); i < count; i++) {
    sum += read_all(cantrip_value_at(value, i));
  }
  return sum;
}

static void read_typed(Client *client) {
  require_sound(client->match, cantrip_view_update(client->view));
  client->sum += read_all(cantrip_view_get(client->view, CANTRIP_ROOT));
}

static void hear_step(void *client, const cantrip_value *step) {
  ((Client *)client)->sum += (uint64_t)cantrip_value_integer(step);
}

/* It plays clones to their ends. Making a clone and its view is not timed. */
static double time_steps(Client *client, long times) {
  double seconds = 0;
  for (long done = 0; done < times;) {
    cantrip_match *clone = cantrip_match_clone(client->match);
    cantrip_view *view = NULL;
    uint64_t random = (uint64_t)done;
    require(clone && cantrip_view_new(clone, client->seat, &view) == CANTRIP_OK, "out of memory");
    require_sound(clone, cantrip_view_follow(view, hear_step, client));
    seconds -= cpu_seconds();
    for (; done < times && cantrip_match_phase(clone) != CANTRIP_OVER; done++) {
      play_at_random(clone, &random);
    }
    seconds += cpu_seconds();
    cantrip_view_free(view);
    cantrip_match_free(clone);
  }
  return seconds;
}

static double time_job(Client *client, void (*job)(Client *), long times) {
  double start = cpu_seconds();
  for (long i = 0; i < times; i++) {
    job(client);
  }
  return cpu_seconds() - start;
}

int main(int count, char **arguments) {
  require(count >= 4, "usage: client json|typed|steps TIMES FILE...");
  const char *job = arguments[1];
  long times = read_count(arguments[2]);
  Client client = {.pack = load_pack(arguments + 3)};
  int moves = 0;
  client.match = start_half_way(client.pack);
  require_sound(client.match, cantrip_match_list_moves(client.match, CANTRIP_HOST, &moves));
  client.seat = cantrip_match_move_seat(client.match, 0);
  require_sound(client.match, cantrip_view_new(client.match, client.seat, &client.view));
  double seconds = strcmp(job, "json") == 0    ? time_job(&client, read_json, times)
                   : strcmp(job, "typed") == 0 ? time_job(&client, read_typed, times)
                                               : time_steps(&client, times);
  require(client.sum || !times, "nothing was read");
  printf("%f\n", seconds);
  cantrip_view_free(client.view);
  cantrip_match_free(client.match);
  cantrip_pack_free(client.pack);
  return 0;
}
