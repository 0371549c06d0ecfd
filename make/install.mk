# `make install`, `make uninstall` and `make deb`. What is installed is the list at the end.

PREFIX       ?= /usr/local
BINDIR       ?= $(PREFIX)/bin
LIBDIR       ?= $(PREFIX)/lib
LIBEXECDIR   ?= $(PREFIX)/libexec
INCLUDEDIR   ?= $(PREFIX)/include
DATADIR      ?= $(PREFIX)/share
MANDIR       ?= $(DATADIR)/man
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
BASHDIR      ?= $(DATADIR)/bash-completion/completions
ZSHDIR       ?= $(DATADIR)/zsh/site-functions
FISHDIR      ?= $(DATADIR)/fish/vendor_completions.d
DEBDIR       ?= $(BUILD)

# Whether programs are told where the library is. They need not be if the loader looks there of its own accord.
RPATH ?= $(if $(shell ld.so --help 2>/dev/null | grep -Fx '  $(LIBDIR:/=) (system search path)'),no,yes)
with_rpath = $(if $(filter no,$(RPATH)),,$1)

# The ways to install: each is a command that puts file $1 into folder $2 under the name $3.

copy_file = install -m 644 $1 '$2/$3'
copy_program = install -m 755 $1 '$2/$3'
copy_link = ln -sf "$$(readlink $1)" '$2/$3'

# The library finds its probe program by this link, wherever the two are and whichever program loads it.
link_to_probe = ln -sfr '$(DESTDIR)$(LIBEXECDIR)/downshift/$3' '$2/$3'

# Linked again, from NAME_LINK, to find the library by a relative path; and in place, so that root leaves no file in the
# build folder.
link_program = $(LINK) -o '$2/$3' $($(notdir $1)_LINK) $(call with_rpath,$(call rpath_from,$2)) && chmod 755 '$2/$3'
rpath_from   = -Xlinker -rpath='$$ORIGIN/$(shell realpath -m --relative-to='$1' '$(DESTDIR)$(LIBDIR)')'

CLIENT_RPATH = -Wl,-rpath,$${libdir}
write_pc = { printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' | sed 's/ /\\ /g' && \
    sed 's/@VERSION@/$(VERSION)/; s/@RPATH@/$(call with_rpath,$(CLIENT_RPATH))/' $1; } > '$2/$3' && chmod 644 '$2/$3'

# $(call part,NAME,WAY,FILES,FOLDER[,INSTALLED-NAME]) adds install-NAME and uninstall-NAME to the goals. FOLDER is
# written with $$, as in $$(BINDIR).
part = $(eval $(call part_rules,$1,$2,$3,$4,$(or $5,$$(notdir $$(file)))))

define part_rules
.PHONY: install-$1 uninstall-$1
install: install-$1
uninstall: uninstall-$1

install-$1: $3 | all check-folders
	umask 022 && mkdir -p '$$(DESTDIR)$4'
	$$(foreach file,$3,$$(call $2,$$(file),$$(DESTDIR)$4,$5)$$(newline))

uninstall-$1: | check-folders
	rm -f $$(foreach file,$3,'$$(DESTDIR)$4/$5')

check-folders::
	@case '$4' in /*) ;; *) echo "Cannot install in '$4': give an absolute path, with no ~." >&2; exit 1 ;; esac
endef

define newline


endef

.PHONY: install uninstall check-folders deb

uninstall:
	for folder in '$(DESTDIR)$(INCLUDEDIR)/handbrake' '$(DESTDIR)$(LIBDIR)/downshift' '$(DESTDIR)$(LIBEXECDIR)/downshift'; do \
	    ! test -d "$$folder" || rmdir --ignore-fail-on-non-empty "$$folder" || exit; \
	done

deb: all
	+packaging/make-deb $(VERSION) $(SOVERSION) '$(DEBDIR)' $(HAVE_GTK)

$(call part,command,link_program,$(BUILD)/downshift,$$(BINDIR))
$(call part,library,copy_file,$(BUILD)/libhb.so.$(SOVERSION),$$(LIBDIR))
$(call part,library-link,copy_link,$(BUILD)/libhb.so,$$(LIBDIR))
$(call part,probe,copy_program,$(BUILD)/downshift-probe,$$(LIBEXECDIR)/downshift)
ifneq ($(LIBEXECDIR:/=),$(LIBDIR:/=))
$(call part,probe-link,link_to_probe,$(BUILD)/downshift-probe,$$(LIBDIR)/downshift)
install-probe-link: install-probe
endif
$(call part,headers,copy_file,$(wildcard libhb/include/handbrake/*.h),$$(INCLUDEDIR)/handbrake)
$(call part,pkg-config,write_pc,packaging/libhb.pc.in,$$(PKGCONFIGDIR),libhb.pc)
$(call part,manual,copy_file,$(BUILD)/downshift.1,$$(MANDIR)/man1)
$(call part,bash,copy_file,$(BUILD)/completions/downshift.bash,$$(BASHDIR),downshift)
$(call part,zsh,copy_file,$(BUILD)/completions/_downshift,$$(ZSHDIR))
$(call part,fish,copy_file,$(BUILD)/completions/downshift.fish,$$(FISHDIR))

ifeq ($(HAVE_GTK),yes)
GTK_DATA := apps/gtk/data/org.downshift.Downshift
$(call part,gtk-program,link_program,$(BUILD)/downshift-gtk,$$(BINDIR))
$(call part,gtk-launcher,copy_file,$(GTK_DATA).desktop,$$(DATADIR)/applications)
$(call part,gtk-metainfo,copy_file,$(GTK_DATA).metainfo.xml,$$(DATADIR)/metainfo)
$(call part,gtk-icon,copy_file,$(GTK_DATA).svg,$$(DATADIR)/icons/hicolor/scalable/apps)
$(call part,gtk-symbolic-icon,copy_file,$(GTK_DATA)-symbolic.svg,$$(DATADIR)/icons/hicolor/symbolic/apps)

.PHONY: install-gtk
install-gtk: $(addprefix install-gtk-,program launcher metainfo icon symbolic-icon)
endif
