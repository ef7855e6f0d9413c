/* Compares what a seat receives in two worlds that it should not be able to tell apart.
 *
 * Hidden cards may change the game: a trap springs, or a card is turned up. From there the worlds are no longer alike,
 * and nothing more is compared. It is a leak if they differ while the game, as the seat sees it, has gone the same way.
 */
#include "scenario/scenario.h"

static const Type ENTITY = {TYPE_ENTITY, false, KIND_ENTITY};

bool ct_secrecy_init(Secrecy *secrecy, const Pack *pack) {
  Buffer empty = {.allocator = pack->arena.allocator};
  *secrecy = (Secrecy){.real = {.match = cantrip_match_new(pack), .text = empty, .events = empty},
                       .twin = {.match = cantrip_match_new(pack), .text = empty, .events = empty},
                       .names = empty,
                       .command = empty,
                       .problem = empty};
  return secrecy->real.match && secrecy->twin.match;
}

void ct_secrecy_free(Secrecy *secrecy) {
  Buffer *buffers[] = {&secrecy->real.text, &secrecy->real.events, &secrecy->twin.text, &secrecy->twin.events,
                       &secrecy->names,     &secrecy->command,     &secrecy->problem};
  ct_release(&secrecy->names.allocator, secrecy->hidden.items);
  ct_release(&secrecy->names.allocator, secrecy->places.items);
  ct_release(&secrecy->names.allocator, secrecy->swapped.items);
  for (size_t i = 0; i < COUNT_OF(buffers); i++) {
    ct_buffer_free(buffers[i]);
  }
  cantrip_view_free(secrecy->real.view);
  cantrip_view_free(secrecy->twin.view);
  cantrip_match_free(secrecy->real.match);
  cantrip_match_free(secrecy->twin.match);
}

/* ---- Playing a world ---- */

static const EventType *find_type(const Match *match, const char *line) {
  const Symbol *symbol = ct_lookup(ct_pack_of(match), SPACE_EVENTS, (Span){line, strcspn(line, " \n")});
  return symbol && symbol->kind == SYMBOL_EVENT ? symbol->target : NULL;
}

/* Such an event changes nothing, and is no action. All that it does is to tell. */
static bool is_announcement(const EventType *type) {
  return type && !ct_is_built_in(type) && !type->action && !type->reveals;
}

static void hear(void *user, const cantrip_event *event) {
  World *world = user;
  const EventType *type = find_type(world->match, event->type);
  world->course = !type || is_announcement(type) ? world->course : ct_hash_next(world->course, type->id);
  ct_write(&world->events, event->text);
  ct_write_char(&world->events, '\n');
}

static cantrip_status enter(World *world, const Passage *passage, int seat) {
  if (world->seat) {
    cantrip_match_observe(world->match, world->seat, CANTRIP_TEXT, NULL, NULL);
  }
  cantrip_view_free(world->view);
  world->view = NULL;
  world->seat = seat;
  ct_buffer_cut(&world->text, 0);
  ct_buffer_cut(&world->events, 0);
  world->course = 0;
  return ct_copy_state(world->match, passage->start)
             ? cantrip_match_observe(world->match, seat, CANTRIP_TEXT, hear, world)
             : CANTRIP_NO_MEMORY;
}

/* Appends what the seat has received since the last call. A view that faults is left empty. */
static cantrip_status write_down(const Secrecy *secrecy, World *world, cantrip_status outcome) {
  Match *match = world->match;
  const char *view = "{}";
  uint64_t course =
      ct_hash_next(ct_hash_next(world->course, outcome), cantrip_match_phase(match) << 20 | ct_winners(match));
  for (uint32_t other = 1; other <= (uint32_t)cantrip_match_players(match); other++) {
    course = ct_hash_next(course, ct_open_choice(match, other) != NULL);
  }
  if (outcome == CANTRIP_NO_MEMORY || world->events.failed ||
      (!secrecy->skips_views && cantrip_match_view(match, secrecy->seat, &view) == CANTRIP_NO_MEMORY)) {
    return CANTRIP_NO_MEMORY;
  }
  ct_write_integer(&world->text, (int64_t)course);
  ct_write_char(&world->text, '\0');
  ct_write_bytes(&world->text, ct_buffer_text(&world->events), world->events.count + 1);
  ct_write(&world->text, view ? view : "");
  ct_write_char(&world->text, '\0');
  ct_buffer_cut(&world->events, 0);
  bool has_steps = ct_write_steps(&world->text, world->view);
  ct_write_char(&world->text, '\0');
  return has_steps && !world->text.failed ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

Unseen *ct_find_hidden(Secrecy *secrecy, Word entity) {
  uint32_t place = entity && entity < secrecy->places.count ? secrecy->places.items[entity] : UINT32_MAX;
  return place < secrecy->hidden.count && secrecy->hidden.items[place].entity == entity ? &secrecy->hidden.items[place]
                                                                                        : NULL;
}

/* In the real world, an entity that is shown is no longer one to swap. In the twin, it parts the worlds. */
static void note_sight(Secrecy *secrecy, Match *match, Word entity, bool is_revealed) {
  bool is_guarded = ct_entity_at(match, entity)->seen >> secrecy->seat & 1;
  Unseen *unseen = is_revealed || is_guarded ? ct_find_hidden(secrecy, entity) : NULL;
  if (!unseen) {
    return;
  }
  bool is_shown = is_revealed || ct_sees(match, secrecy->seat, unseen->entity);
  if (match == secrecy->real.match) {
    unseen->is_guarded = true;
    unseen->entity = is_shown ? 0 : unseen->entity;
  } else {
    secrecy->has_parted |= is_shown;
    secrecy->may_show |= !unseen->is_guarded;
  }
}

static void note_event(void *secrecy, Match *match, const EventType *type, const Word *fields) {
  for (uint32_t i = 0; i < type->fields.count; i++) {
    if (ct_type_is(type->fields.items[i].type, TYPE_ENTITY) && fields[i]) {
      note_sight(secrecy, match, fields[i], type->reveals);
    }
  }
}

/* What lies in a `seen if` zone can come into sight without an event. */
static cantrip_status play(Secrecy *secrecy, World *world, const char *command) {
  Match *match = world->match;
  Bookmark bookmark;
  Tap tap = {.event = note_event, .user = secrecy};
  if (!secrecy->skips_views && !secrecy->skips_steps && !world->view &&
      (cantrip_view_new(match, secrecy->seat, &world->view) == CANTRIP_NO_MEMORY ||
       cantrip_view_follow(world->view, NULL, NULL) == CANTRIP_NO_MEMORY)) {
    return CANTRIP_NO_MEMORY;
  }
  ct_add_tap(match, &tap);
  cantrip_status outcome = cantrip_match_apply(match, CANTRIP_HOST, command);
  ct_remove_tap(match, &tap);
  const Choice *choice = ct_open_choice(match, (uint32_t)secrecy->seat);
  bool reveals = choice && choice->reveals && ct_option_type(choice).base == TYPE_ENTITY;
  ct_begin_reading(match, &bookmark);
  for (uint32_t i = 0; reveals && i < ct_list_count(choice->options); i++) {
    note_sight(secrecy, match, ct_items_of(match, choice->options)[i], true);
  }
  bool remembers = ct_pack_of(match)->remembers;
  for (uint32_t i = 0; i < secrecy->hidden.count; i++) {
    uint32_t entity = secrecy->hidden.items[i].entity;
    bool is_known = entity && remembers && ct_remembers(match, secrecy->seat, entity);
    if (is_known || (entity && secrecy->hidden.items[i].is_guarded)) {
      note_sight(secrecy, match, entity, is_known);
    }
  }
  return ct_end_reading(match, &bookmark) ? CANTRIP_NO_MEMORY : write_down(secrecy, world, outcome);
}

/* Drops those that have been shown, and notes where the others are. Returns false when out of memory. */
static bool index_hidden(Secrecy *secrecy) {
  UnseenList *hidden = &secrecy->hidden;
  uint32_t count = 0;
  for (uint32_t i = 0; i < hidden->count; i++) {
    uint32_t entity = hidden->items[i].entity;
    while (secrecy->places.count <= entity) {
      if (!RESERVE(&secrecy->names.allocator, secrecy->places, 1)) {
        return false;
      }
      secrecy->places.items[secrecy->places.count++] = 0;
    }
    if (entity) {
      secrecy->places.items[entity] = count;
      hidden->items[count++] = hidden->items[i];
    }
  }
  hidden->count = count;
  return true;
}

cantrip_status ct_secrecy_study(Secrecy *secrecy, const Passage *passage, int seat) {
  Match *match = secrecy->real.match;
  secrecy->passage = passage;
  secrecy->seat = seat;
  cantrip_status status = enter(&secrecy->real, passage, seat);
  if (status != CANTRIP_OK || !ct_list_unseen(match, seat, &secrecy->hidden) || !index_hidden(secrecy)) {
    return CANTRIP_NO_MEMORY;
  }
  if (secrecy->hidden.count < 2) {
    return CANTRIP_OK;
  }
  status = write_down(secrecy, &secrecy->real, CANTRIP_OK);
  EACH_TEXT(command, &passage->commands) {
    status = status ? status : play(secrecy, &secrecy->real, command);
  }
  return index_hidden(secrecy) ? status : CANTRIP_NO_MEMORY;
}

/* ---- Saying what differs ---- */

static Buffer *begin_problem(Secrecy *secrecy, const char *command) {
  Buffer *out = &secrecy->problem;
  Namer namer = ct_namer(secrecy->passage->start, out, CANTRIP_HOST, CANTRIP_TEXT);
  uint32_t index = 0;
  ct_write_format(out, "p%d can tell ", secrecy->seat);
  EACH_TEXT(name, &secrecy->names) {
    Word entity = secrecy->swapped.items[index].key;
    ct_write_format(out, "%s%s in ", index % 2 ? " from " : index ? ", and " : "", name);
    ct_write_value(&namer.writer, ct_type(TYPE_ZONE, KIND_ENTITY), ct_entity_at(namer.match, entity)->zone);
    index++;
  }
  ct_write(out, ", without seeing them\n  ");
  if (command) {
    ct_write_format(out, "after '%s' ", command);
  }
  return out;
}

static cantrip_status report_view(Secrecy *secrecy, const char *command, const char *real, const char *twin) {
  secrecy->is_in_view = true;
  secrecy->channel = ct_write_view_difference(begin_problem(secrecy, command), real, twin, "swapped:  ");
  return CANTRIP_FAILED;
}

void ct_write_event_line(Buffer *out, const char *label, const char *line) {
  ct_write_format(out, "\n    %s%.*s", label, (int)strcspn(line, "\n"), line);
  ct_write(out, *line ? "" : "(nothing)");
}

static cantrip_status report_event(Secrecy *secrecy, const char *command, const EventType *type, const char *real,
                                   const char *twin) {
  Buffer *out = begin_problem(secrecy, command);
  const Match *match = secrecy->real.match;
  ct_write(out, "it hears an event that differs");
  ct_write_event_line(out, "as it is: ", find_type(match, real) == type ? real : "");
  ct_write_event_line(out, "swapped:  ", find_type(match, twin) == type ? twin : "");
  secrecy->is_in_view = false;
  secrecy->channel = type->id;
  return CANTRIP_FAILED;
}

/* ---- Comparing ---- */

/* The name that takes the place of a swapped entity's, or NULL. With `is_bare`, the word has no number. */
static const char *counterpart(const Secrecy *secrecy, Span word, bool is_bare, Span wanted) {
  const char *pair[2] = {0};
  uint32_t index = 0;
  EACH_TEXT(name, &secrecy->names) {
    pair[index++ % 2] = name;
    for (int side = 0; index % 2 == 0 && side < 2; side++) {
      Span own = {pair[side], is_bare ? strcspn(pair[side], "#") : strlen(pair[side])};
      const char *other = pair[1 - side];
      if (ct_same_span(own, word) && (!is_bare || ct_same_span((Span){other, strcspn(other, "#")}, wanted))) {
        return other;
      }
    }
  }
  return NULL;
}

/* In the twin, a command means whatever lies in the place of the entities that it names. */
static const char *translate(Secrecy *secrecy, const char *command) {
  Span rest = ct_span(command);
  ct_buffer_cut(&secrecy->command, 0);
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    const char *other = memchr(word.start, '#', word.length) ? counterpart(secrecy, word, false, word) : NULL;
    ct_write_bytes(&secrecy->command, other ? other : word.start, other ? strlen(other) : word.length);
    ct_write_char(&secrecy->command, ' ');
  }
  return ct_buffer_text(&secrecy->command);
}

static Span word_from(const char *text) {
  return (Span){text, strcspn(text, " \n")};
}

/* Takes the lines of two different events, and gives the type of the one that leaks, or NULL. One that names a hidden
 * card's definition leaks whatever else happens. Any other change to the state is the game taking another course. */
static const EventType *find_leak(const Secrecy *secrecy, const char *real, const char *twin, bool is_view_the_same) {
  const EventType *type = find_type(secrecy->real.match, real);
  const EventType *other = find_type(secrecy->real.match, twin);
  if (type != other) {
    return !is_view_the_same ? NULL : is_announcement(type) ? type : other;
  }
  size_t value = ct_common_length(real, twin);
  while (value > 0 && real[value - 1] != '=') {
    value--;
  }
  bool gives_away = counterpart(secrecy, word_from(real + value), true, word_from(twin + value)) ||
                    (is_view_the_same && type && !ct_is_built_in(type));
  return gives_away && type && !type->reveals ? type : NULL;
}

/* Compares the latest entry of the twin's with the real world's. Returns CANTRIP_END if the two have parted. */
static cantrip_status compare_entry(Secrecy *secrecy, const char *command, uint32_t offset) {
  const char *real = secrecy->real.text.items + offset;
  const char *twin = secrecy->twin.text.items + offset;
  if (secrecy->has_parted || !ct_same(real, twin)) {
    return CANTRIP_END;
  }
  real = ct_next_text(real);
  twin = ct_next_text(twin);
  const char *real_view = ct_next_text(real);
  const char *twin_view = ct_next_text(twin);
  bool is_view_the_same = ct_same(real_view, twin_view);
  if (!*real_view || !*twin_view) {
    return CANTRIP_END;
  }
  if (ct_same(real, twin)) {
    real_view = is_view_the_same ? ct_next_text(real_view) : real_view;
    twin_view = is_view_the_same ? ct_next_text(twin_view) : twin_view;
    return ct_same(real_view, twin_view) ? CANTRIP_OK
           : secrecy->may_show           ? CANTRIP_END
                                         : report_view(secrecy, command, real_view, twin_view);
  }
  size_t line = ct_common_length(real, twin);
  while (line > 0 && real[line - 1] != '\n') {
    line--;
  }
  const EventType *type = find_leak(secrecy, real + line, twin + line, is_view_the_same);
  return type ? report_event(secrecy, command, type, real + line, twin + line) : CANTRIP_END;
}

/* An invariant that fails without the swap, as one that the explorer skips may, says nothing against it. */
static cantrip_status check_swap(const Secrecy *secrecy) {
  const Pack *pack = ct_pack_of(secrecy->twin.match);
  for (uint32_t i = 0; i < pack->invariants.count; i++) {
    cantrip_status swapped = ct_check_invariant(secrecy->twin.match, pack->invariants.items[i]);
    cantrip_status real = swapped ? ct_check_invariant(secrecy->passage->start, pack->invariants.items[i]) : CANTRIP_OK;
    if (swapped == CANTRIP_NO_MEMORY || real == CANTRIP_NO_MEMORY) {
      return CANTRIP_NO_MEMORY;
    }
    if (swapped != CANTRIP_OK && real == CANTRIP_OK) {
      return CANTRIP_END;
    }
  }
  return CANTRIP_OK;
}

static cantrip_status swap(Secrecy *secrecy, const Pair *pairs, uint32_t count) {
  Match *twin = secrecy->twin.match;
  Namer namer = ct_namer(twin, &secrecy->names, CANTRIP_HOST, CANTRIP_TEXT);
  ct_buffer_cut(&secrecy->names, 0);
  secrecy->swapped.count = 0;
  if (!RESERVE(ct_allocator_of(twin), secrecy->swapped, 2 * (size_t)count)) {
    return CANTRIP_NO_MEMORY;
  }
  bool is_any_referenced = false;
  for (uint32_t i = 0; i < count; i++) {
    const Unseen *first = &secrecy->hidden.items[pairs[i].key];
    const Unseen *second = &secrecy->hidden.items[pairs[i].value];
    uint32_t both[] = {first->entity, second->entity};
    secrecy->may_show |= first->is_guarded || second->is_guarded;
    is_any_referenced |= first->is_referenced || second->is_referenced;
    ct_swap_places(twin, both[0], both[1]);
    for (int side = 0; side < 2; side++) {
      secrecy->swapped.items[secrecy->swapped.count++] = (Pair){both[side], both[1 - side]};
      ct_write_value(&namer.writer, ENTITY, both[side]);
      ct_write_char(&secrecy->names, '\0');
    }
  }
  if (is_any_referenced) {
    ct_redirect_references(twin, secrecy->seat, secrecy->swapped.items, secrecy->swapped.count);
  }
  return secrecy->names.failed ? CANTRIP_NO_MEMORY : secrecy->skips_views ? CANTRIP_OK : check_swap(secrecy);
}

cantrip_status ct_secrecy_compare(Secrecy *secrecy, const Pair *pairs, uint32_t count) {
  World *twin = &secrecy->twin;
  ct_buffer_cut(&secrecy->problem, 0);
  secrecy->has_parted = secrecy->may_show = false;
  cantrip_status status = enter(twin, secrecy->passage, secrecy->seat);
  status = status ? status : swap(secrecy, pairs, count);
  if (status != CANTRIP_OK) {
    return status;
  }
  status = write_down(secrecy, twin, CANTRIP_OK);
  status = status ? status : compare_entry(secrecy, NULL, 0);
  EACH_TEXT(command, &secrecy->passage->commands) {
    uint32_t offset = twin->text.count;
    const char *text = status ? "" : translate(secrecy, command);
    status = text ? status : CANTRIP_NO_MEMORY;
    status = status ? status : play(secrecy, twin, text);
    status = status ? status : compare_entry(secrecy, command, offset);
  }
  return secrecy->problem.failed ? CANTRIP_NO_MEMORY : status == CANTRIP_END ? CANTRIP_OK : status;
}

cantrip_status ct_secrecy_play_twins(Secrecy *secrecy, const Passage *passage, int seat, uint32_t a, uint32_t b) {
  Namer namer = ct_namer(passage->start, &secrecy->names, CANTRIP_HOST, CANTRIP_TEXT);
  secrecy->passage = passage;
  secrecy->seat = seat;
  secrecy->skips_views = false;
  secrecy->hidden.count = 0;
  ct_buffer_cut(&secrecy->problem, 0);
  ct_buffer_cut(&secrecy->names, 0);
  for (int side = 0; side < 2; side++) {
    ct_write_value(&namer.writer, ENTITY, side ? b : a);
    ct_write_char(&secrecy->names, '\0');
  }
  cantrip_status status = secrecy->names.failed ? CANTRIP_NO_MEMORY : enter(&secrecy->real, passage, seat);
  status = status ? status : enter(&secrecy->twin, passage, seat);
  EACH_TEXT(command, &passage->commands) {
    const char *text = status ? "" : translate(secrecy, command);
    status = text ? status : CANTRIP_NO_MEMORY;
    status = status ? status : play(secrecy, &secrecy->real, command);
    status = status ? status : play(secrecy, &secrecy->twin, text);
  }
  return status;
}
