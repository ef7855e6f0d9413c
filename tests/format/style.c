/* Each rule of the style in doc/formatting.md, with what it makes of a small text. */
#include "formatting.h"

static const char *const CASES[][2] = {
    /* Spaces */
    {"card  jab{name\"Jab\" ;cost 1;tags[ a,b ]}", "card jab { name \"Jab\"; cost 1; tags [a, b] }\n"},
    {"kind a:b @ hint ( 1 ){field n [ colour ] :int=- 1 - -2}",
     "kind a : b @hint(1) { field n[colour]: int = -1 - -2 }\n"},
    {"query f (a : int)=g (a) . b [ 0 ]*(1 .. 2)", "query f(a: int) = g(a).b[0] * (1..2)\n"},
    {"query f=not(all x in y :x)", "query f = not (all x in y: x)\n"},
    {"modifier m{speed*=50 %}\nenum e{ }", "modifier m { speed *= 50% }\nenum e {}\n"},
    {"card a { text \"  two  {x}  \" }", "card a { text \"  two  {x}  \" }\n"},

    /* Spaces that the language reads */
    {"effect f { return(1); return  (1); ask(1); ask  (p) \"Q?\" }",
     "effect f { return(1); return (1); ask(1); ask (p) \"Q?\" }\n"},
    {"test \"t\" { given { p1 { pile[red]  [a*2,b/2]; at(1,-2) } } }",
     "test \"t\" { given { p1 { pile[red] [a * 2, b/2]; at (1, -2) } } }\n"},
    {"test \"t\" {\nblocked  p1  aim p2.pile[red]\t-3 (1,2)  by a.b\np1 aim ((\n}",
     "test \"t\" {\n  blocked p1 aim p2.pile[red] -3 (1,2) by a.b\n  p1 aim ((\n}\n"},

    /* Blocks and blank lines */
    {"\n\n  on setup {\n\n\tif a {\nb()\n\n\n\nc()\n\n}\n else\n{\nd()\n} }  \n\n",
     "on setup {\n  if a {\n    b()\n\n    c()\n  }\n  else\n  {\n    d()\n  } }\n"},
    {"", ""},
    {" \n\t\n", ""},

    /* Columns */
    {"rule r {\ntrigger e\nif a\nlet b = 1\ndo { f() }\n}",
     "rule r {\n  trigger e\n  if      a\n  let     b = 1\n  do      { f() }\n}\n"},
    {"rule r {\ntrigger e\ndo      {\nf()\n}\n}", "rule r {\n  trigger e\n  do {\n    f()\n  }\n}\n"},
    {"rule r { trigger e; if      a; veto    \"No.\" }", "rule r { trigger e; if a; veto \"No.\" }\n"},
    {"modifier m {\nfor c: card\nif c.ready\npower += 1\n}",
     "modifier m {\n  for c: card\n  if  c.ready\n  power += 1\n}\n"},
    {"pack p {\nname \"P\"\nplayers 2\n}", "pack p {\n  name    \"P\"\n  players 2\n}\n"},
    {"trigger t(\nn: int) {\ntrigger e\nif n > 1\n}", "trigger t(\n  n: int) {\n  trigger e\n  if      n > 1\n}\n"},

    /* Lines that carry on */
    {"const a = [1,\n2]\nconst b = [\n1,\n      ]", "const a = [1,\n           2]\nconst b = [\n  1,\n]\n"},
    {"query f =\na\nand b(c\nor d)", "query f =\n  a\n  and b(c\n        or d)\n"},
    {"const a = 1 +\n2", "const a = 1 +\n          2\n"},
    {"card a {\ntext \"One \"\n\"two.\"\n}", "card a {\n  text \"One \"\n       \"two.\"\n}\n"},
    {"invariant i {\nall a in b:\nall c in a:\nc\nd\n}",
     "invariant i {\n  all a in b:\n    all c in a:\n      c\n  d\n}\n"},
    {"action a(b: int,\nc: int)\nseen by all {\ndo f()\n}",
     "action a(b: int,\n         c: int)\n    seen by all {\n  do f()\n}\n"},

    /* Comments */
    {"   //a  b \t", "//a  b\n"},
    {"enum e {// 1\n// 2\na,// 3\n\xC3\xA9t\xC3\xA9    // 4\n\nb    // 5\n// 6\n}   // 7\n   // 8",
     "enum e { // 1\n  // 2\n  a,  // 3\n  \xC3\xA9t\xC3\xA9 // 4\n\n  b // 5\n  // 6\n} // 7\n// 8\n"},
    {"query f = // 1\n// 2\na", "query f = // 1\n  // 2\n  a\n"},

    /* Files as they are saved */
    {"\xEF\xBB\xBF"
     "enum e {\r\n\ta // b \r\nc\n}",
     "\xEF\xBB\xBF"
     "enum e {\r\n  a // b\r\n  c\r\n}\r\n"},
    {"use a\nuse b\r\n", "use a\nuse b\n"},
    {"use a\ruse b\r", "use a\nuse b\n"},
};

START_TEST(a_text_comes_out_in_the_style) {
  const char *result = formatted("case.rules", ct_span(CASES[_i][0]));
  ASSERT_SAME(result ? result : "a syntax error", CASES[_i][1]);
}

/* Otherwise a file of n bytes could come out with n * n. */
START_TEST(a_long_line_does_not_lengthen_those_after_it) {
  const char *line = text_of("const a = \"%01000d\"", 0);
  ASSERT_SAME(formatted("long.rules", ct_span(text_of("%s + [1,\n2]", line))), text_of("%s + [1,\n  2]\n", line));
  ASSERT_SAME(formatted("long.rules", ct_span(text_of("%s + f(1\n+ 2)", line))), text_of("%s + f(1\n    + 2)\n", line));
  const char *comments = text_of("%s // 1\nuse b // 2\n", line);
  ASSERT_SAME(formatted("long.rules", ct_span(comments)), comments);
}

void add_style_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_text_comes_out_in_the_style, 0, LENGTH_OF(CASES));
  tcase_add_test(tests, a_long_line_does_not_lengthen_those_after_it);
}
