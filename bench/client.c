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
  int64_t figure;
  cantrip_expression *expression;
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

static void explain(Client *client) {
  const cantrip_value *answer = NULL;
  require_sound(client->match,
                cantrip_view_explain(client->view, CANTRIP_GAME - client->seat, client->figure, &answer));
  client->sum += read_all(answer);
}

static void evaluate(Client *client) {
  const cantrip_value *answer = NULL;
  require_sound(client->match, cantrip_view_evaluate(client->view, client->expression, 0, &answer));
  client->sum += read_all(answer);
}

static void preview(Client *client) {
  cantrip_match *copy = NULL;
  require_sound(client->match, cantrip_match_imagine(client->match, client->seat, ++client->sum, &copy));
  cantrip_match_free(copy);
}

static void hand_over(Client *client, cantrip_status (*take)(cantrip_match *, const void *, size_t)) {
  const void *bytes = NULL;
  size_t size = 0;
  cantrip_match *copy = cantrip_match_new(client->pack);
  require_sound(client->match, cantrip_match_save(client->match, &bytes, &size));
  require_sound(copy, take(copy, bytes, size));
  client->sum += size;
  cantrip_match_free(copy);
}

static void restore(Client *client) {
  hand_over(client, cantrip_match_restore);
}

static void restore_trusted(Client *client) {
  hand_over(client, cantrip_match_restore_trusted);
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
  static const struct {
    const char *name;
    void (*run)(Client *);
  } jobs[] = {{"json", read_json},  {"typed", read_typed}, {"tooltip", explain},         {"expression", evaluate},
              {"preview", preview}, {"restore", restore},  {"trusted", restore_trusted}, {"steps", NULL}};
  require(count >= 6, "usage: client JOB TIMES PLAYERS_FIELD EXPRESSION FILE...");
  size_t job = 0;
  while (strcmp(jobs[job].name, arguments[1]) != 0) {
    require(++job < sizeof jobs / sizeof jobs[0], "there is no such job");
  }
  long times = read_count(arguments[2]);
  Client client = {.pack = load_pack(arguments + 5)};
  int moves = 0;
  client.figure = cantrip_pack_name(client.pack, arguments[3]);
  client.expression = cantrip_expression_new(client.pack);
  require(cantrip_expression_compile(client.expression, arguments[4], NULL) == CANTRIP_OK,
          "the expression has an error");
  client.match = start_half_way(client.pack, true);
  require_sound(client.match, cantrip_match_list_moves(client.match, CANTRIP_HOST, &moves));
  client.seat = cantrip_match_move_seat(client.match, 0);
  require_sound(client.match, cantrip_view_new(client.match, client.seat, &client.view));
  double seconds = jobs[job].run ? time_job(&client, jobs[job].run, times) : time_steps(&client, times);
  require(client.sum || !times, "nothing was read");
  printf("%f\n", seconds);
  cantrip_expression_free(client.expression);
  cantrip_view_free(client.view);
  cantrip_match_free(client.match);
  cantrip_pack_free(client.pack);
  return 0;
}
