#!/bin/sh
# Builds SVMlight into a folder (default: bin). The script itself travels with the package.
exec sh "$(dirname "$0")/../harness/svmlight/fetch_svmlight.sh" "$@"
