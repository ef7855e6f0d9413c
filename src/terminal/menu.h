/* Shows the viewer's moves, and finds the one that a player means. */
#ifndef CANTRIP_TERMINAL_MENU_H
#define CANTRIP_TERMINAL_MENU_H

#include "terminal/map.h"

/* The open choice, the legal moves with their numbers, and the blocked moves with their blockers. */
void draw_menu(Scene *scene);

/* The legal moves, less those that read the same as an earlier one. The caller releases the list. */
json_t *list_numbered_moves(Scene *scene);

/* The prompt of the viewer's choice, if one is open. */
void draw_open_choice(Scene *scene);

/* The first writes "(x,y)" for a point that has yet to be picked. */
void write_move_as_shown(Scene *scene, const json_t *move);
void write_move_with_point(Scene *scene, const json_t *move, Spot point);

/* Whether the viewer must pick a number. The moves are then not numbered, and a number typed is the answer itself. */
bool asks_for_number(const Scene *scene);
void draw_numbers(Scene *scene);

/* For words that are no move: lists the legal moves that have their verb. Returns false, with nothing drawn, if none.
 */
bool draw_offers(Scene *scene, const char *words);

typedef enum { MEANT_NOTHING, MEANT_ONE, MEANT_SEVERAL } Meaning;

/* Reads a number, a move in words or a card's name, in the form that page_take_words gives. For one move, stores it
 * as it is in the view. For several, lists them. */
Meaning find_move(Scene *scene, const char *words, const json_t **move);

/* Draws the move, and what blocks it. */
void draw_blocked_move(Scene *scene, const json_t *move);

#endif
