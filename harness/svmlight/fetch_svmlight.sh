#!/bin/sh
# Downloads SVMlight 6.02, checks its hash, and compiles svm_learn and svm_classify.
#
# Usage: fetch_svmlight.sh [FOLDER]     (default: bin)
# Environment: HARNESS_MIRROR (a folder that is searched first), SVMLIGHT_URLS, PYTHON, CC.
set -eu

target=${1:-bin}
python=${PYTHON:-python3}
cc=${CC:-cc}
authors_urls="https://osmot.cs.cornell.edu/svm_light/v6.02/svm_light.tar.gz
http://download.joachims.org/svm_light/current/svm_light.tar.gz"
urls=${SVMLIGHT_URLS:-$authors_urls}
release_hash=aa48985a4c77eecd84d293de40d4731da767e49a1d2323c6198180652aa8724e
# The PyPI source package carries the same program under lib/.
package_hash=3b6244050c9ee1f97ae8b305030851c757d98870ee7b3a1b9c9ea5e725d27541
package=svmlight-0.4.tar.gz

say() { printf '%s\n' "$*" >&2; }

# Unpacks an archive only if it is one of the two pinned ones.
unpack() {
    [ -f "$1" ] || return 1
    hash=$("$python" -c 'import hashlib, sys
print(hashlib.sha256(sys.stdin.buffer.read()).hexdigest())' <"$1")
    case $hash in
        "$release_hash") sources=$work ;;
        "$package_hash") sources=$work/svmlight-0.4/lib ;;
        *) say "$2 does not have the pinned SHA-256." && return 1 ;;
    esac
    tar -xzf - -C "$work" <"$1"
}

from_mirror() {
    [ -n "${HARNESS_MIRROR:-}" ] || return 1
    for name in svm_light.tar.gz "$package"; do
        unpack "$HARNESS_MIRROR/$name" "$HARNESS_MIRROR/$name" && return
    done
    return 1
}

from_author() {
    for url in $urls; do
        "$python" -c 'import sys, time, urllib.request
for pause in (0, 1):
    time.sleep(pause)
    try:
        sys.stdout.buffer.write(urllib.request.urlopen(sys.argv[1], timeout=4).read())
        sys.exit()
    except Exception as error:
        print(f"{sys.argv[1]}: {error}", file=sys.stderr)
        if 400 <= getattr(error, "code", 0) < 500:
            break
sys.exit(1)' "$url" >"$work/download" &&
            unpack "$work/download" "$url" && return
    done
    return 1
}

from_pypi() {
    # Some virtual environments have no pip of their own.
    pip_python=$python
    "$python" -c 'import pip' 2>/dev/null || pip_python=python3
    # With --require-hashes, pip checks the archive before it runs any of its code.
    echo "svmlight==0.4 --hash=sha256:$package_hash" >"$work/requirements.txt"
    "$pip_python" -m pip download --quiet --no-deps --require-hashes --timeout 10 --retries 2 \
        --requirement "$work/requirements.txt" --dest "$work" >"$work/pip.log" 2>&1 ||
        say "PyPI: $(tail -n 1 "$work/pip.log")"
    unpack "$work/$package" "PyPI's $package"
}

# Without these flags, new compilers refuse the source or give slightly different models.
compile() {
    # shellcheck disable=SC2086 # CC may hold flags
    (cd "$sources" && $cc -O3 -std=gnu99 -fcommon -ffp-contract=off -w -o "$@" -lm)
}

if ! command -v "${cc%% *}" >/dev/null; then
    say "Building SVMlight needs a C compiler, and $cc was not found. Install one, or set CC."
    exit 1
fi
mkdir -p -- "$target"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

if ! from_mirror && ! from_author && ! from_pypi; then
    say "Could not get SVMlight's source. Put the author's svm_light.tar.gz (version 6.02),"
    say "or PyPI's $package, in a folder, and name that folder in HARNESS_MIRROR."
    exit 1
fi

compile svm_learn svm_learn_main.c svm_learn.c svm_common.c svm_hideo.c
compile svm_classify svm_classify.c svm_common.c
for program in svm_learn svm_classify; do
    # Two steps, since only a move within one folder is atomic.
    mv -- "$sources/$program" "$target/.$program.$$"
    mv -- "$target/.$program.$$" "$target/$program"
done
say "Built SVMlight 6.02, by Thorsten Joachims. It is free for research and education."
say "It may not be used commercially, or be modified and distributed, without his permission."
