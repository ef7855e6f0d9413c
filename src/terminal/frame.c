/* Draws each part of a frame apart, and then shares the screen's rows out among them. */
#include "terminal/frame.h"

#include <stdlib.h>

#include "terminal/keypad.h"
#include "terminal/screen.h"
#include "terminal/table.h"
#include "terminal/timeline.h"

enum { WIDEST = 120, NARROWEST = 20, MOST_NEWS = 20 };

/* From the top of the screen down. */
typedef enum { PART_TABLE, PART_KEYPAD, PART_NEWS, PART_FOOT, PART_COUNT } Part;

typedef struct {
  char *text;
  size_t length;
  int rows;
} Drawing;

static void draw_foot_line(Page *page, const char *style, const char *text) {
  page_style(page, style);
  page_text(page, text);
  page_clip(page, page->width);
  page_end(page);
}

static void draw_part(Scene *scene, const Frame *frame, Part part, int room) {
  if (part == PART_TABLE) {
    draw_table(scene);
  } else if (part == PART_KEYPAD) {
    draw_keypad(scene, frame->keypad, frame->first_entry);
  } else if (part == PART_NEWS) {
    draw_timeline(scene, frame->account, 0, (size_t)(room > MOST_NEWS ? MOST_NEWS : room > 0 ? room - 1 : 0));
  } else {
    draw_foot_line(&scene->page, "bold", frame->status);
    draw_foot_line(&scene->page, "dim", frame->keys);
  }
}

static void trim(Drawing *drawing, int room) {
  size_t end = 0;
  for (; end < drawing->length && drawing->rows < room; end++) {
    drawing->rows += drawing->text[end] == '\n';
  }
  drawing->length = end;
}

/* A live table has a blank row here and there to keep still. A screen that is too short does without them. */
static void squeeze(Drawing *drawing, int room) {
  int rows = 0;
  size_t length = 0;
  for (size_t i = 0; i < drawing->length; i++) {
    rows += drawing->text[i] == '\n';
  }
  for (size_t i = 0; i < drawing->length; i++) {
    if (rows <= room || drawing->text[i] != '\n' || (length && drawing->text[length - 1] != '\n')) {
      drawing->text[length++] = drawing->text[i];
    }
  }
  drawing->length = length;
}

static bool draw_within(Scene *scene, const Frame *frame, Part part, int room, Drawing *drawing) {
  scene->page.out = open_memstream(&drawing->text, &drawing->length);
  if (!scene->page.out) {
    return false;
  }
  draw_part(scene, frame, part, room);
  if (fclose(scene->page.out) != 0 || !drawing->text) {
    return false;
  }
  squeeze(drawing, room);
  trim(drawing, room);
  return true;
}

bool paint_frame(Scene *scene, const Frame *frame) {
  static const Part by_need[] = {PART_FOOT, PART_KEYPAD, PART_TABLE, PART_NEWS};
  Page *page = &scene->page;
  FILE *out = page->out;
  int width = page->width;
  ScreenSize size = screen_size();
  Drawing drawings[PART_COUNT] = {{0}};
  bool is_whole = true;
  /* The last column stays empty: terminals disagree on what erasing to the end of a full row does. */
  page->width = size.columns > WIDEST ? WIDEST : size.columns > NARROWEST ? size.columns - 1 : NARROWEST;
  scene->is_live = true;
  for (size_t i = 0; is_whole && i < COUNT_OF(by_need); i++) {
    is_whole = draw_within(scene, frame, by_need[i], size.rows, &drawings[by_need[i]]);
    size.rows -= drawings[by_need[i]].rows;
  }
  scene->is_live = false;
  page->out = out;
  page->width = width;
  Buffer lines;
  ct_buffer_init(&lines, &page->line.allocator);
  for (Part part = 0; part < PART_COUNT; part++) {
    for (int i = 0; part == PART_NEWS && i < size.rows; i++) {
      ct_write_char(&lines, '\n');
    }
    ct_write_bytes(&lines, drawings[part].text ? drawings[part].text : "", drawings[part].length);
    free(drawings[part].text);
  }
  is_whole = is_whole && ct_buffer_text(&lines);
  screen_paint(is_whole ? ct_buffer_text(&lines) : "");
  ct_buffer_free(&lines);
  return is_whole;
}
