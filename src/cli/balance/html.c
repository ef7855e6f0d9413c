/* Writes a study's report as one web page, with plots in SVG. It has no script, and loads nothing. */
#include <math.h>

#include "base/markup.h"
#include "cli/balance/report.h"

static const char style[] =
    ":root { color-scheme: light dark; --page: #fff; --text: #1c2128; --faint: #636c76; --rule: #e1e5ea;\n"
    "  --above: #0b69c7; --below: #c2510a; --warning: #fff5d1 }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #14181d; --text: #e3e8ee; --faint: #939daa;\n"
    "  --rule: #2c333c; --above: #62aefc; --below: #f59a56; --warning: #3a3115 } }\n"
    "body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; background: var(--page); color: var(--text);\n"
    "  font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums }\n"
    "h1 { margin: 0; font-size: 1.6rem } h2 { margin: 1.8rem 0 .3rem; font-size: 1.1rem }\n"
    "h1, h2, p { overflow-wrap: anywhere } p { margin: .4rem 0; color: var(--faint) } footer { margin-top: 1.8rem }\n"
    ".warning { padding: .4rem .8rem; border-radius: 6px; background: var(--warning); color: var(--text) }\n"
    ".panel { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: flex-start; overflow-x: auto }\n"
    "table { border-collapse: collapse; flex: 1 } thead th { color: var(--faint); font-size: .85rem }\n"
    "th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--rule); font-weight: 400; text-align: right;\n"
    "  white-space: nowrap }\n"
    "th:first-child { padding-left: 0; text-align: left } .words { width: 6.5rem; text-align: left; color: var(--mark) "
    "}\n"
    "tr { --mark: var(--faint) } .above { --mark: var(--above) } .below { --mark: var(--below) }\n"
    ".plot { width: 30%; min-width: 12rem; padding: 0 1.2rem } .plot svg { display: block; width: 100%; height: 31px "
    "}\n"
    "svg { overflow: visible } text { fill: var(--faint); font-size: 12px; text-anchor: middle }\n"
    "circle { fill: var(--mark) } line { stroke: var(--rule) } .neutral { stroke: var(--faint) }\n"
    ".interval { stroke: var(--mark); stroke-width: 2.5; stroke-linecap: round }\n"
    ".curve { --mark: var(--above); width: 400px; max-width: 100% } .curve .neutral { stroke-dasharray: 4 4 }\n"
    ".curve .end { text-anchor: end } polyline { fill: none; stroke: var(--mark); opacity: .5 }\n"
    ".grid { flex: none } .grid td, .grid thead th { min-width: 4.5rem; padding: .6rem; text-align: center }\n"
    ".grid td { background: color-mix(in srgb, var(--mark) var(--shade), transparent) }\n";

static const char *const leanings[] = {[LEANS_NOWHERE] = "", [LEANS_ABOVE] = "above", [LEANS_BELOW] = "below"};

static void write_element(Buffer *out, const char *tag, const char *attributes, const char *text) {
  ct_write_format(out, "<%s%s>", tag, attributes);
  ct_write_markup_text(out, text, strlen(text));
  ct_write_format(out, "</%s>", tag);
}

/* ---- Scales ---- */

/* It runs from one multiple of its step to another. */
typedef struct {
  double low;
  double step;
  int steps;
} Scale;

/* It covers the rows' intervals, and `value` unless that is NAN. Those from too little data may run off its ends. */
static Scale fit_scale(const TableRow *rows, uint32_t count, double value) {
  bool has_enough = false;
  for (uint32_t i = 0; i < count; i++) {
    has_enough |= rows[i].estimate.count >= ENOUGH_VALUES;
  }
  double low = value;
  double high = value;
  for (uint32_t i = 0; i < count; i++) {
    Estimate estimate = rows[i].estimate;
    if (estimate.count >= (has_enough ? ENOUGH_VALUES : 1)) {
      low = fmin(low, fmin(estimate.value, estimate.low));
      high = fmax(high, fmax(estimate.value, estimate.high));
    }
  }
  if (!(high > low)) {
    return (Scale){isnan(low) ? 0 : floor(low) - 1, 1, 2};
  }
  double step = pow(10, floor(log10((high - low) / 4)));
  double rest = (high - low) / 4 / step;
  step *= rest > 5 ? 10 : rest > 2 ? 5 : rest > 1 ? 2 : 1;
  return (Scale){floor(low / step) * step, step, (int)fmax(ceil(high / step) - floor(low / step), 1)};
}

/* From 0 to 100. */
static double place_on(Scale scale, double value) {
  return fmin(fmax(100 * (value - scale.low) / (scale.step * scale.steps), 0), 100);
}

static double tick_at(Scale scale, int index) {
  return round(scale.low / scale.step + index) * scale.step + 0.0;
}

/* ---- Plots ---- */

static void write_upright(Buffer *out, const char *class, double place) {
  ct_write_format(out, "<line class=\"%s\" x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>", class, place, place);
}

static void write_axis(Buffer *out, const Section *section, Scale scale) {
  ct_write(out, "<th class=\"plot\"><svg aria-hidden=\"true\">");
  for (int i = 0; section->plot == PLOT_ROWS && i <= scale.steps; i++) {
    ct_write_format(out, "<text x=\"%.1f%%\" y=\"20\">%.10g%s</text>", place_on(scale, tick_at(scale, i)),
                    tick_at(scale, i), section->unit);
  }
  ct_write(out, section->plot == PLOT_OWN_ROWS ? "<text x=\"50%\" y=\"20\">0 (each row has its own scale)</text>" : "");
  ct_write(out, "</svg></th>");
}

static void write_interval(Buffer *out, const Section *section, const TableRow *row, Scale scale) {
  Estimate estimate = row->estimate;
  if (section->plot == PLOT_OWN_ROWS) {
    double reach = fmax(fabs(estimate.value), fmax(fabs(estimate.low), fabs(estimate.high)));
    scale = reach > 0 ? (Scale){-reach, reach, 2} : (Scale){-1, 1, 2};
  }
  ct_write(out, "<td class=\"plot\"><svg aria-hidden=\"true\">");
  for (int i = 0; section->plot == PLOT_ROWS && i <= scale.steps; i++) {
    write_upright(out, "", place_on(scale, tick_at(scale, i)));
  }
  write_upright(out, "neutral", place_on(scale, section->neutral));
  if (estimate.count && !isnan(estimate.low)) {
    ct_write_format(out, "<line class=\"interval\" x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"50%%\" y2=\"50%%\"%s/>",
                    place_on(scale, estimate.low), place_on(scale, estimate.high),
                    estimate.count < ENOUGH_VALUES ? " opacity=\".3\"" : "");
  }
  if (estimate.count >= ENOUGH_VALUES) {
    ct_write_format(out, "<circle cx=\"%.1f%%\" cy=\"50%%\" r=\"4.5\"/>", place_on(scale, estimate.value));
  }
  ct_write(out, "</svg></td>");
}

enum { CURVE_LEFT = 52, CURVE_RIGHT = 396, CURVE_TOP = 14, CURVE_BOTTOM = 190, CURVE_MARGIN = 18, CURVE_LABELS = 6 };

static double curve_x(const Section *section, uint32_t row) {
  const TableRow *rows = section->rows.items;
  double span = rows[section->rows.count - 1].position - rows[1].position;
  double share = span > 0 ? (rows[row].position - rows[1].position) / span : 0.5;
  return CURVE_LEFT + CURVE_MARGIN + share * (CURVE_RIGHT - CURVE_LEFT - 2 * CURVE_MARGIN);
}

static double curve_y(Scale scale, double value) {
  return CURVE_BOTTOM - place_on(scale, value) * (CURVE_BOTTOM - CURVE_TOP) / 100;
}

static void write_level(Buffer *out, const char *class, double y) {
  ct_write_format(out, "<line class=\"%s\" x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>", class, CURVE_LEFT,
                  CURVE_RIGHT, y, y);
}

static void write_point(Buffer *out, const Section *section, uint32_t row, Scale scale) {
  Estimate estimate = section->rows.items[row].estimate;
  double x = curve_x(section, row);
  if (estimate.count && !isnan(estimate.low)) {
    ct_write_format(out, "<line class=\"interval\" x1=\"%.1f\" x2=\"%.1f\" y1=\"%.1f\" y2=\"%.1f\"/>", x, x,
                    curve_y(scale, estimate.low), curve_y(scale, estimate.high));
  }
  if (estimate.count) {
    ct_write_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"/>", x, curve_y(scale, estimate.value));
  }
  if ((row - 1) % ((section->rows.count - 2) / CURVE_LABELS + 1) == 0) {
    write_element(out, "text", cli_text(" x=\"%.1f\" y=\"208\"", x), section->rows.items[row].cells.items[0]);
  }
}

static void write_curve(Buffer *out, const Section *section) {
  const TableRow *rows = section->rows.items;
  Scale scale = fit_scale(rows, section->rows.count, NAN);
  ct_write(out, "<svg class=\"curve\" viewBox=\"0 0 400 236\" aria-hidden=\"true\">");
  for (int i = 0; i <= scale.steps; i++) {
    double y = curve_y(scale, tick_at(scale, i));
    write_level(out, "", y);
    ct_write_format(out, "<text class=\"end\" x=\"%d\" y=\"%.1f\">%.10g%s</text>", CURVE_LEFT - 6, y + 4,
                    tick_at(scale, i), section->unit);
  }
  if (rows->estimate.count) {
    write_level(out, "neutral", curve_y(scale, rows->estimate.value));
  }
  ct_write(out, "<polyline points=\"");
  for (uint32_t row = 1; row < section->rows.count; row++) {
    if (rows[row].estimate.count) {
      ct_write_format(out, "%.1f,%.1f ", curve_x(section, row), curve_y(scale, rows[row].estimate.value));
    }
  }
  ct_write(out, "\"/>");
  for (uint32_t row = 1; row < section->rows.count; row++) {
    write_point(out, section, row, scale);
  }
  write_element(out, "text", " x=\"224\" y=\"230\"",
                cli_text("%s (dashed: %s)", section->headings.items[0], rows->cells.items[0]));
  ct_write(out, "</svg>");
}

/* ---- Tables ---- */

static bool has_intervals(const Section *section) {
  return section->plot == PLOT_ROWS || section->plot == PLOT_OWN_ROWS;
}

static void write_row(Buffer *out, const Section *section, const TableRow *row, Scale scale) {
  ct_write_format(out, "\n<tr class=\"%s\">", leanings[row->leaning]);
  write_element(out, "th", " scope=\"row\"", row->cells.items[0]);
  for (uint32_t i = 1; i < section->headings.count; i++) {
    const char *attributes = *section->headings.items[i] ? "" : " class=\"words\"";
    if (section->plot == PLOT_GRID) {
      double shade = row->shades.items[i - 1];
      attributes = cli_text(" class=\"%s\" style=\"--shade: %.0f%%\"", leanings[shade < 0 ? LEANS_BELOW : LEANS_ABOVE],
                            55 * sqrt(fabs(shade)));
    }
    write_element(out, "td", attributes, i < row->cells.count ? row->cells.items[i] : "");
  }
  if (has_intervals(section)) {
    write_interval(out, section, row, scale);
  }
  ct_write(out, "</tr>");
}

static void write_section(Buffer *out, const Section *section) {
  Scale scale = fit_scale(section->rows.items, section->rows.count, section->neutral);
  write_element(out, "h2", "", section->title);
  ct_write_format(out, "\n<div class=\"panel\"><table%s><thead><tr>",
                  section->plot == PLOT_GRID ? " class=\"grid\"" : "");
  for (uint32_t i = 0; i < section->headings.count; i++) {
    write_element(out, "th", "", section->headings.items[i]);
  }
  if (has_intervals(section)) {
    write_axis(out, section, scale);
  }
  ct_write(out, "</tr></thead><tbody>");
  for (uint32_t i = 0; i < section->rows.count; i++) {
    write_row(out, section, &section->rows.items[i], scale);
  }
  ct_write(out, "</tbody></table>\n");
  if (section->plot == PLOT_CURVE) {
    write_curve(out, section);
  }
  ct_write(out, "</div>\n");
}

static void write_paragraphs(Buffer *out, Names paragraphs, const char *attributes) {
  for (uint32_t i = 0; i < paragraphs.count; i++) {
    write_element(out, "p", attributes, paragraphs.items[i]);
    ct_write_char(out, '\n');
  }
}

void cli_write_study_html(Buffer *out, const StudyReport *report) {
  const char *title = cli_text("The balance of %s", report->title);
  ct_write(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n" BALANCE_HTML_MARK "\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
  write_element(out, "title", "", title);
  ct_write_format(out, "\n<style>\n%s</style>\n</head>\n<body>\n", style);
  write_element(out, "h1", "", title);
  write_element(out, "p", "", report->summary);
  write_paragraphs(out, report->warnings, " class=\"warning\"");
  for (uint32_t i = 0; i < report->sections.count; i++) {
    write_section(out, report->sections.items[i]);
  }
  ct_write(out, "<footer>\n");
  write_paragraphs(out, report->notes, "");
  ct_write(out, "</footer>\n</body>\n</html>\n");
}
