# Sourced by the other scripts, with $root set.
# `use_venv [EXTRA,...]` makes .venv, installs the project into it when pyproject.toml has changed, and sets $bin.

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "mindforge needs Python 3.11 or later on PATH" >&2
    return 1
}

use_venv() {
    venv="$root/.venv"
    if [ ! -e "$venv/made" ]; then
        find_python
        "$python" -m venv "$venv" >&2
        : >"$venv/made"
    fi
    bin="$venv/bin"
    [ -d "$bin" ] || bin="$venv/Scripts"
    stamp="$venv/installed-${1:-run}"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing into .venv (once)..." >&2
        "$bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
}
