/* Tells of names that look the same but differ in Unicode form, such as an accented letter in one character or in two.
 *
 * libcantrip compares bytes, and has no Unicode tables. So this comes after a load, for a pack whose allocator never
 * fails. */
#ifndef CANTRIP_UNICODE_FORMS_H
#define CANTRIP_UNICODE_FORMS_H

#include "base/table.h"
#include "pack/pack.h"

/* The names in a pack's files that are not ASCII, and the ways in which each is written. */
typedef struct {
  Arena arena;
  Table table;
  VECTOR(struct Spelling *) seconds; /* Each way but a name's first. */
} NameForms;

void ct_find_name_forms(NameForms *forms, const Pack *pack);
void ct_free_name_forms(NameForms *forms);

/* If the message is about a name that the pack also has in another form, gives a sentence that says so, and otherwise
 * NULL. It lasts as long as the forms. */
const char *ct_explain_name_form(NameForms *forms, const char *message);

/* Adds that sentence to the pack's errors, and warns of each name in two forms that has caused none. */
void ct_report_name_forms(Pack *pack);

#endif
