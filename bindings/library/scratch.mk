# After the project's own lists and rules, which build.sh puts before it, this builds the library without Autotools.
srcdir = .
AWK = awk

# With NATIVE=no, the shipped packs have no code.
CODE_yes = $(SHIPPED_CODE)
FLAGS_yes = -DNATIVE_EXPORT=
FLAGS_no = -DCROSS_COMPILING

COMMON = $(libengine_la_SOURCES) $(nodist_libengine_la_SOURCES) $(libnative_la_SOURCES) $(nodist_libnative_la_SOURCES)
WRITER = $(COMMON) $(native_writer_SOURCES)
BUNDLE = $(COMMON) $(libcantrip_bundle_la_SOURCES) $(nodist_libcantrip_bundle_la_SOURCES) $(libshipped_la_SOURCES) \
  $(CODE_$(NATIVE))

# The objects have a suffix of their own, so that those of a build in the source tree are not taken for them.
.SUFFIXES: .c .pic
.c.pic:
	$(CC) $(AM_CPPFLAGS) $(FLAGS_$(NATIVE)) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) -fPIC -c -o $@ $<

native_writer: $(WRITER:.c=.pic)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $$(printf '%s\n' $(WRITER:.c=.pic) | grep '\.pic$$')

bundle.shared: $(BUNDLE:.c=.pic)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $$(printf '%s\n' $(BUNDLE:.c=.pic) | grep '\.pic$$')
