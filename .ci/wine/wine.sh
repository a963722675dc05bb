#!/bin/sh
# Debian's wine has no preloader, so a heap at a random address sometimes covers a page that wine needs, and the program
# does not start. The programs that this one starts inherit the setting.
exec setarch --addr-no-randomize /usr/lib/wine/wine64 "$@"
