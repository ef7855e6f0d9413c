# With the project's own lists and rules, which build.sh puts before it, this builds the library without Autotools.
# The objects have a suffix of their own, so that those of a build in the source tree are not taken for them.
objects = $(patsubst %.c,%.pic,$(filter %.c,$(1)))
WRITER_OBJECTS = $(call objects,$(libengine_la_SOURCES) $(nodist_libengine_la_SOURCES) \
  $(libnative_la_SOURCES) $(nodist_libnative_la_SOURCES))
BUNDLE_SOURCES = $(libcantrip_bundle_la_SOURCES) $(nodist_libcantrip_bundle_la_SOURCES) $(libshipped_la_SOURCES)

ifeq ($(NATIVE),no)
AM_CPPFLAGS += -DCROSS_COMPILING
else
AM_CPPFLAGS += -DNATIVE_EXPORT=
BUNDLE_SOURCES += $(SHIPPED_CODE)
endif

CFLAGS ?= -O2

%.pic: %.c
	@mkdir -p $(@D)
	$(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) -fPIC -c -o $@ $<

native_writer: $(call objects,$(native_writer_SOURCES)) $(WRITER_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

bundle.shared: $(call objects,$(BUNDLE_SOURCES)) $(WRITER_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^
