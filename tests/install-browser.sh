#!/bin/sh
# The browser tests need Chromium. On Debian this installs it; elsewhere it says so.
set -eu
has() { command -v "$1" >/dev/null; }

if has chromium || has chromium-browser || has google-chrome; then
    exit 0
fi
if ! has apt-get; then
    echo "The browser tests need chromium, chromium-browser or google-chrome on PATH. Install one, and try again." >&2
    exit 1
fi
[ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium fonts-dejavu-core >/dev/null
