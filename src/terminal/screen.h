/* Takes the terminal over for a live game: single keys in, whole frames out, and everything put back afterwards. */
#ifndef CANTRIP_TERMINAL_SCREEN_H
#define CANTRIP_TERMINAL_SCREEN_H

#include <stdbool.h>

typedef struct {
  int rows;
  int columns;
} ScreenSize;

enum { KEY_NONE = -1, KEY_CLOSED = -2, KEY_SUSPEND = -3, KEY_UP = -4, KEY_DOWN = -5, KEY_RIGHT = -6, KEY_LEFT = -7 };
enum { CONTROL_D = 4, CONTROL_L = 12, KEY_ESCAPE = 27 };

/* Returns false, with nothing changed, if the terminal refuses. There is one screen, since signals must reach it. */
bool screen_open(void);
void screen_close(void);

/* Puts the terminal back and does nothing else, for a program that is about to die. Safe at any time, in any signal. */
void screen_restore(void);

/* Answers KEY_SUSPEND: stops the program as Ctrl-Z would, and returns when it is continued. */
void screen_suspend(void);

ScreenSize screen_size(void);

/* Shows lines that fit the size. They are written over the last frame, and not at all if they are the same. */
void screen_paint(const char *lines);

/* Has the next frame written in any case, after something else has written to the terminal. */
void screen_forget(void);

/* Waits for a key, but returns sooner on a signal. */
int screen_read_key(int milliseconds);

#endif
