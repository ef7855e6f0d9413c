/* Shows one card or zone in full, on request. */
#ifndef CANTRIP_TERMINAL_LOOK_H
#define CANTRIP_TERMINAL_LOOK_H

#include "terminal/scene.h"

/* Takes a name in the form that page_take_words gives. It may be that of any card of the pack, in play or not. */
void look_at(Scene *scene, const char *words);

#endif
