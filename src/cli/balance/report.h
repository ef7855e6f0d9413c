/* A study's results in words and tables, which the terminal and the web page both show. All is in the program's arena.
 */
#ifndef CANTRIP_CLI_BALANCE_REPORT_H
#define CANTRIP_CLI_BALANCE_REPORT_H

#include "cli/balance/study.h"

typedef enum { LEANS_NOWHERE, LEANS_ABOVE, LEANS_BELOW } Leaning;

typedef struct {
  Names cells;
  Estimate estimate; /* What is plotted, in the units of the cells. It has no values if nothing is. */
  Leaning leaning;
  double doubt;          /* In a row whose last cell is a verdict, or could have been. Otherwise NAN. */
  double position;       /* Along a curve. */
  VECTOR(double) shades; /* In a grid, for each cell after the first: from -1 to 1. */
} TableRow;

typedef enum {
  PLOT_ROWS,     /* Each row has its interval, and all are on one scale. */
  PLOT_OWN_ROWS, /* Each is on a scale of its own. */
  PLOT_CURVE,    /* The first row is a level to compare with, and the rest are points. */
  PLOT_GRID
} Plot;

/* The first column names the row. A column with no heading is in words, and the rest are numbers. */
typedef struct {
  const char *title;
  Names headings;
  VECTOR(TableRow) rows;
  Plot plot;
  double neutral; /* The value that means no difference. */
  const char *unit;
} Section;

typedef struct {
  const char *title;
  const char *summary;
  Names warnings;
  VECTOR(Section *) sections;
  Names notes;
} StudyReport;

StudyReport cli_report_on_study(const Study *study);

void cli_print_study_report(const StudyReport *report);
void cli_write_study_html(Buffer *out, const StudyReport *report);

#endif
