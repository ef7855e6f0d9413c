/* A client for any turn-based pack, with no JSON. You have seat 1, and a search plays the others.
 *
 *   cc client.c $(pkg-config --cflags --libs cantrip) -o client
 *   ./client SEED FILE.rules... */
#include <cantrip.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEAT = 1, PLAYOUTS = 200, WORK_A_FRAME = 500, UNDO_DEPTH = 100, LINE_SIZE = 1000 };

static const char HELP[] = "N: make move N      preview N           hint\n"
                           "why HANDLE FIELD    = EXPRESSION        table\n"
                           "undo                back (out of a move that is asking)\n"
                           "save                load                quit\n";

static cantrip_pack *pack;
static cantrip_match *match;
static cantrip_view *view;
static uint64_t seed;
static void *saved;
static size_t saved_size;

/* The names that this client uses, each looked up once. */
#define NAMES(X) X(name) X(text) X(type) X(fields) X(handle) X(table) X(legal) X(choices) X(prompt)
#define DECLARE(word) int64_t word;
#define LOOK_UP(word) names.word = cantrip_pack_name(pack, #word);
static struct { NAMES(DECLARE) } names;

#define MEMBER(value, word) cantrip_value_member(value, names.word)

/* Says why, if a call on the match has failed. */
static int succeeds(cantrip_status status) {
  if (status != CANTRIP_OK) {
    printf("%s: %s\n", cantrip_status_name(status), cantrip_match_message(match));
  }
  return status == CANTRIP_OK;
}

/* ---- Drawing ---- */

/* A pack's text must not be able to send the terminal a control code. */
static void print_text(const char *text) {
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    int is_wide_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
    at += is_wide_control;
    putchar(is_wide_control || *at < ' ' || *at == 0x7F ? ' ' : *at);
  }
}

static void print_thing(const cantrip_value *thing) {
  int handle = (int)cantrip_value_integer(thing);
  const char *title = cantrip_value_text(MEMBER(thing, name));
  print_text(*title ? title : *cantrip_value_text(thing) ? cantrip_value_text(thing) : "?");
  if (handle && cantrip_value_type(thing) != CANTRIP_TYPE_BACK) {
    printf("<%d>", handle);
  }
}

static void print_value(const cantrip_value *value) {
  switch (cantrip_value_type(value)) {
  case CANTRIP_TYPE_NONE:
    printf("none");
    break;
  case CANTRIP_TYPE_INTEGER:
    printf("%lld", (long long)cantrip_value_integer(value));
    break;
  case CANTRIP_TYPE_BOOLEAN:
    printf(cantrip_value_integer(value) ? "yes" : "no");
    break;
  case CANTRIP_TYPE_NAME:
  case CANTRIP_TYPE_STRING:
    print_text(cantrip_value_text(value));
    break;
  case CANTRIP_TYPE_PLACE:
    printf("<%d>.%s", (int)cantrip_value_integer(value), cantrip_value_text(value));
    break;
  case CANTRIP_TYPE_LIST:
  case CANTRIP_TYPE_RECORD:
    printf("[");
    for (int i = 0; i < cantrip_value_count(value); i++) {
      const char *key = cantrip_value_key(cantrip_value_at(value, i));
      printf("%s%s%s", i ? " " : "", key, *key ? "=" : "");
      print_value(cantrip_value_at(value, i));
    }
    printf("]");
    break;
  default:
    print_thing(value);
  }
}

/* A star marks a figure that modifiers have changed. */
static void draw(const cantrip_value *thing, int depth) {
  printf("%*s", 2 * depth, "");
  print_thing(thing);
  for (int i = 0; i < cantrip_value_count(thing); i++) {
    const cantrip_value *field = cantrip_value_at(thing, i);
    if (cantrip_value_type(field) != CANTRIP_TYPE_ZONE &&
        (cantrip_value_integer(field) || cantrip_value_count(field))) {
      printf(" %s=", cantrip_value_key(field));
      print_value(field);
      printf(cantrip_value_base(field) == field ? "" : "*");
    }
  }
  printf("\n");
  for (int i = 0; i < cantrip_value_count(thing); i++) {
    const cantrip_value *zone = cantrip_value_at(thing, i);
    int count = cantrip_value_type(zone) == CANTRIP_TYPE_ZONE ? cantrip_value_count(zone) : 0;
    if (count) {
      printf("%*s%s: %d\n", 2 * depth + 2, "", cantrip_value_key(zone), count);
    }
    for (int j = 0; j < count; j++) {
      if (cantrip_value_type(cantrip_value_at(zone, j)) != CANTRIP_TYPE_BACK) {
        draw(cantrip_value_at(zone, j), depth + 2);
      }
    }
  }
}

static void draw_table(void) {
  const cantrip_value *root = cantrip_view_get(view, CANTRIP_ROOT);
  for (int i = 0; i < cantrip_value_count(MEMBER(root, table)); i++) {
    draw(cantrip_value_at(MEMBER(root, table), i), 0);
  }
  for (int i = 0; i < cantrip_value_count(MEMBER(root, choices)); i++) {
    print_text(cantrip_value_text(MEMBER(cantrip_value_at(MEMBER(root, choices), i), prompt)));
    printf("\n");
  }
  for (int i = 0; i < cantrip_value_count(MEMBER(root, legal)); i++) {
    printf("%d: %s\n", i, cantrip_value_text(MEMBER(cantrip_value_at(MEMBER(root, legal), i), text)));
  }
}

/* A client with pictures would take the next step only once this one's animation had ended. */
static void animate(cantrip_view *follower) {
  const cantrip_value *step = NULL;
  while (cantrip_view_next(follower, &step) == CANTRIP_OK) {
    if (cantrip_value_integer(step) == CANTRIP_STEP_EVENT) {
      printf("  (%s ", cantrip_value_text(MEMBER(step, type)));
      print_value(MEMBER(step, fields));
      printf(")\n");
    } else if (cantrip_value_integer(MEMBER(step, handle)) != CANTRIP_ROOT) {
      printf("  %s ", cantrip_value_text(step));
      print_value(step);
      printf("\n");
    }
  }
}

/* ---- Playing ---- */

static cantrip_status follow(cantrip_match *followed, cantrip_view **follower) {
  cantrip_status status = cantrip_view_new(followed, SEAT, follower);
  return status ? status : cantrip_view_follow(*follower, NULL, NULL);
}

static cantrip_status choose(cantrip_match *chosen, int seat, int index) {
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(chosen, seat, &count);
  return status ? status : cantrip_match_choose(chosen, index);
}

/* Returns the best move, or -1 if the seat has none. */
static int think(int seat, int is_aloud) {
  cantrip_search *search = NULL;
  if (!succeeds(cantrip_search_new(match, seat, PLAYOUTS, ++seed, &search))) {
    return -1;
  }
  while (cantrip_search_run(search, WORK_A_FRAME) == CANTRIP_OK) {
    fflush(stdout); /* A client with pictures would draw a frame here. */
  }
  for (int i = 0; is_aloud && i < cantrip_search_move_count(search); i++) {
    printf("  %s: %d visits, value %.2f\n", cantrip_search_move_text(search, i), cantrip_search_visits(search, i),
           cantrip_search_value(search, i));
  }
  int best = cantrip_search_best(search);
  cantrip_search_free(search);
  return best;
}

/* Plays for the others until it is your move. */
static void let_others_play(void) {
  animate(view);
  for (int seat = 2; seat <= cantrip_match_players(match); seat++) {
    int best = cantrip_value_count(MEMBER(cantrip_view_get(view, CANTRIP_ROOT), legal)) ? -1 : think(seat, 0);
    cantrip_status status = best < 0 ? CANTRIP_END : choose(match, seat, best);
    if (status == CANTRIP_OK || status == CANTRIP_CANCELLED) {
      animate(view);
      seat = 1;
    }
  }
}

/* The hidden cards of the copy are dealt afresh, so this shows one way that the move could go. */
static void preview(int index) {
  cantrip_match *copy = NULL;
  cantrip_view *follower = NULL;
  if (succeeds(cantrip_match_imagine(match, SEAT, ++seed, &copy)) && follow(copy, &follower) == CANTRIP_OK) {
    cantrip_status status = choose(copy, SEAT, index);
    printf("It could go like this (%s):\n", cantrip_status_name(status));
    animate(follower);
  }
  cantrip_view_free(follower);
  cantrip_match_free(copy);
}

static void explain(const char *words) {
  char *field = NULL;
  int handle = (int)strtol(words, &field, 10);
  const cantrip_value *answer = NULL;
  if (succeeds(cantrip_view_explain(view, handle, cantrip_pack_name(pack, field + strspn(field, " ")), &answer))) {
    print_value(answer);
    printf("\n");
  }
}

static void evaluate(const char *text) {
  cantrip_expression *expression = cantrip_expression_new(pack);
  const cantrip_value *answer = NULL;
  if (cantrip_expression_compile(expression, text, NULL) != CANTRIP_OK) {
    printf("%s\n", cantrip_expression_message(expression));
  } else if (succeeds(cantrip_view_evaluate(view, expression, 0, &answer))) {
    print_value(answer);
    printf("\n");
  }
  cantrip_expression_free(expression);
}

static void save(void) {
  const void *bytes = NULL;
  size_t size = 0;
  void *copy = succeeds(cantrip_match_save(match, &bytes, &size)) ? malloc(size) : NULL;
  if (copy) {
    free(saved);
    saved = memcpy(copy, bytes, saved_size = size);
  }
}

/* Starts a new match, or the one that was saved. */
static int begin(void) {
  cantrip_view_free(view);
  cantrip_match_free(match);
  view = NULL;
  match = cantrip_match_new(pack);
  cantrip_status status = cantrip_match_keep_history(match, UNDO_DEPTH);
  if (saved) {
    status = status ? status : cantrip_match_restore(match, saved, saved_size);
  } else {
    status = status ? status : cantrip_match_set_seed(match, seed);
    status = status ? status : cantrip_match_record(match);
    status = status ? status : cantrip_match_start(match);
  }
  return succeeds(status ? status : follow(match, &view));
}

/* Returns whether the table may have changed. */
static int obey(const char *line) {
  if (*line >= '0' && *line <= '9') {
    succeeds(choose(match, SEAT, (int)strtol(line, NULL, 10)));
    return 1;
  }
  if (strcmp(line, "undo") == 0 || strcmp(line, "back") == 0) {
    return succeeds(*line == 'u' ? cantrip_match_undo(match, SEAT) : cantrip_match_back_out(match, SEAT));
  }
  if (strcmp(line, "table") == 0 || (strcmp(line, "load") == 0 && saved)) {
    return *line == 't' || begin();
  }
  if (strncmp(line, "preview ", strlen("preview ")) == 0) {
    preview((int)strtol(line + strlen("preview "), NULL, 10));
  } else if (strncmp(line, "why ", strlen("why ")) == 0) {
    explain(line + strlen("why "));
  } else if (*line == '=') {
    evaluate(line + 1);
  } else if (strcmp(line, "hint") == 0) {
    printf("Try %d.\n", think(SEAT, 1));
  } else if (strcmp(line, "save") == 0) {
    save();
  } else {
    printf("%s", HELP);
  }
  return 0;
}

static void play(void) {
  char line[LINE_SIZE] = "table";
  while (strcmp(line, "quit") != 0) {
    if (obey(line)) {
      let_others_play();
      draw_table();
    }
    if (cantrip_match_ending(match) != CANTRIP_NOT_ENDED) {
      printf("The match has ended, and you have %s.\n", cantrip_match_won(match, SEAT) ? "won" : "not won");
      return;
    }
    printf("> ");
    fflush(stdout);
    if (!fgets(line, sizeof line, stdin)) {
      return;
    }
    line[strcspn(line, "\r\n")] = '\0';
  }
}

static int add_file(const char *path) {
  FILE *file = fopen(path, "rb");
  long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  char *text = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
  int is_added = text && fread(text, 1, (size_t)size, file) == (size_t)size &&
                 cantrip_pack_add(pack, path, text, (size_t)size) == CANTRIP_OK;
  if (!is_added) {
    fprintf(stderr, "cannot read %s\n", path);
  }
  if (file) {
    fclose(file);
  }
  free(text);
  return is_added;
}

/* The seed is an argument so that a game can be repeated. A real client draws it from the system: see doc/client.md. */
int main(int count, char **arguments) {
  char *end = NULL;
  seed = count > 2 ? strtoull(arguments[1], &end, 10) : 0;
  if (!end || *end) {
    fprintf(stderr, "usage: client SEED FILE.rules...\n");
    return 2;
  }
  pack = cantrip_pack_new(NULL, NULL);
  int is_ready = pack != NULL;
  for (int i = 2; i < count && is_ready; i++) {
    is_ready = add_file(arguments[i]);
  }
  if (is_ready && cantrip_pack_load(pack) != CANTRIP_OK) {
    const char *report = cantrip_pack_report(pack, CANTRIP_TEXT);
    fprintf(stderr, "%s\n", report ? report : "out of memory");
    is_ready = 0;
  }
  NAMES(LOOK_UP)
  is_ready = is_ready && begin();
  if (is_ready) {
    play();
  }
  free(saved);
  cantrip_view_free(view);
  cantrip_match_free(match);
  cantrip_pack_free(pack);
  return !is_ready;
}
