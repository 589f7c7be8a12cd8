#!/bin/sh
# The configuration goes in on stdin, which keeps the password off the command line.
# A text is acknowledged only once it is on disk, and nothing is ever evicted.
exec redis-server - "$@" <<CONFIG
requirepass "${REDISCLI_AUTH:?}"
appendonly yes
appendfsync always
save ""
maxmemory-policy noeviction
CONFIG
