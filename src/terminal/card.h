/* Draws one card of a view. */
#ifndef CANTRIP_TERMINAL_CARD_H
#define CANTRIP_TERMINAL_CARD_H

#include "terminal/scene.h"

/* A card's marks are its stored @badge fields, such as a rank and a suit: they tell it from others of its name. */
bool has_marked_cards(const Scene *scene);
bool have_same_marks(const Scene *scene, const json_t *one, const json_t *another);

/* Writes them as " (queen, hearts)", or as the bare words that a player would type. */
void write_marks(Scene *scene, const json_t *card, bool is_bracketed);

/* The name, tinted. A card gets its handle too when its zone holds one that has the same name and marks, but another
 * state. */
void write_card_name(Scene *scene, const json_t *card);

/* The name and the marks, and the state too if it takes that to tell the card from another. */
void write_card_distinctly(Scene *scene, const json_t *card);

/* The name with its @badge fields and its state. A hidden card is read as the kind that its zone holds. */
void write_card_briefly(Scene *scene, const json_t *card, const json_t *zone);

/* The @cost fields, after a gap. */
void write_card_cost(Scene *scene, const json_t *card);

/* The mechanics attached to an entity, as items of a list. */
void write_mechanics(Scene *scene, const json_t *entity, const char *separator, int *count);

/* The same with no state, each as " +name". */
void write_mechanic_names(Scene *scene, const json_t *entity);

/* Whether the card has anything of its own to show: stored fields, mechanics or zones. */
bool card_has_state(const Scene *scene, const json_t *card);

/* Ends the current line with the card's name and facts, and puts its text below. The name is padded to a width. */
void draw_card(Scene *scene, const json_t *card, int name_width);

#endif
