#!/bin/sh
# The configuration goes in on stdin, which keeps the password off the command line.
# A text is acknowledged only once it is on disk, and nothing is ever evicted.
# Redis cuts off a damaged tail, such as a power cut leaves, and logs how much it cut.
exec redis-server - "$@" <<CONFIG
requirepass "${REDISCLI_AUTH:?}"
appendonly yes
appendfsync always
aof-load-corrupt-tail-max-size 65536
save ""
maxmemory-policy noeviction
CONFIG
