/* Prints a study's report in the terminal. */
#include <stdlib.h>

#include "cli/balance/report.h"
#include "terminal/page.h"

static void print_cells(Page *page, const Section *section, Names cells, const int *widths, TextStyle style) {
  Buffer line = cli_buffer();
  for (uint32_t i = 0; i < cells.count; i++) {
    int gap = widths[i] - page_width_of(page, cells.items[i]);
    bool is_words = i == 0 || !*section->headings.items[i];
    ct_write_format(&line, "%*s", (i ? 2 : 0) + (is_words ? 0 : gap), "");
    ct_write_printable(&line, cells.items[i], strlen(cells.items[i]));
    ct_write_format(&line, "%*s", is_words ? gap : 0, "");
  }
  while (line.count && line.items[line.count - 1] == ' ') {
    ct_buffer_cut(&line, line.count - 1);
  }
  cli_print_styled(stdout, style, "%s\n", cli_keep(&line));
}

static void print_section(Page *page, const Section *section) {
  static const TextStyle styles[] = {
      [LEANS_NOWHERE] = STYLE_PLAIN, [LEANS_ABOVE] = STYLE_CYAN, [LEANS_BELOW] = STYLE_YELLOW};
  int *widths = cli_allocate(section->headings.count, sizeof *widths);
  for (uint32_t row = 0; row <= section->rows.count; row++) {
    Names cells = row ? section->rows.items[row - 1].cells : section->headings;
    for (uint32_t i = 0; i < cells.count; i++) {
      int width = page_width_of(page, cells.items[i]);
      widths[i] = width > widths[i] ? width : widths[i];
    }
  }
  cli_print_styled(stdout, STYLE_BOLD, "\n%s\n", section->title);
  print_cells(page, section, section->headings, widths, STYLE_BOLD);
  for (uint32_t i = 0; i < section->rows.count; i++) {
    print_cells(page, section, section->rows.items[i].cells, widths, styles[section->rows.items[i].leaning]);
  }
  free(widths);
}

static void print_paragraphs(Page *page, Names paragraphs, const char *style) {
  for (uint32_t i = 0; i < paragraphs.count; i++) {
    cli_print(stdout, "\n");
    page_styled(page, style, "%s", paragraphs.items[i]);
    page_end(page);
  }
}

/* The warnings come last, where they are still in sight after a long table. */
void cli_print_study_report(const StudyReport *report) {
  Page page;
  page_open(&page, stdout);
  cli_print(stdout, "%s: %s\n", report->title, report->summary);
  for (uint32_t i = 0; i < report->sections.count; i++) {
    print_section(&page, report->sections.items[i]);
  }
  print_paragraphs(&page, report->notes, "plain");
  print_paragraphs(&page, report->warnings, "bold");
  page_close(&page);
}
